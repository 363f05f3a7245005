package io.flowstamp.deploy.internal.api;

import com.google.common.collect.Lists;
import java.util.List;

/**
 * A moment in NiFi's history of what users did.
 *
 * @param last the newest action until then, if there was any
 */
public record HistoryMark(List<Action> last) {
  /**
   * What was done since.
   *
   * @param actions oldest first
   * @param whole whether those are all. Each node of a cluster has a history of its own, and a busy
   *     server's may reach back too little.
   */
  public record Since(List<Action> actions, boolean whole) {}

  /** This moment. */
  public static HistoryMark now(NifiApi api) {
    return new HistoryMark(api.history(1));
  }

  /** Looks at no more than so many actions. */
  public Since since(NifiApi api, int most) {
    List<Action> all = api.history(most);
    long known = last.stream().mapToLong(Action::id).max().orElse(-1);
    return new Since(
        Lists.reverse(all.stream().filter(it -> it.id() > known).toList()),
        last.isEmpty() ? all.size() < most : all.containsAll(last));
  }
}
