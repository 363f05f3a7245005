package io.flowstamp.deploy.internal.progress;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import io.flowstamp.deploy.internal.api.Activity;
import io.flowstamp.deploy.internal.api.Activity.RunStatus;
import io.flowstamp.deploy.internal.api.ComponentRef;
import io.flowstamp.deploy.internal.api.ComponentState;
import io.flowstamp.deploy.internal.api.Meanwhile;
import io.flowstamp.deploy.internal.api.NifiApi;
import io.flowstamp.deploy.internal.api.Update;
import io.flowstamp.deploy.internal.drift.VisibleValues;
import io.flowstamp.deploy.internal.guard.Sources;
import io.flowstamp.deploy.internal.plan.FlowPlan;
import io.flowstamp.deploy.internal.plan.Step;
import io.flowstamp.deploy.internal.plan.Step.ClearState;
import io.flowstamp.deploy.internal.plan.Step.Drain;
import io.flowstamp.deploy.internal.plan.Step.Edit;
import io.flowstamp.deploy.internal.plan.Step.Finish;
import io.flowstamp.deploy.internal.plan.Step.Prepare;
import io.flowstamp.deploy.internal.plan.Step.Start;
import io.flowstamp.deploy.internal.plan.Step.Stop;
import io.flowstamp.deploy.internal.record.Applied;
import io.flowstamp.deploy.internal.record.Entry;
import io.flowstamp.deploy.internal.record.FlowId;
import io.flowstamp.deploy.internal.request.Refusals;
import io.flowstamp.deploy.internal.request.SavedState;
import io.flowstamp.deploy.internal.state.LiveGroup;
import io.flowstamp.deploy.internal.state.Runnables;
import io.flowstamp.deploy.internal.state.ServerState;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.state.StateJudge;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A deployed feed or shared flow, seen for what it remembers. */
public record StatefulFlow(LiveGroup group, ServerState server) {
  /** The states of all that these flows keep, asked for side by side. */
  public static Map<ComponentRef, ComponentState> states(List<StatefulFlow> flows, NifiApi api) {
    Map<ComponentRef, ComponentState> states = new ConcurrentHashMap<>();
    Meanwhile.forEach(
        flows.stream().flatMap(it -> it.keepers().stream()).map(ComponentRef::of).toList(),
        it -> states.put(it, api.state(it)));
    return states;
  }

  /** What it is. */
  public FlowId id() {
    return group.origin().orElseThrow().id();
  }

  /** All that it holds. */
  public FlowDefinition live() {
    return group.definition();
  }

  /** Its processors and services that may keep state. */
  public List<Element> keepers() {
    return live().top().tree().stream()
        .filter(it -> StateJudge.keepsState(it, live().target()))
        .toList();
  }

  /** A shared flow without state may run on, and take in what the feeds have handed over. */
  private boolean hasToRest() {
    return id().isFeed() || !keepers().isEmpty();
  }

  /** Why its state may yet move on, or lie ahead of what it has delivered. */
  public List<Problem> unrest() {
    Activity activity = server.activity();
    List<Problem> problems = new ArrayList<>();
    String remedy = "; stop it and let it drain, or use flowstamp state save --stop";
    Stream.concat(
            Runnables.inputs(live()).stream(),
            keepers().stream().filter(it -> StateJudge.isReader(it, live().target())))
        .filter(it -> activity.is(RunStatus.RUNNING, it.instanceId()))
        .limit(1)
        .forEach(
            it ->
                problems.add(
                    Refusals.of(id() + " / " + live().label(it), "it still reads" + remedy)));
    if (activity.queuedIn(group.id()) > 0) {
      problems.add(
          Refusals.of(
              id().name(),
              "it still holds " + activity.queuedIn(group.id()) + " FlowFile(s)" + remedy));
    }
    return hasToRest() ? problems : List.of();
  }

  /** The states of which NiFi gave only a part. */
  public Stream<Problem> gaps(Map<ComponentRef, ComponentState> states) {
    return keepers().stream()
        .filter(it -> !stateOf(it, states).isWhole())
        .map(
            it ->
                Refusals.of(
                    id() + " / " + live().label(it),
                    "NiFi gives only a part of its %d entries, and a part would load the rest again; save the other feeds by name"
                        .formatted(stateOf(it, states).total())));
  }

  /** What a file is to hold of it. */
  public SavedState.Flow saved(Map<ComponentRef, ComponentState> states) {
    List<SavedState.Reader> readers = new ArrayList<>();
    for (Element it : keepers()) {
      String lacking =
          StateJudge.keepsStateElsewhere(it, live().target())
              ? "it tracks what it has listed in a cache"
              : "";
      ComponentState state = stateOf(it, states).isEmpty() ? seedOf(it) : stateOf(it, states);
      if (!state.isEmpty() || !lacking.isEmpty()) {
        readers.add(
            new SavedState.Reader(
                    ComponentRef.of(it),
                    live().label(it),
                    it.identifier(),
                    it.type(),
                    state,
                    lacking)
                .forFile());
      }
    }
    server.entryOf(group).stream()
        .flatMap(it -> it.running().held().stream())
        .forEach(
            it ->
                readers.add(
                    new SavedState.Reader(
                        ComponentRef.group(group.id()),
                        it,
                        "",
                        "",
                        ComponentState.NONE,
                        "it was left stopped by the last move")));
    return new SavedState.Flow(Sources.of(group, server).all(), readers);
  }

  /** A feed that has moved and not yet run has its place only in its seeds. */
  private static ComponentState seedOf(Element reader) {
    Map<String, String> maxima = new TreeMap<>();
    StateJudge.seeds(reader)
        .forEach((column, value) -> maxima.put(StateJudge.asInState(column), value));
    return ComponentState.whole(maxima, Map.of());
  }

  private static ComponentState stateOf(Element element, Map<ComponentRef, ComponentState> states) {
    return Objects.requireNonNull(states.get(ComponentRef.of(element)));
  }

  /**
   * The plan that stops its inputs. To later deploys that is a person's doing, so they leave it
   * stopped.
   */
  public FlowPlan stopping() {
    List<Step> steps = new ArrayList<>();
    Set<ComponentRef> all =
        Runnables.in(live()).stream().map(it -> Runnables.switchOf(live(), it)).collect(toSet());
    server
        .entryOf(group)
        .ifPresent(
            it ->
                steps.add(
                    new Prepare(
                        it.with(
                            it.running()
                                .having(all)
                                .owing(Sets.difference(it.running().owed(), all))),
                        Set.of(),
                        Set.of())));
    steps.add(new Stop(Runnables.running(live(), Runnables.inputs(live()), server.activity())));
    return plan(hasToRest() ? steps : List.of());
  }

  /** The plan that waits until it is empty, and stops the rest. */
  public FlowPlan draining() {
    return plan(
        hasToRest() && !Runnables.running(live(), server.activity()).isEmpty()
            ? List.of(new Drain(List.of()))
            : List.of());
  }

  /** The plan that has it forget what it has read. */
  public FlowPlan resetting() {
    Entry entry = server.entryOf(group).orElse(null);
    if (entry == null) {
      return plan(List.of())
          .with(
              List.of(
                  Refusals.of("", "the record does not hold it yet; run flowstamp deploy once")));
    }
    boolean held = !entry.running().held().isEmpty();
    // Nobody can tell whether a cache was cleared, so it must not keep a moved feed from its
    // release.
    List<Problem> caches =
        keepers().stream()
            .filter(it -> StateJudge.keepsStateElsewhere(it, live().target()))
            .map(
                it ->
                    Refusals.of(
                            live().label(it),
                            "it tracks what it has listed in a cache, which NiFi cannot clear; clear it there")
                        .as(held ? Severity.WARNING : Severity.ERROR))
            .toList();
    if (keepers().isEmpty() && !held) {
      return plan(List.of())
          .with(List.of(Refusals.of("", "none of its components keeps state").as(Severity.NOTE)));
    }
    Map<String, Applied> meanwhile = new HashMap<>(entry.definition().components());
    Map<String, Applied> after = new HashMap<>(meanwhile);
    List<Step> steps = new ArrayList<>();
    keepers().forEach(it -> unseed(it, meanwhile, after).ifPresent(steps::add));
    steps.add(
        0,
        new Prepare(
            entry.with(entry.definition().with(meanwhile)),
            Runnables.running(live(), keepers(), server.activity()),
            Set.of()));
    steps.add(
        new ClearState(
            keepers().stream().map(ComponentRef::of).collect(toSet()),
            Stream.concat(
                    keepers().stream().map(it -> "clear the state of " + live().label(it)),
                    Stream.of("release it, so that a deploy may start it").filter(it -> held))
                .toList()));
    steps.add(new Start(false, Set.of(), List.of(), Set.of(), List.of()));
    steps.add(
        new Finish(
            entry.with(entry.definition().with(after)).with(entry.running().holding(List.of()))));
    return plan(steps).with(caches);
  }

  /** The edit that gives a component's seeds the values of git, which as a rule has none. */
  private Optional<Step> unseed(
      Element reader, Map<String, Applied> meanwhile, Map<String, Applied> after) {
    String key = VisibleValues.key(live(), reader, Element::identifier);
    Applied applied = after.getOrDefault(key, Applied.ABSENT);
    Map<String, @Nullable String> values = new TreeMap<>();
    Map<String, String> seen = new TreeMap<>(applied.seen());
    for (String property : reader.properties().keySet()) {
      String field = VisibleValues.PROPERTY + property;
      if (property.startsWith(StateJudge.SEED)
          && seen.containsKey(field)
          && !Objects.equals(seen.get(field), applied.given().get(field))) {
        values.put(property, applied.given().get(field));
        seen.compute(field, (name, old) -> applied.given().get(name));
      }
    }
    if (values.isEmpty()) {
      return Optional.empty();
    }
    meanwhile.put(key, applied.becoming(seen));
    after.put(key, new Applied(applied.build(), applied.given(), seen, null));
    return Optional.of(
        new Edit(
            ComponentRef.of(reader),
            new Update(Map.of(), values, Set.of()),
            Set.of(),
            List.of("remove the seed of " + live().label(reader))));
  }

  private FlowPlan plan(List<Step> steps) {
    return FlowPlan.of(id(), group.id(), live(), steps);
  }
}
