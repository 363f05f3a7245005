package io.flowstamp.deploy.internal.plan;

import static java.util.stream.Collectors.toSet;

import io.flowstamp.deploy.internal.state.Mark;
import io.flowstamp.deploy.internal.state.Resource;
import io.flowstamp.deploy.internal.state.ServerState;
import io.flowstamp.nifi.internal.definition.Sort;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What the plans of one run have in common.
 *
 * @param services the shared services in git, by name
 * @param neededToRun the names of the shared flows that a feed which is to run leads to
 */
record PlanningContext(
    WantedState request,
    ServerState state,
    Set<RunOption> choices,
    ContextPlanner contexts,
    Wiring wiring,
    Map<String, Wanted> services,
    Set<String> neededToRun) {

  boolean has(RunOption choice) {
    return choices.contains(choice);
  }

  /** The marks of the shared services. */
  List<Mark> serviceMarks() {
    return Mark.ofServices(state.top().comments());
  }

  /** The paths of the parent's own services with these names. */
  Set<String> pathsOfServices(Set<String> names) {
    return state.ownServices().stream()
        .filter(it -> names.contains(it.name()))
        .map(it -> Resource.of(Sort.SERVICE, it.id()))
        .collect(toSet());
  }
}
