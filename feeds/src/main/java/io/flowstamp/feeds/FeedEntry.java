package io.flowstamp.feeds;

import io.flowstamp.internal.tree.Tree;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Location;
import io.flowstamp.problem.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One item of a feed list: a feed, or the reason why it is none. */
public final class FeedEntry {
  private final Location origin;
  private final Tree fields;
  private final @Nullable Feed feed;
  private final @Nullable FlowstampException failure;

  private FeedEntry(
      Location origin, Tree fields, @Nullable Feed feed, @Nullable FlowstampException failure) {
    this.origin = origin;
    this.fields = fields;
    this.feed = feed;
    this.failure = failure;
  }

  /** The entry for a feed that is at hand. */
  public static FeedEntry of(Feed feed) {
    return new FeedEntry(feed.origin(), Tree.ABSENT, feed, null);
  }

  static FeedEntry of(Tree fields, Location origin) {
    return new FeedEntry(origin, fields, null, null);
  }

  static FeedEntry failed(Location origin, FlowstampException failure) {
    return new FeedEntry(origin, Tree.ABSENT, null, failure);
  }

  /** Its file and line. */
  public Location origin() {
    return origin;
  }

  /**
   * The feed.
   *
   * @throws FlowstampException if the item, or the rest of its file, cannot be read
   */
  public Feed feed() {
    if (failure != null) {
      throw new FlowstampException(failure.problems());
    }
    return feed != null ? feed : Feed.of(fields, origin);
  }

  /** Why it is no feed; empty if it is one. */
  public List<Problem> problems() {
    try {
      feed();
      return List.of();
    } catch (FlowstampException e) {
      return e.problems();
    }
  }

  @Override
  public String toString() {
    return origin.toString();
  }
}
