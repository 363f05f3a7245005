package io.flowstamp.deploy;

import io.flowstamp.deploy.FeedStatus.State;
import io.flowstamp.deploy.internal.apply.ComponentDetails;
import io.flowstamp.deploy.internal.plan.FlowPlan;
import io.flowstamp.deploy.internal.plan.FlowPlan.Role;
import io.flowstamp.deploy.internal.plan.Health;
import io.flowstamp.deploy.internal.plan.PlanText;
import io.flowstamp.deploy.internal.plan.Planner;
import io.flowstamp.deploy.internal.plan.RunOption;
import io.flowstamp.deploy.internal.state.ServerState;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.project.Inventory;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** The plans of a dry run, seen as the status of each flow. */
final class Statuses {
  private Statuses() {}

  static List<FeedStatus> of(ParentSession visit, Inventory inventory, Consumer<Problem> remarks) {
    inventory.problems().forEach(remarks);
    ParentSession.Survey survey = visit.survey(inventory, true);
    ServerState state = survey.state();
    List<FlowPlan> plans = Planner.plan(survey.request(), state, Set.of(RunOption.DRY_RUN));
    Function<FlowPlan, Optional<Health>> health =
        plan ->
            plan.subject()
                .live()
                .map(
                    it ->
                        new Health(plan.subject().role(), it, state.activity(), state.services()));
    List<String> invalid =
        plans.stream()
            .flatMap(it -> health.apply(it).stream())
            .flatMap(it -> it.invalid().stream())
            .toList();
    Map<String, List<String>> reasons = ComponentDetails.reasons(visit.rest(), invalid);
    plans.stream()
        .flatMap(it -> it.problems().stream())
        .filter(it -> it.kind() == Kind.MISSING_SECRET)
        .distinct()
        .forEach(remarks);
    return plans.stream().map(it -> of(it, health.apply(it), reasons, state)).toList();
  }

  private static FeedStatus of(
      FlowPlan plan,
      Optional<Health> health,
      Map<String, List<String>> invalid,
      ServerState state) {
    Collection<Problem> faults = health.map(it -> it.faults(invalid).values()).orElse(List.of());
    double running = health.map(Health::running).orElse(0.0);
    State runs = running == 0 ? State.STOPPED : running == 1 ? State.RUNNING : State.PARTIAL;
    Role role = plan.subject().role();
    return new FeedStatus(
        plan.name(),
        role != Role.FEED,
        FeedStatus.Sync.valueOf(plan.sync().name()),
        faults.isEmpty() ? runs : State.INVALID,
        role == Role.SERVICE ? 0 : state.activity().queuedIn(plan.subject().groupId()),
        Stream.concat(plan.reasons().stream(), faults.stream().map(PlanText::of))
            .map(plan::masked)
            .toList());
  }
}
