package io.flowstamp.history;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** One type through the releases, which are numbered from 0, under whatever names it had. */
final class Lineage {
  private final NavigableMap<Integer, Component> releases = new TreeMap<>();

  void add(int release, Component component) {
    releases.put(release, component);
  }

  Optional<Component> in(int release) {
    return Optional.ofNullable(releases.get(release));
  }

  /** The type as it last was, in or before this release. */
  Optional<Component> upTo(int release) {
    return Optional.ofNullable(releases.floorEntry(release)).map(Map.Entry::getValue);
  }

  Component newest() {
    return requireNonNull(releases.lastEntry()).getValue();
  }

  List<String> names() {
    return releases.values().stream().map(Component::name).distinct().toList();
  }

  /** What a release's own source tells, and the keys that it changed without a migration. */
  Set<Fact> facts(int release) {
    Set<Fact> facts = new LinkedHashSet<>();
    in(release)
        .ifPresent(
            now -> {
              facts.addAll(now.facts());
              upTo(release - 1).ifPresent(before -> facts.addAll(silentRenames(before, now)));
            });
    return facts;
  }

  /** A key that went and a new one are one property if they share their display name or field. */
  private static Set<Fact> silentRenames(Component before, Component now) {
    Map<String, String> gone = new LinkedHashMap<>(before.properties());
    gone.keySet().removeIf(now::knows);
    Map<String, String> added = new LinkedHashMap<>(now.properties());
    added.keySet().removeAll(before.properties().keySet());
    Set<Fact> aliases = new LinkedHashSet<>();
    gone.forEach(
        (old, shown) -> {
          String field = before.fields().getOrDefault(old, "");
          Stream.concat(
                  added.keySet().stream().filter(key -> shown.equalsIgnoreCase(added.get(key))),
                  added.keySet().stream().filter(key -> field.equals(now.fields().get(key))))
              .findFirst()
              .ifPresent(key -> aliases.add(Fact.of(Fact.Kind.ALIAS, old, key)));
        });
    return aliases;
  }
}
