package io.flowstamp.deploy.internal.apply;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.collect.SetMultimap;
import io.flowstamp.deploy.internal.plan.Wiring;
import io.flowstamp.deploy.internal.plan.Wiring.End;
import io.flowstamp.deploy.internal.plan.Wiring.Hop;
import io.flowstamp.deploy.internal.rest.Entities;
import io.flowstamp.deploy.internal.rest.Rest;
import io.flowstamp.deploy.internal.rest.RestJson;
import io.flowstamp.deploy.internal.state.LiveGroup;
import io.flowstamp.deploy.internal.state.LiveGroup.Port;
import io.flowstamp.deploy.internal.state.LiveGroup.Wire;
import io.flowstamp.deploy.internal.state.Resource;
import io.flowstamp.deploy.internal.state.ServerReader;
import io.flowstamp.deploy.internal.state.ServerState;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The groups, ports and connections between the flows, as they were read and as this run changes
 * them.
 */
final class Canvas {
  private static final int COLUMNS = 6;
  private static final int WIDTH = 450;
  private static final int HEIGHT = 250;

  private final Rest rest;
  private final Map<List<String>, String> groups = new HashMap<>();
  private final Multiset<String> children = HashMultiset.create();
  private final Map<End, String> ports = new HashMap<>();
  private final Map<String, Port> wayPorts = new HashMap<>();
  private final Map<String, Sort> sorts = new HashMap<>();
  private final SetMultimap<String, Wire> wires = HashMultimap.create();

  private Canvas(Rest rest) {
    this.rest = rest;
  }

  static Canvas of(Rest rest, ServerState state) {
    Canvas canvas = new Canvas(rest);
    canvas.enter(state.top());
    return canvas;
  }

  private void enter(LiveGroup group) {
    groups.put(group.path(), group.id());
    children.add(group.id(), group.contents().groups().size());
    for (Port port : group.contents().ports()) {
      ports.put(new End(group.path(), port.sort(), port.name()), port.id());
      sorts.put(port.id(), port.sort());
      if (!group.isDeployed()) {
        wayPorts.put(port.id(), port);
      }
    }
    if (!group.isDeployed() && !group.isStaging()) {
      group.contents().wires().forEach(this::add);
      group.contents().groups().forEach(this::enter);
    }
  }

  /** Takes note of a flow's group and its ports, as they are now. */
  void place(List<String> path, FlowDefinition flow) {
    groups.put(path, flow.top().instanceId());
    for (Element port : flow.top().children()) {
      if (port.sort() == Sort.INPUT_PORT || port.sort() == Sort.OUTPUT_PORT) {
        ports.put(new End(path, port.sort(), port.name()), port.instanceId());
        sorts.put(port.instanceId(), port.sort());
      }
    }
  }

  /** The id of the group at this path, which is made if need be. */
  String folder(List<String> path) {
    String id = groups.get(path);
    if (id == null) {
      String above = folder(LiveGroup.above(path));
      id = create(rest, above, Sort.GROUP, LiveGroup.last(path), nextPosition(above));
      groups.put(path, id);
    }
    return id;
  }

  /** Where the next group within this one goes. */
  Map<String, Integer> nextPosition(String groupId) {
    return position(children.add(groupId, 1));
  }

  /** Where a group goes after so many others: they fill a grid. */
  static Map<String, Integer> position(int count) {
    return Map.of("x", count % COLUMNS * WIDTH, "y", count / COLUMNS * HEIGHT);
  }

  /** Creates a group or port, and gives its id. */
  static String create(
      Rest rest, String groupId, Sort sort, String name, Map<String, Integer> position) {
    Map<String, Object> component = Map.of("name", name, "position", position);
    return RestJson.text(
        rest.create(
            Resource.within(groupId, sort), component, () -> named(rest, groupId, sort, name)),
        "id");
  }

  /** The entity of this name directly in a group. */
  static Optional<JsonNode> named(Rest rest, String groupId, Sort sort, String name) {
    return listing(rest, groupId, sort)
        .filter(it -> it.at("/component/name").asText().equals(name))
        .findFirst();
  }

  private static Stream<JsonNode> listing(Rest rest, String groupId, Sort sort) {
    return rest.get(Resource.within(groupId, sort)).path(sort.list()).valueStream();
  }

  /** Moves groups, with all that runs and waits in them; each is given with its version. */
  void move(Map<String, Long> versions, String from, String to) {
    Map<String, Object> selection =
        Map.of(
            "parentGroupId",
            from,
            "processGroups",
            Maps.transformValues(versions, it -> Map.of("version", it)));
    String id = rest.ask("snippets", Map.of("snippet", selection)).at("/snippet/id").asText();
    String sample = Resource.group(versions.keySet().iterator().next());
    rest.put(
        "snippets/" + id,
        Map.of("snippet", Map.of("id", id, "parentGroupId", to)),
        () ->
            rest.find(sample).filter(it -> it.at("/component/parentGroupId").asText().equals(to)));
  }

  /** Makes a connection unless it is there. NiFi would take a second one, and double the data. */
  void connect(Hop hop) {
    Map<String, String> source = end(hop.from());
    Map<String, String> destination = end(hop.to());
    Predicate<Wire> same =
        it -> it.from().equals(source.get("id")) && it.to().equals(destination.get("id"));
    if (wires.get(source.get("id")).stream().noneMatch(same)) {
      String group = folder(hop.canvas());
      JsonNode made =
          rest.create(
              Resource.within(group, Sort.CONNECTION),
              Map.of("name", Wiring.NAME, "source", source, "destination", destination),
              () ->
                  listing(rest, group, Sort.CONNECTION)
                      .filter(it -> same.test(ServerReader.wire(it)))
                      .findFirst());
      add(ServerReader.wire(made));
    }
  }

  private Map<String, String> end(End end) {
    String group = folder(end.group());
    String id = ports.get(end);
    if (id == null) {
      // Ports fill a row above the groups.
      int count =
          (int) ports.keySet().stream().filter(it -> it.group().equals(end.group())).count();
      id = create(rest, group, end.sort(), end.name(), Map.of("x", count * WIDTH, "y", -HEIGHT));
      ports.put(end, id);
      sorts.put(id, end.sort());
      wayPorts.put(id, new Port(end.sort(), id, end.name()));
    }
    return Map.of("id", id, "groupId", group, "type", end.sort().name());
  }

  /** The REST path of a port, if it exists. */
  Optional<String> pathOf(End end) {
    return Optional.ofNullable(ports.get(end)).flatMap(this::pathOf);
  }

  Optional<String> pathOf(String portId) {
    return Optional.ofNullable(sorts.get(portId)).map(sort -> Resource.of(sort, portId));
  }

  boolean has(Wire wire) {
    return wires.containsEntry(wire.from(), wire);
  }

  /** Deletes an empty connection, whose ends are stopped. */
  void delete(Wire wire) {
    delete(rest, Resource.of(Sort.CONNECTION, wire.id()));
    wires.remove(wire.from(), wire);
    wires.remove(wire.to(), wire);
  }

  /** Deletes a component, whatever its revision. */
  static void delete(Rest rest, String path) {
    rest.find(path).ifPresent(entity -> rest.delete(path, Entities.version(entity)));
  }

  /** Whether nothing leads to a port any more. */
  boolean isUnfed(String portId) {
    return wires.get(portId).stream().noneMatch(it -> it.to().equals(portId));
  }

  /** The connections that leave a port of a way, if only Flowstamp has connected it. */
  Optional<List<Wire>> onwards(String portId) {
    List<Wire> all = List.copyOf(wires.get(portId));
    return Optional.of(all)
        .filter(
            it ->
                wayPorts.containsKey(portId)
                    && all.stream().allMatch(wire -> wire.name().equals(Wiring.NAME)));
  }

  /** Deletes a port of a way that nothing is connected to. */
  void deletePort(String id) {
    delete(rest, Objects.requireNonNull(wayPorts.remove(id)).path());
    ports.values().remove(id);
  }

  private void add(Wire wire) {
    wires.put(wire.from(), wire);
    wires.put(wire.to(), wire);
  }
}
