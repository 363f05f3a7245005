package io.flowstamp.deploy.internal.plan;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import io.flowstamp.deploy.internal.drift.Drift;
import io.flowstamp.deploy.internal.drift.Drift.Item;
import io.flowstamp.deploy.internal.drift.LiveComparison;
import io.flowstamp.deploy.internal.drift.SecretUpdates;
import io.flowstamp.deploy.internal.drift.VisibleValues;
import io.flowstamp.deploy.internal.guard.Risk;
import io.flowstamp.deploy.internal.guard.Sources;
import io.flowstamp.deploy.internal.placement.Places.Place;
import io.flowstamp.deploy.internal.plan.FlowPlan.Subject;
import io.flowstamp.deploy.internal.plan.FlowPlan.Sync;
import io.flowstamp.deploy.internal.plan.Step.Check;
import io.flowstamp.deploy.internal.plan.Step.Finish;
import io.flowstamp.deploy.internal.plan.Step.Prepare;
import io.flowstamp.deploy.internal.plan.Step.Report;
import io.flowstamp.deploy.internal.plan.Step.SaveKey;
import io.flowstamp.deploy.internal.plan.Step.Sign;
import io.flowstamp.deploy.internal.plan.Step.Start;
import io.flowstamp.deploy.internal.plan.Step.Stop;
import io.flowstamp.deploy.internal.plan.Step.Verify;
import io.flowstamp.deploy.internal.record.Definition;
import io.flowstamp.deploy.internal.record.Entry;
import io.flowstamp.deploy.internal.record.Entry.Life;
import io.flowstamp.deploy.internal.record.FlowId;
import io.flowstamp.deploy.internal.record.Marks;
import io.flowstamp.deploy.internal.record.Marks.Mark;
import io.flowstamp.deploy.internal.record.Origin;
import io.flowstamp.deploy.internal.record.Running;
import io.flowstamp.deploy.internal.request.Refusals;
import io.flowstamp.deploy.internal.request.RunOption;
import io.flowstamp.deploy.internal.request.Wanted;
import io.flowstamp.deploy.internal.state.LiveGroup;
import io.flowstamp.deploy.internal.state.Parameter;
import io.flowstamp.deploy.internal.state.Runnables;
import io.flowstamp.deploy.internal.state.Seal;
import io.flowstamp.deploy.internal.state.ServerState;
import io.flowstamp.deploy.internal.state.Service;
import io.flowstamp.deploy.internal.wiring.Wiring;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** What the plan of a flow and that of a shared service have in common, while it is being made. */
final class PlanDraft {
  private static final Set<Sort> STARTED =
      Set.of(Sort.PROCESSOR, Sort.SERVICE, Sort.INPUT_PORT, Sort.OUTPUT_PORT);

  final PlanningContext run;
  final ServerState state;
  final Place place;
  final LiveComparison comparison;
  final Wanted wanted;
  final OutsideServices references;
  final ContextSteps contexts;
  final Sources sources;
  final List<Problem> problems = new ArrayList<>();

  /**
   * Compares, and looks for what stands in the way whatever the steps are.
   *
   * @param above the services that it can reach and does not hold
   */
  PlanDraft(
      Wanted given,
      Optional<FlowDefinition> live,
      Place place,
      List<Service> above,
      PlanningContext run) {
    Wanted named = given.withContexts(run.contexts().names(given));
    this.run = run;
    this.state = run.state();
    this.place = place;
    this.wanted = named;
    this.comparison =
        live.isPresent()
            ? LiveComparison.of(live.get(), named, state.catalog(), state.services())
            : LiveComparison.ofNew(named, state.catalog(), state.services());
    this.references = OutsideServices.of(comparison, above, run.services());
    this.contexts = new ContextSteps(run.contexts().of(named));
    this.sources = new Sources(named.flow(), run.contexts().after(), above);
    problems.addAll(named.remarks());
    problems.addAll(place.problems());
    problems.addAll(new Obstacles(comparison, run).inFlow(secrets()));
    problems.addAll(references.problems());
    if (!SecretUpdates.isPossible(state, run.choices()) && !secrets().isEmpty()) {
      String message =
          "this user may not view the context "
              + Seal.CONTEXT
              + ", or there is none; of the secrets it has compared none";
      problems.add(Problem.of(Kind.MISSING_SECRET, "", message));
    }
    problems.addAll(run.contexts().problems(given));
  }

  /** A flow that is deployed by itself leaves the group to its project. */
  Origin origin(String earlierOwner) {
    String owner = run.request().owner();
    return new Origin(
        wanted.id(),
        owner.isEmpty() ? earlierOwner : owner,
        wanted.member().template().name(),
        state.top().id());
  }

  List<Step> saveKey() {
    return state.seal().isStored() || secrets().isEmpty() ? List.of() : List.of(new SaveKey());
  }

  Updates updates(Baseline baseline) {
    return Updates.of(baseline.drift(), references, baseline.sealing(), run.contexts(), state);
  }

  /** The entry once all is done. */
  Entry entry(Entry old, Drift drift, Running running) {
    Definition definition =
        new Definition(
                drift.after(), drift.layoutInGit(), Map.of(), "", contexts.agreed(), sources.all())
            .sealing(
                SecretUpdates.seals(comparison, wanted.id(), state.seal()),
                state.seal().fingerprint());
    return old.with(origin(old.origin().owner()))
        .with(Life.DEPLOYED)
        .with(definition)
        .with(running)
        .leaving(Set.of());
  }

  /**
   * An entry as this run leaves it. What is known of the flow's errors holds until it is started.
   */
  Entry ofThisRun(Entry entry) {
    return entry.with(run.request().after(entry.provenance()));
  }

  /**
   * The plan for a flow or service that the server has, or a service that it lacks.
   *
   * @param changes the steps that change it
   */
  FlowPlan update(Baseline baseline, Updates updates, Wiring.Planned wiring, List<Step> changes) {
    Entry old = baseline.entry();
    Drift drift = baseline.drift();
    StartPlanner running = new StartPlanner(wanted, comparison.live(), runningOf(old), run);
    problems.replaceAll(running.isToRun() ? wanted::whenRunning : it -> it);
    List<Step> switching =
        running.steps(drift, !changes.isEmpty(), adds(updates), wiring, references.shared());
    Entry entry = entry(old, drift, running.after(!changes.isEmpty() || !switching.isEmpty()));
    boolean signs = isToSign(entry.origin());
    boolean works = signs || !changes.isEmpty() || !switching.isEmpty();
    List<Step> steps = new ArrayList<>(saveKey());
    if (works) {
      steps.add(prepare(baseline, updates, wiring, running));
    }
    if (!changes.isEmpty()) {
      steps.addAll(changes);
      steps.add(
          new Verify(
              new ReadBack(
                  wanted,
                  state,
                  entry,
                  meant(drift, updates),
                  updates.imported,
                  contexts.wanted())));
    }
    steps.addAll(switching);
    if (signs) {
      steps.add(new Sign(entry.origin()));
    }
    if (works
        || !state.record().of(wanted.id()).equals(Optional.of(entry))
        || run.request().supersedes(old.provenance())) {
      steps.add(new Finish(ofThisRun(entry)));
    }
    if (running.isToRun() && (!changes.isEmpty() || running.validity().isInDoubt())) {
      steps.add(new Check());
    }
    running.leftStopped().ifPresent(it -> steps.add(new Report(it)));
    refuseUpdate(baseline, updates, wiring);
    running.leavesSourcesStopped(drift).ifPresent(problems::add);
    SyncVerdict verdict =
        new SyncVerdict(baseline, place.path(), contexts.byHand(), changes, running);
    List<Risk> risks = Stream.concat(updates.risks.stream(), contexts.risks()).toList();
    return plan(
        verdict.sync(Problem.anyError(problems)),
        Optional.of(drift),
        verdict.reasons(),
        steps,
        risks,
        wiring);
  }

  /** Of a flow that has no entry yet, all was started if any was: nothing tells more. */
  private Running runningOf(Entry old) {
    FlowDefinition live = comparison.live();
    return state.record().of(old.id()).isPresent() || !old.running().ran()
        ? old.running()
        : old.running()
            .having(
                Runnables.in(live).stream()
                    .map(it -> Runnables.switchOf(live, it))
                    .collect(toSet()));
  }

  /** Comments belong to people, so a line that they have deleted does not come back. */
  private boolean isToSign(Origin origin) {
    LiveGroup group = place.group().orElseThrow();
    if (wanted.isService()) {
      return run.olderMark(wanted.id()).isPresent();
    }
    Optional<Mark> line = Marks.own(group.comments());
    return line.isPresent()
        ? !line.equals(Marks.own(Marks.signed("", origin)))
        : state.entryOf(group).isEmpty();
  }

  private Prepare prepare(
      Baseline baseline, Updates updates, Wiring.Planned wiring, StartPlanner running) {
    FlowDefinition live = comparison.live();
    Entry old = baseline.entry();
    Entry intent =
        ofThisRun(old)
            .with(origin(old.origin().owner()).named(old.id()))
            .with(
                old.definition()
                    .with(baseline.drift().meanwhile())
                    .sealing(baseline.sealing().meanwhile(), state.seal().fingerprint()))
            .with(running.meanwhile())
            .leaving(
                Sets.union(old.leftovers(), run.wiring().beyond(wiring.cuts())).immutableCopy());
    List<Element> all = live.top().tree();
    boolean atRest =
        updates.addsRunnables() && state.catalog().startsWhatItAdds() && !wanted.isService();
    boolean restarted = !updates.structure.isEmpty() || !wiring.cuts().isEmpty();
    return new Prepare(
        old,
        intent,
        Runnables.running(live, atRest ? all : updates.inTheWay, state.activity()),
        Runnables.running(live, restarted ? all : List.of(), state.activity()));
  }

  private void refuseUpdate(Baseline baseline, Updates updates, Wiring.Planned wiring) {
    problems.addAll(wiring.problems());
    problems.addAll(new Obstacles(comparison, run).inUpdate(updates));
    problems.addAll(run.has(RunOption.OVERWRITE) ? List.of() : baseline.objections());
    if (Problem.anyError(problems) && !baseline.entry().running().owed().isEmpty()) {
      problems.add(
          Problem.of(
              Kind.NOT_STARTED,
              "",
              "an earlier run has left parts of it stopped, and they stay so until it can be deployed"));
    }
  }

  FlowPlan plan(
      Sync sync,
      Optional<Drift> drift,
      List<String> differences,
      List<Step> steps,
      List<Risk> risks,
      Wiring.Planned wiring) {
    List<Problem> versioned = Obstacles.versionControl(place, state);
    problems.addAll(steps.stream().anyMatch(Step.Change.class::isInstance) ? versioned : List.of());
    // Even the record would be a change to what is versioned, and can wait.
    boolean onlyBooks =
        steps.stream()
            .noneMatch(
                it -> it instanceof Step.Change || it instanceof Start || it instanceof Stop);
    // Not even stopping is for a group that people made, until it can be taken over.
    boolean theirs =
        Problem.anyError(problems) && place.group().filter(LiveGroup::isDeployed).isEmpty();
    List<Step> due =
        steps.stream()
            .filter(it -> !theirs)
            .filter(it -> versioned.isEmpty() || !onlyBooks || it instanceof Step.Reading)
            .toList();
    Set<FlowId> needs = new TreeSet<>(wiring.needs());
    references.shared().forEach(it -> needs.add(FlowId.service(it)));
    needs.remove(wanted.id());
    List<String> reasons = new ArrayList<>(differences);
    problems.stream()
        .filter(it -> it.isError() && sync != Sync.EDITED)
        .map(Refusals::line)
        .forEach(reasons::add);
    Subject subject =
        new Subject(
            wanted.id(),
            place.group().map(LiveGroup::id).orElse(""),
            Optional.of(comparison.live()).filter(it -> sync != Sync.MISSING),
            drift,
            secrets(),
            wanted.masks());
    return new FlowPlan(subject, sync, reasons, due, List.of(), risks, needs).with(problems);
  }

  private static SetMultimap<String, String> meant(Drift drift, Updates updates) {
    SetMultimap<String, String> meant = HashMultimap.create();
    for (Item item : drift.items()) {
      if (!updates.imported.contains(item.pair().key())) {
        item.due().forEach(it -> meant.put(item.pair().key(), VisibleValues.nameOf(it)));
      }
    }
    return meant;
  }

  private boolean adds(Updates updates) {
    return comparison.pairs().stream()
        .anyMatch(
            pair ->
                (pair.live() == null
                        && updates.imported.contains(pair.key())
                        && STARTED.contains(pair.element().sort()))
                    || pair.deltas().stream()
                        .anyMatch(it -> VisibleValues.nameOf(it).equals("scheduledState")));
  }

  private List<String> secrets() {
    return Stream.concat(
            comparison.pairs().stream().flatMap(it -> it.secrets().values().stream()),
            contexts.wanted().stream()
                .flatMap(it -> it.parameters().values().stream())
                .filter(Parameter::sensitive)
                .map(Parameter::value))
        .filter(Objects::nonNull)
        .toList();
  }
}
