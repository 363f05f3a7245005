package io.flowstamp.deploy.internal.plan;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import io.flowstamp.deploy.internal.plan.FlowPlan.Role;
import io.flowstamp.deploy.internal.plan.Step.Start;
import io.flowstamp.deploy.internal.plan.Step.Stop;
import io.flowstamp.deploy.internal.state.Activity;
import io.flowstamp.deploy.internal.state.Activity.RunStatus;
import io.flowstamp.deploy.internal.state.Mark;
import io.flowstamp.deploy.internal.state.Service;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import io.flowstamp.project.Member;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Decides what of a flow is to be started and stopped.
 *
 * @param live the flow on the server; one that holds nothing if it is new
 * @param mark its mark before the run
 */
record StartPlanner(Wanted wanted, FlowDefinition live, Mark mark, PlanningContext run) {
  boolean isToStop() {
    return wanted.member().state().equals(Optional.of(Member.State.STOPPED));
  }

  boolean isToStart() {
    return wanted
        .member()
        .state()
        .map(it -> it == Member.State.RUNNING)
        .orElse(run.has(RunOption.START) || run.neededToRun().contains(wanted.name()));
  }

  /** Whether an invalid component is a fault, since the flow ran or is to run. */
  boolean isToRun() {
    return !isToStop() && (isToStart() || mark.ran() || !running().isEmpty());
  }

  /**
   * The steps that follow the changes.
   *
   * @param changes whether there are any
   * @param adds whether they add something that does not run by itself
   */
  List<Step> steps(
      boolean changes, boolean adds, Wiring.Planned wiring, Set<String> sharedServices) {
    if (isToStop()) {
      Set<String> paths = new TreeSet<>(running());
      // A shared service starts again what it had to stop.
      run.serviceMarks().forEach(it -> paths.addAll(Sets.intersection(it.owed(), switches())));
      return paths.isEmpty() && !changes ? List.of() : List.of(new Stop(paths));
    }
    boolean all = isToStart() && (adds || !isAllRunning() || !run.wiring().runs(wiring.hops()));
    boolean owes = !mark.owed().isEmpty();
    if (!all && !owes && !changes) {
      return List.of();
    }
    boolean opensWays = all || owes || (!wiring.lines().isEmpty() && sendsOut());
    List<String> lines =
        all
            ? List.of("start")
            : owes ? List.of("start what an earlier run had to leave stopped") : List.of();
    return List.of(
        new Start(
            mark.owed(),
            all,
            opensWays ? wiring.hops() : List.of(),
            run.pathsOfServices(sharedServices),
            lines));
  }

  /** The warning that is due if processors or ports are added. */
  Optional<Problem> leavesNewPartsStopped() {
    String message =
        "its new processors and ports stay stopped while the rest runs, so FlowFiles may wait before them;"
            + " pass --start, or give the feed deploy.state: running";
    return Optional.of(Problem.of(Kind.NOT_STARTED, "", message).as(Severity.WARNING))
        .filter(it -> !isToStart() && !isToStop() && !running().isEmpty());
  }

  /** Whether anything is known to be invalid, or not known yet to be valid. */
  boolean isInDoubt() {
    Activity activity = run.state().activity();
    return own()
            .anyMatch(
                it ->
                    activity.is(RunStatus.INVALID, it.instanceId())
                        || activity.is(RunStatus.VALIDATING, it.instanceId()))
        || services().anyMatch(it -> !it.reasons().isEmpty());
  }

  /** Why its {@code deploy.state} does not hold. */
  Optional<String> contradiction() {
    if (isToStop() && !running().isEmpty()) {
      return Optional.of("it runs, but its deploy.state is stopped");
    }
    boolean declared = wanted.member().state().isPresent();
    return Optional.of("its deploy.state is running, but it is stopped")
        .filter(
            it ->
                declared
                    && !isToStop()
                    && own()
                        .anyMatch(
                            part ->
                                run.state().activity().is(RunStatus.STOPPED, part.instanceId())));
  }

  private boolean isAllRunning() {
    Activity activity = run.state().activity();
    Role role = WantedState.roleOf(wanted.member().path());
    return services().allMatch(Service::isEnabled)
        && Runnables.in(live).stream()
            .allMatch(
                it ->
                    activity.is(RunStatus.RUNNING, it.instanceId())
                        || (Runnables.takesFeeds(role, live, it)
                            && activity.is(RunStatus.INVALID, it.instanceId())));
  }

  private boolean sendsOut() {
    return live.top().children(Sort.OUTPUT_PORT).stream()
        .anyMatch(it -> run.state().activity().is(RunStatus.RUNNING, it.instanceId()));
  }

  private Set<String> running() {
    return Runnables.running(live, run.state().activity());
  }

  private Set<String> switches() {
    return Runnables.in(live).stream().map(it -> Runnables.switchOf(live, it)).collect(toSet());
  }

  private Stream<Element> own() {
    Role role = WantedState.roleOf(wanted.member().path());
    return Runnables.in(live).stream().filter(it -> !Runnables.takesFeeds(role, live, it));
  }

  private Stream<Service> services() {
    return Runnables.services(live).stream()
        .map(it -> run.state().services().get(it.instanceId()))
        .filter(Objects::nonNull);
  }
}
