package io.flowstamp.deploy.internal.plan;

import com.google.common.base.Splitter;
import io.flowstamp.deploy.internal.plan.FlowPlan.Role;
import io.flowstamp.deploy.internal.plan.FlowPlan.Subject;
import io.flowstamp.deploy.internal.plan.FlowPlan.Sync;
import io.flowstamp.deploy.internal.plan.Places.Place;
import io.flowstamp.deploy.internal.plan.Step.Disconnect;
import io.flowstamp.deploy.internal.plan.Step.Drain;
import io.flowstamp.deploy.internal.plan.Step.Prepare;
import io.flowstamp.deploy.internal.plan.Step.Remove;
import io.flowstamp.deploy.internal.state.Activity;
import io.flowstamp.deploy.internal.state.Activity.RunStatus;
import io.flowstamp.deploy.internal.state.Context;
import io.flowstamp.deploy.internal.state.LiveGroup;
import io.flowstamp.deploy.internal.state.Mark;
import io.flowstamp.deploy.internal.state.Mark.Part;
import io.flowstamp.deploy.internal.state.Parameter;
import io.flowstamp.deploy.internal.state.Resource;
import io.flowstamp.deploy.internal.state.Service;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Plans for what a project deployed below this parent and no longer lists. */
record Retirement(PlanningContext run, ContextUsers users) {
  /**
   * Plans for the group of a flow.
   *
   * @param sole whether no other group has its mark, or else it is the one in the right place
   * @param needs what has to be out of its way
   */
  FlowPlan of(LiveGroup group, boolean sole, Set<String> needs) {
    Mark mark = group.mark().orElseThrow();
    String name = mark.origin().name();
    FlowDefinition live = group.definition();
    Role role = WantedState.roleOf(Splitter.on('/').splitToList(name));
    Subject subject =
        new Subject(name, role, group.id(), Optional.of(live), Optional.empty(), List.of());
    if (!run.has(RunOption.PRUNE)) {
      return orphan(subject, ", or name it in the deploy.formerly of the feed that it has become");
    }
    Activity activity = run.state().activity();
    List<Problem> problems = new ArrayList<>(edits(mark, live));
    problems.addAll(
        Obstacles.versionControl(
            new Place(Optional.of(group), group.path(), false, List.of()), run.state()));
    if (run.request().lacksListFor(mark.origin().template())) {
      String message =
          "the project has no list of feeds at all, so nothing is removed; restore the list, or leave an empty one to retire every feed";
      problems.add(PlanText.refusal("", message));
    }
    if (!sole) {
      problems.add(
          PlanText.refusal(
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
      problems.add(PlanText.refusal("", PlanText.undrained(activity.queuedIn(group.id()))));
    }
    List<Disconnect> cuts = new ArrayList<>();
    run.wiring().around(group).forEach(wire -> run.wiring().cut(wire, cuts, problems));
    List<String> contexts = ownContexts(name, mark, live);
    List<String> lines = new ArrayList<>(List.of("delete its group"));
    contexts.forEach(it -> lines.add("delete " + Context.label(it)));
    List<Step> steps = new ArrayList<>();
    steps.add(new Prepare(mark, Runnables.running(live, inputs, activity), Set.of()));
    steps.add(new Drain(List.of("stop its inputs, and let it drain")));
    steps.addAll(cuts);
    steps.add(new Remove(Resource.group(group.id()), mark, contexts, lines));
    return removal(subject, steps, needs, problems);
  }

  /** Plans for a shared service. */
  FlowPlan of(Mark mark, Service service, Set<String> needs) {
    FlowDefinition live = run.state().serviceAlone(service.name());
    Subject subject =
        new Subject(
            Wanted.nameOfService(service.name()),
            Role.SERVICE,
            run.state().top().id(),
            Optional.of(live),
            Optional.empty(),
            List.of());
    if (!run.has(RunOption.PRUNE)) {
      return orphan(subject, "");
    }
    Step remove =
        new Remove(
            Resource.of(Sort.SERVICE, service.id()),
            mark,
            List.of(),
            List.of("delete the service"));
    return removal(subject, List.of(remove), needs, edits(mark, live));
  }

  private static FlowPlan orphan(Subject subject, String otherRemedy) {
    String message =
        "the project deployed it and no longer lists it; list it again, remove it with --prune"
            + otherRemedy;
    return FlowPlan.refused(
        subject, Sync.ORPHANED, List.of(), List.of(Problem.of(Kind.ORPHANED, "", message)));
  }

  private static FlowPlan removal(
      Subject subject, List<Step> steps, Set<String> needs, List<Problem> problems) {
    return new FlowPlan(subject, Sync.ORPHANED, List.of(), steps, List.of(), List.of(), needs)
        .with(problems);
  }

  /** Git no longer has it, so only the digests in its mark can tell. */
  private List<Problem> edits(Mark mark, FlowDefinition live) {
    Map<String, Part> unseen = new HashMap<>(mark.parts());
    List<String> edited = new ArrayList<>();
    for (Element element : live.top().tree()) {
      Part part = unseen.remove(VisibleValues.key(live, element, Element::identifier));
      String digest =
          VisibleValues.ofLive(live, element, run.state().catalog(), key -> false).digest();
      boolean counts =
          VisibleValues.counts(live, element)
              && !(mark.origin().service() && element.equals(live.top()));
      if (counts && (part == null || !part.accepts(digest))) {
        edited.add(live.label(element));
      }
    }
    if (!unseen.values().stream().allMatch(it -> it.accepts(""))) {
      edited.add("a component that was removed");
    }
    String message =
        "it was edited since it was deployed, and what people made is never removed; delete it by hand";
    return edited.isEmpty()
        ? List.of()
        : List.of(PlanText.refusal("", message + PlanText.listed("Edited by hand", edited)));
  }

  /**
   * Those that only it uses and that hold nothing of people's, each before those that it inherits.
   */
  private List<String> ownContexts(String name, Mark mark, FlowDefinition live) {
    Map<String, Context> all = run.state().contexts();
    List<String> own = new ArrayList<>();
    for (Element used : live.all(Sort.PARAMETER_CONTEXT)) {
      Context context = all.get(used.identifier());
      if (context != null
          && users.of(context.name()).areOnly(name)
          && !run.contexts().isWanted(context.name())
          && context.parameters().values().stream().anyMatch(Parameter::isMarked)
          && context.parameters().values().stream()
              .allMatch(
                  it ->
                      (it.isMarked() && it.value() == null)
                          || it.isAsDeployed()
                          || mark.agreed().contains(it.agreement()))) {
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
