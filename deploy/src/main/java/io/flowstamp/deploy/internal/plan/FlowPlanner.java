package io.flowstamp.deploy.internal.plan;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.ImmutableSetMultimap;
import com.google.common.collect.SetMultimap;
import io.flowstamp.deploy.internal.plan.Drift.Cause;
import io.flowstamp.deploy.internal.plan.Drift.Item;
import io.flowstamp.deploy.internal.plan.FlowPlan.Risk;
import io.flowstamp.deploy.internal.plan.FlowPlan.Subject;
import io.flowstamp.deploy.internal.plan.FlowPlan.Sync;
import io.flowstamp.deploy.internal.plan.LiveComparison.Pair;
import io.flowstamp.deploy.internal.plan.Places.Place;
import io.flowstamp.deploy.internal.plan.Step.AddService;
import io.flowstamp.deploy.internal.plan.Step.Check;
import io.flowstamp.deploy.internal.plan.Step.Connect;
import io.flowstamp.deploy.internal.plan.Step.DropParameters;
import io.flowstamp.deploy.internal.plan.Step.Finish;
import io.flowstamp.deploy.internal.plan.Step.Move;
import io.flowstamp.deploy.internal.plan.Step.PointParameters;
import io.flowstamp.deploy.internal.plan.Step.Prepare;
import io.flowstamp.deploy.internal.plan.Step.Replace;
import io.flowstamp.deploy.internal.plan.Step.SaveKey;
import io.flowstamp.deploy.internal.plan.Step.SetParameters;
import io.flowstamp.deploy.internal.plan.Step.SetVariables;
import io.flowstamp.deploy.internal.plan.Step.Upload;
import io.flowstamp.deploy.internal.plan.Step.Verify;
import io.flowstamp.deploy.internal.state.Context;
import io.flowstamp.deploy.internal.state.LiveGroup;
import io.flowstamp.deploy.internal.state.Mark;
import io.flowstamp.deploy.internal.state.Mark.Origin;
import io.flowstamp.deploy.internal.state.Parameter;
import io.flowstamp.deploy.internal.state.ServerState;
import io.flowstamp.deploy.internal.state.Service;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.nifi.internal.document.Format;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Plans for one flow or shared service that git has. */
final class FlowPlanner {
  private static final Set<Sort> STARTED =
      Set.of(Sort.PROCESSOR, Sort.SERVICE, Sort.INPUT_PORT, Sort.OUTPUT_PORT);

  private final PlanningContext run;
  private final ServerState state;
  private final Place place;
  private final LiveComparison comparison;
  private final OutsideServices references;
  private final Wanted wanted;
  private final List<ContextPlanner.Planned> contexts;
  private final List<Problem> problems = new ArrayList<>();

  private FlowPlanner(
      PlanningContext run, Place place, LiveComparison comparison, OutsideServices references) {
    this.run = run;
    this.state = run.state();
    this.place = place;
    this.comparison = comparison;
    this.references = references;
    this.wanted = comparison.wanted();
    this.contexts = run.contexts().of(wanted);
  }

  static FlowPlan plan(Wanted given, Place place, PlanningContext run) {
    ServerState state = run.state();
    Wanted wanted = given.withContexts(run.contexts().names(given));
    Optional<FlowDefinition> live =
        wanted.isService()
            ? Optional.of(state.serviceAlone(wanted.service()))
            : place.group().map(LiveGroup::definition);
    LiveComparison comparison =
        live.map(it -> LiveComparison.of(it, wanted, state.catalog(), state.services()))
            .orElseGet(() -> LiveComparison.ofNew(wanted, state.catalog(), state.services()));
    List<Service> above =
        state.servicesAbove(wanted.isService() ? List.of(wanted.service()) : place.path());
    FlowPlanner planner =
        new FlowPlanner(
            run, place, comparison, OutsideServices.of(comparison, above, run.services()));
    planner.inspect(given);
    return live.isPresent() ? planner.update() : planner.create();
  }

  private void inspect(Wanted given) {
    problems.addAll(wanted.remarks());
    problems.addAll(place.problems());
    problems.addAll(new Obstacles(comparison, run).inFlow(secrets()));
    problems.addAll(references.problems());
    if (!SecretUpdates.isPossible(state, run.choices()) && !secrets().isEmpty()) {
      String message =
          "this user may not view the context flowstamp-key, or there is none; of the secrets it has compared none";
      problems.add(Problem.of(Kind.MISSING_SECRET, "", message));
    }
    problems.addAll(run.contexts().problems(given));
  }

  private FlowPlan create() {
    Drift drift = Drift.by(comparison, delta -> Cause.GIT);
    StartPlanner running = new StartPlanner(wanted, comparison.live(), Mark.blank(origin("")), run);
    Wiring.Planned wiring = run.wiring().plan(wanted, place, Set.of());
    problems.addAll(wiring.problems());
    Mark mark = mark(drift, origin(""), running.isToStart());
    List<Step> steps = new ArrayList<>(saveKey());
    // An upload creates the contexts that are missing, but silently keeps any that exists.
    boolean byUpload =
        contexts.stream().allMatch(it -> it.change().held() == null || it.lines().isEmpty());
    steps.addAll(byUpload ? List.of() : setParameters());
    Set<String> created =
        contexts.stream()
            .map(ContextPlanner.Planned::change)
            .filter(it -> byUpload && it.held() == null)
            .map(ContextChange::name)
            .collect(toSet());
    Tree snapshot =
        snapshots().upload(LiveGroup.last(place.path()), mark, contextsOfImport(created));
    steps.add(new Upload(place.path(), snapshot, mark, created));
    steps.addAll(variables(group -> true));
    Set<String> all = comparison.pairs().stream().map(Pair::key).collect(toSet());
    steps.add(
        new Verify(
            new ReadBack(wanted, state, mark, ImmutableSetMultimap.of(), all, wantedContexts())));
    steps.addAll(afterImport(wiring));
    steps.addAll(running.steps(false, true, wiring, references.shared()));
    steps.add(new Finish(mark));
    return plan(Sync.MISSING, Optional.empty(), List.of(), steps, contextRisks().toList(), wiring);
  }

  private FlowPlan update() {
    LiveGroup group = place.group().orElseThrow();
    Baseline baseline =
        wanted.isService()
            ? Baseline.ofService(comparison, origin(""), run)
            : Baseline.ofFlow(comparison, group, place.former(), origin(""), run);
    Drift drift = baseline.drift();
    Mark old = baseline.mark();
    Updates updates = Updates.of(drift, references, baseline.sealing(), run.contexts(), state);
    Wiring.Planned wiring =
        wanted.isService()
            ? Wiring.Planned.NOTHING
            : run.wiring().plan(wanted, place, stayingPorts());
    List<Step> changes = changes(group, updates, wiring);
    StartPlanner running = new StartPlanner(wanted, comparison.live(), old, run);
    List<Step> switching =
        running.steps(!changes.isEmpty(), adds(updates), wiring, references.shared());
    boolean writes = !changes.isEmpty() || !switching.isEmpty() || group.mark().isEmpty();
    Mark mark =
        mark(
            drift,
            origin(old.origin().owner()),
            !running.isToStop() && (old.ran() || (writes && running.isToRun())));

    List<Step> steps = new ArrayList<>(saveKey());
    if (!changes.isEmpty()) {
      steps.add(prepare(baseline, updates, wiring, running));
      steps.addAll(changes);
      steps.add(
          new Verify(
              new ReadBack(
                  wanted, state, mark, meant(drift, updates), updates.imported, wantedContexts())));
    }
    steps.addAll(switching);
    boolean marked =
        wanted.isService()
            ? run.serviceMarks().contains(mark)
            : group.mark().equals(Optional.of(mark));
    if (!changes.isEmpty() || !switching.isEmpty() || !marked) {
      steps.add(new Finish(mark));
    }
    if (running.isToRun() && (!changes.isEmpty() || running.isInDoubt())) {
      steps.add(new Check());
    }
    refuseUpdate(baseline, updates, wiring, !changes.isEmpty());
    if (updates.addsRunnables()) {
      running.leavesNewPartsStopped().ifPresent(problems::add);
    }
    Standing standing = new Standing(baseline, place.path(), contexts, changes, running);
    List<Risk> risks = Stream.concat(updates.risks.stream(), contextRisks()).toList();
    return plan(
        standing.sync(Problem.anyError(problems)),
        Optional.of(drift),
        standing.reasons(),
        steps,
        risks,
        wiring);
  }

  /** In this order, nothing refers to what is not there yet, or no longer. */
  private List<Step> changes(LiveGroup group, Updates updates, Wiring.Planned wiring) {
    List<Step> steps = new ArrayList<>(wiring.cuts());
    if (!group.path().equals(place.path())) {
      steps.add(new Move(place.path(), List.of("move it here from " + group)));
    }
    steps.addAll(setParameters());
    List<Step> edits = new ArrayList<>(updates.edits);
    if (wanted.isService() && !updates.imported.isEmpty()) {
      Element service = wanted.flow().all(Sort.SERVICE).get(0);
      edits.add(new AddService(updates.creation(service, state.catalog())));
    } else if (!updates.structure.isEmpty()) {
      Tree snapshot =
          snapshots().replace(updates, run.contexts()::nameAfter, contextsOfImport(Set.of()));
      steps.add(new Replace(snapshot, updates.structure));
      steps.addAll(variables(it -> comparison.live(it).isEmpty()));
    }
    steps.addAll(edits);
    updates.arrangement().ifPresent(steps::add);
    if (!steps.isEmpty() || !wiring.lines().isEmpty()) {
      steps.addAll(afterImport(wiring));
    }
    return steps;
  }

  private Prepare prepare(
      Baseline baseline, Updates updates, Wiring.Planned wiring, StartPlanner running) {
    FlowDefinition live = comparison.live();
    Mark old = baseline.mark();
    Mark meanwhile =
        new Mark(
            origin(old.origin().owner()).named(old.origin().name()),
            old.layout(),
            baseline.drift().parts(Item::meanwhile),
            baseline.sealing().meanwhile(),
            old.agreed(),
            running.isToStop() ? Set.of() : old.owed(),
            old.ran());
    List<Element> all = live.top().tree();
    boolean atRest =
        updates.addsRunnables() && state.catalog().startsWhatItAdds() && !wanted.isService();
    boolean restarted = !updates.structure.isEmpty() || !wiring.cuts().isEmpty();
    return new Prepare(
        meanwhile,
        Runnables.running(live, atRest ? all : updates.inTheWay, state.activity()),
        Runnables.running(live, restarted ? all : List.of(), state.activity()));
  }

  private void refuseUpdate(
      Baseline baseline, Updates updates, Wiring.Planned wiring, boolean changes) {
    Origin old = baseline.mark().origin();
    problems.addAll(wiring.problems());
    problems.addAll(new Obstacles(comparison, run).inUpdate(updates));
    problems.addAll(run.has(RunOption.OVERWRITE) ? List.of() : baseline.objections());
    if (Problem.anyError(problems) && !baseline.mark().owed().isEmpty()) {
      problems.add(
          Problem.of(
              Kind.NOT_STARTED,
              "",
              "an earlier run has left parts of it stopped, and they stay so until it can be deployed"));
    }
    if (wanted.isService()) {
      refuseService(old, updates);
      return;
    }
    String template = wanted.member().template().name();
    boolean silent =
        wanted
            .member()
            .feed()
            .filter(it -> it.field("metadata.templateName").text().isEmpty())
            .isPresent();
    if (changes && silent && run.request().owner().isEmpty() && !old.template().equals(template)) {
      problems.add(
          PlanText.refusal(
              "",
              "it was deployed from the template %s; to give it %s in its place, say so with templateName: %2$s in the feed"
                  .formatted(old.template(), template)));
    }
  }

  private void refuseService(Origin old, Updates updates) {
    if (!old.owner().equals(run.request().owner())) {
      problems.add(
          PlanText.refusal(
              "",
              "this service belongs to the project %s; give yours another name"
                  .formatted(old.owner())));
    } else if (!updates.dropped.isEmpty()) {
      problems.add(
          PlanText.refusal(
              "",
              "the parent has a service of this name with another type, or several; NiFi cannot change a type, so give the new one another name"));
    }
  }

  private FlowPlan plan(
      Sync sync,
      Optional<Drift> drift,
      List<String> differences,
      List<Step> steps,
      List<Risk> risks,
      Wiring.Planned wiring) {
    List<Problem> versioned = Obstacles.versionControl(place, state);
    problems.addAll(steps.stream().anyMatch(Step.Change.class::isInstance) ? versioned : List.of());
    // Even a new mark would be a change to what is versioned, and can wait.
    boolean onlyMarks =
        steps.stream()
            .allMatch(it -> it instanceof Finish || it instanceof Check || it instanceof SaveKey);
    // Not even stopping is for a group that people made, until it can be taken over.
    boolean theirs =
        Problem.anyError(problems) && place.group().filter(LiveGroup::isDeployed).isEmpty();
    List<Step> due =
        steps.stream()
            .filter(it -> !theirs)
            .filter(it -> versioned.isEmpty() || !onlyMarks || it instanceof Check)
            .toList();
    Set<String> needs = new TreeSet<>(wiring.needs());
    references.shared().forEach(it -> needs.add(Wanted.nameOfService(it)));
    needs.remove(wanted.name());
    List<String> reasons = new ArrayList<>(differences);
    problems.stream()
        .filter(it -> it.isError() && sync != Sync.EDITED)
        .map(PlanText::of)
        .forEach(reasons::add);
    Subject subject =
        new Subject(
            wanted.name(),
            WantedState.roleOf(wanted.member().path()),
            place.group().map(LiveGroup::id).orElse(""),
            Optional.of(comparison.live()).filter(it -> sync != Sync.MISSING),
            drift,
            secrets());
    return new FlowPlan(subject, sync, reasons, due, List.of(), risks, needs).with(problems);
  }

  /** A flow that is deployed by itself leaves the group to its project. */
  private Origin origin(String earlierOwner) {
    String owner = run.request().owner();
    return new Origin(
        owner.isEmpty() ? earlierOwner : owner,
        wanted.member().template().name(),
        wanted.isService() ? wanted.service() : wanted.name(),
        state.top().id(),
        wanted.isService());
  }

  /** The mark once all is done. */
  private Mark mark(Drift drift, Origin origin, boolean ran) {
    Set<String> agreed = new HashSet<>();
    for (ContextPlanner.Planned context : contexts) {
      ContextChange change = context.change();
      change.after().parameters().values().stream()
          .filter(it -> !it.sensitive() && it.value() != null && !it.isAsDeployed())
          .filter(
              it ->
                  Optional.ofNullable(change.wanted().parameters().get(it.name()))
                      .map(Parameter::value)
                      .isPresent())
          .forEach(it -> agreed.add(it.agreement()));
    }
    Map<String, String> seals = SecretUpdates.seals(comparison, origin.name(), state.seal());
    return new Mark(
        origin, drift.layoutInGit(), drift.parts(Item::after), seals, agreed, Set.of(), ran);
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

  /** The ids of the group's own ports that keep their names. */
  private Set<String> stayingPorts() {
    return comparison.live().top().children().stream()
        .filter(it -> comparison.wanted(it).filter(now -> now.name().equals(it.name())).isPresent())
        .map(Element::instanceId)
        .collect(toSet());
  }

  private List<Step> variables(Predicate<Element> imported) {
    Map<String, Map<String, String>> variables = new HashMap<>();
    for (Element group : wanted.flow().all(Sort.GROUP)) {
      if (state.catalog().target().isNifi1()
          && imported.test(group)
          && !group.properties().isEmpty()) {
        variables.put(
            group.equals(wanted.flow().top()) ? "" : comparison.identifier(group),
            group.properties());
      }
    }
    return variables.isEmpty() ? List.of() : List.of(new SetVariables(variables));
  }

  private List<Step> saveKey() {
    return state.seal().isStored() || secrets().isEmpty() ? List.of() : List.of(new SaveKey());
  }

  private List<Step> setParameters() {
    List<Step> steps = new ArrayList<>();
    for (ContextPlanner.Planned context : contexts) {
      ContextChange change = context.change();
      if (change.held() == null
          && FlowContexts.held(wanted.flow(), change.name())
              .filter(FlowContexts::isProvided)
              .isPresent()) {
        problems.add(
            PlanText.refusal(
                Context.label(change.name()),
                "a parameter provider fills it; fetch it on the server first"));
      }
      if (!context.lines().isEmpty()) {
        steps.add(new SetParameters(change, context.lines()));
      }
    }
    return steps;
  }

  private List<Step> afterImport(Wiring.Planned wiring) {
    List<Step> steps = new ArrayList<>();
    for (ContextPlanner.Planned context : contexts) {
      ContextChange change = context.change();
      List<Parameter> pointing =
          change.wanted().parameters().values().stream()
              .filter(it -> it.service() != null)
              .toList();
      if (!pointing.isEmpty()) {
        Map<String, String> above = new HashMap<>();
        state.servicesAbove(place.path()).forEach(it -> above.put(it.name(), it.id()));
        steps.add(new PointParameters(change.name(), pointing, above));
      }
      if (!change.stale().isEmpty()) {
        steps.add(new DropParameters(change));
      }
    }
    if (!wiring.lines().isEmpty()) {
      steps.add(new Connect(wiring.hops(), wiring.lines()));
    }
    return steps;
  }

  private Stream<Risk> contextRisks() {
    return contexts.stream().flatMap(it -> it.risks().stream());
  }

  private List<Context> wantedContexts() {
    return contexts.stream().map(it -> it.change().wanted()).toList();
  }

  private Snapshots snapshots() {
    return new Snapshots(comparison, references, state.catalog());
  }

  private Map<String, Tree> contextsOfImport(Set<String> created) {
    Set<String> names = new TreeSet<>();
    wantedContexts().forEach(it -> names.add(it.name()));
    comparison
        .live()
        .all(Sort.GROUP)
        .forEach(it -> names.add(run.contexts().nameAfter(it.text(Format.CONTEXT))));
    names.remove("");
    return Snapshots.contexts(wanted.flow(), names, created, run.contexts().after());
  }

  private List<String> secrets() {
    return Stream.concat(
            comparison.pairs().stream().flatMap(it -> it.secrets().values().stream()),
            wantedContexts().stream()
                .flatMap(it -> it.parameters().values().stream())
                .filter(Parameter::sensitive)
                .map(Parameter::value))
        .filter(Objects::nonNull)
        .toList();
  }
}
