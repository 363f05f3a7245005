package io.flowstamp.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import io.flowstamp.deploy.Component.Sort;
import io.flowstamp.feeds.internal.kylo.SharedLink;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Connects a feed to shared flows. A connection crosses only one group's edge, so the way leads
 * through a port of the category and one of the shared group, which all feeds use together.
 */
final class Wiring {
  /** Tells these connections from those that people made. */
  private static final String NAME = "flowstamp";

  private record Port(List<String> group, Sort sort, String name) {
    /** The group on whose canvas a connection from this port is drawn. */
    List<String> canvas() {
      return sort == Sort.OUTPUT_PORT ? Site.above(group) : group;
    }

    @Override
    public String toString() {
      return String.join("/", group) + " \"" + name + "\"";
    }
  }

  private record Hop(Port from, Port to) {}

  final List<String> changes = new ArrayList<>();
  final List<Problem> problems = new ArrayList<>();
  private final Site site;
  private final List<String> path;
  private final Set<Hop> hops = new LinkedHashSet<>();
  private final List<JsonNode> stale = new ArrayList<>();

  /** Works out what to change; sends nothing. */
  Wiring(Site site, Rollout rollout, List<String> path, Definition flow, List<SharedLink> links) {
    this.site = site;
    this.path = path;
    links.forEach(link -> route(link, flow, sharedPorts(rollout)));
    site.find(path).ifPresent(feed -> findStale(feed, flow));
    for (Hop hop : hops) {
      List<JsonNode> made = new ArrayList<>(connections(hop));
      made.removeAll(stale);
      if (made.isEmpty()) {
        changes.add("connect " + hop.from() + " to " + hop.to());
      } else if (made.size() > 1) {
        refuse(
            hop.from(),
            "is connected twice to "
                + hop.to()
                + ", which doubles the data; remove one connection");
      }
    }
  }

  /** The REST paths of the ports outside the feed that must stop for {@link #cut}. */
  List<String> portsToStop() {
    Sort sort = path.size() > 1 ? Sort.OUTPUT_PORT : Sort.INPUT_PORT;
    return stale.stream().map(it -> sort.path(Json.text(it, "destinationId"))).toList();
  }

  /** Removes the connections that the feed no longer declares. */
  void cut() {
    for (JsonNode connection : stale) {
      site.folder(Site.above(path)).forget();
      site.rest.delete(Sort.CONNECTION.path(Json.text(connection, "id")));
    }
  }

  /** Makes the connections that are missing. NiFi would take a second one, and double the data. */
  void connect() {
    for (Hop hop : hops) {
      if (connections(hop).isEmpty()) {
        site.folder(hop.from().canvas())
            .add(
                Sort.CONNECTION,
                Map.of("name", NAME, "source", end(hop.from()), "destination", end(hop.to())));
      }
    }
  }

  /** The REST paths of the ports that the feed's data passes after it has left the feed. */
  List<String> ports() {
    return hops.stream()
        .flatMap(hop -> id(hop.to()).map(hop.to().sort()::path).stream())
        .distinct()
        .toList();
  }

  private void route(SharedLink link, Definition flow, Map<String, List<String>> sharedPorts) {
    Port from = new Port(path, Sort.OUTPUT_PORT, link.outputPort());
    String input = link.inputPort();
    List<String> outputs = flow.ports(Sort.OUTPUT_PORT);
    List<String> takers =
        sharedPorts.keySet().stream()
            .filter(it -> sharedPorts.getOrDefault(it, List.of()).contains(input))
            .toList();
    if (!outputs.contains(from.name())) {
      refuse(from, "the feed has no such output port" + Nearest.offer(from.name(), outputs));
    } else if (takers.size() != 1) {
      refuse(
          from,
          takers.isEmpty()
              ? "no shared flow has an input port \"%s\"; deploy that flow first, with --shared"
                  .formatted(input)
              : "the shared flows %s all have an input port \"%s\"; rename all but one"
                  .formatted(takers, input));
    } else {
      List<Port> way = new ArrayList<>(List.of(from));
      if (path.size() > 1) {
        way.add(new Port(Site.above(path), Sort.OUTPUT_PORT, input));
      }
      way.add(new Port(List.of(Site.SHARED), Sort.INPUT_PORT, input));
      way.add(new Port(List.of(Site.SHARED, takers.get(0)), Sort.INPUT_PORT, input));
      for (int i = 1; i < way.size(); i++) {
        hops.add(new Hop(way.get(i - 1), way.get(i)));
      }
    }
  }

  /** The input ports of each shared flow, as they will be after this run. */
  private Map<String, List<String>> sharedPorts(Rollout rollout) {
    Map<String, List<String>> ports = new TreeMap<>(rollout.sharedPorts());
    for (Group flow : site.find(List.of(Site.SHARED)).map(Group::children).orElse(List.of())) {
      ports.computeIfAbsent(
          flow.name(),
          unused -> flow.entities(Sort.INPUT_PORT).stream().map(Group::nameOf).toList());
    }
    return ports;
  }

  private void findStale(Group feed, Definition flow) {
    List<String> kept = flow.all(Sort.OUTPUT_PORT).stream().map(Component::identifier).toList();
    for (JsonNode connection : site.folder(Site.above(path)).entities(Sort.CONNECTION)) {
      JsonNode source = connection.at("/component/source");
      if (!Group.nameOf(connection).equals(NAME)
          || !Json.text(source, "groupId").equals(feed.id())) {
        continue;
      }
      Port from = new Port(path, Sort.OUTPUT_PORT, Json.text(source, "name"));
      if (!kept.contains(Json.text(source, "versionedComponentId"))
          || hops.stream().noneMatch(hop -> connections(hop).contains(connection))) {
        stale.add(connection);
        changes.add(
            "disconnect "
                + from
                + " from \""
                + connection.at("/component/destination/name").asText()
                + "\"");
        Replacement.mustBeEmpty(connection, from.toString()).ifPresent(problems::add);
      }
    }
  }

  private List<JsonNode> connections(Hop hop) {
    String from = id(hop.from()).orElse("");
    String to = id(hop.to()).orElse("");
    return site.find(hop.from().canvas()).stream()
        .flatMap(canvas -> canvas.entities(Sort.CONNECTION).stream())
        .filter(
            it ->
                Json.text(it, "sourceId").equals(from) && Json.text(it, "destinationId").equals(to))
        .toList();
  }

  private Optional<String> id(Port port) {
    return site.find(port.group())
        .flatMap(group -> group.named(port.sort(), port.name()))
        .map(entity -> Json.text(entity, "id"));
  }

  private Map<String, String> end(Port port) {
    Group group = site.folder(port.group());
    String id = Json.text(group.provide(port.sort(), port.name()), "id");
    return Map.of("id", id, "groupId", group.id(), "type", port.sort().name());
  }

  private void refuse(Port port, String message) {
    problems.add(Problem.of(Kind.DEPLOY_REFUSED, "port " + port, message));
  }
}
