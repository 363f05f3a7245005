package io.flowstamp.deploy.internal.plan;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.flowstamp.deploy.internal.api.Activity;
import io.flowstamp.deploy.internal.api.Activity.RunStatus;
import io.flowstamp.deploy.internal.api.ComponentRef;
import io.flowstamp.deploy.internal.drift.Drift;
import io.flowstamp.deploy.internal.drift.VisibleValues;
import io.flowstamp.deploy.internal.plan.Step.Start;
import io.flowstamp.deploy.internal.plan.Step.Stop;
import io.flowstamp.deploy.internal.record.Running;
import io.flowstamp.deploy.internal.request.Refusals;
import io.flowstamp.deploy.internal.request.RunOption;
import io.flowstamp.deploy.internal.request.Wanted;
import io.flowstamp.deploy.internal.state.Runnables;
import io.flowstamp.deploy.internal.state.Service;
import io.flowstamp.deploy.internal.wiring.Wiring;
import io.flowstamp.internal.names.Phrases;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.nifi.internal.state.StateJudge;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import io.flowstamp.project.Member;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Decides what of a flow is to be started and stopped. */
final class StartPlanner {
  private final Wanted wanted;
  private final FlowDefinition live;
  private final Running before;
  private final PlanningContext run;
  private final Activity activity;
  private final Validity validity;
  private final List<Element> parts;
  private final Set<ComponentRef> running;
  private final List<Element> stoppedByHand;
  private final List<String> held;

  /**
   * Looks at how a flow stands.
   *
   * @param live the flow on the server; one that holds nothing if it is new
   * @param before what the record holds of it
   */
  StartPlanner(Wanted wanted, FlowDefinition live, Running before, PlanningContext run) {
    this.wanted = wanted;
    this.live = live;
    this.before = before;
    this.run = run;
    this.activity = run.state().activity();
    this.validity = new Validity(wanted.id(), live, activity, run.state().services());
    this.parts = validity.runnables();
    this.running = Runnables.running(live, parts, activity);
    boolean insists = run.has(RunOption.START) && run.request().mandate().names(wanted.id());
    this.stoppedByHand =
        parts.stream()
            .filter(it -> !insists && isAtRest(it))
            .filter(
                it ->
                    before.started().contains(Runnables.switchOf(live, it))
                        && !run.owed().contains(Runnables.switchOf(live, it)))
            .toList();
    this.held = run.has(RunOption.RESET_STATE) ? List.of() : before.held();
  }

  /** NiFi calls it invalid, and not stopped, once a service of its has been disabled too. */
  private boolean isAtRest(Element part) {
    return is(RunStatus.STOPPED, part)
        || (!is(RunStatus.RUNNING, part)
            && part.properties().values().stream()
                .flatMap(it -> live.service(part, it).stream())
                .flatMap(this::onServer)
                .anyMatch(Service::isDisabled));
  }

  /** A download gives only the name of a service outside it. */
  private Stream<Service> onServer(Element service) {
    return service.sort() == Sort.SERVICE
        ? Stream.ofNullable(run.state().services().get(service.instanceId()))
        : run.state().servicesAbove(wanted.id().path()).stream()
            .filter(it -> it.name().equals(service.name()));
  }

  Wanted wanted() {
    return wanted;
  }

  FlowDefinition live() {
    return live;
  }

  boolean isToStop() {
    return wanted.member().state().equals(Optional.of(Member.State.STOPPED));
  }

  private boolean isAskedToRun() {
    return wanted
        .member()
        .state()
        .map(it -> it == Member.State.RUNNING)
        .orElse(run.has(RunOption.START) || run.neededToRun().contains(wanted.id()));
  }

  private boolean isToStart() {
    return isAskedToRun() && stoppedByHand.isEmpty() && held.isEmpty();
  }

  /** Whether an invalid component is a fault, since the flow ran or is to run. */
  boolean isToRun() {
    return !isToStop() && (isToStart() || before.ran() || !running.isEmpty());
  }

  /** What the record is to hold while the run is at work. */
  Running meanwhile() {
    if (isToStop()) {
      return before.owing(Set.of()).having(Set.of());
    }
    // Whoever stopped the rest does not want back what a killed run had stopped.
    return stoppedByHand.isEmpty()
        ? before
        : before.owing(Sets.difference(before.owed(), switches()));
  }

  /** What it is to hold afterwards, but for what the run itself starts. */
  Running after(boolean works) {
    Set<ComponentRef> started = new HashSet<>(meanwhile().started());
    // What is gone does no harm there, and is not worth a write of its own.
    started.retainAll(works ? switches() : meanwhile().started());
    started.addAll(isToStart() ? running : Set.of());
    return before
        .ran(!isToStop() && (before.ran() || ((works || !started.isEmpty()) && isToRun())))
        .having(started)
        .owing(Set.of())
        .holding(held);
  }

  /**
   * The steps that follow the changes.
   *
   * @param changes whether there are any
   * @param adds whether they add something that does not run by itself
   */
  List<Step> steps(
      Drift drift,
      boolean changes,
      boolean adds,
      Wiring.Planned wiring,
      Set<String> sharedServices) {
    if (isToStop()) {
      // A shared service starts again what it had to stop.
      Set<ComponentRef> all =
          new TreeSet<>(Sets.union(running, Sets.intersection(run.owed(), switches())));
      return all.isEmpty() && !changes ? List.of() : List.of(new Stop(all));
    }
    List<Wiring.Hop> ways = wiring.hops().stream().filter(it -> !isClosedByHand(it)).toList();
    boolean all = isToStart() && (adds || !validity.isAllRunning() || !run.wiring().runs(ways));
    boolean owes = !meanwhile().owed().isEmpty();
    Set<String> added =
        added(drift)
            .filter(this::startsByItself)
            .map(drift.comparison()::identifier)
            .collect(toSet());
    if (!all && !owes && !changes && added.isEmpty()) {
      return List.of();
    }
    boolean opensWays =
        all || owes || !added.isEmpty() || (!wiring.lines().isEmpty() && sendsOut());
    List<String> lines =
        all
            ? List.of("start")
            : owes ? List.of("start what an earlier run had to leave stopped") : List.of();
    return List.of(
        new Start(
            all, added, opensWays ? ways : List.of(), run.ownServices(sharedServices), lines));
  }

  /** A shared flow's port that a person has stopped is not a feed's to start. */
  private boolean isClosedByHand(Wiring.Hop hop) {
    return run.wiring()
        .stoppedPort(hop)
        .filter(port -> !run.owed().contains(port))
        .flatMap(
            port ->
                run.state()
                    .record()
                    .of(hop.to().flow())
                    .filter(it -> it.running().started().contains(port)))
        .isPresent();
  }

  /** Why it, or a part of it, does not run; an error where that was asked for. */
  Optional<Problem> leftStopped() {
    String name = Phrases.shellWord(wanted.id().name());
    if (!held.isEmpty()) {
      String message =
          "it is left stopped, since it would load again what it had loaded before it moved; if that is meant, use flowstamp state reset %s, or %s%s";
      boolean isNew = live.top().children().isEmpty();
      return Optional.of(
          Problem.of(
                  Kind.NOT_STARTED,
                  "",
                  message.formatted(
                      name,
                      Refusals.flags("--reset-state", wanted.id()),
                      Refusals.listed("Not carried over", held)))
              .as(isNew || isAskedToRun() ? Severity.ERROR : Severity.WARNING));
    }
    if (stoppedByHand.isEmpty() || isToStop()) {
      return Optional.empty();
    }
    String message =
        "in %s, somebody has stopped %s, so that stays stopped; to start it again, use %s";
    return Optional.of(
        Problem.of(
                Kind.NOT_STARTED,
                "",
                message.formatted(
                    wanted.id(),
                    Refusals.some(Lists.transform(stoppedByHand, live::label)),
                    Refusals.flags("--start", wanted.id())))
            .as(isAskedToRun() ? Severity.ERROR : Severity.WARNING));
  }

  /** The warning that is due if a running flow gets a further source. */
  Optional<Problem> leavesSourcesStopped(Drift drift) {
    List<String> sources =
        added(drift).filter(it -> !startsByItself(it)).map(wanted.flow()::label).toList();
    String message =
        "%s is a new source of data, and stays stopped while the rest runs; to start it, use %s";
    return Optional.of(sources)
        .filter(it -> !it.isEmpty() && !isToStart() && !isToStop())
        .map(
            it ->
                Problem.of(
                        Kind.NOT_STARTED,
                        "",
                        message.formatted(
                            Refusals.some(it), Refusals.flags("--start", wanted.id())))
                    .as(Severity.WARNING));
  }

  /** What comes, or ceases to be disabled, in a flow that runs. */
  private Stream<Element> added(Drift drift) {
    boolean runs = !running.isEmpty() || !meanwhile().owed().isEmpty();
    List<Element> added =
        drift.items().stream()
            .filter(
                it ->
                    runs
                        && (it.isNew()
                            || it.due().stream()
                                .anyMatch(
                                    delta -> VisibleValues.nameOf(delta).equals("scheduledState"))))
            .map(it -> it.pair().element())
            .toList();
    return added.isEmpty()
        ? Stream.empty()
        : Runnables.in(wanted.flow()).stream().filter(added::contains);
  }

  /**
   * A new step would stall its flow. A source that comes back with a wave's end ran before, but has
   * lost any state.
   */
  private boolean startsByItself(Element part) {
    FlowDefinition flow = wanted.flow();
    return run.has(RunOption.TAKE_BACK)
        ? !StateJudge.isReader(part, flow.target())
        : !Runnables.inputs(flow).contains(part);
  }

  Validity validity() {
    return validity;
  }

  /** Why its {@code deploy.state} does not hold. */
  Optional<String> contradiction() {
    if (isToStop()) {
      return Optional.of("it runs, but its deploy.state is stopped")
          .filter(it -> !running.isEmpty());
    }
    return Optional.of("its deploy.state is running, but it is stopped")
        .filter(
            it ->
                wanted.member().state().isPresent()
                    && own().anyMatch(part -> is(RunStatus.STOPPED, part)));
  }

  private boolean sendsOut() {
    return live.top().children(Sort.OUTPUT_PORT).stream().anyMatch(it -> is(RunStatus.RUNNING, it));
  }

  private boolean is(RunStatus status, Element part) {
    return activity.is(status, part.instanceId());
  }

  private Set<ComponentRef> switches() {
    return parts.stream().map(it -> Runnables.switchOf(live, it)).collect(toSet());
  }

  private Stream<Element> own() {
    return parts.stream().filter(it -> !Runnables.takesFeeds(wanted.id(), live, it));
  }
}
