package io.flowstamp.resolve;

import com.google.common.base.Suppliers;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import io.flowstamp.config.Config;
import io.flowstamp.internal.rules.Rules;
import io.flowstamp.metadata.Feed;
import java.util.List;
import java.util.function.Supplier;

/**
 * Components compiled against a configuration. All that no feed can change is already resolved, so
 * that a feed costs only the values that read it. Immutable and thread-safe.
 */
public final class Plan {
  private static final int CACHED_CATEGORIES = 128;

  private final CompiledSites base;
  private final Supplier<LoadingCache<String, CompiledSites>> categories;

  Plan(CompiledSites base) {
    this.base = base;
    this.categories =
        Suppliers.memoize(
            () ->
                CacheBuilder.newBuilder()
                    .maximumSize(CACHED_CATEGORIES)
                    .build(CacheLoader.from(this::compileCategory)));
  }

  private CompiledSites compileCategory(String name) {
    Config config = base.config().withCategory(name);
    return CompiledSites.of(base.options(), config, new Rules(config.entries()), base.flow());
  }

  /** Resolves without a feed. */
  public Resolution resolve() {
    return FeedLayer.resolve(base, null);
  }

  /**
   * The values as far as compiling decided them. One that is feed-specific has the name of a field
   * where its text will go, or else is not written yet.
   *
   * @hidden
   */
  public Resolution drafts() {
    return new Resolution(base.drafts().toArray(new Change[0]), List.of());
  }

  /** Resolves for a feed, with the layers of its category and its own. */
  public Resolution resolve(Feed feed) {
    String category = feed.categorySystemName().orElse("");
    boolean layered = base.config().categories().contains(category);
    return FeedLayer.resolve(layered ? categories.get().getUnchecked(category) : base, feed);
  }
}
