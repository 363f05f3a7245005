package io.flowstamp.nar;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Maps;
import io.flowstamp.config.Config;
import io.flowstamp.feeds.FeedTemplate;
import io.flowstamp.internal.config.Entry;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.resolve.Change;
import io.flowstamp.resolve.Resolver;
import java.util.Map;
import java.util.function.Predicate;

/** The attributes that one configuration gives to untrusted feeds. Thread-safe. */
final class FeedAttributes {
  private static final int MOST_OWN_KEYS = 1_000;
  private static final int ENTRY_OVERHEAD = 64;

  private final Resolver resolver;
  private final Predicate<Entry> keys;

  // Many FlowFiles belong to few feeds. Weighed in characters.
  private final Cache<String, Map<String, String>> recent =
      CacheBuilder.newBuilder().maximumWeight(8 << 20).weigher(FeedAttributes::weight).build();

  FeedAttributes(Config config, Predicate<Entry> keys) {
    this.resolver = FeedTemplate.builder(config).resolver();
    this.keys = keys;
  }

  /** Throws {@link FlowstampException} unless every key that is no secret has its value. */
  Map<String, String> of(String feedJson) {
    Map<String, String> attributes = recent.getIfPresent(feedJson);
    if (attributes == null) {
      attributes = resolve(Feed.fromJson("feed", feedJson.getBytes(UTF_8)).untrusted());
      recent.put(feedJson, attributes);
    }
    return attributes;
  }

  private Map<String, String> resolve(Feed feed) {
    Config layered = resolver.configFor(feed);
    if (!feed.config().isNothing() && layered.topLayer().size() > MOST_OWN_KEYS) {
      throw new FlowstampException(
          Kind.LIMIT_EXCEEDED, "feed", "its config has more than the limit of 1,000 keys");
    }
    // What is a secret by its name or its cipher is not even opened.
    Map<String, Change> values =
        resolver.explainKeys(keys.and(entry -> !layered.isSecret(entry)), feed);
    return KeyValues.of(Maps.filterValues(values, change -> !change.isSecret()));
  }

  private static int weight(String feedJson, Map<String, String> attributes) {
    int values = attributes.values().stream().mapToInt(String::length).sum();
    return feedJson.length() + values + ENTRY_OVERHEAD * (attributes.size() + 1);
  }
}
