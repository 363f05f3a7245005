package io.flowstamp.deploy.internal.apply;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Stopwatch;
import com.google.common.collect.Collections2;
import io.flowstamp.deploy.internal.rest.Entities;
import io.flowstamp.deploy.internal.rest.Rest;
import io.flowstamp.deploy.internal.rest.RestJson;
import io.flowstamp.deploy.internal.rest.ServerException;
import io.flowstamp.deploy.internal.rest.ServerException.Reason;
import io.flowstamp.deploy.internal.state.Activity;
import io.flowstamp.deploy.internal.state.Resource;
import io.flowstamp.internal.names.ClassNames;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Stops and starts processors, ports, services and stateless groups, by their REST paths. */
final class Switches {
  /** NiFi validates anew every five seconds, so a reason about a service may be that old. */
  private static final Duration DOUBT = Duration.ofSeconds(6);

  /** Something that can run, as the server last showed it. */
  private record Part(String path, JsonNode entity) {
    boolean isService() {
      return Resource.is(Sort.SERVICE, path);
    }

    boolean isGroup() {
      return Resource.is(Sort.GROUP, path);
    }

    boolean is(String... states) {
      String field = isGroup() ? "statelessGroupScheduledState" : "state";
      return Set.of(states).contains(RestJson.text(entity.path("component"), field));
    }

    boolean isActive() {
      return is("RUNNING", "ENABLED", "ENABLING");
    }

    boolean isValidating() {
      return entity.at("/component/validationStatus").asText().equals("VALIDATING");
    }

    boolean isAtRest() {
      return !isActive()
          && !is("DISABLING")
          && entity.at("/status/aggregateSnapshot/activeThreadCount").asInt() == 0;
    }

    List<String> reasons() {
      return Activity.reasonsIn(entity);
    }

    /** Whether it runs, and is valid. */
    boolean isUp() {
      return is("RUNNING", "ENABLED") && !isValidating() && reasons().isEmpty();
    }

    boolean isReady() {
      return is("STOPPED", "DISABLED") && !isValidating() && reasons().isEmpty();
    }

    Problem problem() {
      JsonNode component = entity.path("component");
      String type = RestJson.text(component, "type");
      String what = type.contains(".") ? ClassNames.simple(type) : isGroup() ? "group" : "port";
      String state =
          reasons().isEmpty() ? "did not start in time" : "is invalid, so it is left stopped:";
      return Problem.of(
          Kind.NOT_STARTED,
          what + " \"" + RestJson.text(component, "name") + "\"",
          ((is("ENABLING") ? "is stuck enabling:" : state) + "\n" + String.join("\n", reasons()))
              .strip());
    }
  }

  private final Rest rest;
  private final Revisions revisions;
  private final Set<String> hopeless = ConcurrentHashMap.newKeySet();
  private volatile long doubtUntil = System.nanoTime();

  Switches(Rest rest, Revisions revisions) {
    this.rest = rest;
    this.revisions = revisions;
  }

  /**
   * These paths, where a service counts only if it is enabled, and then with all that runs on it.
   */
  Set<String> active(Collection<String> paths) {
    Set<String> active =
        new TreeSet<>(Collections2.filter(paths, it -> !Resource.is(Sort.SERVICE, it)));
    for (Part service : read(Collections2.filter(paths, it -> Resource.is(Sort.SERVICE, it)))) {
      if (service.isActive()) {
        active.add(service.path());
      }
      addUsers(service.entity().path("component"), active);
    }
    return active;
  }

  /** The path, if what it names runs or is enabled. */
  List<String> running(String path) {
    return read(List.of(path)).stream().filter(Part::isActive).map(Part::path).toList();
  }

  private static void addUsers(JsonNode service, Set<String> active) {
    for (JsonNode entity : service.path("referencingComponents")) {
      JsonNode user =
          Entities.component(
              entity,
              "a component that uses the service \"" + RestJson.text(service, "name") + "\"");
      Sort sort =
          RestJson.text(user, "referenceType").equals("Processor") ? Sort.PROCESSOR : Sort.SERVICE;
      if (Set.of("RUNNING", "ENABLED", "ENABLING").contains(RestJson.text(user, "state"))) {
        active.add(Resource.of(sort, RestJson.text(user, "id")));
      }
      addUsers(user, active);
    }
  }

  /** Stops them, and waits until none is at work. A service comes after all that uses it. */
  void stop(Collection<String> paths) {
    halt(Collections2.filter(paths, it -> Resource.is(Sort.GROUP, it)), "STOPPED");
    halt(
        Collections2.filter(
            paths, it -> !Resource.is(Sort.GROUP, it) && !Resource.is(Sort.SERVICE, it)),
        "STOPPED");
    Set<String> services =
        new HashSet<>(Collections2.filter(paths, it -> Resource.is(Sort.SERVICE, it)));
    while (!services.isEmpty()) {
      List<String> unused = new ArrayList<>();
      for (Part service : read(services)) {
        Set<String> users = new HashSet<>();
        addUsers(service.entity().path("component"), users);
        if (Collections.disjoint(users, services)) {
          unused.add(service.path());
        }
      }
      List<String> next = unused.isEmpty() ? List.copyOf(services) : unused;
      halt(next, "DISABLED");
      next.forEach(services::remove);
    }
  }

  private void halt(Collection<String> paths, String state) {
    List<Part> parts = read(paths);
    parts.forEach(part -> revisions.check(part.path(), part.entity()));
    List<Part> left =
        new ArrayList<>(parts.stream().map(it -> it.isActive() ? set(it, state) : it).toList());
    left.removeIf(Part::isAtRest);
    if (!rest.await(() -> refresh(left).stream().allMatch(Part::isAtRest))) {
      throw rest.timedOut("waiting for " + left.get(0).problem().place() + " to stop");
    }
  }

  /**
   * Enables the services among these, then starts the rest, and tells why any does not run. NiFi's
   * own way of starting a group reports success whatever is invalid.
   *
   * @param shared services that other flows use too, and that are waited for only once in a run
   */
  Map<String, Problem> start(Collection<String> paths, Collection<String> shared) {
    Map<String, Problem> failures = new LinkedHashMap<>();
    List<String> services =
        Stream.concat(shared.stream().filter(it -> !hopeless.contains(it)), paths.stream())
            .filter(it -> Resource.is(Sort.SERVICE, it))
            .distinct()
            .toList();
    drive(services, "ENABLED").forEach(it -> failures.put(it.path(), it.problem()));
    hopeless.addAll(failures.keySet());
    for (boolean groups : List.of(true, false)) {
      drive(
              Collections2.filter(
                  paths,
                  it -> !Resource.is(Sort.SERVICE, it) && Resource.is(Sort.GROUP, it) == groups),
              "RUNNING")
          .forEach(it -> failures.put(it.path(), it.problem()));
    }
    return failures;
  }

  /** Brings each to the state as soon as it is valid; returns those that do not get there. */
  private List<Part> drive(Collection<String> paths, String state) {
    List<Part> left =
        new ArrayList<>(paths.stream().map(it -> new Part(it, RestJson.object())).toList());
    Stopwatch waited = Stopwatch.createStarted();
    rest.await(
        () -> {
          refresh(left).removeIf(part -> !part.isService() && part.is("DISABLED"));
          boolean enabling = left.stream().anyMatch(part -> part.isService() && !part.isUp());
          left.replaceAll(part -> part.isReady() ? set(part, state) : part);
          if (left.removeIf(Part::isUp) && enabling) {
            doubtUntil = System.nanoTime() + DOUBT.toNanos();
          }
          return left.stream().noneMatch(part -> mayYetStart(part, waited.elapsed()));
        });
    return left;
  }

  private boolean mayYetStart(Part part, Duration waited) {
    if (part.isValidating() || part.reasons().isEmpty()) {
      return true;
    }
    boolean onlyWaits = part.reasons().stream().anyMatch(Activity::waitsForService);
    return part.is("ENABLING")
        ? waited.compareTo(DOUBT) < 0
        : onlyWaits && doubtUntil - System.nanoTime() > 0;
  }

  private List<Part> refresh(List<Part> parts) {
    List<Part> now = read(parts.stream().map(Part::path).toList());
    parts.clear();
    parts.addAll(now);
    return parts;
  }

  /** Reads the parts at these paths, but for those that are gone. */
  private List<Part> read(Collection<String> paths) {
    return paths.stream()
        .flatMap(path -> rest.find(path).map(entity -> new Part(path, entity)).stream())
        .toList();
  }

  private Part set(Part part, String state) {
    if (part.isGroup()) {
      rest.put("flow/" + part.path(), Map.of("id", Resource.id(part.path()), "state", state));
      revisions.forget(part.path());
      return new Part(part.path(), rest.get(part.path()));
    }
    try {
      JsonNode answer =
          rest.put(
              part.path() + "/run-status",
              Map.of("revision", part.entity().path("revision"), "state", state));
      revisions.follow(part.path(), Entities.version(part.entity()), answer);
      return new Part(part.path(), answer);
    } catch (ServerException e) {
      // Somebody else was quicker, or NiFi has started it by itself now that it is valid.
      boolean starting = state.equals("RUNNING") || state.equals("ENABLED");
      Part now =
          starting && !e.endsRun() && e.reason() != Reason.UNAVAILABLE
              ? new Part(part.path(), rest.get(part.path()))
              : part;
      if (starting && (e.reason() == Reason.STALE || !now.isReady())) {
        return now;
      }
      throw e;
    }
  }
}
