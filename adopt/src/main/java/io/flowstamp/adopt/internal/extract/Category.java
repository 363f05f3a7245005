package io.flowstamp.adopt.internal.extract;

import com.google.common.collect.ImmutableMap;
import io.flowstamp.feeds.internal.files.FeedNames;
import io.flowstamp.internal.kylo.SystemName;
import io.flowstamp.project.Member;
import java.util.Map;

/**
 * The category that the group around a copy makes.
 *
 * @param name empty for none
 */
record Category(String name, String systemName) {
  static final Category NONE = new Category("", "");
  private static final int LONGEST = 100;

  /**
   * The category for a group of any name.
   *
   * @param staying whether the group is to keep its name on a server, so that no copy has to move
   */
  static Category of(String group, boolean staying) {
    String name = group.strip();
    boolean path =
        !name.equalsIgnoreCase(Member.SHARED)
            && name.length() <= LONGEST
            && FeedNames.isUsable(name);
    return name.isEmpty() ? NONE : new Category(name, staying && path ? name : plain(name));
  }

  /** A system name that is never empty or reserved, and short enough for a folder. */
  static String plain(String name) {
    String plain = SystemName.of(name);
    plain =
        plain.length() <= LONGEST
            ? plain
            : plain.substring(0, plain.offsetByCodePoints(0, LONGEST / 2));
    return plain.isEmpty() ? "category" : plain.equals(Member.SHARED) ? "shared_feeds" : plain;
  }

  /** What a feed list says of it. */
  Map<String, String> cells() {
    return systemName.equals(SystemName.of(name))
        ? Map.of("category", name)
        : ImmutableMap.of("category.name", name, "category.systemName", systemName);
  }
}
