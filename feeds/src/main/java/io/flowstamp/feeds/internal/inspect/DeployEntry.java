package io.flowstamp.feeds.internal.inspect;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import io.flowstamp.internal.input.Durations;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * What a feed's {@code deploy} entry says.
 *
 * @param state what every deployment brings about
 * @param formerly the path that its group had below the parent
 * @param expect the longest time for which it may move no data
 */
public record DeployEntry(
    Optional<State> state, Optional<List<String>> formerly, Optional<Duration> expect) {
  /** The values of {@code deploy.state}. */
  public enum State {
    RUNNING,
    STOPPED,
    ABSENT
  }

  public static final DeployEntry NONE =
      new DeployEntry(Optional.empty(), Optional.empty(), Optional.empty());
  public static final ImmutableList<String> KEYS = ImmutableList.of("state", "formerly", "expect");

  /**
   * Reads the entry.
   *
   * @throws FlowstampException if it says anything that would have no effect
   */
  public static DeployEntry of(Feed feed) {
    Tree entry = feed.field("metadata.deploy");
    if (entry.isNothing()) {
      return NONE;
    }
    if (entry.shape() != Tree.Shape.OBJECT) {
      throw refusal(feed, entry, "write deploy.state or the like, not deploy alone");
    }
    entry.forEachField(
        (key, value) -> {
          if (!KEYS.contains(key)) {
            String offer = Nearest.offer(key, KEYS);
            throw refusal(
                feed,
                value,
                "there is no deploy." + key + (offer.isEmpty() ? "; use " + choices() : offer));
          } else if (value.isContainer()) {
            throw refusal(feed, value, "deploy." + key + " takes one value");
          }
        });
    return new DeployEntry(
        state(feed, entry.get("state")),
        formerly(feed, entry.get("formerly")),
        expect(feed, entry.get("expect")));
  }

  private static String choices() {
    int last = KEYS.size() - 1;
    return String.join(", ", KEYS.subList(0, last)) + " or " + KEYS.get(last);
  }

  private static Optional<State> state(Feed feed, Tree value) {
    return switch (value.text().strip().toLowerCase(Locale.ROOT)) {
      case "" -> Optional.empty();
      case "running" -> Optional.of(State.RUNNING);
      case "stopped" -> Optional.of(State.STOPPED);
      case "absent" -> Optional.of(State.ABSENT);
      default ->
          throw refusal(
              feed, value, "deploy.state is running, stopped or absent, not " + value.text());
    };
  }

  private static Optional<List<String>> formerly(Feed feed, Tree value) {
    List<String> path = Splitter.on('/').trimResults().omitEmptyStrings().splitToList(value.text());
    if (path.isEmpty() && !value.text().isBlank()) {
      throw refusal(feed, value, "deploy.formerly takes a group below the parent, as misc/orders");
    }
    return path.isEmpty() ? Optional.empty() : Optional.of(path);
  }

  private static Optional<Duration> expect(Feed feed, Tree value) {
    Optional<Duration> time = Durations.parse(value.text());
    if (time.isEmpty() && !value.text().isBlank()) {
      throw refusal(
          feed, value, "deploy.expect takes " + Durations.EXPECTED + ", not " + value.text());
    }
    return time;
  }

  /** As {@link #of}, for a caller that will stamp the feed, and so hears of a slip in it. */
  public static DeployEntry orNone(Feed feed) {
    try {
      return of(feed);
    } catch (FlowstampException e) {
      return NONE;
    }
  }

  /** Whether the feed is left out. */
  public boolean isAbsent() {
    return state.equals(Optional.of(State.ABSENT));
  }

  private static FlowstampException refusal(Feed feed, Tree value, String message) {
    return new FlowstampException(Kind.UNMATCHED_FEED_ENTRY, feed.originOf(value), message);
  }
}
