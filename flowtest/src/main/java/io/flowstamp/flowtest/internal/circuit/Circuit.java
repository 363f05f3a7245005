package io.flowstamp.flowtest.internal.circuit;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Sets;
import com.google.common.graph.Traverser;
import io.flowstamp.feeds.internal.kylo.SharedLink;
import io.flowstamp.flow.Setting;
import io.flowstamp.internal.names.NifiIds;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** All that a FlowFile of one feed can reach: its flow, the shared flows and their services. */
public final class Circuit {

  /**
   * A connection.
   *
   * @param relationships for a port or funnel, the empty text alone
   */
  public record Link(Node from, List<String> relationships, Node to, List<Tree> prioritizers) {}

  /**
   * A property that refers to a controller service.
   *
   * @param name what the flow calls the service
   * @param service empty if the project does not hold it
   */
  public record ServiceUse(String key, String name, Optional<Node> service) {}

  private final Stamp tested;
  private final Optional<Stamp> services;
  private final List<Node> nodes = new ArrayList<>();
  private final ListMultimap<Node, Link> links = ArrayListMultimap.create();
  private final Set<Node> fed = new HashSet<>();
  private final Names names;

  /** Joins a flow to those of the shared flows that it leads to. */
  public Circuit(Stamp tested, List<Stamp> shared, Optional<Stamp> services) {
    this.tested = tested;
    this.services = services;
    Set<Stamp> flows = new LinkedHashSet<>(List.of(tested));
    for (SharedLink link : tested.member().links()) {
      shared.stream()
          .filter(it -> link.mayLeadTo(it.member().sharedName()))
          .flatMap(it -> ports(it, Sort.INPUT_PORT, link.inputPort()))
          .forEach(
              in -> {
                flows.add(in.stamp());
                ports(tested, Sort.OUTPUT_PORT, link.outputPort())
                    .forEach(out -> add(new Link(out, List.of(""), in, List.of())));
              });
    }
    flows.forEach(this::add);
    services.ifPresent(it -> nodes.addAll(it.all(Sort.SERVICE)));
    this.names = new Names(tested, nodes);
  }

  private static Stream<Node> ports(Stamp stamp, Sort sort, String name) {
    return stamp.flow().top().children(sort).stream()
        .filter(port -> port.name().equals(name))
        .map(port -> new Node(stamp, port));
  }

  private void add(Stamp stamp) {
    FlowDefinition flow = stamp.flow();
    nodes.addAll(
        stamp.all(Sort.PROCESSOR, Sort.INPUT_PORT, Sort.OUTPUT_PORT, Sort.FUNNEL, Sort.SERVICE));
    for (Element connection : flow.all(Sort.CONNECTION)) {
      Optional<Element> from = flow.source(connection);
      Optional<Element> to = flow.destination(connection);
      if (from.isPresent() && to.isPresent()) {

        add(
            new Link(
                new Node(stamp, from.get()),
                from.get().sort() == Sort.PROCESSOR
                    ? connection.items(Setting.RELATIONSHIPS)
                    : List.of(""),
                new Node(stamp, to.get()),
                connection.json().get("prioritizers").items()));
      }
    }
  }

  private void add(Link link) {
    links.put(link.from(), link);
    if (!link.from().equals(link.to())) {
      fed.add(link.to());
    }
  }

  /** The flow under test. */
  public Stamp tested() {
    return tested;
  }

  /** The flow of the shared services, whose top group stands above all others. */
  public Optional<Stamp> services() {
    return services;
  }

  /** Its processors, ports, funnels and services. */
  public List<Node> nodes() {
    return Collections.unmodifiableList(nodes);
  }

  /** What the values of its flows read under names that look secret. */
  public List<String> credentials() {
    return nodes.stream()
        .map(Node::stamp)
        .distinct()
        .flatMap(it -> it.credentials().stream())
        .toList();
  }

  /** How a test names them. */
  public Names names() {
    return names;
  }

  /** The connections that leave a step. */
  public List<Link> from(Node step) {
    return Collections.unmodifiableList(links.get(step));
  }

  /** Whether no other step leads to this one. */
  public boolean isSource(Node step) {
    return step.sort() != Sort.SERVICE && !fed.contains(step);
  }

  /** The relationships of a step that lead somewhere. */
  public Set<String> connected(Node step) {
    Set<String> connected = new TreeSet<>();
    from(step).forEach(link -> connected.addAll(link.relationships()));
    return connected;
  }

  /** The relationships by which a FlowFile can leave a step. */
  public Set<String> relationships(Node step) {
    return Sets.union(connected(step), new TreeSet<>(step.terminated()));
  }

  /** The one that a FlowFile leaves by unless a test says otherwise, if that is plain. */
  public Optional<String> usualRelationship(Node step) {
    Set<String> connected = connected(step);
    return relationships(step).stream()
        .filter("success"::equalsIgnoreCase)
        .findFirst()
        .or(() -> connected.stream().filter(it -> connected.size() == 1).findFirst());
  }

  /** The services that a processor or service refers to. */
  public List<ServiceUse> servicesOf(Node user) {
    List<ServiceUse> uses = new ArrayList<>();
    NodeProperties properties = user.properties();
    FlowDefinition flow = user.stamp().flow();
    properties
        .values()
        .forEach(
            (key, value) -> {
              Optional<Element> known = flow.service(user.element(), value);
              // A service that picks among others has them in dynamic properties.
              boolean picked =
                  user.sort() == Sort.SERVICE
                      && properties.declared(key).isEmpty()
                      && NifiIds.isId(value);
              if (known.filter(it -> it.sort() == Sort.SERVICE).isPresent()) {
                Node own = new Node(user.stamp(), known.get());
                uses.add(new ServiceUse(key, own.name(), Optional.of(own)));
              } else if (known.isPresent()
                  || picked
                  || properties.descriptor(key).serviceReference()) {
                String name = known.map(Element::name).orElse(value);
                uses.add(new ServiceUse(key, name, sharedService(name)));
              }
            });
    return uses;
  }

  private Optional<Node> sharedService(String name) {
    return services.stream()
        .flatMap(it -> it.all(Sort.SERVICE).stream())
        .filter(it -> it.name().equals(name))
        .findFirst();
  }

  /** A processor or service with all the project's services that it needs, also through others. */
  public Set<Node> withServices(Node user) {
    Traverser<Node> uses =
        Traverser.forGraph(
            it -> servicesOf(it).stream().flatMap(use -> use.service().stream()).toList());
    return ImmutableSet.copyOf(uses.breadthFirst(user));
  }
}
