package io.flowstamp.deploy.internal.run;

import io.flowstamp.deploy.internal.api.HistoryMark;
import io.flowstamp.deploy.internal.api.NifiApi;
import io.flowstamp.deploy.internal.record.ParentRecord;
import io.flowstamp.deploy.internal.state.ServerState;
import java.util.List;

/**
 * Tells that a server is still as it was read, which spares a run that goes on to write a second
 * download and a second plan.
 *
 * @param mark taken before that reading
 */
public record QuietSince(HistoryMark mark) {
  private static final int MOST_ACTIONS = 20;

  /** That of a dry run, which never holds. */
  public static final QuietSince NEVER = new QuietSince(new HistoryMark(List.of()));

  /** Comes before the reading. */
  public static QuietSince now(NifiApi api) {
    return new QuietSince(HistoryMark.now(api));
  }

  /** Whether nobody has done a thing but this run, which has claimed the parent since. */
  public boolean holds(NifiApi api, ServerState state) {
    HistoryMark.Since since = mark.since(api, MOST_ACTIONS);
    ParentRecord record = state.record();
    return state.parent().exists()
        && !mark.last().isEmpty()
        && since.whole()
        && !since.actions().isEmpty()
        && since.actions().stream()
            .allMatch(it -> it.sourceId().equals(record.parent()) && it.field().equals("Comments"))
        && record.isLatest(api);
  }
}
