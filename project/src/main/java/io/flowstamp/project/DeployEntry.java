package io.flowstamp.project;

import com.google.common.base.Splitter;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.project.Member.State;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** What a feed's {@code deploy} entry says. */
record DeployEntry(Optional<State> state, Optional<List<String>> formerly) {
  static final DeployEntry NONE = new DeployEntry(Optional.empty(), Optional.empty());
  static final List<String> KEYS = List.of("state", "formerly");

  /**
   * Reads the entry.
   *
   * @throws FlowstampException if it says anything that would have no effect
   */
  static DeployEntry of(Feed feed) {
    Tree entry = feed.field("metadata.deploy");
    if (entry.isNothing()) {
      return NONE;
    }
    if (entry.shape() != Tree.Shape.OBJECT) {
      throw refusal(feed, entry, "write deploy.state or deploy.formerly, not deploy alone");
    }
    entry.forEachField(
        (key, value) -> {
          if (!KEYS.contains(key)) {
            String offer = Nearest.offer(key, KEYS);
            throw refusal(
                feed,
                value,
                "there is no deploy."
                    + key
                    + (offer.isEmpty() ? "; use state or formerly" : offer));
          } else if (value.isContainer()) {
            throw refusal(feed, value, "deploy." + key + " takes one value");
          }
        });
    return new DeployEntry(state(feed, entry.get("state")), formerly(feed, entry.get("formerly")));
  }

  private static Optional<State> state(Feed feed, Tree value) {
    return switch (value.text().strip().toLowerCase(Locale.ROOT)) {
      case "" -> Optional.empty();
      case "running" -> Optional.of(State.RUNNING);
      case "stopped" -> Optional.of(State.STOPPED);
      default ->
          throw refusal(feed, value, "deploy.state is running or stopped, not " + value.text());
    };
  }

  private static Optional<List<String>> formerly(Feed feed, Tree value) {
    List<String> path = Splitter.on('/').trimResults().omitEmptyStrings().splitToList(value.text());
    if (path.isEmpty() && !value.text().isBlank()) {
      throw refusal(feed, value, "deploy.formerly takes a group below the parent, as misc/orders");
    }
    return path.isEmpty() ? Optional.empty() : Optional.of(path);
  }

  private static FlowstampException refusal(Feed feed, Tree value, String message) {
    return new FlowstampException(Kind.UNMATCHED_FEED_ENTRY, feed.originOf(value), message);
  }
}
