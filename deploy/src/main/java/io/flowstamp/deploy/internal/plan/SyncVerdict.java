package io.flowstamp.deploy.internal.plan;

import io.flowstamp.deploy.internal.drift.Drift;
import io.flowstamp.deploy.internal.drift.DriftText;
import io.flowstamp.deploy.internal.plan.FlowPlan.Sync;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.problem.Problem;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * How a flow that the server has stands to git, for a status.
 *
 * @param path where its group is left
 * @param parametersByHand the changes of its contexts that would undo what people set
 * @param changes the steps that would change it
 */
record SyncVerdict(
    Baseline baseline,
    List<String> path,
    List<String> parametersByHand,
    List<Step> changes,
    StartPlanner running) {

  /** The verdict, for a flow that may be refused for reasons of git's. */
  Sync sync(boolean refused) {
    if (running.wanted().isService() && running.live().all(Sort.SERVICE).isEmpty()) {
      return Sync.MISSING;
    }
    if (Problem.anyError(baseline.objections()) || isDisplaced() || !parametersByHand.isEmpty()) {
      return Sync.EDITED;
    }
    if (!changes.isEmpty() || refused) {
      return Sync.CHANGED;
    }
    // If the record agrees with deploy.state, somebody has started or stopped it since.
    return running
        .contradiction()
        .map(
            it ->
                baseline.entry().running().ran() == running.isToStop() ? Sync.CHANGED : Sync.EDITED)
        .orElse(Sync.SAME);
  }

  /** What differs, and who caused it. */
  List<String> reasons() {
    Drift drift = baseline.drift();

    Set<String> reasons = new LinkedHashSet<>();
    if (isDisplaced()) {
      reasons.add("by hand: its group was renamed or moved to " + String.join("/", path));
    }
    drift.byHand().forEach(it -> reasons.add("by hand: " + DriftText.asEdit(drift, it)));
    Set<String> undoing = new LinkedHashSet<>();
    drift.unclear().forEach(it -> undoing.add(DriftText.of(drift, it)));
    undoing.addAll(parametersByHand);
    undoing.forEach(it -> reasons.add("by hand, and perhaps in git; git would: " + it));
    drift.byHand().forEach(it -> undoing.add(DriftText.of(drift, it)));
    changes.stream()
        .flatMap(it -> it.lines().stream())
        .filter(it -> !undoing.contains(it))
        .forEach(it -> reasons.add("in git: " + it));
    running.contradiction().ifPresent(reasons::add);
    if (!baseline.entry().running().owed().isEmpty()) {
      reasons.add("a run has left parts of it stopped");
    }
    if (reasons.isEmpty() && Problem.anyError(baseline.objections())) {
      reasons.add("by hand: its group was not deployed by Flowstamp");
    }
    return List.copyOf(reasons);
  }

  private boolean isDisplaced() {
    return !path.equals(running.wanted().member().path());
  }
}
