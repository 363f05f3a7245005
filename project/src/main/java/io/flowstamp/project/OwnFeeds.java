package io.flowstamp.project;

import com.google.common.base.Suppliers;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.flowstamp.feeds.FeedEntry;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.internal.names.Slips;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Lays an environment's own list of feeds over the project's. Used once. */
final class OwnFeeds {
  private final List<FeedEntry> entries;
  private final ListMultimap<String, Integer> positions = ArrayListMultimap.create();
  private final Map<Integer, Feed> laid = new HashMap<>();
  private final Supplier<Slips> slips = Suppliers.memoize(() -> new Slips(positions.keySet()));

  private OwnFeeds(List<FeedEntry> listed) {
    this.entries = new ArrayList<>(listed);
  }

  /** The listed feeds as they are there, then those that are only there, and what is neither. */
  static List<FeedEntry> over(List<FeedEntry> listed, List<FeedEntry> own) {
    OwnFeeds all = new OwnFeeds(listed);
    for (int i = 0; i < listed.size(); i++) {
      if (listed.get(i).problems().isEmpty()) {
        all.positions.put(nameOf(listed.get(i).feed()), i);
      }
    }
    List<Feed> others = new ArrayList<>();
    for (FeedEntry entry : own) {
      try {
        Feed feed = entry.feed();
        all.counterpart(feed).ifPresentOrElse(at -> all.lay(feed, at), () -> others.add(feed));
      } catch (FlowstampException e) {
        all.entries.add(FeedEntry.of(entry.origin(), failing(e)));
      }
    }
    others.forEach(feed -> all.entries.add(FeedEntry.of(feed.origin(), () -> all.added(feed))));
    return all.entries;
  }

  private static Supplier<Feed> failing(FlowstampException refusal) {
    return () -> {
      throw refusal;
    };
  }

  private Optional<Integer> counterpart(Feed own) {
    List<Integer> fitting =
        positions.get(nameOf(own)).stream()
            .filter(
                at ->
                    own.categorySystemName().isEmpty()
                        || own.categoryAndFeedName()
                            .equalsIgnoreCase(entries.get(at).feed().categoryAndFeedName()))
            .toList();
    if (fitting.size() > 1) {
      throw refusal(
          own,
          "this fits %s and %s; give its category"
              .formatted(pathAt(fitting.get(0)), pathAt(fitting.get(1))));
    }
    return fitting.stream().findFirst();
  }

  private void lay(Feed own, int position) {
    Feed earlier = laid.putIfAbsent(position, own);
    if (earlier != null) {
      String message = "the feed at " + earlier.origin() + " is " + pathAt(position) + " too";
      throw new FlowstampException(Kind.DUPLICATE_FEED, own.origin(), message + "; keep one");
    }
    entries.set(position, FeedEntry.of(entries.get(position).feed().under(own)));
  }

  /** A row that misses its feed would leave that as it is, and load the same data beside it. */
  private Feed added(Feed own) {
    String name = nameOf(own);
    for (int namesake : positions.get(name)) {
      if (!laid.containsKey(namesake)) {
        throw refusal(
            own,
            "the project lists %s, in another category; mend the category, or if this is another feed, list %1$s here too"
                .formatted(pathAt(namesake)));
      }
    }
    for (String near : positions.containsKey(name) ? List.<String>of() : slipsOf(name)) {
      throw refusal(
          own,
          "the project lists no feed %s; did you mean %s? If this is another feed, list it in the project, with deploy.state absent"
              .formatted(name, near));
    }
    return own.under(own);
  }

  private List<String> slipsOf(String typed) {
    return slips.get().of(typed).filter(it -> !Nearest.differInDigits(typed, it)).sorted().toList();
  }

  private String pathAt(int position) {
    return String.join("/", Member.pathOf(entries.get(position).feed()));
  }

  private static String nameOf(Feed feed) {
    return feed.systemFeedName().toLowerCase(Locale.ROOT);
  }

  private static FlowstampException refusal(Feed own, String message) {
    return new FlowstampException(Kind.UNMATCHED_FEED_ENTRY, own.origin(), message);
  }
}
