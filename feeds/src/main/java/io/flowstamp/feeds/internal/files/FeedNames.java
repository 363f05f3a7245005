package io.flowstamp.feeds.internal.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** The names that the feeds of one run have taken. Not thread-safe. */
public final class FeedNames {
  /** What Windows refuses too, so that a folder of results can be checked out anywhere. */
  public static final CharMatcher UNSAFE =
      CharMatcher.anyOf("/\\:*?\"<>|").or(CharMatcher.javaIsoControl());

  private static final int LONGEST = 240;

  private final Map<String, Location> taken = new HashMap<>();

  /** Whether it can name a file within the output folder. */
  public static boolean isUsable(String name) {
    return !UNSAFE.matchesAnyOf(name)
        && !name.startsWith(".")
        && name.getBytes(UTF_8).length <= LONGEST;
  }

  /**
   * Takes a feed's name, and gives the feed back.
   *
   * @throws FlowstampException if it has none, one that cannot name a file, or that of an earlier
   *     feed
   */
  public Feed claim(Feed feed) {
    String name = feed.categoryAndFeedName();
    Location place = feed.origin();
    if (name.isEmpty()) {
      throw new FlowstampException(
          Kind.UNUSABLE_NAME, place, "the feed needs a feedName with a letter or digit in it");
    }
    if (!isUsable(name)) {
      throw new FlowstampException(
          Kind.UNUSABLE_NAME,
          place,
          "the name "
              + CharMatcher.javaIsoControl().replaceFrom(name, '?')
              + " cannot name a file within the output folder;"
              + " keep it under 240 bytes, without a leading dot or any of / \\ : * ? \" < > |");
    }
    // Some file systems do not tell cases apart.
    Location earlier = taken.putIfAbsent(name.toLowerCase(Locale.ROOT), feed.origin());
    if (earlier != null) {
      String message = "the feed at " + earlier + " is named " + name + " too; rename one";
      throw new FlowstampException(Kind.DUPLICATE_FEED, place, message);
    }
    return feed;
  }
}
