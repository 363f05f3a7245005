package io.flowstamp.deploy.internal.plan;

import com.google.common.collect.Sets;
import io.flowstamp.deploy.internal.api.Activity;
import io.flowstamp.deploy.internal.api.Activity.RunStatus;
import io.flowstamp.deploy.internal.api.ComponentRef;
import io.flowstamp.deploy.internal.drift.OlderMarks;
import io.flowstamp.deploy.internal.drift.Untouched;
import io.flowstamp.deploy.internal.guard.Risk;
import io.flowstamp.deploy.internal.guard.Sources;
import io.flowstamp.deploy.internal.parameters.ContextUsers;
import io.flowstamp.deploy.internal.placement.Places.Place;
import io.flowstamp.deploy.internal.plan.FlowPlan.Subject;
import io.flowstamp.deploy.internal.plan.FlowPlan.Sync;
import io.flowstamp.deploy.internal.plan.Step.Disconnect;
import io.flowstamp.deploy.internal.plan.Step.Drain;
import io.flowstamp.deploy.internal.plan.Step.Finish;
import io.flowstamp.deploy.internal.plan.Step.Prepare;
import io.flowstamp.deploy.internal.plan.Step.Remove;
import io.flowstamp.deploy.internal.plan.Step.Sign;
import io.flowstamp.deploy.internal.plan.Step.Tidy;
import io.flowstamp.deploy.internal.record.Entry;
import io.flowstamp.deploy.internal.record.FlowId;
import io.flowstamp.deploy.internal.record.Marks;
import io.flowstamp.deploy.internal.record.Marks.Mark;
import io.flowstamp.deploy.internal.request.Refusals;
import io.flowstamp.deploy.internal.request.RunOption;
import io.flowstamp.deploy.internal.state.Context;
import io.flowstamp.deploy.internal.state.LiveGroup;
import io.flowstamp.deploy.internal.state.Parameter;
import io.flowstamp.deploy.internal.state.Runnables;
import io.flowstamp.deploy.internal.state.Service;
import io.flowstamp.deploy.internal.wiring.Wiring;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.nifi.internal.state.StateJudge.Loss;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Plans for what a project deployed below this parent and no longer lists. */
record Retirement(PlanningContext run, ContextUsers users) {
  /**
   * Plans for the group of a flow.
   *
   * @param sole whether no other group may be the flow's
   * @param needs what has to be out of its way
   */
  FlowPlan of(LiveGroup group, boolean sole, Set<FlowId> needs) {
    FlowDefinition live = group.definition();
    Entry entry = entryOf(group);
    Subject subject = new Subject(entry.id(), group.id(), Optional.of(live));
    if (!run.has(RunOption.PRUNE)) {
      return orphan(subject, ", or name it in the deploy.formerly of the feed that it has become");
    }
    Activity activity = run.state().activity();
    List<Problem> problems = new ArrayList<>(edits(entry, live));
    problems.addAll(
        Obstacles.versionControl(
            new Place(Optional.of(group), group.path(), false, List.of()), run.state()));
    if (run.request().lacksListFor(entry.origin().template())) {
      String message =
          "the project has no list of feeds at all, so nothing is removed; restore the list, or leave an empty one to retire every feed";
      problems.add(Refusals.of("", message));
    }
    if (!sole) {
      problems.add(
          Refusals.of(
              "",
              "the group \"%s\" may be a copy that somebody made; delete it by hand"
                  .formatted(group)));
    }
    List<Element> inputs = Runnables.inputs(live);
    boolean drains =
        Runnables.in(live).stream()
            .anyMatch(
                it -> !inputs.contains(it) && activity.is(RunStatus.RUNNING, it.instanceId()));
    if (activity.queuedIn(group.id()) > 0 && !drains) {
      problems.add(Refusals.undrained(activity.queuedIn(group.id())));
    }
    List<Wiring.Cut> cuts = new ArrayList<>();
    run.wiring().around(group).forEach(wire -> run.wiring().cut(wire, cuts, problems));
    List<String> lines = new ArrayList<>(List.of("delete its group"));
    Set<ComponentRef> contexts = new LinkedHashSet<>();
    for (String name : ownContexts(entry, live)) {
      lines.add("delete " + Context.label(name));
      contexts.add(
          new ComponentRef(
              Sort.PARAMETER_CONTEXT, Objects.requireNonNull(run.state().held().get(name)).id()));
    }
    Entry intent =
        entry
            .with(run.request().mandate().source())
            .leaving(Sets.union(entry.leftovers(), run.wiring().beyond(cuts)).immutableCopy());
    List<Step> steps = new ArrayList<>();
    steps.add(new Prepare(intent, Runnables.running(live, inputs, activity), Set.of()));
    steps.add(new Drain(List.of("stop its inputs, and let it drain")));
    cuts.forEach(it -> steps.add(new Disconnect(it)));
    steps.addAll(entry.leftovers().isEmpty() ? List.of() : List.of(new Tidy(entry.leftovers())));
    steps.add(new Remove(ComponentRef.group(group.id()), contexts, reads(group), lines));
    steps.add(new Finish(intent.retired()));
    return removal(subject, steps, needs, problems);
  }

  private Map<Risk, String> reads(LiveGroup group) {
    Map<Risk, String> reads = new HashMap<>();
    Sources.of(group, run.state())
        .byReader()
        .forEach(
            (reader, digest) ->
                reads.put(
                    Risk.of(new Loss(reader, "it is removed", true), group.definition()), digest));
    return reads;
  }

  private Entry entryOf(LiveGroup group) {
    return run.state()
        .entryOf(group)
        .or(
            () ->
                Marks.own(group.comments())
                    .filter(Mark::isOlder)
                    .map(it -> OlderMarks.second(it, group.id(), group.definition())))
        .orElseGet(() -> Entry.blank(group.origin().orElseThrow(), group.id()));
  }

  /** Plans for a shared service. */
  FlowPlan of(Service service, Set<FlowId> needs) {
    FlowId id = FlowId.service(service.name());
    String parent = run.state().top().id();
    FlowDefinition live = run.state().serviceAlone(service.name());
    Entry entry =
        run.state()
            .record()
            .of(id)
            .orElseGet(() -> OlderMarks.second(run.olderMark(id).orElseThrow(), parent, live));
    Subject subject = new Subject(id, parent, Optional.of(live));
    if (!run.has(RunOption.PRUNE)) {
      return orphan(subject, "");
    }
    List<Step> steps = new ArrayList<>();
    steps.add(new Prepare(entry, Set.of(), Set.of()));
    run.olderMark(id).ifPresent(it -> steps.add(new Sign(entry.origin())));
    steps.add(new Remove(service.ref(), Set.of(), Map.of(), List.of("delete the service")));
    steps.add(new Finish(entry.with(run.request().mandate().source()).retired()));
    return removal(subject, steps, needs, edits(entry, live));
  }

  /** Plans the rest of a removal whose run was killed once the group or service was gone. */
  FlowPlan completion(Entry entry) {
    Subject subject = new Subject(entry.id(), entry.groupId(), Optional.empty());
    List<Step> steps =
        List.of(
            new Prepare(entry, Set.of(), Set.of()),
            new Tidy(entry.leftovers()),
            new Finish(entry.retired()));
    return removal(subject, steps, Set.of(), List.of());
  }

  private static FlowPlan orphan(Subject subject, String otherRemedy) {
    String message =
        "the project deployed it and no longer lists it; list it again, remove it with --prune"
            + otherRemedy;
    return FlowPlan.refused(
        subject, Sync.ORPHANED, List.of(), List.of(Problem.of(Kind.ORPHANED, "", message)));
  }

  private static FlowPlan removal(
      Subject subject, List<Step> steps, Set<FlowId> needs, List<Problem> problems) {
    return new FlowPlan(subject, Sync.ORPHANED, List.of(), steps, List.of(), List.of(), needs)
        .with(problems);
  }

  private List<Problem> edits(Entry entry, FlowDefinition live) {
    List<String> edited = Untouched.exceptions(entry, live, run.state().catalog());
    String message =
        "it was edited since it was deployed, and what people made is never removed; delete it by hand";
    return edited.isEmpty()
        ? List.of()
        : List.of(Refusals.of("", message + Refusals.listed("Edited by hand", edited)));
  }

  /**
   * Those that only it uses and that hold nothing of people's, each before those that it inherits.
   */
  private List<String> ownContexts(Entry entry, FlowDefinition live) {
    Map<String, Context> all = run.state().contexts();
    List<String> own = new ArrayList<>();
    for (Element used : live.all(Sort.PARAMETER_CONTEXT)) {
      Context context = all.get(used.identifier());
      if (context != null
          && users.of(context.name()).areOnly(entry.id())
          && !run.contexts().isWanted(context.name())
          && context.parameters().values().stream().anyMatch(Parameter::isMarked)
          && context.parameters().values().stream()
              .allMatch(
                  it ->
                      (it.isMarked() && it.value() == null)
                          || it.isAsDeployed()
                          || entry.definition().agreed().contains(it.agreement()))) {
        own.add(context.name());
      }
    }
    List<String> deletable = new ArrayList<>();
    for (int round = 0; round < own.size(); round++) {
      own.stream()
          .filter(it -> !deletable.contains(it))
          .filter(
              it ->
                  all.values().stream()
                      .allMatch(
                          heir -> deletable.contains(heir.name()) || !heir.inherits().contains(it)))
          .forEach(deletable::add);
    }
    return deletable;
  }
}
