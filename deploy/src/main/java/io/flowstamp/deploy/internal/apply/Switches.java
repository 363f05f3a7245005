package io.flowstamp.deploy.internal.apply;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Collections2;
import io.flowstamp.deploy.internal.api.Activity;
import io.flowstamp.deploy.internal.api.ComponentRef;
import io.flowstamp.deploy.internal.api.Entity;
import io.flowstamp.deploy.internal.api.NifiApi;
import io.flowstamp.deploy.internal.rest.RestJson;
import io.flowstamp.deploy.internal.rest.ServerException;
import io.flowstamp.deploy.internal.rest.ServerException.Reason;
import io.flowstamp.internal.names.ClassNames;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** Stops and starts processors, ports, services and stateless groups. */
final class Switches {
  /** What a service has logged may be of an earlier try, so one that is enabling gets this long. */
  private static final Duration GRACE = Duration.ofSeconds(6);

  private final NifiApi api;
  private final Revisions revisions;
  private final Set<ComponentRef> hopeless = ConcurrentHashMap.newKeySet();
  private final Map<String, Optional<ComponentRef>> stateless = new ConcurrentHashMap<>();

  Switches(NifiApi api, Revisions revisions) {
    this.api = api;
    this.revisions = revisions;
  }

  /** These, where a service counts only if it is enabled, and then with all that runs on it. */
  Set<ComponentRef> active(Collection<ComponentRef> components) {
    Set<ComponentRef> active =
        new TreeSet<>(Collections2.filter(components, it -> !it.is(Sort.SERVICE)));
    for (Entity service : read(only(Sort.SERVICE, components))) {
      if (service.isActive()) {
        active.add(service.ref());
      }
      for (Entity.User user : service.users()) {
        if (user.active()) {
          active.add(
              user.ref().is(Sort.SERVICE)
                  ? user.ref()
                  : statelessAround(user.groupId()).orElse(user.ref()));
        }
      }
    }
    return active;
  }

  /** The outermost stateless group at or above this one: what lies within runs only as a whole. */
  private Optional<ComponentRef> statelessAround(String groupId) {
    Optional<ComponentRef> known = groupId.isEmpty() ? Optional.empty() : stateless.get(groupId);
    if (known == null) {
      known =
          readable(ComponentRef.group(groupId))
              .filter(it -> !it.text("executionEngine").isEmpty())
              .flatMap(
                  it ->
                      statelessAround(it.groupId())
                          .or(
                              () ->
                                  Optional.of(it.ref())
                                      .filter(
                                          own -> it.text("executionEngine").equals("STATELESS"))));
      stateless.put(groupId, known);
    }
    return known;
  }

  /** The user needs no right to what is above the parent. */
  private Optional<Entity> readable(ComponentRef component) {
    try {
      return api.find(component);
    } catch (ServerException e) {
      if (e.reason() != Reason.FORBIDDEN) {
        throw e;
      }
      return Optional.empty();
    }
  }

  /** The component, if it runs or is enabled. */
  List<ComponentRef> running(ComponentRef component) {
    return read(List.of(component)).stream().filter(Entity::isActive).map(Entity::ref).toList();
  }

  /** Stops them, and waits until none is at work. A service comes after all that uses it. */
  void stop(Collection<ComponentRef> components) {
    halt(only(Sort.GROUP, components), "STOPPED");
    halt(
        Collections2.filter(components, it -> !it.is(Sort.GROUP) && !it.is(Sort.SERVICE)),
        "STOPPED");
    Set<ComponentRef> services = new HashSet<>(only(Sort.SERVICE, components));
    while (!services.isEmpty()) {
      List<ComponentRef> unused =
          read(services).stream()
              .filter(
                  it ->
                      it.users().stream()
                          .noneMatch(user -> user.active() && services.contains(user.ref())))
              .map(Entity::ref)
              .toList();
      List<ComponentRef> next = unused.isEmpty() ? List.copyOf(services) : unused;
      halt(next, "DISABLED");
      next.forEach(services::remove);
    }
  }

  private void halt(Collection<ComponentRef> components, String state) {
    // The revision that the plan saw spares a request, and NiFi refuses it if it is out of date.
    Predicate<ComponentRef> known = it -> it.is(Sort.PROCESSOR) && revisions.of(it).isPresent();
    List<Entity> others = read(Collections2.filter(components, it -> !known.test(it)));
    others.forEach(revisions::check);
    List<Entity> left = new ArrayList<>();
    components.stream()
        .filter(known)
        .forEach(it -> left.add(set(it, revisions.of(it).orElseThrow(), state)));
    others.forEach(it -> left.add(it.isActive() ? set(it.ref(), it.version(), state) : it));
    left.removeIf(Entity::isAtRest);
    if (!api.rest().await(() -> refresh(left).stream().allMatch(Entity::isAtRest))) {
      throw api.rest().timedOut("waiting for " + problem(left.get(0)).place() + " to stop");
    }
  }

  /**
   * Enables the services among these, then starts the rest, and tells why any does not run. NiFi's
   * own way of starting a group reports success whatever is invalid.
   *
   * @param shared services that other flows use too, and that are waited for only once in a run
   */
  Map<ComponentRef, Problem> start(
      Collection<ComponentRef> components, Collection<ComponentRef> shared) {
    Map<ComponentRef, Problem> failures = new LinkedHashMap<>();
    Set<ComponentRef> services =
        new LinkedHashSet<>(Collections2.filter(shared, it -> !hopeless.contains(it)));
    services.addAll(only(Sort.SERVICE, components));
    drive(services, "ENABLED").forEach(it -> failures.put(it.ref(), problem(it)));
    hopeless.addAll(failures.keySet());
    for (boolean groups : List.of(true, false)) {
      drive(
              Collections2.filter(
                  components, it -> !it.is(Sort.SERVICE) && it.is(Sort.GROUP) == groups),
              "RUNNING")
          .forEach(it -> failures.put(it.ref(), problem(it)));
    }
    return failures;
  }

  /** Brings each to the state as soon as it is valid; returns those that do not get there. */
  private List<Entity> drive(Collection<ComponentRef> components, String state) {
    List<Entity> left =
        new ArrayList<>(components.stream().map(it -> new Entity(it, RestJson.object())).toList());
    Stopwatch waited = Stopwatch.createStarted();
    api.rest()
        .await(
            () -> {
              refresh(left).removeIf(it -> !it.ref().is(Sort.SERVICE) && it.is("DISABLED"));
              left.replaceAll(it -> isReady(it) ? turnOn(it, state) : it);
              left.removeIf(Switches::isUp);
              return left.stream().noneMatch(it -> mayYetStart(it, waited.elapsed()));
            });
    return left;
  }

  private boolean mayYetStart(Entity part, Duration waited) {
    if (part.isValidating() || part.reasons().isEmpty()) {
      return true;
    }
    // NiFi shows a service as enabled before it has validated anew what uses it.
    return (part.is("ENABLING") && waited.compareTo(GRACE) < 0)
        || part.reasons().stream()
            .flatMap(it -> Activity.awaitedService(it).stream())
            .flatMap(it -> readable(it).stream())
            .anyMatch(it -> it.is("ENABLED"));
  }

  private Entity turnOn(Entity part, String state) {
    try {
      return set(part.ref(), part.version(), state);
    } catch (ServerException e) {
      // Somebody else was quicker, or NiFi has started it by itself now that it is valid.
      Entity now = !e.endsRun() && e.reason() != Reason.UNAVAILABLE ? api.get(part.ref()) : part;
      if (e.reason() == Reason.STALE || !isReady(now)) {
        return now;
      }
      throw e;
    }
  }

  private Entity set(ComponentRef component, long version, String state) {
    Entity answer = api.schedule(component, version, state);
    if (component.is(Sort.GROUP)) {
      revisions.forget(component);
    } else {
      revisions.follow(version, answer);
    }
    return answer;
  }

  private static boolean isUp(Entity part) {
    return part.is("RUNNING", "ENABLED") && !part.isValidating() && part.reasons().isEmpty();
  }

  private static boolean isReady(Entity part) {
    return part.is("STOPPED", "DISABLED") && !part.isValidating() && part.reasons().isEmpty();
  }

  private static Problem problem(Entity part) {
    String type = part.text("type");
    String what =
        type.contains(".") ? ClassNames.simple(type) : part.ref().is(Sort.GROUP) ? "group" : "port";
    String state =
        part.is("ENABLING")
            ? "is stuck enabling:"
            : part.reasons().isEmpty()
                ? "did not start in time"
                : "is invalid, so it is left stopped:";
    return Problem.of(
        Kind.NOT_STARTED,
        what + " \"" + part.name() + "\"",
        (state + "\n" + String.join("\n", part.reasons())).strip());
  }

  private List<Entity> refresh(List<Entity> parts) {
    List<Entity> now = read(parts.stream().map(Entity::ref).toList());
    parts.clear();
    parts.addAll(now);
    return parts;
  }

  /** Reads these, but for those that are gone. */
  private List<Entity> read(Collection<ComponentRef> components) {
    return components.stream().flatMap(it -> api.find(it).stream()).toList();
  }

  private static Collection<ComponentRef> only(Sort sort, Collection<ComponentRef> components) {
    return Collections2.filter(components, it -> it.is(sort));
  }
}
