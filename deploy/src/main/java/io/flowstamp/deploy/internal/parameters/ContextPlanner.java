package io.flowstamp.deploy.internal.parameters;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Suppliers;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.flowstamp.deploy.internal.drift.OlderMarks;
import io.flowstamp.deploy.internal.drift.SecretUpdates;
import io.flowstamp.deploy.internal.guard.Risk;
import io.flowstamp.deploy.internal.guard.Risks;
import io.flowstamp.deploy.internal.parameters.Bindings.Use;
import io.flowstamp.deploy.internal.parameters.ContextUsers.Users;
import io.flowstamp.deploy.internal.placement.Places.Place;
import io.flowstamp.deploy.internal.record.FlowId;
import io.flowstamp.deploy.internal.record.Marks;
import io.flowstamp.deploy.internal.request.Masks;
import io.flowstamp.deploy.internal.request.Refusals;
import io.flowstamp.deploy.internal.request.RunOption;
import io.flowstamp.deploy.internal.request.Wanted;
import io.flowstamp.deploy.internal.state.Context;
import io.flowstamp.deploy.internal.state.LiveGroup;
import io.flowstamp.deploy.internal.state.Parameter;
import io.flowstamp.deploy.internal.state.Seal;
import io.flowstamp.deploy.internal.state.ServerState;
import io.flowstamp.deploy.internal.state.ServerState.Held;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Pairing;
import io.flowstamp.nifi.internal.document.Format;
import io.flowstamp.problem.Problem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;

/**
 * Plans the parameter contexts of all the flows of a run together, since flows share them and NiFi
 * has one name space for them all. A context changes once, and never if it is another parent's.
 */
public final class ContextPlanner {
  /**
   * The plan for one context.
   *
   * @param lines what it does, as the first of its users reports it
   * @param byHand those of the lines that would undo what people set
   */
  public record Planned(
      ContextChange change,
      List<String> lines,
      List<String> byHand,
      List<Problem> problems,
      List<Risk> risks) {}

  private final ServerState state;
  private final Set<RunOption> choices;
  private final ContextUsers users;
  private final Map<String, Context> merged = new LinkedHashMap<>();
  private final ListMultimap<String, FlowId> flowsOf = ArrayListMultimap.create();
  private final ListMultimap<FlowId, String> contextsOf = ArrayListMultimap.create();
  private final ListMultimap<String, Supplier<Masks>> masksOf = ArrayListMultimap.create();
  private final Map<String, String> formerNames = new HashMap<>();
  private final Set<String> takenOver = new HashSet<>();
  private final Set<String> agreed = new HashSet<>();
  private final Map<String, Planned> planned = new HashMap<>();
  private final Map<String, Context> after = new HashMap<>();

  /** Plans for a server whose contexts have these users. */
  public ContextPlanner(ServerState state, Set<RunOption> choices, ContextUsers users) {
    this.state = state;
    this.choices = choices;
    this.users = users;
  }

  /** Takes in the contexts of one flow. All flows come before {@link #plan}. */
  public void add(Wanted wanted, Place place) {
    Map<String, Context> own = FlowContexts.of(wanted, state.services());
    own.forEach(
        (name, context) -> {
          merged.merge(name, context, ContextPlanner::union);
          flowsOf.put(name, wanted.id());
          masksOf.put(name, wanted.masks());
          contextsOf.put(wanted.id(), name);
        });
    place.group().ifPresent(group -> agreed.addAll(agreedFor(wanted.id(), group)));
    if (place.former() && !Problem.anyError(place.problems())) {
      takenOver.addAll(own.keySet());
      findFormerNames(wanted, place.group().orElseThrow().definition());
    }
  }

  private Set<String> agreedFor(FlowId id, LiveGroup group) {
    return (id.service() ? state.record().of(id) : state.entryOf(group))
        .map(it -> it.definition().agreed())
        .orElseGet(() -> Marks.own(group.comments()).map(OlderMarks::agreed).orElse(Set.of()));
  }

  private static Context union(Context one, Context other) {
    Map<String, Parameter> parameters = new HashMap<>(one.parameters());
    other
        .parameters()
        .forEach((name, it) -> parameters.merge(name, it, (a, b) -> a.value() == null ? b : a));
    Context fuller = one.isOnlyNamed() ? other : one;
    return new Context(one.name(), fuller.description(), fuller.inherits(), parameters);
  }

  /** A feed's own contexts are named after it, and follow it with all that people put into them. */
  private void findFormerNames(Wanted wanted, FlowDefinition live) {
    Pairing.of(live, wanted.flow())
        .pairs()
        .forEach(
            (old, now) -> {
              List<Element> from = live.contexts(old);
              List<Element> to = wanted.flow().contexts(now);
              for (int i = 0; from.size() == to.size() && i < from.size(); i++) {
                String name = from.get(i).identifier();
                if (users.of(name).areOnly(wanted.id()) && !formerNames.containsValue(name)) {
                  formerNames.putIfAbsent(to.get(i).identifier(), name);
                }
              }
            });
  }

  /** Decides on every context. */
  public void plan() {
    after.putAll(state.contexts());
    state.seal().prepare(merged.values().stream().flatMap(Context::secrets));
    NavigableSet<String> existing = new TreeSet<>(state.held().keySet());
    for (Context context : merged.values()) {
      List<String> inherits = context.inherits().stream().map(this::serverName).toList();
      ContextChange change =
          choose(
              new Context(context.name(), context.description(), inherits, context.parameters()),
              existing);
      Planned plan = judge(context.name(), change);
      planned.put(context.name(), plan);
      after.put(change.name(), plan.change().after());
    }
    planned.replaceAll(
        (name, it) -> new Planned(it.change, it.lines, it.byHand, it.problems, risks(it.change)));
  }

  private String serverName(String name) {
    Planned plan = planned.get(name);
    return plan == null ? name : plan.change().name();
  }

  /** The first name whose context is free, or this parent's to change, or needs no change. */
  private ContextChange choose(Context wanted, NavigableSet<String> existing) {
    String name = wanted.name();
    List<String> names = new ArrayList<>(List.of(name));
    if (!isOurs(name)) {
      // The parent may have had another name when it made its own.
      existing.subSet(name + " (", name + " )").stream()
          .filter(it -> isOurs(it) && !merged.containsKey(it))
          .forEach(it -> names.add(0, it));
    }
    names.add("%s (%s)".formatted(name, state.parent().name()));
    for (String candidate : names) {
      ContextChange change = compare(wanted, candidate);
      if (mayMake(change)) {
        return change;
      }
    }
    return compare(wanted, "%s (%s %s)".formatted(name, state.parent().name(), state.top().id()));
  }

  private ContextChange compare(Context wanted, String name) {
    Held held = state.held().get(name);
    String former = formerNames.get(wanted.name());
    if (held == null
        && former != null
        && !merged.containsKey(former)
        && flowsOf.get(wanted.name()).size() == 1) {
      held = state.held().get(former);
    }
    return ContextChange.of(
        held,
        new Context(name, wanted.description(), wanted.inherits(), wanted.parameters()),
        flowsOf.get(wanted.name()),
        Suppliers.memoize(
            () -> Masks.union(Lists.transform(masksOf.get(wanted.name()), Supplier::get))),
        state.top().id(),
        state.seal(),
        SecretUpdates.isPossible(state, choices));
  }

  private boolean isOurs(String name) {
    Context context = state.contexts().get(name);
    return context != null && owners(context).equals(Set.of(state.top().id()));
  }

  private static Set<String> owners(Context context) {
    return context.parameters().values().stream()
        .flatMap(it -> it.parent().stream())
        .collect(toSet());
  }

  private boolean mayMake(ContextChange change) {
    Context live = change.before();
    if (change.held() == null
        || (change.wanted().parameters().isEmpty() && !change.sets())
        || isOurs(live.name())) {
      return true;
    }
    Users using = users.of(live.name());
    boolean usedHere = !using.ours().isEmpty();
    if (!using.outside()) {
      return owners(live).isEmpty() || usedHere;
    }
    boolean peoples = live.parameters().values().stream().noneMatch(Parameter::isMarked);
    return peoples ? change.onlyAdds(state.contexts()) : usedHere && !change.sets();
  }

  private Planned judge(String wantedName, ContextChange proposed) {
    Users using = users.of(proposed.before().name());
    boolean strangers = using.outside() || !using.strangers().isEmpty();
    // Those that are not of this run may need what the run's own flows do not.
    boolean alone = !strangers && proposed.users().containsAll(using.ours());
    ContextChange change = alone ? proposed : proposed.keepingStale();
    Set<String> others = new TreeSet<>(using.strangers());
    if (using.outside()) {
      others.add("a group outside this parent");
    }
    List<String> byHand = byHand(change, takenOver.contains(wantedName));
    String label = Context.label(change.name());
    List<Problem> refusals = new ArrayList<>();
    for (Parameter now : change.set()) {
      if (change.before().parameters().getOrDefault(now.name(), now).sensitive()
          != now.sensitive()) {
        refusals.add(
            Refusals.of(
                label,
                "NiFi cannot change whether "
                    + now.name()
                    + " is sensitive; delete that parameter there first"));
      }
    }
    boolean overwrite = choices.contains(RunOption.OVERWRITE);
    if (!overwrite && strangers && !change.onlyAdds(state.contexts())) {
      refusals.add(
          Refusals.of(
              label,
              "is also used by %s, so deploy those in the same run, or use --overwrite, to change:\n%s"
                  .formatted(Refusals.some(others), String.join("\n", change.lines()))));
    } else if (!overwrite && !byHand.isEmpty()) {
      refusals.add(
          Refusals.of(
              label,
              "holds values that Flowstamp did not set; carry them over to the configuration, or let --overwrite change:\n"
                  + String.join("\n", byHand)));
    }
    using.ours().stream()
        .filter(it -> !it.equals(change.users().get(0)))
        .forEach(it -> others.add(it.toString()));
    String place =
        label + (others.isEmpty() ? "" : " (also used by " + Refusals.some(others) + ")") + ", ";
    return new Planned(
        change,
        change.lines().stream().map(place::concat).toList(),
        byHand.stream().map((label + ", ")::concat).toList(),
        refusals,
        List.of());
  }

  private List<String> byHand(ContextChange change, boolean takenOver) {
    List<String> lines = new ArrayList<>();
    for (Parameter now : change.set()) {
      Parameter old = change.before().parameters().get(now.name());
      if (old != null
          && old.value() != null
          && !old.isAsDeployed()
          // Nothing can tell whether a secret differs, and the feed has asked for this group.
          && !(old.sensitive() ? takenOver : agreed.contains(old.agreement()))) {
        lines.add(change.line(now));
      } else if (old != null && old.value() != null && old.hasLostKey(state.seal())) {
        lines.add(
            now.name()
                + ": a secret that may be newer than the configured one, since the key of its seal, in "
                + Context.label(Seal.CONTEXT)
                + ", is lost"
                + (state.hidesContexts() ? " or this user may not view it" : ""));
      }
    }
    if (change.before().inherits().stream()
        .filter(it -> !change.wanted().inherits().contains(it) && !formerNames.containsValue(it))
        .map(state.contexts()::get)
        .anyMatch(
            it -> it == null || it.parameters().values().stream().noneMatch(Parameter::isMarked))) {
      lines.add(change.inheritance());
    }
    return lines;
  }

  /** A new value clears state as a new property would, in every group that reads it. */
  private List<Risk> risks(ContextChange change) {
    if (change.held() == null || !change.sets()) {
      return List.of();
    }
    List<Risk> risks = new ArrayList<>();
    for (LiveGroup group : users.groupsBelow(change.before().name())) {
      FlowDefinition live = group.definition();
      for (Use use :
          Bindings.changed(
              live, state.contexts(), after, it -> nameAfter(it.text(Format.CONTEXT)))) {
        Risks.ofProperty(
                live, use.user(), use.property(), "a new value of the parameter " + use.parameter())
            .map(it -> it.within(group))
            .ifPresent(risks::add);
      }
    }
    return risks;
  }

  /** The name that a context of the server has after the run. */
  public String nameAfter(String name) {
    return formerNames.entrySet().stream()
        .filter(it -> it.getValue().equals(name))
        .map(it -> planned.get(it.getKey()))
        .filter(it -> it != null && it.change().isRenamed())
        .map(it -> it.change().name())
        .findFirst()
        .orElse(name);
  }

  /** The names that a flow's contexts have on the server. */
  public Map<String, String> names(Wanted wanted) {
    return Maps.toMap(contextsOf.get(wanted.id()), this::serverName);
  }

  /** The plans of a flow's contexts, each after those that it inherits from. */
  public List<Planned> of(Wanted wanted) {
    return contextsOf.get(wanted.id()).stream().map(planned::get).toList();
  }

  /** Why a flow's contexts cannot be made as it wants them. */
  public List<Problem> problems(Wanted wanted) {
    List<Problem> found = new ArrayList<>();
    for (String name : contextsOf.get(wanted.id())) {
      Planned plan = Objects.requireNonNull(planned.get(name));
      found.addAll(plan.problems());
      if (plan.change().held() == null
          && plan.change().wanted().isOnlyNamed()
          && FlowContexts.held(wanted.flow(), name).isEmpty()) {
        found.add(
            Refusals.of(
                Context.label(name),
                "neither the flow nor the server has it; add it to one of them"));
      }
    }
    return found;
  }

  /** Whether a flow of the run has the context of this name on the server. */
  public boolean isWanted(String name) {
    return planned.values().stream().anyMatch(it -> it.change().before().name().equals(name));
  }

  /** All contexts as they will be after the run, by name. */
  public Map<String, Context> after() {
    return after;
  }
}
