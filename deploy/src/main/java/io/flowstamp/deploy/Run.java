package io.flowstamp.deploy;

import io.flowstamp.deploy.Outcome.Status;
import io.flowstamp.deploy.internal.api.NifiApi;
import io.flowstamp.deploy.internal.apply.Executor;
import io.flowstamp.deploy.internal.apply.HeldParent;
import io.flowstamp.deploy.internal.apply.HeldParent.Round;
import io.flowstamp.deploy.internal.apply.Ledger;
import io.flowstamp.deploy.internal.apply.Result;
import io.flowstamp.deploy.internal.apply.Revisions;
import io.flowstamp.deploy.internal.apply.ServerChecks;
import io.flowstamp.deploy.internal.guard.WrongPlace;
import io.flowstamp.deploy.internal.plan.FlowPlan;
import io.flowstamp.deploy.internal.plan.FlowPlan.Sync;
import io.flowstamp.deploy.internal.plan.Planner;
import io.flowstamp.deploy.internal.record.FlowId;
import io.flowstamp.deploy.internal.request.Mandate;
import io.flowstamp.deploy.internal.request.Refusals;
import io.flowstamp.deploy.internal.request.RunOption;
import io.flowstamp.deploy.internal.request.WantedState;
import io.flowstamp.deploy.internal.rest.ParentLock;
import io.flowstamp.deploy.internal.rollout.Rollouts;
import io.flowstamp.deploy.internal.rollout.Wave;
import io.flowstamp.deploy.internal.rollout.Waves;
import io.flowstamp.deploy.internal.run.ParentSession;
import io.flowstamp.deploy.internal.run.QuietSince;
import io.flowstamp.deploy.internal.state.Parent;
import io.flowstamp.deploy.internal.state.ServerState;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import io.flowstamp.project.Inventory;
import io.flowstamp.project.Rollout;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** One call of the {@link Deployer}: reads, plans, and applies the plans if there is cause to. */
final class Run {
  private final ParentSession visit;
  private final Set<RunOption> choices;
  private final Optional<Rollout> rollout;
  private final Listeners listeners;
  private final Outcomes outcomes;
  private final QuietSince quiet;
  private final ParentSession.Surveyor surveyor;
  private final List<FlowId> passed = new ArrayList<>();

  /** Sets about reading the server. */
  Run(ParentSession visit, Set<RunOption> choices, Optional<Rollout> rollout, Listeners listeners) {
    this.visit = visit;
    this.choices = choices;
    this.rollout = rollout;
    this.listeners = listeners;
    this.outcomes = new Outcomes(choices, listeners);
    this.quiet =
        choices.contains(RunOption.DRY_RUN) ? QuietSince.NEVER : QuietSince.now(visit.api());
    this.surveyor = visit.survey();
  }

  List<Outcome> deploy(Inventory inventory, Mandate mandate) {
    boolean dry = choices.contains(RunOption.DRY_RUN);
    if (!dry && inventory.owner().isPresent() && Problem.anyError(inventory.problems())) {
      throw new FlowstampException(inventory.problems());
    }
    for (Problem problem : inventory.problems()) {
      outcomes.report(
          new Outcome(
              Objects.toString(problem.origin(), problem.place()),
              Status.FAILED,
              dry,
              List.of(),
              List.of(problem)));
    }
    ParentSession.Survey survey =
        surveyor.of(inventory, visit.api().rest().confidential(), mandate);
    ServerChecks questions = new ServerChecks(visit.api(), visit.reader(), choices);
    ServerState state = survey.state();
    List<FlowPlan> plans =
        checked(
            questions.review(
                Planner.plan(survey.request(), state, choices), survey.request(), state),
            survey.request(),
            state);
    outcomes.expect(plans);
    List<Wave> waves = Waves.of(plans, state, rollout);
    if (dry
        || (plans.stream().noneMatch(FlowPlan::writes)
            && waves.isEmpty()
            && Executor.leftovers(state).isEmpty())) {
      Rollouts.announce(waves, plans).forEach(listeners.waves());
      Function<FlowPlan, List<Problem>> forecast = questions.forecast(state);
      for (FlowPlan given : plans) {
        if (!outcomes.isCutShort()) {
          FlowPlan plan = given.after(outcomes::hasFailed);
          outcomes.accept(Result.of(plan, forecast.apply(plan)));
        }
      }
    } else {
      Parent parent = visit.made(state.parent(), survey.request().owner(), listeners.waiting());
      try (ParentLock lock =
          ParentLock.acquire(
              visit.api().rest(), parent.id(), survey.request().owner(), listeners.waiting())) {
        apply(
            new HeldParent(new NifiApi(lock.rest()), visit.reader(), parent, choices),
            survey,
            plans);
      }
    }
    return outcomes.all();
  }

  /**
   * Refuses a checkout that is behind, and tells of a {@code --reset-state} that has nothing to
   * permit.
   */
  private List<FlowPlan> checked(List<FlowPlan> plans, WantedState request, ServerState state) {
    if (!choices.contains(RunOption.ROLLBACK)) {
      WrongPlace.requireCheckout(
          request,
          state,
          plans.stream()
              .filter(it -> it.sync() != Sync.ORPHANED || choices.contains(RunOption.PRUNE))
              .map(FlowPlan::id)
              .toList());
    }
    boolean inVain =
        choices.contains(RunOption.RESET_STATE)
            && plans.stream()
                .allMatch(
                    it ->
                        it.risks().isEmpty()
                            && it.sync() != Sync.MISSING
                            && state.record().of(it.id()).stream()
                                .allMatch(entry -> entry.running().held().isEmpty()));
    FlowId first =
        plans.stream()
            .map(FlowPlan::id)
            .filter(it -> inVain && it.isFeed())
            .findFirst()
            .orElse(null);
    String message =
        "--reset-state permits a change and clears nothing, and no change here needs it; to load a feed again, use flowstamp state reset FEED";
    return plans.stream()
        .map(
            it ->
                it.id().equals(first)
                    ? it.with(List.of(Refusals.of("", message).as(Severity.WARNING)))
                    : it)
        .toList();
  }

  /**
   * The first plans were made without the lock, so they stand only if nothing has happened since.
   */
  private void apply(HeldParent run, ParentSession.Survey survey, List<FlowPlan> first) {
    WantedState request = survey.request();
    Function<ServerState, List<FlowPlan>> planner =
        state -> run.reviewed(request, state, it -> !outcomes.isOver(it));
    Revisions revisions = Revisions.read(run.api(), first);
    Round round =
        quiet.holds(run.api(), survey.state())
            ? new Round(
                survey.state(), first, revisions, new Ledger(run.api(), survey.state().record()))
            : run.plan(revisions, state -> checked(planner.apply(state), request, state));
    List<Wave> waves = Waves.of(round.plans(), round.state(), rollout);
    Rollouts.announce(waves, round.plans()).forEach(listeners.waves());
    while (true) {
      outcomes.expect(round.plans());
      int before = outcomes.count();
      boolean goesOn = applyNext(run, request, round, waves);
      List<FlowPlan> open = open(round);
      if (!goesOn || outcomes.isCutShort() || open.isEmpty()) {
        return;
      } else if (before == outcomes.count()) {
        Problem circle =
            Refusals.of("", "left alone, since it and what it needs wait for each other");
        open.forEach(it -> outcomes.accept(Result.of(it.with(List.of(circle)), List.of())));
        return;
      }
      round = run.plan(Revisions.read(run.api(), open), planner);
    }
  }

  /** Applies the next wave, or all that is left, and tells whether the run may go on. */
  private boolean applyNext(HeldParent run, WantedState request, Round round, List<Wave> waves) {
    // Whatever is wrong is told before anything changes.
    for (FlowPlan plan : open(round)) {
      FlowPlan due = waves.isEmpty() ? plan : plan.after(outcomes::hasFailed);
      if (due.isRefused()
          && !due.writes()
          && (!choices.contains(RunOption.FAIL_FAST) || !waves.isEmpty())) {
        outcomes.accept(Result.of(due, List.of()));
      }
    }
    List<FlowPlan> open = open(round);
    Wave wave =
        waves.stream()
            .filter(it -> open.stream().anyMatch(plan -> it.flows().contains(plan.id())))
            .findFirst()
            .orElse(null);
    if (wave == null || wave.watched().isEmpty() || outcomes.isCutShort()) {
      run.apply(
          round.of(
              open.stream().filter(it -> wave == null || wave.flows().contains(it.id())).toList()),
          outcomes);
      return true;
    }
    Rollouts.Ending ending =
        new Rollouts(run, request, listeners.waves(), listeners.watchLeft())
            .apply(wave, round.of(open), passed);
    ending.results().forEach(outcomes::accept);
    ending.results().stream().filter(it -> !it.failed()).forEach(it -> passed.add(it.plan().id()));
    if (ending.failed()) {
      open(round).forEach(it -> outcomes.accept(Result.of(it.taking(List.of()), List.of())));
    }
    return !ending.failed();
  }

  private List<FlowPlan> open(Round round) {
    return round.plans().stream().filter(it -> !outcomes.isOver(it.id())).toList();
  }
}
