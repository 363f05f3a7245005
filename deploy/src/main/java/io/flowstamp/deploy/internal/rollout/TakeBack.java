package io.flowstamp.deploy.internal.rollout;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.flowstamp.deploy.internal.api.Activity;
import io.flowstamp.deploy.internal.api.Activity.RunStatus;
import io.flowstamp.deploy.internal.api.ComponentRef;
import io.flowstamp.deploy.internal.apply.HeldParent;
import io.flowstamp.deploy.internal.apply.HeldParent.Round;
import io.flowstamp.deploy.internal.apply.Result;
import io.flowstamp.deploy.internal.apply.Revisions;
import io.flowstamp.deploy.internal.plan.FlowPlan;
import io.flowstamp.deploy.internal.plan.Step.Prepare;
import io.flowstamp.deploy.internal.record.Applied;
import io.flowstamp.deploy.internal.record.Entry;
import io.flowstamp.deploy.internal.record.FlowId;
import io.flowstamp.deploy.internal.record.Provenance;
import io.flowstamp.deploy.internal.record.Trial;
import io.flowstamp.deploy.internal.request.Refusals;
import io.flowstamp.deploy.internal.request.RunOption;
import io.flowstamp.deploy.internal.request.Wanted;
import io.flowstamp.deploy.internal.request.WantedState;
import io.flowstamp.deploy.internal.request.WantedState.Stamped;
import io.flowstamp.deploy.internal.state.Runnables;
import io.flowstamp.deploy.internal.state.ServerState;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.FlowDiff;
import io.flowstamp.nifi.internal.definition.FlowDiff.Added;
import io.flowstamp.nifi.internal.definition.FlowDiff.Delta;
import io.flowstamp.nifi.internal.definition.FlowDiff.Removed;
import io.flowstamp.nifi.internal.definition.FlowDiff.Rerouted;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.problem.Problem;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Brings the flows of a failed wave back to what the record held, with their queues and state. */
record TakeBack(HeldParent run, WantedState request) {

  /**
   * Takes them back.
   *
   * @param round that of the wave, whose ledger holds the trials
   * @param flows the wave's, as the server has them
   * @return why any is not as it was
   */
  Map<FlowId, List<Problem>> of(Round round, Map<FlowId, FlowDefinition> flows, String verdict) {
    Map<FlowId, Trial> trials = new LinkedHashMap<>();
    List<FlowPlan> stops = new ArrayList<>();
    List<Element> doomed = new ArrayList<>();
    Activity activity = run.api().activity(run.parent().id());
    for (FlowPlan plan : round.plans()) {
      Entry entry = round.ledger().of(plan.id()).filter(it -> it.trial() != null).orElse(null);
      FlowDefinition live = flows.get(plan.id());
      if (entry != null && live != null) {
        Trial old = Objects.requireNonNull(entry.trial());
        Trial trial =
            (old.verdict().isEmpty() ? old.sealedAs(entry.definition()) : old).judged(verdict);
        trials.put(plan.id(), trial);
        Set<ComponentRef> pause =
            new TreeSet<>(
                Runnables.running(
                    live, changed(live, Earlier.restore(trial.before(), live), doomed), activity));
        plan.steps(Prepare.class).forEach(it -> pause.addAll(it.pause()));
        stops.add(
            FlowPlan.of(
                plan.id(),
                entry.groupId(),
                live,
                List.of(new Prepare(entry.on(trial), pause, Set.of()))));
      }
    }
    run.apply(
        new Round(round.state(), stops, Revisions.read(run.api(), List.of()), round.ledger()));
    drain(doomed, flows.values());
    return restore(trials, round.plans());
  }

  /** What the wave has changed, and the sources of the connections that it has added. */
  private static List<Element> changed(
      FlowDefinition live, FlowDefinition before, List<Element> doomed) {
    List<Element> changed = new ArrayList<>();
    FlowDiff diff = FlowDiff.of(before, live);
    for (Delta delta : diff.changes()) {
      Element element = delta.element();
      boolean hasNewSource =
          delta instanceof Rerouted it
              && !before
                  .source(it.before())
                  .flatMap(diff.pairing()::after)
                  .equals(live.source(element));
      if (element.sort() == Sort.CONNECTION && (delta instanceof Added || hasNewSource)) {
        doomed.add(element);
        live.source(element).ifPresent(changed::add);
      } else if (!(delta instanceof Removed)) {
        changed.add(element);
      }
    }
    return changed;
  }

  /** A connection that must go is emptied by the step after it, if that is one which still runs. */
  private void drain(List<Element> doomed, Collection<FlowDefinition> flows) {
    Map<String, String> next = new HashMap<>();
    for (FlowDefinition live : flows) {
      live.all(Sort.CONNECTION).stream()
          .filter(doomed::contains)
          .forEach(
              it ->
                  live.destination(it).ifPresent(to -> next.put(it.instanceId(), to.instanceId())));
    }
    if (!next.isEmpty()) {
      run.api()
          .rest()
          .await(
              () -> {
                Activity now = run.api().activity(run.parent().id());
                return next.entrySet().stream()
                    .noneMatch(
                        it ->
                            now.queuedIn(it.getKey()) > 0
                                && now.is(RunStatus.RUNNING, it.getValue()));
              });
    }
  }

  private Map<FlowId, List<Problem>> restore(Map<FlowId, Trial> trials, List<FlowPlan> first) {
    HeldParent back =
        run.with(
            Sets.union(
                Set.of(RunOption.TAKE_BACK),
                Sets.intersection(run.choices(), Set.of(RunOption.RESET_STATE))));
    Map<FlowId, List<Problem>> left = new LinkedHashMap<>();
    Map<FlowId, Trial> open = new LinkedHashMap<>(trials);
    List<FlowPlan> plans = first;
    for (int tries = 1; !open.isEmpty(); tries++) {
      Round round =
          back.plan(
              Revisions.read(run.api(), plans),
              state -> back.reviewed(earlier(open, state), state, open::containsKey));
      plans = round.plans();
      Map<FlowId, Result> results = Maps.uniqueIndex(back.apply(round), it -> it.plan().id());
      List<FlowPlan> halts = new ArrayList<>();
      for (FlowId id : List.copyOf(open.keySet())) {
        Result result = results.get(id);
        if (result != null && result.isOutdated() && tries < Result.MOST_PLANS) {
          continue;
        }
        Trial trial = Objects.requireNonNull(open.remove(id));
        Entry entry = round.ledger().of(id).orElseThrow();
        List<Problem> errors =
            result == null
                ? List.of(Refusals.of("", "it is no longer on the server"))
                : errors(result);
        if (result != null && !result.failed()) {
          round.ledger().put(restored(entry, trial));
        } else {
          // The next run gives it what git then has, and watches it again.
          Entry again = entry.on(trial.judged(""));
          round.ledger().put(again);
          round
              .state()
              .flow(id)
              .ifPresent(live -> halts.add(halt(again, live, round.state().activity())));
        }
        left.put(id, errors);
      }
      back.apply(
          new Round(round.state(), halts, Revisions.read(run.api(), List.of()), round.ledger()));
    }
    return left;
  }

  private static List<Problem> errors(Result result) {
    return Stream.concat(result.plan().problems().stream(), result.problems().stream())
        .filter(Problem::isError)
        .toList();
  }

  private static FlowPlan halt(Entry entry, FlowDefinition live, Activity activity) {
    return FlowPlan.of(
        entry.id(),
        entry.groupId(),
        live,
        List.of(new Prepare(entry, Runnables.running(live, activity), Set.of())));
  }

  /** The request for these flows as they were. */
  private WantedState earlier(Map<FlowId, Trial> trials, ServerState state) {
    List<Stamped> members = new ArrayList<>();
    for (Stamped member : request.members()) {
      List<Wanted> wanted = new ArrayList<>();
      for (Wanted it : member.wanted()) {
        Optional.ofNullable(trials.get(it.id()))
            .flatMap(
                trial -> state.flow(it.id()).map(live -> Earlier.restore(trial.before(), live)))
            .ifPresent(before -> wanted.add(it.earlier(before)));
      }
      if (!wanted.isEmpty()) {
        members.add(new Stamped(member.member(), wanted, List.of()));
      }
    }
    return new WantedState(
        false, request.listed(), request.confidential(), request.mandate(), members);
  }

  /** What git had given comes back too, or NiFi's own rewriting would pass for git's. */
  private static Entry restored(Entry entry, Trial trial) {
    Map<String, Applied> previous = trial.previous().components();
    Map<String, Applied> components = new HashMap<>(entry.definition().components());
    components.replaceAll(
        (key, now) ->
            Optional.ofNullable(previous.get(key)).filter(it -> it.left(now.seen())).orElse(now));
    Provenance now = entry.provenance();
    return entry
        .with(trial.previous().with(Map.copyOf(components)))
        .with(trial.source().since(now.at(), now.bulletins()))
        .on(null);
  }
}
