package io.flowstamp.nifi.internal.history;

import static java.util.Collections.unmodifiableMap;
import static java.util.Collections.unmodifiableSet;

import io.flowstamp.nifi.internal.history.KnownType.Presence;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The lines of one type, which start with its names, oldest first. */
record TypeEntry(List<Fact> facts) {

  KnownType at(long asked) {
    Fact type = facts.get(0);
    for (Fact fact : facts) {
      if (fact.kind().equals("type") && fact.since() <= asked && fact.since() > type.since()) {
        type = fact;
      }
    }
    long release = Math.max(type.since(), Math.min(asked, type.until() - 1));
    Presence absent = asked < release ? Presence.NOT_YET : Presence.REMOVED;
    return new KnownType(
        type.name(0),
        type.name(1),
        asked == release ? Presence.PRESENT : absent,
        List.copyOf(names("successor", asked)),
        !holding("stateful", release).isEmpty(),
        !holding("dynamic", release).isEmpty(),
        properties(release),
        migration(release));
  }

  private Migration migration(long release) {
    Map<String, String> renamed = new LinkedHashMap<>();
    for (Fact fact : holding("renames", release)) {
      renamed.put(fact.name(0), fact.name(1));
    }
    Map<String, List<String>> relationships = new LinkedHashMap<>();
    for (Fact fact : holding("relationship", release)) {
      relationships.put(fact.name(0), fact.names().subList(1, fact.names().size()));
    }
    return new Migration(
        unmodifiableMap(renamed),
        names("removes", release),
        names("consults", release),
        unmodifiableMap(relationships),
        names("creates", release));
  }

  private List<KnownProperty> properties(long release) {
    Set<String> declared = names("property", release);
    List<KnownProperty> properties = new ArrayList<>();
    Set<String> placed = new HashSet<>();
    List<Fact> declarations = holding("property", release);
    // Then the others, latest first, so that each goes by its last key.
    for (int i = facts.size() - 1; i >= 0; i--) {
      if (facts.get(i).kind().equals("property")) {
        declarations.add(facts.get(i));
      }
    }
    for (Fact declaration : declarations) {
      String key = declaration.name(0);
      if (!placed.contains(key)) {
        Set<String> keys = keys(key, declared);
        placed.addAll(keys);
        properties.add(property(declaration, keys, declared.contains(key)));
      }
    }
    return List.copyOf(properties);
  }

  /**
   * The keys that renames join to this one. A key that is declared beside it is another property.
   */
  private Set<String> keys(String key, Set<String> declared) {
    List<String> keys = new ArrayList<>(List.of(key));
    for (int i = 0; i < keys.size(); i++) {
      for (Fact fact : facts) {
        boolean joins = fact.kind().equals("renames") || fact.kind().equals("alias");
        int side = joins ? fact.names().indexOf(keys.get(i)) : -1;
        if (side >= 0) {
          String other = fact.name(1 - side);
          if (!declared.contains(other) && !keys.contains(other)) {
            keys.add(other);
          }
        }
      }
    }
    return unmodifiableSet(new LinkedHashSet<>(keys));
  }

  private KnownProperty property(Fact declaration, Set<String> keys, boolean declared) {
    Set<String> displayNames = new LinkedHashSet<>();
    boolean sensitive = false;
    for (Fact fact : facts) {
      if (fact.kind().equals("property") && keys.contains(fact.name(0))) {
        displayNames.add(displayName(fact));
        sensitive |= fact.name(1).contains("s");
      }
    }
    String flags = declaration.name(1);
    return new KnownProperty(
        declaration.name(0),
        displayName(declaration),
        declared,
        keys,
        unmodifiableSet(displayNames),
        sensitive,
        flags.contains("?") ? Optional.empty() : Optional.of(flags.contains("e")),
        flags.contains("c"));
  }

  private static String displayName(Fact property) {
    return property.name(property.names().size() > 2 ? 2 : 0);
  }

  private Set<String> names(String kind, long release) {
    Set<String> names = new LinkedHashSet<>();
    for (Fact fact : holding(kind, release)) {
      names.add(fact.name(0));
    }
    return unmodifiableSet(names);
  }

  private List<Fact> holding(String kind, long release) {
    List<Fact> holding = new ArrayList<>();
    for (Fact fact : facts) {
      if (fact.is(kind, release)) {
        holding.add(fact);
      }
    }
    return holding;
  }
}
