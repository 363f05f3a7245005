package io.flowstamp.adopt.internal.shape;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Pairing;
import io.flowstamp.nifi.internal.definition.Sort;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/**
 * One flow as a graph, with each branch that repeats in it folded into the first.
 *
 * @param nodes its groups and components, parents first
 * @param lists the nodes of each branch that stands for several
 * @param items for those and their connections, what each branch has; the first is itself
 * @param speltOut the nodes that no list may give
 */
record Folded(
    FlowDefinition flow,
    List<Element> nodes,
    List<Link> links,
    List<Set<Element>> lists,
    ListMultimap<Element, Element> items,
    Set<Element> speltOut) {

  private static final Set<Sort> NO_NODES = EnumSet.of(Sort.CONNECTION, Sort.LABEL);

  /** The graph with nothing folded; none if a connection leads out of the flow. */
  static Optional<Folded> of(FlowDefinition flow) {
    List<Element> nodes =
        flow.top().tree().stream().filter(it -> !NO_NODES.contains(it.sort())).toList();
    List<Element> connections = flow.all(Sort.CONNECTION);
    List<Link> links = connections.stream().flatMap(it -> Link.of(flow, it).stream()).toList();
    return Optional.of(
            new Folded(flow, nodes, links, List.of(), ImmutableListMultimap.of(), Set.of()))
        .filter(it -> links.size() == connections.size());
  }

  /** What a node or connection stands for. */
  List<Element> instances(Element element) {
    return items.containsKey(element) ? items.get(element) : List.of(element);
  }

  /** The same with those branches folded whose nodes all may be. */
  Folded fold(Predicate<Element> mayFold) {
    Set<Element> kept = nodes.stream().filter(mayFold.negate()).collect(toImmutableSet());
    List<Set<Element>> found = new ArrayList<>();
    ListMultimap<Element, Element> all = ArrayListMultimap.create();
    for (List<List<Element>> like : branches()) {
      List<List<Element>> alike =
          like.stream().filter(it -> it.stream().noneMatch(kept::contains)).toList();
      List<Element> first = alike.size() > 1 ? alike.get(0) : List.of();
      if (first.stream().anyMatch(it -> it.sort() == Sort.PROCESSOR)
          && first.stream().noneMatch(it -> it.sort() == Sort.REMOTE_GROUP)) {
        sideBySide(alike)
            .ifPresent(
                columns -> {
                  found.add(ImmutableSet.copyOf(first));
                  all.putAll(columns);
                });
      }
    }
    Set<Element> gone = Sets.difference(new HashSet<>(all.values()), all.keySet());
    return new Folded(
        flow,
        nodes.stream().filter(it -> !gone.contains(it)).toList(),
        links.stream().filter(it -> !gone.contains(it.connection())).toList(),
        found,
        all,
        kept);
  }

  /**
   * The branches that look alike from wherever one stands. A branch is what hangs together among
   * the nodes that have a like; in each, the nodes are in the same order.
   */
  private Collection<List<List<Element>>> branches() {
    Map<Element, Long> shapes = Pairing.shapes(flow);
    Multiset<Long> likes =
        HashMultiset.create(nodes.stream().map(it -> shapes.getOrDefault(it, 0L)).toList());
    MutableGraph<Element> joined = GraphBuilder.undirected().allowsSelfLoops(true).build();
    nodes.stream().filter(it -> likes.count(shapes.get(it)) > 1).forEach(joined::addNode);
    BiConsumer<Element, Element> join =
        (one, other) -> {
          if (joined.nodes().contains(one) && joined.nodes().contains(other)) {
            joined.putEdge(one, other);
          }
        };
    links.forEach(link -> join.accept(link.from(), link.to()));
    nodes.forEach(node -> flow.parent(node).ifPresent(group -> join.accept(group, node)));
    // A service belongs to a branch if nothing else uses it.
    users()
        .asMap()
        .forEach(
            (service, users) -> {
              Element one = users.iterator().next();
              if (joined.nodes().contains(one)
                  && Graphs.reachableNodes(joined, one).containsAll(users)) {
                join.accept(one, service);
              }
            });
    Map<List<Long>, List<List<Element>>> alike = new LinkedHashMap<>();
    Set<Element> seen = new HashSet<>();
    for (Element node : joined.nodes()) {
      if (!seen.contains(node)) {
        List<Element> branch = new ArrayList<>(Graphs.reachableNodes(joined, node));
        seen.addAll(branch);
        branch.sort(Comparator.<Element, Long>comparing(shapes::get).thenComparing(Element::name));
        alike
            .computeIfAbsent(branch.stream().map(shapes::get).toList(), it -> new ArrayList<>())
            .add(branch);
      }
    }
    return alike.values();
  }

  private ListMultimap<Element, Element> users() {
    ListMultimap<Element, Element> users = LinkedListMultimap.create();
    for (Element node : nodes) {
      for (String value : node.properties().values()) {
        flow.service(node, value).ifPresent(service -> users.put(service, node));
      }
    }
    return users;
  }

  /** Each node and connection of the first branch with that of each; none if they do not agree. */
  private Optional<ListMultimap<Element, Element>> sideBySide(List<List<Element>> branches) {
    ListMultimap<Element, Element> columns = ArrayListMultimap.create();
    List<Element> first = branches.get(0);
    List<Link> model = touching(Set.copyOf(first));
    for (List<Element> branch : branches) {
      Map<Element, Element> toFirst = new HashMap<>();
      for (int i = 0; i < first.size(); i++) {
        toFirst.put(branch.get(i), first.get(i));
        columns.put(first.get(i), branch.get(i));
      }
      ListMultimap<Object, Element> own = ArrayListMultimap.create();
      for (Link link : touching(toFirst.keySet())) {
        own.put(link.with(it -> toFirst.getOrDefault(it, it)).way(), link.connection());
      }
      for (Link link : model) {
        if (!own.containsKey(link.way())) {
          return Optional.empty();
        }
        columns.put(link.connection(), own.get(link.way()).remove(0));
      }
    }
    return Optional.of(columns);
  }

  private List<Link> touching(Set<Element> branch) {
    return links.stream()
        .filter(it -> branch.contains(it.from()) || branch.contains(it.to()))
        .toList();
  }
}
