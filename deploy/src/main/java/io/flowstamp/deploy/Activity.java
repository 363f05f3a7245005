package io.flowstamp.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Stopwatch;
import io.flowstamp.deploy.Component.Sort;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;

/** Stops and starts processors, ports and services, which it knows by their REST paths. */
final class Activity {
  /** NiFi validates anew every five seconds, so a reason about a service may be that old. */
  private static final Duration DOUBT = Duration.ofSeconds(6);

  private static final List<Sort> RUNNABLE =
      List.of(Sort.PROCESSOR, Sort.INPUT_PORT, Sort.OUTPUT_PORT);

  /** Something that can run, as the server last showed it. */
  record Part(Sort sort, JsonNode entity) {
    String path() {
      return sort.path(Json.text(entity, "id"));
    }

    boolean is(String... states) {
      String field = sort == Sort.GROUP ? "statelessGroupScheduledState" : "state";
      return Set.of(states).contains(Json.text(entity.path("component"), field));
    }

    boolean active() {
      return is("RUNNING", "ENABLED", "ENABLING");
    }

    /** Whether starting its group would start it. */
    boolean startable() {
      if (sort != Sort.SERVICE) {
        return !is("DISABLED");
      }
      // The services of a Kylo feed's unused inputs were never filled in.
      JsonNode users = entity.at("/component/referencingComponents");
      return users.isEmpty() || !users.valueStream().allMatch(Part::isDisabledProcessor);
    }

    private static boolean isDisabledProcessor(JsonNode user) {
      return user.at("/component/referenceType").asText().equals("Processor")
          && user.at("/component/state").asText().equals("DISABLED");
    }

    private boolean validating() {
      return entity.at("/component/validationStatus").asText().equals("VALIDATING");
    }

    private boolean busy() {
      return is("DISABLING")
          || entity.at("/status/aggregateSnapshot/activeThreadCount").asInt() > 0;
    }

    /** Why it is invalid, or what it logged while it failed to enable. */
    List<String> reasons() {
      List<String> errors = Json.texts(entity.at("/component/validationErrors"));
      return errors.isEmpty() && is("ENABLING")
          ? entity.path("bulletins").findValuesAsText("message").stream().distinct().toList()
          : errors;
    }

    /** Whether it runs, and is valid. */
    boolean settled() {
      return !validating()
          && !is("ENABLING", "DISABLING", "STOPPED", "DISABLED")
          && reasons().isEmpty();
    }

    private boolean undecided() {
      return validating() || reasons().isEmpty();
    }

    private boolean ready() {
      return is("STOPPED", "DISABLED") && !validating() && reasons().isEmpty();
    }

    /** Whether its reasons may be old: a bulletin, or one about a service that is now enabled. */
    private boolean mayRecover(boolean servicesMayHelp) {
      return is("ENABLING")
          || (servicesMayHelp && reasons().toString().contains("Controller Service"));
    }

    private Problem problem() {
      String state = reasons().isEmpty() ? "did not start in time" : "is invalid:";
      String message = is("ENABLING") ? "is stuck enabling:" : state;
      return Problem.of(
          Kind.NOT_STARTED,
          sort.label(entity.path("component")),
          (message + "\n" + String.join("\n", reasons())).strip());
    }
  }

  private final Rest rest;

  Activity(Rest rest) {
    this.rest = rest;
  }

  /** Everything that can run in a group, at any depth; services first. */
  List<Part> parts(String groupId) {
    List<Part> parts = new ArrayList<>();
    Group group = Group.withId(rest, groupId);
    String scope = "?includeAncestorGroups=false&includeDescendantGroups=true";
    for (JsonNode service :
        rest.get("flow/" + group.path() + "/controller-services" + scope).path(Sort.SERVICE.list)) {
      parts.add(new Part(Sort.SERVICE, service));
    }
    collect(group, parts);
    return parts;
  }

  private static void collect(Group group, List<Part> parts) {
    if (group.entity().at("/component/executionEngine").asText().equals("STATELESS")) {
      // It runs as one piece.
      parts.add(new Part(Sort.GROUP, group.entity()));
      return;
    }
    RUNNABLE.forEach(sort -> group.entities(sort).forEach(it -> parts.add(new Part(sort, it))));
    group.children().forEach(child -> collect(child, parts));
  }

  /** Reads the parts at these paths, but for those that are gone. */
  List<Part> read(Collection<String> paths) {
    List<Part> parts = new ArrayList<>();
    for (String path : paths) {
      for (Sort sort : Sort.values()) {
        if (path.startsWith(sort.path(""))) {
          rest.find(path).ifPresent(entity -> parts.add(new Part(sort, entity)));
        }
      }
    }
    return parts;
  }

  /** Stops a group and some ports outside it, and waits until nothing in them is at work. */
  void stop(String groupId, Collection<String> ports) {
    String group = "flow/" + Sort.GROUP.path(groupId);
    read(ports).stream().filter(Part::active).forEach(port -> set(port, "STOPPED"));
    rest.put(group, Map.of("id", groupId, "state", "STOPPED"));
    awaitRest(groupId, ports);
    rest.put(group + "/controller-services", Map.of("id", groupId, "state", "DISABLED"));
    awaitRest(groupId, ports);
  }

  /** Waits until nobody has touched the group for a second. NiFi lists no requests at work. */
  void awaitQuiet(String groupId) {
    AtomicReference<List<JsonNode>> last = new AtomicReference<>(List.of());
    Stopwatch quiet = Stopwatch.createStarted();
    rest.await(
        () -> {
          List<JsonNode> revisions =
              parts(groupId).stream().map(it -> it.entity().path("revision")).toList();
          if (!revisions.equals(last.getAndSet(revisions))) {
            quiet.reset().start();
          }
          return quiet.elapsed().toSeconds() >= 1;
        });
  }

  private void awaitRest(String groupId, Collection<String> ports) {
    if (!rest.await(
        () ->
            parts(groupId).stream().noneMatch(Part::busy)
                && read(ports).stream().noneMatch(Part::busy))) {
      throw rest.timedOut("waiting for the group to stop");
    }
  }

  /**
   * Enables the services among these parts, then starts the rest, and tells why any does not run.
   * NiFi's own way of starting a group reports success whatever is invalid.
   */
  List<Problem> start(List<Part> parts) {
    List<Problem> problems = new ArrayList<>();
    List<Part> services = parts.stream().filter(it -> it.sort() == Sort.SERVICE).toList();
    List<Part> others = parts.stream().filter(it -> it.sort() != Sort.SERVICE).toList();
    boolean enabling = !services.stream().allMatch(Part::settled);
    drive(services, "ENABLED", services.size() > 1).forEach(it -> problems.add(it.problem()));
    drive(others, "RUNNING", enabling && problems.isEmpty())
        .forEach(it -> problems.add(it.problem()));
    return problems;
  }

  /** Brings each part to the state as soon as it is valid; returns those that do not get there. */
  private List<Part> drive(List<Part> parts, String state, boolean servicesMayHelp) {
    List<Part> left = new ArrayList<>(parts);
    left.removeIf(Part::settled);
    Stopwatch waited = Stopwatch.createStarted();
    rest.await(
        () -> {
          List<Part> now = read(left.stream().map(Part::path).toList());
          left.clear();
          now.stream()
              .filter(part -> part.sort() == Sort.SERVICE || !part.is("DISABLED"))
              .map(part -> part.ready() ? set(part, state) : part)
              .filter(part -> !part.settled())
              .forEach(left::add);
          boolean early = waited.elapsed().compareTo(DOUBT) < 0;
          return left.stream()
              .noneMatch(part -> part.undecided() || (early && part.mayRecover(servicesMayHelp)));
        });
    return left;
  }

  private Part set(Part part, String state) {
    if (part.sort() == Sort.GROUP) {
      rest.put("flow/" + part.path(), Map.of("id", part.entity().path("id"), "state", state));
      return new Part(part.sort(), rest.get(part.path()));
    }
    Map<String, Object> status = Map.of("revision", part.entity().path("revision"), "state", state);
    return new Part(part.sort(), rest.put(part.path() + "/run-status", status));
  }
}
