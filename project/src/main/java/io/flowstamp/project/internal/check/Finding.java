package io.flowstamp.project.internal.check;

import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import io.flowstamp.problem.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A problem, once, however many feeds and profiles have it.
 *
 * @param problem what is wrong
 * @param flow the file of the flow that has it; empty for a problem of the configuration or a feed
 * @param profiles the profiles, or in a project the environments, that have it
 * @param feeds the first few feeds that have it; none if it takes no feed to see it
 * @param moreFeeds whether other feeds have it too
 * @param firstFeed where the first of them is listed
 */
public record Finding(
    Problem problem,
    String flow,
    List<String> profiles,
    List<String> feeds,
    boolean moreFeeds,
    @Nullable Location firstFeed) {
  /** A problem that no profile or feed is known to have yet. */
  public static Finding of(Problem problem, String flow) {
    return new Finding(problem, flow, List.of(), List.of(), false, null);
  }

  /** Its file and line; where the problem has none, the file of its flow. */
  public Optional<Location> origin() {
    return Optional.ofNullable(problem.origin())
        .or(() -> flow.isEmpty() ? Optional.empty() : Optional.of(Location.of(flow)));
  }

  /** The line to mend: as {@link #origin}, but that of the feed where one alone lacks a field. */
  public Optional<Location> culprit() {
    boolean feedAtFault = problem.kind() == Kind.MISSING_FIELD && feeds.size() == 1;
    return feedAtFault ? Optional.ofNullable(firstFeed) : origin();
  }

  /** The flow, feeds and profiles that have it, where {@code sort} is the word for a profile. */
  public String reach(String sort) {
    List<String> parts = new ArrayList<>();
    if (!flow.isEmpty()) {
      parts.add(flow);
    }
    if (!feeds.isEmpty()) {
      List<String> names = new ArrayList<>(feeds);
      names.set(0, feeds.get(0) + " (" + firstFeed + ")");
      parts.add("feed " + String.join(", ", names) + (moreFeeds ? " and others" : ""));
    }
    if (!profiles.isEmpty()) {
      parts.add(sort + " " + String.join(", ", profiles));
    }
    return parts.isEmpty() ? "" : "in " + String.join("; ", parts);
  }

  Finding seenIn(String profile, @Nullable Feed stamped) {
    String feed = stamped == null ? "" : stamped.categoryAndFeedName();
    boolean newFeed = !feed.isEmpty() && !feeds.contains(feed);
    boolean listed = newFeed && feeds.size() < 5;
    return new Finding(
        problem,
        flow,
        profile.isEmpty() || profiles.contains(profile) ? profiles : plus(profiles, profile),
        listed ? plus(feeds, feed) : feeds,
        moreFeeds || (newFeed && !listed),
        firstFeed == null && stamped != null ? stamped.origin() : firstFeed);
  }

  private static List<String> plus(List<String> list, String item) {
    return Stream.concat(list.stream(), Stream.of(item)).toList();
  }
}
