package io.flowstamp.adopt.internal.shape;

import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.graph.Traverser;
import io.flowstamp.flow.Setting;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.Sort;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What stamping would make of a blueprint's links for one variant, and the rules that make those
 * the links that it has.
 */
final class Wiring {
  /** The blueprint's connections that stay, each with the variant's own. */
  final Map<Element, Element> connections = new HashMap<>();

  /** The links that need a rule to go. */
  final List<Link> cut = new ArrayList<>();

  /** The links that stay, and need a rule for their relationships. */
  final List<Link> rerouted = new ArrayList<>();

  /** The nodes of the blueprint at which no rule helps, once for each time. */
  final List<Element> faults = new ArrayList<>();

  /** With the last steps, whose bypass ends the relationship that led to them. */
  final Set<Element> bypassed = new HashSet<>();

  private final Blueprint blueprint;
  private final Variant variant;
  private final Set<Element> repeated = new HashSet<>();
  private final ListMultimap<Element, Link> leaving;
  private final Map<Element, Link> exits = new HashMap<>();

  Wiring(Blueprint blueprint, Variant variant) {
    this.blueprint = blueprint;
    this.variant = variant;
    this.leaving = Multimaps.index(blueprint.links(), Link::from);
    blueprint.lists().forEach(repeated::addAll);
    for (Link link : blueprint.links()) {
      if (variant.passed().contains(link.connection())) {
        exits.put(link.from(), link);
      }
    }
    blueprint.links().stream().filter(this::joinsHalfOfABranch).forEach(this::fault);
    bypassed.addAll(exits.keySet());
    blueprint.nodes().stream().filter(this::isDeadEnd).forEach(bypassed::add);
    Map<Element, Element> ours = new HashMap<>();
    variant.nodes().forEach((node, own) -> ours.put(own, node));
    List<Link> own =
        variant.own().links().stream()
            .map(link -> link.with(it -> Objects.requireNonNull(ours.get(it))))
            .toList();
    ListMultimap<Element, Link> ownLeaving = Multimaps.index(own, Link::from);
    Set<Element> linked = ends(blueprint.links());
    Set<Element> ownLinked = ends(own);
    for (Element node : blueprint.nodes()) {
      if (stands(node)) {
        match(node, ownLeaving.get(node));
        // A funnel goes with its last connection, and in no other way.
        boolean kept = ownLinked.contains(node) || !linked.contains(node);
        faults.addAll(
            node.sort() == Sort.FUNNEL && kept != variant.has(node) ? List.of(node) : List.of());
      } else if (exits.containsKey(node)) {
        leaving.get(node).stream()
            .filter(
                it -> it.leadsOn() && end(it.to()).isPresent() && !end(it.to()).equals(end(node)))
            .forEach(this::cut);
      }
    }
  }

  private static Set<Element> ends(List<Link> links) {
    return links.stream().flatMap(it -> Stream.of(it.from(), it.to())).collect(Collectors.toSet());
  }

  /** Whether a node is there when the connections are decided. */
  private boolean stands(Element node) {
    return variant.has(node) || (node.sort() == Sort.FUNNEL && blueprint.omits(variant, node));
  }

  private void match(Element from, List<Link> own) {
    List<Link> open = new ArrayList<>();
    for (Link link : leaving.get(from)) {
      if (!joinsHalfOfABranch(link)) {
        end(link.to()).ifPresent(it -> open.add(link.to(it)));
      }
    }
    List<Link> unmatched = new ArrayList<>(own);
    pair(open, unmatched, it -> List.of(it.ends(), it.relationships()));
    pair(open, unmatched, Link::way);
    List<Link> plain = new ArrayList<>(open.stream().filter(it -> !isRepeated(it)).toList());
    List<Link> loose = pair(plain, unmatched, Link::ends);
    rerouted.addAll(loose);
    open.removeAll(loose);
    open.forEach(this::cut);
    unmatched.forEach(this::fault);
    for (Link link : variant.has(from) ? leaving.get(from) : List.<Link>of()) {
      if (!repeated.contains(link.to()) && isStuck(link, own)) {
        fault(link);
      }
    }
  }

  /** Takes the links that are alike out of both lists, and returns those of the first. */
  private List<Link> pair(List<Link> open, List<Link> own, Function<Link, Object> likeness) {
    List<Link> paired = new ArrayList<>();
    for (Link link : open) {
      own.stream()
          .filter(it -> likeness.apply(it).equals(likeness.apply(link)))
          .findFirst()
          .ifPresent(
              same -> {
                own.remove(same);
                paired.add(link);
                connections.put(link.connection(), same.connection());
              });
    }
    open.removeAll(paired);
    return paired;
  }

  /** Stamping refuses to leave FlowFiles with nowhere to go. A route goes with its property. */
  private boolean isStuck(Link link, List<Link> own) {
    if (link.from().sort() != Sort.PROCESSOR) {
      return own.isEmpty();
    }
    Set<String> served = new HashSet<>(Set.of("*"));
    own.forEach(it -> served.addAll(it.relationships()));
    Element step = Objects.requireNonNull(variant.nodes().get(link.from()));
    step.json().get(Setting.AUTO_TERMINATE.field()).items().forEach(it -> served.add(it.text()));
    return !served.containsAll(link.routes());
  }

  /** Each item of a list has all of the branch's connections. */
  private boolean joinsHalfOfABranch(Link link) {
    return variant.has(link.from()) != variant.has(link.to())
        && repeated.contains(variant.has(link.from()) ? link.from() : link.to());
  }

  private boolean isRepeated(Link link) {
    return repeated.contains(link.from()) || repeated.contains(link.to());
  }

  private void cut(Link link) {
    if (isRepeated(link)) {
      fault(link);
    } else {
      cut.add(link);
    }
  }

  private void fault(Link link) {
    faults.add(link.from());
    faults.add(link.to());
  }

  /** Where FlowFiles arrive that are sent to a node. */
  private Optional<Element> end(Element node) {
    Element at = node;
    for (int steps = exits.size(); steps > 0 && exits.containsKey(at); steps--) {
      at = Objects.requireNonNull(exits.get(at)).to();
    }
    return Optional.of(at).filter(this::stands);
  }

  private List<Element> onward(Element node) {
    return leaving.get(node).stream().filter(Link::leadsOn).map(Link::to).toList();
  }

  private boolean isDeadEnd(Element node) {
    return !variant.has(node)
        && Iterables.all(
            Traverser.<Element>forGraph(this::onward).breadthFirst(node),
            it -> it.sort() == Sort.PROCESSOR && !variant.has(it) && !repeated.contains(it));
  }
}
