package io.flowstamp.resolve;

import io.flowstamp.config.Config;
import io.flowstamp.internal.config.Entry;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;

/** The configuration that a feed brings. */
final class FeedLayer {
  private FeedLayer() {}

  static Config over(Config config, Feed feed) {
    if (feed.config().isNothing()) {
      return config;
    }
    Config layered = config.withFeed(feed.config(), feed.origin());
    if (!feed.isTrusted()) {
      for (Entry entry : layered.topLayer()) {
        if (!entry.key().startsWith(Lookup.CONFIG)) {
          throw new FlowstampException(
              Kind.UNTRUSTED_FEED,
              entry.origin().toString(),
              "this feed may set only config. keys, not " + entry.key());
        }
      }
    }
    return layered;
  }
}
