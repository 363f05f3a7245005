package io.flowstamp.deploy.internal.rollout;

import com.google.common.base.Joiner;
import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.SetMultimap;
import io.flowstamp.deploy.internal.apply.HeldParent;
import io.flowstamp.deploy.internal.apply.HeldParent.Round;
import io.flowstamp.deploy.internal.apply.Result;
import io.flowstamp.deploy.internal.drift.Drift;
import io.flowstamp.deploy.internal.health.Diagnosis.Level;
import io.flowstamp.deploy.internal.plan.FlowPlan;
import io.flowstamp.deploy.internal.plan.Step;
import io.flowstamp.deploy.internal.plan.Step.Edit;
import io.flowstamp.deploy.internal.plan.Step.Finish;
import io.flowstamp.deploy.internal.plan.Step.Prepare;
import io.flowstamp.deploy.internal.plan.Step.Report;
import io.flowstamp.deploy.internal.plan.Step.SetParameters;
import io.flowstamp.deploy.internal.record.Entry;
import io.flowstamp.deploy.internal.record.FlowId;
import io.flowstamp.deploy.internal.record.Trial;
import io.flowstamp.deploy.internal.request.Refusals;
import io.flowstamp.deploy.internal.request.WantedState;
import io.flowstamp.deploy.internal.state.ServerState;
import io.flowstamp.internal.input.Durations;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.problem.Problem;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.UnaryOperator;

/**
 * Takes a run through its waves: each is applied, watched, and taken back if it does harm.
 *
 * @param said hears, in a sentence, what the run is doing
 * @param left hears how many seconds of a watch are left
 */
public record Rollouts(
    HeldParent run, WantedState request, Consumer<String> said, LongConsumer left) {
  /**
   * What came of a wave.
   *
   * @param results of its plans; one that has none is to be planned anew
   * @param failed whether the wave did harm, so that no further flow may be touched
   */
  public record Ending(List<Result> results, boolean failed) {}

  /** The waves, and what cannot be taken back, a line each. */
  public static List<String> announce(List<Wave> waves, List<FlowPlan> plans) {
    List<String> lines = new ArrayList<>();
    Set<FlowId> watched = new HashSet<>();
    for (Wave wave : Iterables.filter(waves, it -> !it.watched().isEmpty())) {
      watched.addAll(wave.flows());
      lines.add(
          "%s, watched for %s: %s"
              .formatted(
                  wave.name(), Durations.text(wave.watch()), Joiner.on(", ").join(wave.flows())));
    }
    SetMultimap<String, FlowId> lasting = LinkedHashMultimap.create();
    plans.stream()
        .filter(it -> watched.contains(it.id()))
        .forEach(
            plan -> Earlier.lasting(plan).forEach(it -> lasting.put(plan.masked(it), plan.id())));
    lasting
        .asMap()
        .forEach(
            (line, flows) ->
                lines.add("cannot be taken back in " + Refusals.some(flows) + ": " + line));
    return lines;
  }

  /**
   * Applies and watches one wave.
   *
   * @param round holds the plans of all that are still open
   * @param earlier the flows of the waves that have passed
   */
  public Ending apply(Wave wave, Round round, Collection<FlowId> earlier) {
    ServerState state = round.state();
    List<FlowPlan> plans =
        round.plans().stream().filter(it -> wave.flows().contains(it.id())).toList();
    Map<FlowId, FlowDefinition> flows = new LinkedHashMap<>();
    plans.forEach(plan -> plan.subject().live().ifPresent(it -> flows.put(plan.id(), it)));
    wave.watched().forEach(id -> state.flow(id).ifPresent(it -> flows.putIfAbsent(id, it)));
    UnaryOperator<String> masked = FlowPlan.masking(plans.get(0), round.plans());
    Watch watch = new Watch(run.api(), state, round.ledger(), flows, masked);
    List<Trial> resumed =
        plans.stream()
            .flatMap(it -> state.record().of(it.id()).map(Entry::trial).stream())
            .toList();
    String harm =
        resumed.stream().map(Trial::verdict).filter(it -> !it.isEmpty()).findFirst().orElse("");
    Instant began = Instant.now();
    List<Result> results = plans.stream().map(it -> Result.of(it, List.of())).toList();
    if (harm.isEmpty()) {
      Map<String, String> unwell =
          new TreeMap<>(resumed.size() < plans.size() ? watch.unwell() : Map.of());
      resumed.forEach(it -> unwell.putAll(it.unwell()));
      results = run.apply(round.of(plans.stream().map(it -> onTrial(it, unwell, wave)).toList()));
      results.forEach(it -> refresh(it.plan(), flows));
      harm = harmIn(results, unwell).orElseGet(() -> watch(wave, watch, unwell));
    }
    if (harm.isEmpty()) {
      results.stream()
          .filter(it -> !it.failed())
          .forEach(
              it ->
                  round
                      .ledger()
                      .of(it.plan().id())
                      .ifPresent(entry -> round.ledger().put(entry.on(null))));
      round.ledger().save();
      return new Ending(results, false);
    }
    said.accept("Taking " + wave + " back");
    Map<FlowId, List<Problem>> errors = new TakeBack(run, request).of(round.of(plans), flows, harm);
    long untouched =
        round.plans().stream()
            .filter(it -> !wave.flows().contains(it.id()) && !it.steps(Step.Change.class).isEmpty())
            .count();
    Verdict verdict = new Verdict(wave, harm, began, Instant.now(), earlier, untouched);
    return new Ending(
        plans.stream()
            .map(it -> verdict.on(it, flows.get(it.id()), errors.getOrDefault(it.id(), List.of())))
            .toList(),
        true);
  }

  /** The plan, with what takes it back in each entry that it writes. */
  private static FlowPlan onTrial(FlowPlan plan, Map<String, String> unwell, Wave wave) {
    Entry old = plan.steps(Prepare.class).stream().map(Prepare::intent).findFirst().orElse(null);
    Drift drift = plan.subject().drift().orElse(null);
    if (old == null || drift == null || old.trial() != null) {
      return plan;
    }
    // Each feed remembers its own health, and what is shared that of its users too.
    Map<String, String> own =
        plan.id().isFeed() && wave.watched().equals(wave.flows())
            ? Maps.filterKeys(unwell, plan.id().toString()::equals)
            : unwell;
    Entry before = plan.steps(Prepare.class).get(0).before();
    Trial trial =
        new Trial(
            Earlier.of(drift),
            before.definition(),
            before.provenance(),
            Map.copyOf(own),
            wave.watch(),
            "");
    return plan.taking(
        plan.steps().stream()
            .map(
                step ->
                    step instanceof Prepare it
                        ? new Prepare(it.before(), it.intent().on(trial), it.pause(), it.watch())
                        : step instanceof Finish finish
                            ? new Finish(finish.entry().on(trial))
                            : step)
            .toList());
  }

  private void refresh(FlowPlan plan, Map<FlowId, FlowDefinition> flows) {
    if (!plan.steps(Step.Change.class).stream()
        .allMatch(it -> it instanceof Edit || it instanceof SetParameters)) {
      String group = plan.subject().groupId();
      flows.put(
          plan.id(),
          plan.id().service()
              ? run.reader().service(group, plan.id().name())
              : run.reader().download(group));
    }
  }

  /** A change that NiFi refuses, or that leaves a step invalid, needs no watching. */
  private static Optional<String> harmIn(List<Result> results, Map<String, String> unwell) {
    return results.stream()
        .filter(
            it ->
                !it.isOutdated()
                    && Watch.isWorse(Level.FAILING, unwell.get(it.plan().id().toString())))
        .flatMap(
            result ->
                result.problems().stream()
                    .filter(
                        it ->
                            it.isError()
                                && result.plan().steps(Report.class).stream()
                                    .noneMatch(known -> known.problem().equals(it)))
                    .map(
                        it ->
                            result.plan().id()
                                + " failed: "
                                + result.plan().masked(Refusals.line(it))))
        .findFirst();
  }

  private String watch(Wave wave, Watch watch, Map<String, String> unwell) {
    said.accept(
        "Watching %s for %s. If this run ends now, those keep the change, and the next run watches them again and goes on"
            .formatted(wave, Durations.text(wave.watch())));
    Watch.Seen seen = watch.during(wave.watch(), unwell, left);
    if (seen.harm().isEmpty()) {
      said.accept(
          seen.data()
              ? "Nothing got worse in " + wave
              : "No data moved through " + wave + ", so it proves nothing; going on");
    }
    return seen.harm();
  }
}
