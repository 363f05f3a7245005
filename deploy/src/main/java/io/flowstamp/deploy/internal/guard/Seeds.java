package io.flowstamp.deploy.internal.guard;

import com.google.common.base.Splitter;
import io.flowstamp.deploy.internal.api.ComponentState;
import io.flowstamp.deploy.internal.drift.LiveComparison;
import io.flowstamp.deploy.internal.drift.VisibleValues;
import io.flowstamp.deploy.internal.record.Applied;
import io.flowstamp.deploy.internal.request.SavedState;
import io.flowstamp.deploy.internal.request.Wanted;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.state.StateJudge;
import io.flowstamp.nifi.internal.versions.NifiTarget;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * How a new flow is told where its saved self had stopped. NiFi's API cannot set state: a reader of
 * a table takes its start from properties, and from 2.10 an upload takes the state itself.
 *
 * @param digest that of the saved state; empty if there is none
 * @param properties the further properties of each reader
 * @param states the {@code componentState} of each
 * @param held the components that cannot be told, each with the reason
 */
public record Seeds(
    String digest,
    Map<Element, Map<String, String>> properties,
    Map<Element, Tree> states,
    List<String> held) {
  /** For a flow that starts afresh. */
  public static final Seeds NONE = new Seeds("", Map.of(), Map.of(), List.of());

  /** What was saved of a flow, under its name or the one that it had formerly. */
  public static Optional<SavedState.Flow> savedFor(Wanted wanted, SavedState saved) {
    return Optional.ofNullable(saved.flows().get(wanted.id().name()))
        .or(() -> wanted.member().formerly().map(it -> saved.flows().get(String.join("/", it))));
  }

  /** Those for the components of a flow. */
  public static Seeds of(SavedState.Flow saved, Sources sources) {
    FlowDefinition flow = sources.flow();
    Seeds seeds = new Seeds(saved.digest(), new HashMap<>(), new HashMap<>(), new ArrayList<>());
    for (SavedState.Reader reader : saved.components()) {
      Optional<Element> heir = heir(reader, saved, flow);
      String obstacle =
          !reader.lacking().isEmpty()
              ? reader.lacking()
              : heir.map(it -> seeds.sow(reader.state(), it, sources))
                  .orElse("the flow no longer has it");
      // A counter that starts anew loads nothing again.
      if (!obstacle.isEmpty()
          && heir.filter(it -> !StateJudge.isReader(it, flow.target())).isEmpty()) {
        seeds.held.add(reader.place() + ": " + obstacle);
      }
    }
    return seeds;
  }

  private static Optional<Element> heir(
      SavedState.Reader reader, SavedState.Flow saved, FlowDefinition flow) {
    String type = flow.target().currentTypeName(reader.type());
    List<Element> alike =
        flow.all(reader.ref().sort()).stream().filter(it -> it.type().equals(type)).toList();
    boolean sole =
        saved.components().stream().filter(it -> it.type().equals(reader.type())).count() == 1;
    return Stream.<Predicate<Element>>of(
            it -> flow.label(it).equals(reader.place()),
            it -> it.identifier().equals(reader.identifier()),
            it -> sole)
        .map(test -> alike.stream().filter(test).toList())
        .filter(it -> it.size() == 1)
        .map(it -> it.get(0))
        .findFirst();
  }

  /** Gives a component its start, or tells why that cannot be. */
  private String sow(ComponentState state, Element heir, Sources sources) {
    NifiTarget target = sources.flow().target();
    if (StateJudge.isSeedable(heir)) {
      return sowMaxima(state.shared(), heir, sources);
    }
    if (target.isBefore(2, 10)) {
      return "NiFi before 2.10 takes no state for this type";
    }
    if (!Set.of("").containsAll(state.local().keySet())) {
      return "each node of the old cluster had a state of its own";
    }
    // NiFi takes from each only what is of a scope that the type has.
    List<?> nodes = state.local().values().stream().map(it -> Map.of("state", it)).toList();
    states.put(heir, Tree.of(Map.of("clusterState", state.shared(), "localNodeStates", nodes)));
    return "";
  }

  private String sowMaxima(Map<String, String> state, Element heir, Sources sources) {
    NifiTarget target = sources.flow().target();
    String table =
        StateJudge.asInState(sources.meaning(heir, StateJudge.value(heir, "Table Name", target)));
    Map<String, String> seeds = new TreeMap<>();
    for (String columns : StateJudge.cursor(heir, target)) {
      for (String column :
          Splitter.on(',')
              .trimResults()
              .split(StateJudge.asInState(sources.meaning(heir, columns)))) {
        String value = state.getOrDefault(table + StateJudge.BETWEEN + column, state.get(column));
        // NiFi would read an expression or a parameter in the value.
        if (value == null || value.contains("${") || value.contains("#{")) {
          return "the saved state has no maximum of %s in %s that a property can hold"
              .formatted(column, table);
        }
        String key = StateJudge.SEED + column;
        seeds.put(
            heir.properties().keySet().stream()
                .filter(key::equalsIgnoreCase)
                .findFirst()
                .orElse(key),
            value);
      }
    }
    properties.put(heir, seeds);
    return seeds.isEmpty() ? "it has no maximum-value columns" : "";
  }

  /** The JSON of an element, for the upload. */
  public Tree into(Element element, Tree json) {
    if (!properties.containsKey(element) && !states.containsKey(element)) {
      return json;
    }
    Map<String, Tree> all = json.get("properties").fields();
    properties
        .getOrDefault(element, Map.of())
        .forEach((key, value) -> all.put(key, Tree.of(value)));
    return json.with("properties", Tree.object(all, 0))
        .with("componentState", states.getOrDefault(element, Tree.ABSENT));
  }

  /** The components for the record, in which a seed is what the server has and git has not. */
  public Map<String, Applied> into(Map<String, Applied> components, LiveComparison comparison) {
    Map<String, Applied> seeded = new HashMap<>(components);
    properties.forEach(
        (element, values) ->
            seeded.computeIfPresent(
                comparison.pair(element).orElseThrow().key(),
                (key, it) -> {
                  Map<String, String> seen = new TreeMap<>(it.seen());
                  values.forEach(
                      (property, value) -> seen.put(VisibleValues.PROPERTY + property, value));
                  return new Applied(it.build(), it.given(), seen, it.next());
                }));
    return seeded;
  }
}
