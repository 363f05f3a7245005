package io.flowstamp.deploy.internal.plan;

import static java.util.stream.Collectors.toSet;

import io.flowstamp.deploy.internal.guard.DoubleLoads;
import io.flowstamp.deploy.internal.guard.WrongPlace;
import io.flowstamp.deploy.internal.parameters.ContextPlanner;
import io.flowstamp.deploy.internal.parameters.ContextUsers;
import io.flowstamp.deploy.internal.placement.Places;
import io.flowstamp.deploy.internal.placement.Places.Place;
import io.flowstamp.deploy.internal.plan.FlowPlan.Subject;
import io.flowstamp.deploy.internal.plan.FlowPlan.Sync;
import io.flowstamp.deploy.internal.record.Entry;
import io.flowstamp.deploy.internal.record.Entry.Life;
import io.flowstamp.deploy.internal.record.FlowId;
import io.flowstamp.deploy.internal.record.Marks;
import io.flowstamp.deploy.internal.record.Origin;
import io.flowstamp.deploy.internal.request.Refusals;
import io.flowstamp.deploy.internal.request.RunOption;
import io.flowstamp.deploy.internal.request.Wanted;
import io.flowstamp.deploy.internal.request.WantedState;
import io.flowstamp.deploy.internal.request.WantedState.Stamped;
import io.flowstamp.deploy.internal.state.LiveGroup;
import io.flowstamp.deploy.internal.state.Runnables;
import io.flowstamp.deploy.internal.state.ServerState;
import io.flowstamp.deploy.internal.state.Service;
import io.flowstamp.deploy.internal.wiring.Wiring;
import io.flowstamp.feeds.internal.kylo.SharedLink;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Problem;
import io.flowstamp.project.Member;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Works out a run: a function of what git wants and what the server holds, and of nothing else. */
public final class Planner {
  private final WantedState request;
  private final ServerState state;
  private final Set<RunOption> choices;
  private final Map<Member, Place> places = new HashMap<>();
  private final Map<FlowId, LiveGroup> groups = new HashMap<>();
  private final Map<LiveGroup, Boolean> orphans = new LinkedHashMap<>();

  private Planner(WantedState request, ServerState state, Set<RunOption> choices) {
    this.request = request;
    this.state = state;
    this.choices = choices;
  }

  /** A plan for each service, shared flow, feed and orphan, in the order in which to apply them. */
  public static List<FlowPlan> plan(
      WantedState request, ServerState state, Set<RunOption> choices) {
    WrongPlace.requireEnvironment(request.mandate().owner(), state);
    Planner planner = new Planner(request, state, choices);
    planner.place();
    return planner.plan();
  }

  private void place() {
    Places finder = Places.of(state, request, choices.contains(RunOption.OVERWRITE));
    Map<LiveGroup, Member> claims = new HashMap<>();
    for (Stamped flow : request.flows()) {
      Member member = flow.member();
      Place place = finder.of(member);
      Member rival = place.group().map(it -> claims.putIfAbsent(it, member)).orElse(null);
      if (rival != null && !Problem.anyError(place.problems())) {
        place
            .problems()
            .add(
                Refusals.of(
                    "", "its group is that of " + rival + " too; give each a group of its own"));
      }
      places.put(member, place);
      place
          .group()
          .filter(it -> !Problem.anyError(place.problems()))
          .ifPresent(it -> groups.put(idOf(member), it));
    }
    for (Map.Entry<String, LiveGroup> marked : finder.marked().entries()) {
      String name = marked.getKey();
      LiveGroup group = marked.getValue();
      boolean takenOver =
          claims.containsKey(group)
              && Objects.requireNonNull(places.get(claims.get(group))).former();
      if (request.complete()
          && !finder.lists(name)
          && !takenOver
          && isOurs(group.origin().orElseThrow())) {
        orphans.put(group, finder.marked().get(name).size() == 1);
      }
    }
  }

  private boolean isOurs(Origin origin) {
    return request.isOwner(origin.owner()) && state.isHere(origin);
  }

  /** The file of the shared services has a name too, for when it does not resolve. */
  private static FlowId idOf(Member member) {
    return member.path().isEmpty() ? FlowId.service("") : FlowId.flow(member.name());
  }

  private List<FlowPlan> plan() {
    Map<String, Wanted> services = request.services();
    Map<FlowId, LiveGroup> ours = new HashMap<>(groups);
    orphans.keySet().forEach(it -> ours.put(it.origin().orElseThrow().id(), it));
    services.values().stream().limit(1).forEach(it -> ours.put(it.id(), state.top()));
    ContextUsers users = ContextUsers.of(state, ours);
    ContextPlanner contexts = new ContextPlanner(state, choices, users);
    services.values().forEach(it -> contexts.add(it, ServicePlanner.place(state)));
    for (Stamped flow : request.flows()) {
      flow.wanted().forEach(it -> contexts.add(it, placeOf(flow)));
    }
    contexts.plan();
    PlanningContext run =
        new PlanningContext(
            request,
            state,
            choices,
            contexts,
            wiring(),
            services,
            neededToRun(),
            PlanningContext.owedIn(state));
    Retirement retirement = new Retirement(run, users);

    List<FlowPlan> plans = new ArrayList<>();
    request.members().stream()
        .filter(it -> it.member().path().isEmpty() && !it.errors().isEmpty())
        .forEach(it -> plans.add(failed(it, it.errors())));
    services.values().forEach(it -> plans.add(ServicePlanner.plan(it, run)));
    DoubleLoads doubles =
        new DoubleLoads(request, state, choices, orphans.keySet(), groups.values());
    List<FlowPlan> flows =
        request.flows().parallelStream().map(it -> flow(it, run, doubles)).toList();
    // A retired feed has drained before one that takes its place starts.
    plans.addAll(killedRemovals(retirement));
    plans.addAll(withinLimit(retired(FlowId::isFeed, retirement, doubles, Set.of())));
    plans.addAll(flows);
    plans.addAll(retired(FlowId::isSharedFlow, retirement, doubles, names(plans)));
    plans.addAll(retiredServices(run, retirement, names(plans)));
    return withoutNeedlessSharedFlows(plans);
  }

  private Place placeOf(Stamped flow) {
    return Objects.requireNonNull(places.get(flow.member()));
  }

  private FlowPlan flow(Stamped flow, PlanningContext run, DoubleLoads doubles) {
    Place place = placeOf(flow);
    if (!flow.errors().isEmpty() || Problem.anyError(place.problems())) {
      return failed(
          flow, Stream.concat(flow.errors().stream(), place.problems().stream()).toList());
    }
    try {
      return FlowPlanner.plan(flow.wanted().get(0), place, run, doubles);
    } catch (FlowstampException e) {
      return failed(flow, e.problems());
    }
  }

  /** A list that was cut short looks just like one from which most feeds were retired. */
  private List<FlowPlan> withinLimit(List<FlowPlan> removals) {
    long deployed = removals.size() + groups.keySet().stream().filter(FlowId::isFeed).count();
    long most = request.mandate().mostPruned().orElse((int) Math.max(1, deployed / 2));
    if (!choices.contains(RunOption.PRUNE) || removals.size() <= most) {
      return removals;
    }
    String message =
        "not removed, since %d of %d feeds would go, and the list may be cut short; if they are all to go, use --prune=%1$d";
    Problem refusal = Refusals.of("", message.formatted(removals.size(), deployed));
    return removals.stream().map(it -> it.with(List.of(refusal))).toList();
  }

  private FlowPlan failed(Stamped flow, List<Problem> problems) {
    Member member = flow.member();
    Optional<LiveGroup> group = Optional.ofNullable(places.get(member)).flatMap(Place::group);
    Subject subject =
        new Subject(
            idOf(member),
            group.map(LiveGroup::id).orElse(""),
            group.filter(LiveGroup::isWhole).map(LiveGroup::definition));
    boolean pauses =
        member.state().equals(Optional.of(Member.State.STOPPED))
            && groups.containsKey(idOf(member))
            && group.filter(LiveGroup::isDeployed).isPresent();
    List<Step> stop =
        subject.live().filter(it -> pauses).stream()
            .<Step>map(it -> new Step.Stop(Runnables.running(it, state.activity())))
            .toList();
    return FlowPlan.refused(
        subject,
        group.isEmpty() && !member.path().isEmpty() ? Sync.MISSING : Sync.CHANGED,
        stop,
        problems);
  }

  private List<FlowPlan> retired(
      Predicate<FlowId> sort, Retirement retirement, DoubleLoads doubles, Set<FlowId> needs) {
    return orphans.entrySet().stream()
        .filter(it -> sort.test(it.getKey().origin().orElseThrow().id()))
        .sorted(Comparator.comparing(it -> it.getKey().toString()))
        .map(
            it ->
                retirement
                    .of(it.getKey(), it.getValue(), needs)
                    .with(claimsTo(it.getKey()))
                    .with(doubles.againstPruning(it.getKey()).stream().toList()))
        .toList();
  }

  private List<FlowPlan> killedRemovals(Retirement retirement) {
    Set<FlowId> listed =
        request.members().stream()
            .flatMap(it -> it.wanted().stream())
            .map(Wanted::id)
            .collect(toSet());
    return state.record().entries().stream()
        .filter(
            it ->
                it.life() == Life.RETIRING
                    && request.complete()
                    && isOurs(it.origin())
                    && !listed.contains(it.id()))
        .filter(
            it ->
                it.id().service()
                    ? ownService(it.id()).isEmpty()
                    : !state.groups().containsKey(it.groupId()))
        .map(retirement::completion)
        .toList();
  }

  private Optional<Service> ownService(FlowId id) {
    return state.ownServices().stream().filter(it -> it.name().equals(id.name())).findFirst();
  }

  /** A slip in {@code deploy.formerly} must not cost the group that it means its state. */
  private List<Problem> claimsTo(LiveGroup orphan) {
    String template = orphan.origin().orElseThrow().template();
    String message =
        "not removed, since the deploy.formerly of %s (%s) names no group, and may mean this one; correct or delete it";
    return request.flows().stream()
        .filter(it -> choices.contains(RunOption.PRUNE) && placeOf(it).group().isEmpty())
        .map(Stamped::member)
        .filter(it -> it.formerly().isPresent() && it.template().name().equals(template))
        .limit(1)
        .map(it -> Refusals.of("", message.formatted(it.name(), it.origin())))
        .toList();
  }

  private List<FlowPlan> retiredServices(
      PlanningContext run, Retirement retirement, Set<FlowId> needs) {
    boolean known =
        request.complete()
            && request.members().stream()
                .allMatch(it -> !it.member().path().isEmpty() || it.errors().isEmpty());
    return Stream.concat(
            state.record().entries().stream()
                .filter(it -> it.life() != Life.RETIRED)
                .map(Entry::origin),
            Marks.in(state.top().comments()).stream().flatMap(it -> it.origin().stream()))
        .filter(
            it ->
                known
                    && it.id().service()
                    && isOurs(it)
                    && !run.services().containsKey(it.id().name()))
        .map(Origin::id)
        .distinct()
        .flatMap(it -> ownService(it).stream())
        .map(it -> retirement.of(it, needs))
        .toList();
  }

  private static Set<FlowId> names(List<FlowPlan> plans) {
    return plans.stream().map(FlowPlan::id).collect(toSet());
  }

  /**
   * The shared flows of an archive are there for its feeds, so a refused template changes nothing.
   */
  private List<FlowPlan> withoutNeedlessSharedFlows(List<FlowPlan> plans) {
    List<FlowPlan> feeds = plans.stream().filter(it -> it.id().isFeed()).toList();
    boolean needless =
        request.owner().isEmpty()
            && !feeds.isEmpty()
            && feeds.stream().allMatch(FlowPlan::isRefused);
    return plans.stream().filter(it -> !needless || it.isRefused()).toList();
  }

  private Wiring wiring() {
    List<Wiring.Target> targets = new ArrayList<>();
    for (Stamped flow : request.flows()) {
      if (flow.member().isSharedFlow()) {
        for (Wanted wanted : flow.wanted()) {
          List<String> inputs =
              wanted.flow().top().children(Sort.INPUT_PORT).stream().map(Element::name).toList();
          targets.add(new Wiring.Target(flow.member().sharedName(), placeOf(flow).path(), inputs));
        }
      }
    }
    return Wiring.of(state, targets);
  }

  /** A feed that is to run would only fill the queue before a shared flow that does not. */
  private Set<FlowId> neededToRun() {
    Set<SharedLink> linked =
        request.flows().stream()
            .map(Stamped::member)
            .filter(it -> it.state().equals(Optional.of(Member.State.RUNNING)))
            .flatMap(it -> it.links().stream())
            .collect(toSet());
    return request.flows().stream()
        .map(Stamped::member)
        .filter(it -> it.isReachedBy(linked))
        .map(Planner::idOf)
        .collect(toSet());
  }
}
