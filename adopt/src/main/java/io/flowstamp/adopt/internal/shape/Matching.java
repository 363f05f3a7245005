package io.flowstamp.adopt.internal.shape;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Sets;
import io.flowstamp.nifi.internal.definition.Element;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Guesses which nodes of a blueprint another flow has too. The likeliest pair goes first, and makes
 * its neighbours likelier. Unlike a {@code Pairing}, it must bear steps that only one side has.
 */
final class Matching {
  private static final double PAIRED_NEIGHBOUR = 1.5;

  /** A branch that was taken out of its list is the last choice for an item, however like it. */
  private static final double ONE_SPELT_OUT = -100;

  private record Pair(Element ours, Element theirs) {}

  /** What is compared of a node: sets of words, and whether no list may give it. */
  private record Traits(
      Set<String> name,
      Set<String> values,
      Set<String> around,
      Set<String> inside,
      boolean speltOut) {
    double likeness(Traits other) {
      return 2 * share(name, other.name)
          + 3 * share(values, other.values)
          + 3 * share(around, other.around)
          + 4 * share(inside, other.inside)
          + (speltOut == other.speltOut ? 0 : ONE_SPELT_OUT);
    }

    private static double share(Set<String> one, Set<String> other) {
      int both = Sets.intersection(one, other).size();
      return both == 0 ? 0 : (double) both / (one.size() + other.size() - both);
    }
  }

  /** The nodes of one side, by what they lie in and what they are linked with. */
  private static final class Side {
    final ListMultimap<Element, Element> children = ArrayListMultimap.create();
    final ListMultimap<Element, Map.Entry<String, Element>> neighbours = ArrayListMultimap.create();
    private final Map<Element, Traits> traits = new HashMap<>();
    private final Set<Element> speltOut = new HashSet<>();

    Side(Blueprint graph) {
      graph.variants().forEach(it -> speltOut.addAll(it.own().speltOut()));
      graph.nodes().stream().skip(1).forEach(node -> children.put(graph.parent(node), node));
      for (Link link : graph.links()) {
        for (List<String> routes : ImmutableSet.of(link.routes(), link.relationships())) {
          neighbours.put(link.from(), Map.entry(">" + routes, link.to()));
          neighbours.put(link.to(), Map.entry("<" + routes, link.from()));
        }
      }
      graph.forEachUse(
          (user, service) -> {
            neighbours.put(user, Map.entry("uses", service));
            neighbours.put(service, Map.entry("serves", user));
          });
    }

    Traits traits(Element node) {
      return traits.computeIfAbsent(node, this::describe);
    }

    private Traits describe(Element node) {
      Set<String> around = new HashSet<>();
      for (var near : neighbours.get(node)) {
        around.add(near.getKey() + near.getValue().kind());
        around.add(near.getKey() + near.getValue().name());
        for (var far : Iterables.limit(neighbours.get(near.getValue()), 20)) {
          around.add(near.getKey() + near.getValue().kind() + far.getKey() + far.getValue().kind());
        }
      }
      return new Traits(
          ImmutableSet.copyOf(node.name().toLowerCase(Locale.ROOT).split("[^\\p{L}\\p{N}]+", -1)),
          node.properties().entrySet().stream().map(Object::toString).collect(Collectors.toSet()),
          around,
          node.tree().stream().skip(1).map(Element::kind).collect(Collectors.toSet()),
          speltOut.contains(node));
    }
  }

  private final Side ours;
  private final Side theirs;
  private final Map<Pair, Double> open = new LinkedHashMap<>();
  private final Map<Pair, Double> support = new HashMap<>();
  private final Map<Element, Element> found = new LinkedHashMap<>();

  private Matching(Blueprint ours, Blueprint theirs) {
    this.ours = new Side(ours);
    this.theirs = new Side(theirs);
  }

  /** Nodes of the first, each with that of the second. */
  static Map<Element, Element> of(Blueprint ours, Blueprint theirs) {
    Matching matching = new Matching(ours, theirs);
    matching.take(new Pair(ours.nodes().get(0), theirs.nodes().get(0)));
    while (!matching.open.isEmpty()) {
      matching.take(
          Collections.max(matching.open.entrySet(), Map.Entry.comparingByValue()).getKey());
    }
    return matching.found;
  }

  static boolean areOfOneKind(Element one, Element other) {
    return one.sort() == other.sort() && one.type().equals(other.type());
  }

  private void take(Pair pair) {
    found.put(pair.ours(), pair.theirs());
    open.keySet()
        .removeIf(it -> it.ours().equals(pair.ours()) || it.theirs().equals(pair.theirs()));
    for (var our : ours.neighbours.get(pair.ours())) {
      for (var their : theirs.neighbours.get(pair.theirs())) {
        if (our.getKey().equals(their.getKey()) && areOfOneKind(our.getValue(), their.getValue())) {
          Pair near = new Pair(our.getValue(), their.getValue());
          support.merge(near, PAIRED_NEIGHBOUR, Double::sum);
          open.computeIfPresent(near, (it, score) -> score + PAIRED_NEIGHBOUR);
        }
      }
    }
    for (Element our : ours.children.get(pair.ours())) {
      for (Element their : theirs.children.get(pair.theirs())) {
        if (areOfOneKind(our, their)) {
          Pair inner = new Pair(our, their);
          open.put(
              inner,
              ours.traits(our).likeness(theirs.traits(their)) + support.getOrDefault(inner, 0.0));
        }
      }
    }
  }
}
