package io.flowstamp.feeds.internal.inspect;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * What a feed's {@code deploy} entry says.
 *
 * @param running whether its state is to be running, or stopped
 * @param formerly the path that its group had below the parent
 */
public record DeployEntry(Optional<Boolean> running, Optional<List<String>> formerly) {
  public static final DeployEntry NONE = new DeployEntry(Optional.empty(), Optional.empty());
  public static final ImmutableList<String> KEYS = ImmutableList.of("state", "formerly");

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

  private static Optional<Boolean> state(Feed feed, Tree value) {
    return switch (value.text().strip().toLowerCase(Locale.ROOT)) {
      case "" -> Optional.empty();
      case "running" -> Optional.of(true);
      case "stopped" -> Optional.of(false);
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
