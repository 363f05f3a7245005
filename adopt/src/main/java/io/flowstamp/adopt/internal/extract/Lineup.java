package io.flowstamp.adopt.internal.extract;

import com.google.common.collect.HashBiMap;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.FlowDiff;
import io.flowstamp.nifi.internal.definition.FlowDiff.Added;
import io.flowstamp.nifi.internal.definition.FlowDiff.Delta;
import io.flowstamp.nifi.internal.definition.FlowDiff.Removed;
import io.flowstamp.nifi.internal.definition.FlowDiff.Rerouted;
import io.flowstamp.nifi.internal.definition.Pairing;
import io.flowstamp.nifi.internal.definition.Sort;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Copies of one shape, each paired with the first, which becomes the template.
 *
 * @param diffs from the first copy to each, itself too
 * @param contexts each parameter context of the first copy with that of each copy; none if the
 *     copies do not have them alike, and so choose among all of them by name
 */
record Lineup(
    long shape, List<Copy> copies, List<FlowDiff> diffs, Map<Element, List<Element>> contexts) {
  /** What may differ between copies of one shape. */
  private static final Set<Sort> SHAPELESS =
      EnumSet.of(Sort.LABEL, Sort.PARAMETER_CONTEXT, Sort.EXTERNAL_SERVICE);

  /** One lineup, unless equal hashes hid that the graphs differ. */
  static List<Lineup> of(long shape, List<Copy> copies) {
    List<Lineup> lineups = new ArrayList<>();
    for (List<Copy> left = copies; !left.isEmpty(); ) {
      List<Copy> alike = new ArrayList<>();
      List<FlowDiff> diffs = new ArrayList<>();
      List<Copy> others = new ArrayList<>();
      FlowDefinition first = left.get(0).flow();
      List<FlowDiff> all =
          left.parallelStream()
              .map(copy -> FlowDiff.of(Pairing.byShape(first, copy.flow())))
              .toList();
      for (int i = 0; i < all.size(); i++) {
        Copy copy = left.get(i);
        FlowDiff diff = all.get(i);
        if (alike.isEmpty() || diff.changes().stream().noneMatch(Lineup::changesShape)) {
          alike.add(copy);
          diffs.add(diff);
        } else {
          others.add(copy);
        }
      }
      lineups.add(new Lineup(shape, alike, diffs, contexts(diffs)));
      left = others;
    }
    return lineups;
  }

  static boolean changesShape(Delta delta) {
    return (delta instanceof Added || delta instanceof Removed || delta instanceof Rerouted)
        && isShaping(delta.element());
  }

  static boolean isShaping(Element element) {
    return !SHAPELESS.contains(element.sort());
  }

  private static Map<Element, List<Element>> contexts(List<FlowDiff> diffs) {
    Map<Element, List<Element>> all = new LinkedHashMap<>();
    List<Element> groups = diffs.get(0).pairing().before().all(Sort.GROUP);
    for (FlowDiff diff : diffs) {
      Pairing pairing = diff.pairing();
      HashBiMap<Element, Element> pairs = HashBiMap.create();
      for (Element group : groups) {
        List<Element> ours = pairing.before().contexts(group);
        List<Element> theirs = pairing.after().contexts(pairing.after(group).orElseThrow());
        for (int i = 0; i < Math.max(ours.size(), theirs.size()); i++) {
          if (ours.size() != theirs.size() || !canPair(pairs, ours.get(i), theirs.get(i))) {
            return Map.of();
          }
          pairs.put(ours.get(i), theirs.get(i));
        }
      }
      pairs.forEach((our, their) -> all.computeIfAbsent(our, it -> new ArrayList<>()).add(their));
    }
    // A context that some copies share and others do not would no longer be shared.
    for (List<Element> counterparts : all.values()) {
      int names = new HashSet<>(counterparts.stream().map(Element::name).toList()).size();
      if (names > 1 && names < diffs.size() && new HashSet<>(counterparts).size() < diffs.size()) {
        return Map.of();
      }
    }
    return all;
  }

  private static boolean canPair(HashBiMap<Element, Element> pairs, Element our, Element their) {
    return pairs.containsKey(our) ? their.equals(pairs.get(our)) : !pairs.containsValue(their);
  }

  int size() {
    return copies.size();
  }

  /** The first copy. */
  FlowDefinition model() {
    return copies.get(0).flow();
  }

  /** What one copy has for an element of the first. */
  Element counterpart(Element element, int copy) {
    List<Element> ofContext = contexts.get(element);
    return ofContext != null
        ? ofContext.get(copy)
        : diffs.get(copy).pairing().after(element).orElseThrow();
  }
}
