package io.flowstamp.deploy.internal.guard;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import io.flowstamp.deploy.internal.placement.Places;
import io.flowstamp.deploy.internal.record.Entry;
import io.flowstamp.deploy.internal.record.Entry.Life;
import io.flowstamp.deploy.internal.record.FlowId;
import io.flowstamp.deploy.internal.record.Origin;
import io.flowstamp.deploy.internal.request.Refusals;
import io.flowstamp.deploy.internal.request.RunOption;
import io.flowstamp.deploy.internal.request.Wanted;
import io.flowstamp.deploy.internal.request.WantedState;
import io.flowstamp.deploy.internal.state.Context;
import io.flowstamp.deploy.internal.state.LiveGroup;
import io.flowstamp.deploy.internal.state.Runnables;
import io.flowstamp.deploy.internal.state.ServerState;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.problem.Problem;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps a new feed from loading what another has loaded: as a rule, its own former self. */
public final class DoubleLoads {
  private final WantedState request;
  private final ServerState state;
  private final Set<RunOption> choices;
  private final ListMultimap<String, LiveGroup> byFeedName = ArrayListMultimap.create();
  private final ListMultimap<String, FlowId> orphansByTemplate = ArrayListMultimap.create();
  private final Map<String, LiveGroup> readByUnlisted = new HashMap<>();
  private final Map<String, Entry> readByGone = new HashMap<>();
  private final Map<LiveGroup, FlowId> heirs = new ConcurrentHashMap<>();

  /**
   * Looks among the deployed groups that are not of this run, and those that are gone.
   *
   * @param orphans those that the run reports or prunes
   */
  public DoubleLoads(
      WantedState request,
      ServerState state,
      Set<RunOption> choices,
      Collection<LiveGroup> orphans,
      Collection<LiveGroup> ofRun) {
    this.request = request;
    this.state = state;
    this.choices = choices;
    Set<LiveGroup> known = ImmutableSet.copyOf(ofRun);
    Set<LiveGroup> leaving = ImmutableSet.copyOf(orphans);
    Places.flows(state.top()).stream()
        .filter(it -> !known.contains(it))
        .forEach(it -> enter(it, leaving.contains(it)));
    for (Entry entry : state.record().entries()) {
      if (request.isOwner(entry.origin().owner())
          && !entry.groupId().isEmpty()
          && !state.groups().containsKey(entry.groupId())) {
        entry.definition().reads().forEach(it -> readByGone.put(it, entry));
      }
    }
  }

  private void enter(LiveGroup group, boolean orphan) {
    Optional<Origin> origin = group.origin();
    // 0.1.0 did not tell the parent, but went no deeper than a category.
    if (!origin.map(state::isHere).orElse(group.path().size() <= 2)) {
      return;
    }
    String name = origin.map(it -> it.id().name()).orElse(group.toString());
    if (!orphan || !choices.contains(RunOption.PRUNE)) {
      byFeedName.put(name.replaceFirst(".*/", ""), group);
    }
    origin.filter(it -> orphan).ifPresent(it -> orphansByTemplate.put(it.template(), it.id()));
    boolean unlisted =
        orphan
            || (origin.filter(it -> request.isOwner(it.owner())).isPresent()
                && request.mandate().listed().filter(it -> !it.contains(name)).isPresent());
    if (unlisted && group.isWhole()) {
      Sources.of(group, state).all().forEach(it -> readByUnlisted.put(it, group));
    }
  }

  /** The orphans that have to go before a feed of this template is created. */
  public List<FlowId> orphansOf(Wanted wanted) {
    return orphansByTemplate.get(wanted.member().template().name());
  }

  /** Why a flow may not be created. */
  public Optional<Problem> against(Wanted wanted, Sources sources) {
    boolean permitted = choices.contains(RunOption.RESET_STATE);
    boolean seeded =
        request.mandate().saved().flatMap(it -> Seeds.savedFor(wanted, it)).isPresent();
    String flags = Refusals.flags("--reset-state", wanted.id());
    for (Map.Entry<Element, String> read :
        permitted ? Set.<Map.Entry<Element, String>>of() : sources.byReader().entrySet()) {
      String place = wanted.flow().label(read.getKey());
      LiveGroup unlisted = readByUnlisted.get(read.getValue());
      Entry gone = seeded ? null : readByGone.get(read.getValue());
      if (unlisted != null) {
        heirs.put(unlisted, wanted.id());
        String message =
            "it is new, and reads what %s has read, which the project no longer lists; if this is that feed, give it deploy.formerly: %1$s,"
                + " and if it is to load everything again, remove that one with --prune and then use %s";
        return Optional.of(
            Refusals.of(place, message.formatted(unlisted.origin().orElseThrow().id(), flags)));
      } else if (gone != null) {
        String message =
            "it is new, and would load again what %s had read before its group was %s; if that is meant, use %s";
        return Optional.of(
            Refusals.of(
                place,
                message.formatted(
                    gone.id(), gone.life() == Life.DEPLOYED ? "deleted" : "pruned", flags)));
      }
    }
    if (!wanted.id().isFeed()) {
      return Optional.empty();
    }
    return !choices.contains(RunOption.PRUNE) && !orphansOf(wanted).isEmpty()
        ? Optional.of(heldUpByOrphans(wanted))
        : namesake(wanted, sources.contexts());
  }

  /**
   * Why an orphan may not be pruned: it holds the state of a feed that was refused for its sake.
   */
  public Optional<Problem> againstPruning(LiveGroup orphan) {
    String message =
        "not removed, since the new feed %s reads the same, and may be this one; give that deploy.formerly: %s, or prune this before you list it";
    return Optional.ofNullable(heirs.get(orphan))
        .filter(it -> choices.contains(RunOption.PRUNE))
        .map(it -> Refusals.of("", message.formatted(it, orphan.origin().orElseThrow().id())));
  }

  private Problem heldUpByOrphans(Wanted wanted) {
    List<FlowId> orphans = orphansOf(wanted);
    return Refusals.of(
        "",
        ("it is new, while its template has the orphan %s, which may load the same data; if this is that feed,"
                + " give it deploy.formerly: %s, and if not, remove the orphan with --prune")
            .formatted(Refusals.some(orphans), orphans.get(0)));
  }

  /**
   * Where nothing tells what else is listed, another of its name with the same input is taken for
   * it.
   */
  private Optional<Problem> namesake(Wanted wanted, Map<String, Context> contexts) {
    List<LiveGroup> namesakes = byFeedName.get(LiveGroup.last(wanted.member().path()));
    Set<Object> inputs =
        namesakes.isEmpty() ? Set.of() : inputs(new Sources(wanted.flow(), contexts, List.of()));
    String message =
        "the feed %s has the same name and input, so all data would be loaded twice; if this is that feed,"
            + " give it deploy.formerly: %1$s, and if both are meant, deploy them in one run";
    return namesakes.stream()
        .filter(
            it ->
                !Collections.disjoint(
                    inputs, inputs(new Sources(it.definition(), state.contexts(), List.of()))))
        .findFirst()
        .map(it -> Refusals.of("", message.formatted(it)));
  }

  /** The type and values of each input, with or without state. */
  private static Set<Object> inputs(Sources sources) {
    Set<Object> inputs = new HashSet<>();
    for (Element input : Runnables.inputs(sources.flow())) {
      Map<String, String> values =
          Maps.transformValues(input.properties(), it -> sources.meaning(input, it));
      inputs.add(
          List.of(
              input.type(),
              Map.copyOf(
                  Maps.filterEntries(
                      values,
                      it ->
                          !input.descriptor(it.getKey()).sensitive()
                              && !it.getValue()
                                  .equals(input.descriptor(it.getKey()).defaultValue())))));
    }
    return inputs;
  }
}
