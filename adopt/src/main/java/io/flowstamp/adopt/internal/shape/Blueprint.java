package io.flowstamp.adopt.internal.shape;

import com.google.common.collect.Collections2;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.Sort;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * The graph of a template: every node that one of its flows has. A node is the element of the first
 * flow that had it.
 *
 * @param nodes parents first
 * @param lists the nodes of each branch that is repeated
 */
record Blueprint(
    List<Element> nodes,
    Map<Element, Element> parents,
    List<Link> links,
    List<Set<Element>> lists,
    List<Variant> variants) {

  /**
   * What it takes to give every variant.
   *
   * @param faults the nodes at which stamping would not, once for each time
   * @param rewired the links that need a rule, likewise
   * @param weight of the rules that the variants need in all
   */
  record Cost(List<Element> faults, List<Link> rewired, int weight) {
    static final Comparator<Cost> ORDER =
        Comparator.comparingInt((Cost it) -> it.faults().size()).thenComparingInt(Cost::weight);

    /** The nodes that may be paired wrongly. */
    Set<Element> suspects() {
      Set<Element> nodes = new LinkedHashSet<>(faults);
      rewired.forEach(it -> nodes.addAll(List.of(it.from(), it.to())));
      return nodes;
    }
  }

  static Blueprint of(Folded flow) {
    Map<Element, Element> parents = new HashMap<>();
    flow.nodes().forEach(node -> flow.flow().parent(node).ifPresent(it -> parents.put(node, it)));
    Variant itself = new Variant(flow, Maps.toMap(flow.nodes(), node -> node), Set.of());
    return new Blueprint(flow.nodes(), parents, flow.links(), flow.lists(), List.of(itself));
  }

  Element parent(Element node) {
    return Objects.requireNonNull(parents.get(node));
  }

  /** The variant that a node came from. */
  Variant donor(Element node) {
    return variants.stream()
        .filter(it -> node.equals(it.nodes().get(node)))
        .findFirst()
        .orElseThrow();
  }

  /** The node that stands for a service to which a value refers; none for an outside one. */
  Optional<Element> service(Element user, String value) {
    Variant donor = donor(user);
    return donor
        .own()
        .flow()
        .service(user, value)
        .flatMap(
            service ->
                donor.nodes().entrySet().stream()
                    .filter(it -> donor.own().instances(it.getValue()).contains(service))
                    .map(Map.Entry::getKey)
                    .findFirst());
  }

  void forEachUse(BiConsumer<Element, Element> visitor) {
    for (Element node : nodes) {
      node.properties()
          .values()
          .forEach(value -> service(node, value).ifPresent(it -> visitor.accept(node, it)));
    }
  }

  boolean isRepeated(Element node) {
    return lists.stream().anyMatch(list -> list.contains(node));
  }

  /** Whether a variant lacks a node by a rule of its own, and not with its group or its list. */
  boolean omits(Variant variant, Element node) {
    return !variant.has(node) && variant.has(parent(node)) && !isRepeated(node);
  }

  Cost cost() {
    List<Element> faults = new ArrayList<>();
    List<Link> rewired = new ArrayList<>();
    int omitted = 0;
    for (Variant variant : variants) {
      Wiring wiring = new Wiring(this, variant);
      faults.addAll(wiring.faults);
      rewired.addAll(wiring.cut);
      rewired.addAll(wiring.rerouted);
      Set<String> names =
          new HashSet<>(Collections2.transform(variant.nodes().values(), Element::name));
      for (Element node : Iterables.filter(nodes, it -> omits(variant, it))) {
        // A step that is drawn twice must be edited twice, which is worse than a further rule.
        omitted += Kinship.hasGivenName(node) && names.contains(node.name()) ? 2 : 1;
        if (node.sort() == Sort.REMOTE_GROUP || parent(node).sort() == Sort.REMOTE_GROUP) {
          faults.addAll(List.of(parent(node), node));
        }
      }
      for (Set<Element> list : lists) {
        Set<Integer> counts = new HashSet<>();
        for (Element node : list) {
          Element own = variant.nodes().get(node);
          counts.add(own == null ? 0 : variant.own().instances(own).size());
        }
        boolean overlaps = lists.stream().filter(it -> !Collections.disjoint(it, list)).count() > 1;
        faults.addAll(counts.size() > 1 || overlaps ? list : Set.of());
      }
    }
    return new Cost(faults, rewired, omitted + rewired.size());
  }

  /**
   * How many steps some variant lacks. A group or a branch counts as at most two, and a connection
   * with a rule as half of one.
   */
  int optionalSteps() {
    int steps = 0;
    for (Element node : nodes) {
      if (variants.stream().anyMatch(variant -> omits(variant, node))) {
        steps += Math.min(2, processors(node.tree()));
      }
    }
    for (Set<Element> list : lists) {
      steps += list.stream().allMatch(this::isCommon) ? 0 : Math.min(2, processors(list));
    }
    return steps + (int) cost().rewired().stream().map(Link::connection).distinct().count() / 2;
  }

  private boolean isCommon(Element node) {
    return variants.stream().allMatch(variant -> variant.has(node));
  }

  /** Whether some variant has no item of a list. */
  boolean hasEmptyList() {
    return !lists.stream().flatMap(Set::stream).allMatch(this::isCommon);
  }

  private List<Element> ofEachVariant(Element common) {
    return Lists.transform(variants, it -> Objects.requireNonNull(it.nodes().get(common)));
  }

  private static int processors(Collection<Element> nodes) {
    return (int) nodes.stream().filter(it -> it.sort() == Sort.PROCESSOR).count();
  }

  /**
   * Whether a person would keep it as one template: about half of its steps are common, or a third
   * where the flows plainly come from one, since it is one of them or they have kept their names.
   */
  boolean isReadable() {
    List<Element> shared = nodes.stream().filter(this::isCommon).toList();
    int common = processors(shared);
    int optional = optionalSteps();
    int largest = variants.stream().mapToInt(it -> processors(it.nodes().keySet())).max().orElse(0);
    if (optional == 0 || optional < common) {
      return true;
    } else if (largest == processors(nodes)
        || Kinship.showsInNames(Lists.transform(shared, this::ofEachVariant))) {
      return optional <= (common > 1 ? 2 * common : common);
    }
    return 2 * common > largest && optional <= common + 1;
  }
}
