package io.flowstamp.deploy;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import io.flowstamp.deploy.Outcome.Status;
import io.flowstamp.deploy.internal.apply.Executor;
import io.flowstamp.deploy.internal.apply.Result;
import io.flowstamp.deploy.internal.plan.FlowPlan;
import io.flowstamp.deploy.internal.plan.Step;
import io.flowstamp.deploy.internal.record.FlowId;
import io.flowstamp.deploy.internal.request.RunOption;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What has become of the plans of one run so far. */
final class Outcomes implements Executor.Course {

  private final Set<RunOption> choices;
  private final Listeners listeners;
  private final List<Outcome> outcomes = new ArrayList<>();
  private final Map<String, Integer> order = new HashMap<>();
  private final Map<FlowId, Boolean> failed = new HashMap<>();
  private final Multiset<FlowId> attempts = HashMultiset.create();
  private boolean anyError;
  private int done;

  Outcomes(Set<RunOption> choices, Listeners listeners) {
    this.choices = choices;
    this.listeners = listeners;
  }

  /** Takes note of plans that are to have an outcome. */
  void expect(List<FlowPlan> plans) {
    plans.forEach(it -> order.putIfAbsent(it.id().toString(), order.size()));
  }

  /** All so far, in the order of their plans. */
  List<Outcome> all() {
    return outcomes.stream()
        .sorted(Comparator.comparing(it -> order.getOrDefault(it.name(), -1)))
        .toList();
  }

  /** Rises with each result. */
  int count() {
    return failed.size() + attempts.size();
  }

  @Override
  public boolean isOver(FlowId flow) {
    return failed.containsKey(flow);
  }

  @Override
  public boolean hasFailed(FlowId flow) {
    return failed.getOrDefault(flow, false);
  }

  @Override
  public boolean isCutShort() {
    return anyError && choices.contains(RunOption.FAIL_FAST);
  }

  @Override
  public void accept(Result result) {
    FlowPlan plan = result.plan();
    if (result.isOutdated() && attempts.add(plan.id(), 1) + 1 < Result.MOST_PLANS) {
      return;
    }
    failed.put(plan.id(), result.failed());
    report(of(result, choices.contains(RunOption.DRY_RUN)));
    advance(0);
  }

  /** A result as the caller gets it. */
  static Outcome of(Result result, boolean dryRun) {
    FlowPlan plan = result.plan();
    String name = plan.id().toString();
    List<Problem> problems = new ArrayList<>();
    for (Problem it : Iterables.concat(plan.problems(), result.problems())) {
      problems.add(it.isOfMachine() ? plan.masked(it) : plan.masked(it).within(name));
    }
    // All that a refused plan does is to stop its feed.
    boolean taken = plan.isRefused() ? result.cause().isEmpty() : !result.failed();
    return new Outcome(name, statusOf(result), dryRun, taken ? plan.lines() : List.of(), problems);
  }

  @Override
  public void advance(int plans) {
    done = Math.max(done, failed.size() + plans);
    listeners.progress().accept(done, order.size());
  }

  private static Status statusOf(Result result) {
    FlowPlan plan = result.plan();
    if (plan.problems().stream().anyMatch(it -> it.kind() == Kind.ORPHANED)) {
      return Status.ORPHANED;
    } else if (result.failed()) {
      return Status.FAILED;
    } else if (plan.steps().isEmpty()) {
      return Status.UNCHANGED;
    }
    return switch (plan.sync()) {
      case MISSING -> Status.CREATED;
      case ORPHANED -> Status.REMOVED;
      default ->
          plan.steps(Step.Change.class).stream().anyMatch(it -> !it.lines().isEmpty())
              ? Status.UPDATED
              : Status.UNCHANGED;
    };
  }

  void report(Outcome outcome) {
    outcomes.add(outcome);
    anyError |= outcome.failed();
    listeners.outcomes().accept(outcome);
  }
}
