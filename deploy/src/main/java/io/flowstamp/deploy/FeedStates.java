package io.flowstamp.deploy;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import io.flowstamp.deploy.internal.api.ComponentRef;
import io.flowstamp.deploy.internal.api.ComponentState;
import io.flowstamp.deploy.internal.api.NifiApi;
import io.flowstamp.deploy.internal.apply.HeldParent;
import io.flowstamp.deploy.internal.apply.HeldParent.Round;
import io.flowstamp.deploy.internal.apply.Ledger;
import io.flowstamp.deploy.internal.apply.Result;
import io.flowstamp.deploy.internal.apply.Revisions;
import io.flowstamp.deploy.internal.guard.WrongPlace;
import io.flowstamp.deploy.internal.placement.Places;
import io.flowstamp.deploy.internal.plan.FlowPlan;
import io.flowstamp.deploy.internal.progress.StateText;
import io.flowstamp.deploy.internal.progress.StatefulFlow;
import io.flowstamp.deploy.internal.request.Owner;
import io.flowstamp.deploy.internal.request.SavedState;
import io.flowstamp.deploy.internal.rest.ParentLock;
import io.flowstamp.deploy.internal.run.ParentSession;
import io.flowstamp.deploy.internal.state.LiveGroup;
import io.flowstamp.deploy.internal.state.Parent;
import io.flowstamp.deploy.internal.state.ServerState;
import io.flowstamp.feeds.internal.files.OutputFile;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.state.StateJudge;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.project.Project;
import io.flowstamp.project.internal.NamePattern;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Shows, saves and resets what the deployed feeds of a project remember of their data. It goes by
 * the server alone, so it also works for an orphan, and while git does not resolve.
 */
public final class FeedStates {
  private final NifiServer server;
  private final ParentSession visit;
  private final List<String> patterns;
  private final boolean dryRun;
  private final Consumer<String> waiting;

  FeedStates(
      NifiServer server,
      ParentSession visit,
      List<String> patterns,
      boolean dryRun,
      Consumer<String> waiting) {
    this.server = server;
    this.visit = visit;
    this.patterns = patterns;
    this.dryRun = dryRun;
    this.waiting = waiting;
  }

  /**
   * The state of each component that keeps one. Reading that takes the right to change the
   * component.
   *
   * @throws FlowstampException if a pattern picks no deployed feed, or the server cannot be used
   */
  public List<FeedState> show() {
    List<StatefulFlow> flows = picked(visit.read());
    Map<ComponentRef, ComponentState> states = StatefulFlow.states(flows, visit.api());
    List<FeedState> shown = new ArrayList<>();
    for (StatefulFlow flow : flows) {
      for (Element it : flow.keepers()) {
        ComponentState state = Objects.requireNonNull(states.get(ComponentRef.of(it))).masked();
        if (!state.isEmpty() || StateJudge.isReader(it, flow.live().target())) {
          shown.add(
              new FeedState(
                  flow.id().name(),
                  flow.live().label(it),
                  StateText.of(it, flow.live(), state),
                  state.cluster(),
                  state.local(),
                  state.isWhole()));
        }
      }
    }
    return shown;
  }

  /**
   * Writes the states to a file, from which {@link Deployer#state} has new feeds go on.
   *
   * @param stop whether to stop and drain the feeds first; they then stay stopped
   * @return the names of the flows in the file
   * @throws FlowstampException in a dry run, if a feed still reads or holds FlowFiles, or if NiFi
   *     gives only a part of a state; nothing is written then
   */
  public List<String> save(Path file, boolean stop) {
    if (dryRun) {
      throw new FlowstampException(
          Kind.DEPLOY_REFUSED, "", "a dry run saves no state; show tells what would be saved");
    }
    if (stop) {
      List<Problem> errors =
          holding(
              run -> {
                List<Result> results = new ArrayList<>(apply(run, StatefulFlow::stopping));
                results.addAll(apply(run, StatefulFlow::draining));
                return results.stream()
                    .flatMap(it -> Outcomes.of(it, false).problems().stream())
                    .filter(Problem::isError)
                    .toList();
              });
      throwAny(errors);
    }
    List<StatefulFlow> flows = picked(visit.read());
    throwAny(flows.stream().flatMap(it -> it.unrest().stream()).toList());
    Map<ComponentRef, ComponentState> states = StatefulFlow.states(flows, visit.api());
    Map<String, SavedState.Flow> saved = new LinkedHashMap<>();
    throwAny(flows.stream().flatMap(it -> it.gaps(states)).toList());
    flows.forEach(it -> saved.put(it.id().name(), it.saved(states)));
    OutputFile.write(
        file, new SavedState(project().name(), server.toString(), saved).bytes(), false);
    return List.copyOf(saved.keySet());
  }

  /**
   * Has the feeds load everything again. What ran runs afterwards.
   *
   * @throws FlowstampException if no pattern is given, or one picks no deployed feed
   */
  public List<Outcome> reset() {
    if (patterns.isEmpty()) {
      throw new FlowstampException(
          Kind.DEPLOY_REFUSED, "", "name the feeds whose state is to be reset; '*' names all");
    }
    List<Result> results =
        dryRun
            ? picked(visit.read()).stream().map(it -> Result.of(it.resetting(), List.of())).toList()
            : holding(run -> apply(run, StatefulFlow::resetting));
    return results.stream().map(it -> Outcomes.of(it, dryRun)).toList();
  }

  private <T> T holding(Function<HeldParent, T> work) {
    Parent parent = existing(visit.parent());
    try (ParentLock lock =
        ParentLock.acquire(visit.api().rest(), parent.id(), project().name(), waiting)) {
      return work.apply(new HeldParent(new NifiApi(lock.rest()), visit.reader(), parent, Set.of()));
    }
  }

  /** Only a seed is edited, which is no person's to change, so its revision may be read late. */
  private List<Result> apply(HeldParent run, Function<StatefulFlow, FlowPlan> planner) {
    ServerState state = visit.reader().read(run.parent());
    List<FlowPlan> plans = picked(state).stream().map(planner).toList();
    return run.apply(
        new Round(
            state, plans, Revisions.read(run.api(), plans), new Ledger(run.api(), state.record())));
  }

  /** The feeds, and then the shared flows that they may drain into. */
  private List<StatefulFlow> picked(ServerState state) {
    existing(state.parent());
    Owner owner = Owner.of(visit.project().orElseThrow());
    WrongPlace.requireEnvironment(owner, state);
    ListMultimap<String, LiveGroup> marked = Places.marked(state);
    List<StatefulFlow> all =
        marked.values().stream()
            .filter(it -> owner.isProject(it.origin().orElseThrow().owner()))
            .map(it -> new StatefulFlow(it, state))
            .sorted(
                Comparator.comparing((StatefulFlow it) -> it.id().isSharedFlow())
                    .thenComparing(StatefulFlow::id))
            .toList();
    List<NamePattern> given = patterns.stream().map(NamePattern::of).toList();
    throwAny(
        given.stream()
            .filter(pattern -> all.stream().noneMatch(it -> pattern.picks(it.id().path())))
            .map(pattern -> pattern.picksNothing(Lists.transform(all, it -> it.id().name())))
            .toList());
    if (all.isEmpty()) {
      throw new FlowstampException(
          Kind.DEPLOY_REFUSED,
          "group \"" + state.parent().name() + "\"",
          "the project has deployed nothing there");
    }
    List<StatefulFlow> picked =
        all.stream()
            .filter(
                it ->
                    given.isEmpty()
                        || given.stream().anyMatch(pattern -> pattern.picks(it.id().path())))
            .toList();
    throwAny(
        picked.stream()
            .map(it -> it.id().name())
            .distinct()
            .flatMap(name -> Places.copies(name, marked.get(name)).stream())
            .toList());
    return picked;
  }

  private Parent existing(Parent parent) {
    if (!parent.exists()) {
      throw new FlowstampException(
          Kind.DEPLOY_REFUSED, "group \"" + visit.where() + "\"", "the server has no such parent");
    }
    return parent;
  }

  private Project project() {
    return visit.project().orElseThrow().project();
  }

  private static void throwAny(List<Problem> errors) {
    if (!errors.isEmpty()) {
      throw new FlowstampException(errors);
    }
  }
}
