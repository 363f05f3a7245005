package io.flowstamp.nar;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Maps;
import io.flowstamp.config.Config;
import io.flowstamp.feeds.FeedTemplate;
import io.flowstamp.internal.config.Entry;
import io.flowstamp.metadata.Feed;
import io.flowstamp.nifi.internal.expression.NifiExpressions;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.resolve.Change;
import io.flowstamp.resolve.Resolver;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The attributes that one configuration gives to untrusted feeds. Thread-safe. */
final class FeedAttributes {
  private static final NifiExpressions LANGUAGE = NifiExpressions.ofHost();
  private static final int MOST_OWN_KEYS = 1_000;
  private static final int ENTRY_OVERHEAD = 64;

  /**
   * The attributes of one feed.
   *
   * @param expressions those that hold a {@code $nifi{…}}, as Expression Language
   */
  private record Prepared(Map<String, String> texts, Map<String, String> expressions) {}

  private final Resolver resolver;
  private final Predicate<Entry> keys;

  // Many FlowFiles belong to few feeds. Weighed in characters.
  private final Cache<String, Prepared> recent =
      CacheBuilder.newBuilder().maximumWeight(8 << 20).weigher(FeedAttributes::weight).build();

  FeedAttributes(Config config, Predicate<Entry> keys) {
    this.resolver = FeedTemplate.builder(config).resolver().with(LANGUAGE);
    this.keys = keys;
  }

  /** Throws {@link FlowstampException} unless every key that is no secret has its value. */
  Map<String, String> of(String feedJson, Map<String, String> ofFlowFile) {
    Prepared prepared = recent.getIfPresent(feedJson);
    if (prepared == null) {
      prepared = resolve(Feed.fromJson("feed", feedJson.getBytes(UTF_8)).untrusted());
      recent.put(feedJson, prepared);
    }
    // NiFi never evaluates what an attribute holds, so that is done here.
    Map<String, String> attributes = new HashMap<>(prepared.texts());
    prepared
        .expressions()
        .forEach((key, text) -> attributes.put(key, evaluate(key, text, ofFlowFile)));
    return attributes;
  }

  private static String evaluate(String key, String text, Map<String, String> ofFlowFile) {
    try {
      return LANGUAGE.evaluate(text, true, ofFlowFile, Map.of());
    } catch (IllegalArgumentException e) {
      throw new FlowstampException(
          Kind.INVALID_EXPRESSION, key, "NiFi cannot evaluate it: " + e.getMessage());
    }
  }

  private Prepared resolve(Feed feed) {
    Config layered = resolver.configFor(feed);
    if (!feed.config().isNothing() && layered.topLayer().size() > MOST_OWN_KEYS) {
      throw new FlowstampException(
          Kind.LIMIT_EXCEEDED, "feed", "its config has more than the limit of 1,000 keys");
    }
    // What is a secret by its name or its cipher is not even opened.
    Map<String, Change> values =
        resolver.explainKeys(keys.and(entry -> !layered.isSecret(entry)), feed);
    Map<String, String> texts =
        ResolvedKeys.of(Maps.filterValues(values, change -> !change.isSecret()));
    Map<String, String> expressions = new HashMap<>();
    for (Entry key : layered.entries()) {
      // A feed's own keys hold only data, and its choice of their names must not make a
      // placeholder.
      if (key.layer() != Entry.Layer.FEED && texts.getOrDefault(key.key(), "").contains("${")) {
        expressions.put(key.key(), resolver.resolve("${" + key.key() + "}", feed));
      }
    }
    return new Prepared(texts, expressions);
  }

  private static int weight(String feedJson, Prepared attributes) {
    return feedJson.length()
        + Stream.concat(
                attributes.texts().values().stream(), attributes.expressions().values().stream())
            .mapToInt(value -> value.length() + ENTRY_OVERHEAD)
            .sum()
        + ENTRY_OVERHEAD;
  }
}
