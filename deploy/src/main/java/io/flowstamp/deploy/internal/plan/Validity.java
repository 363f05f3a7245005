package io.flowstamp.deploy.internal.plan;

import com.google.common.collect.Iterables;
import io.flowstamp.deploy.internal.api.Activity;
import io.flowstamp.deploy.internal.api.Activity.RunStatus;
import io.flowstamp.deploy.internal.api.ComponentRef;
import io.flowstamp.deploy.internal.record.FlowId;
import io.flowstamp.deploy.internal.state.Runnables;
import io.flowstamp.deploy.internal.state.Service;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** What of a live flow runs, and what NiFi finds invalid. */
public final class Validity {
  private final FlowDefinition live;
  private final Activity activity;
  private final Map<String, Service> services;
  private final List<Element> runnables;

  /** The processors and ports that are to run when the flow does. */
  private final List<Element> parts;

  /** Looks at a flow; the services are the server's, by id. */
  public Validity(
      FlowId id, FlowDefinition live, Activity activity, Map<String, Service> services) {
    this.live = live;
    this.activity = activity;
    this.services = services;
    this.runnables = Runnables.in(live);
    this.parts =
        runnables.stream()
            .filter(
                it ->
                    !(Runnables.takesFeeds(id, live, it)
                        && activity.is(RunStatus.INVALID, it.instanceId())))
            .toList();
  }

  /**
   * All its processors and ports that are not disabled, also a port that waits for its first feed.
   */
  List<Element> runnables() {
    return runnables;
  }

  /** Whether anything is known to be invalid, or not known yet to be valid. */
  boolean isInDoubt() {
    return !invalid().isEmpty()
        || isValidatingParts()
        || ownServices().anyMatch(it -> it.isValidating() || !it.reasons().isEmpty());
  }

  /** Whether all of it runs that can. */
  boolean isAllRunning() {
    return ownServices().allMatch(Service::isEnabled)
        && parts.stream().allMatch(it -> activity.is(RunStatus.RUNNING, it.instanceId()));
  }

  /** The processors and ports that NiFi shows as invalid. */
  public List<ComponentRef> invalid() {
    return parts.stream()
        .filter(it -> activity.is(RunStatus.INVALID, it.instanceId()))
        .map(ComponentRef::of)
        .toList();
  }

  /** Whether NiFi has yet to validate any of it. */
  public boolean isUndecided() {
    return isValidatingParts() || ownServices().anyMatch(Service::isValidating);
  }

  private boolean isValidatingParts() {
    return parts.stream().anyMatch(it -> activity.is(RunStatus.VALIDATING, it.instanceId()));
  }

  /** The share of it that runs, from 0 to 1. A flow of only services runs when they are enabled. */
  public double running() {
    Stream<Boolean> states =
        parts.isEmpty()
            ? ownServices().map(Service::isEnabled)
            : parts.stream().map(it -> activity.is(RunStatus.RUNNING, it.instanceId()));
    return states.mapToInt(runs -> runs ? 1 : 0).average().orElse(0);
  }

  /**
   * What is wrong with it, by component. To wait for a service to be enabled is no fault.
   *
   * @param reasons NiFi's reasons for the {@link #invalid} ones
   */
  public Map<ComponentRef, Problem> faults(Map<ComponentRef, List<String>> reasons) {
    Map<ComponentRef, Problem> faults = new LinkedHashMap<>();
    for (Element element : Iterables.concat(Runnables.services(live), parts)) {
      Service service = services.get(element.instanceId());
      List<String> own =
          (service != null
                  ? service.reasons()
                  : reasons.getOrDefault(ComponentRef.of(element), List.of()))
              .stream().filter(it -> !Activity.waitsForService(it)).toList();
      if (!own.isEmpty()) {
        String message = "is invalid:\n" + String.join("\n", own);
        faults.put(
            ComponentRef.of(element), Problem.of(Kind.NOT_STARTED, live.label(element), message));
      }
    }
    return faults;
  }

  private Stream<Service> ownServices() {
    return Runnables.services(live).stream()
        .map(it -> services.get(it.instanceId()))
        .filter(Objects::nonNull);
  }
}
