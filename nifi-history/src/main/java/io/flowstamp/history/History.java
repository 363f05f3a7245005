package io.flowstamp.history;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multimap;
import com.google.common.collect.SetMultimap;
import io.flowstamp.history.source.Checkout;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Joins the components of successive releases into lineages, and knows what replaced each. */
final class History {
  private final Checkout checkout;
  private final Multimap<String, String> listedSuccessors;
  private final List<String> versions = new ArrayList<>();
  private final Map<String, Lineage> byName = new TreeMap<>();
  private final SetMultimap<String, String> rewrittenAs = LinkedHashMultimap.create();

  /** Takes the successors that no source tells, by simple class names. */
  History(Checkout checkout, Multimap<String, String> listedSuccessors) {
    this.checkout = checkout;
    this.listedSuccessors = listedSuccessors;
  }

  /** Adds the next release. */
  void add(String version, Map<String, Component> components) throws IOException {
    int release = versions.size();
    versions.add(version);
    List<Component> gone =
        lineages().stream()
            .flatMap(lineage -> lineage.in(release - 1).stream())
            .filter(old -> !components.containsKey(old.name()))
            .toList();
    List<Component> added =
        components.values().stream().filter(now -> !byName.containsKey(now.name())).toList();
    if (!gone.isEmpty() && !added.isEmpty()) {
      pair(gone, added, versions.get(release - 1), version);
    }
    components.forEach(
        (name, now) -> byName.computeIfAbsent(name, unused -> new Lineage()).add(release, now));
  }

  /** A class has moved if its simple name lives on, or its text and all its properties do. */
  private void pair(List<Component> gone, List<Component> added, String from, String to)
      throws IOException {
    Set<String> paths =
        Stream.concat(gone.stream(), added.stream()).map(Component::path).collect(toSet());
    Map<String, String> renamedFiles = checkout.renames(from, to, paths);
    for (Component old : gone) {
      Optional<Component> heir =
          Stream.concat(
                  added.stream().filter(now -> now.simpleName().equals(old.simpleName())),
                  added.stream().filter(now -> now.path().equals(renamedFiles.get(old.path()))))
              .findFirst();
      if (heir.isEmpty()) {
        continue;
      }
      if (old.simpleName().equals(heir.get().simpleName())
          || old.properties().keySet().stream().allMatch(heir.get()::knows)) {
        byName.putIfAbsent(heir.get().name(), byName.get(old.name()));
      } else {
        rewrittenAs.put(old.name(), heir.get().name());
      }
    }
  }

  List<String> versions() {
    return List.copyOf(versions);
  }

  Set<Lineage> lineages() {
    return new LinkedHashSet<>(byName.values());
  }

  /** All that the table says of a type in a release. */
  Set<Fact> facts(Lineage lineage, int release) {
    if (lineage.in(release).isPresent()) {
      return lineage.facts(release);
    }
    Set<Fact> facts = new LinkedHashSet<>();
    heirs(lineage, release, new HashSet<>())
        .forEach(heir -> facts.add(Fact.of(Fact.Kind.SUCCESSOR, heir.name())));
    return facts;
  }

  /** The type itself if the release has it, and else the heirs of its successors. */
  private List<Component> heirs(Lineage lineage, int release, Set<Lineage> seen) {
    Optional<Component> last = lineage.upTo(release);
    if (last.isEmpty() || !seen.add(lineage)) {
      return List.of();
    }
    if (lineage.in(release).isPresent()) {
      return List.of(last.get());
    }
    List<Component> heirs = new ArrayList<>();
    for (Lineage successor : successors(last.get())) {
      heirs.addAll(heirs(successor, release, seen));
    }
    return heirs;
  }

  private List<Lineage> successors(Component old) {
    Stream<Lineage> told =
        Stream.concat(old.alternatives().stream(), rewrittenAs.get(old.name()).stream())
            .flatMap(name -> Stream.ofNullable(byName.get(name)));
    // Its own name may come back in another package, releases later.
    Stream<String> simpleNames =
        Stream.concat(Stream.of(old.simpleName()), listedSuccessors.get(old.simpleName()).stream());
    return Stream.concat(told, simpleNames.flatMap(this::named)).toList();
  }

  /** The types that have had this simple name. */
  Stream<Lineage> named(String simpleName) {
    return byName.entrySet().stream()
        .filter(entry -> entry.getKey().endsWith("." + simpleName))
        .map(Map.Entry::getValue);
  }
}
