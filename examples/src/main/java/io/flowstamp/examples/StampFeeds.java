package io.flowstamp.examples;

import io.flowstamp.config.Config;
import io.flowstamp.feeds.FeedEntry;
import io.flowstamp.feeds.FeedList;
import io.flowstamp.feeds.FeedTemplate;
import io.flowstamp.feeds.StampedFlow;
import io.flowstamp.metadata.Feed;
import io.flowstamp.resolve.Resolver;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Resolves one text, then writes the flow of each feed of a project. */
public final class StampFeeds {
  private StampFeeds() {}

  /** Takes the project's folder, such as {@code examples/ingest}, and a folder for the flows. */
  public static void main(String[] args) {
    Path project = Path.of(args[0]);
    Path out = Path.of(args[1]);

    Config config = Config.load(project.resolve("application.properties"));
    Feed feed = Feed.of(Map.of("feedName", "Users"));
    String table = Resolver.of(config).resolve("${config.schema}.${metadata.systemFeedName}", feed);
    System.out.println(table);

    FeedTemplate ingest = FeedTemplate.compile(project.resolve("ingest.json"), config);
    try (Stream<FeedEntry> feeds = FeedList.of(List.of(project.resolve("feeds"))).stream()) {
      for (StampedFlow flow : ingest.stamp(feeds.map(FeedEntry::feed)).toList()) {
        flow.writeTo(out.resolve(flow.name() + ".json"));
        System.out.println(flow.name() + ": " + flow.changes().size() + " changes");
      }
    }
  }
}
