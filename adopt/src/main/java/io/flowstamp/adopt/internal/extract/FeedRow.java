package io.flowstamp.adopt.internal.extract;

import io.flowstamp.internal.kylo.SystemName;
import io.flowstamp.metadata.Feed;
import java.util.List;
import java.util.Map;

/**
 * One feed of a new project.
 *
 * @param name as a file may be called
 * @param cells its fields, keys and rules, by the headers that a table gives them
 * @param entries its {@code properties}
 */
record FeedRow(String name, Map<String, String> cells, List<Map<String, String>> entries) {
  static String nameOf(String category, String systemName) {
    return (category.isEmpty() ? "" : SystemName.of(category) + "/") + systemName;
  }

  static String nameOf(Feed feed) {
    return feed.categorySystemName().map(it -> SystemName.of(it) + "/").orElse("")
        + feed.systemFeedName();
  }
}
