package io.flowstamp.deploy.internal.rollout;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.flowstamp.deploy.internal.drift.Drift;
import io.flowstamp.deploy.internal.drift.DriftText;
import io.flowstamp.deploy.internal.drift.LiveComparison;
import io.flowstamp.deploy.internal.drift.ShownValues;
import io.flowstamp.deploy.internal.drift.VisibleValues;
import io.flowstamp.deploy.internal.guard.Risk;
import io.flowstamp.deploy.internal.plan.FlowPlan;
import io.flowstamp.deploy.internal.plan.Step;
import io.flowstamp.deploy.internal.plan.Step.Connect;
import io.flowstamp.deploy.internal.plan.Step.Disconnect;
import io.flowstamp.deploy.internal.plan.Step.Move;
import io.flowstamp.deploy.internal.state.Parameter;
import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.nifi.internal.state.StateJudge;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;

/** A flow as it was before a wave, in the form that the record may hold, and back. */
final class Earlier {

  private Earlier() {}

  /** A live flow with a mask in place of each value that reports would mask. */
  static Tree of(Drift drift) {
    FlowDefinition live = drift.comparison().live();
    ShownValues shown = drift.shown();
    Set<String> hidden = new HashSet<>();
    Set<Map.Entry<String, String>> harmless = new HashSet<>();
    for (Element it : live.top().tree()) {
      Map<String, String> masked = shown.masked(it);
      hidden.addAll(masked.values());
      Maps.filterKeys(it.properties(), key -> !masked.containsKey(VisibleValues.PROPERTY + key))
          .forEach((key, value) -> harmless.add(Map.entry(key, value)));
    }
    for (Element context : live.all(Sort.PARAMETER_CONTEXT)) {
      for (Tree it : context.json().get("parameters").items()) {
        String name = it.get("name").text();
        String value = it.get("value").text();
        if (!value.isEmpty()
            && shown.isMasked(
                new Parameter(name, value, false, it.get("description").text(), null))) {
          hidden.add(value);
        } else {
          harmless.add(Map.entry(name, value));
        }
      }
    }
    // A download repeats some values, and holds texts that are nobody's field.
    return masked(
        "",
        live.snapshot(),
        (name, value) ->
            !harmless.contains(Map.entry(name, value))
                && (hidden.contains(value) || isMasked(name, value)));
  }

  private static Tree masked(String name, Tree json, BiPredicate<String, String> hidden) {
    if (json.shape() == Tree.Shape.LIST) {
      return Tree.of(Lists.transform(json.items(), it -> masked(name, it, hidden)));
    } else if (json.shape() == Tree.Shape.OBJECT) {
      // A parameter has its name beside its value. Descriptors hold names alone.
      Map<String, Tree> fields = json.fields();
      fields.replaceAll(
          (key, it) ->
              key.equals("propertyDescriptors")
                  ? it
                  : masked(key.equals("value") ? json.get("name").text() : key, it, hidden));
      return Tree.of(fields);
    }
    return json.shape() == Tree.Shape.TEXT && hidden.test(name, json.text())
        ? Tree.of(Secrets.MASK)
        : json;
  }

  private static boolean isMasked(String name, String value) {
    return !value.isEmpty() && !value.equals(Secrets.shown(name, value));
  }

  /** That flow again, with what the server has now in place of each mask. */
  static FlowDefinition restore(Tree before, FlowDefinition live) {
    return live.with(unmasked(before, live.snapshot()));
  }

  private static Tree unmasked(Tree before, Tree now) {
    if (before.shape() == Tree.Shape.LIST) {
      Map<String, Tree> others = new HashMap<>();
      now.items().forEach(it -> others.put(identity(it), it));
      return Tree.of(
          Lists.transform(
              before.items(), it -> unmasked(it, others.getOrDefault(identity(it), Tree.ABSENT))));
    } else if (before.shape() == Tree.Shape.OBJECT) {
      Map<String, Tree> fields = before.fields();
      fields.replaceAll((key, it) -> unmasked(it, now.get(key)));
      return Tree.of(fields);
    }
    return !before.text().equals(Secrets.MASK) ? before : now.isNothing() ? Tree.NULL : now;
  }

  private static String identity(Tree item) {
    return item.get(item.get("identifier").isNothing() ? "name" : "identifier").text();
  }

  /** What of a plan cannot be taken back, a line each. */
  static List<String> lasting(FlowPlan plan) {
    List<String> lines = new ArrayList<>();
    for (Step step : plan.steps()) {
      boolean structural =
          step instanceof Move || step instanceof Connect || step instanceof Disconnect;
      step.lines().stream()
          .filter(it -> structural || DriftText.tellsOfSecret(it))
          .forEach(lines::add);
    }
    plan.risks().stream()
        .filter(it -> it.stake() != Risk.Stake.SECRET)
        .map(it -> "the state of " + it.place())
        .distinct()
        .forEach(lines::add);
    plan.subject()
        .drift()
        .ifPresent(drift -> drift.items().forEach(it -> addLasting(drift, it, lines)));
    return lines;
  }

  private static void addLasting(Drift drift, Drift.Item item, List<String> lines) {
    LiveComparison comparison = drift.comparison();
    Element live = item.pair().live();
    if (live == null) {
      Element added = item.pair().element();
      if (StateJudge.isReader(added, comparison.live().target())) {
        lines.add("add " + comparison.wanted().flow().label(added) + ", once it holds state");
      }
    } else if (!item.due().isEmpty()) {
      String label = comparison.live().label(live);
      Set<String> masked = drift.shown().masked(live).keySet();
      if (item.pair().wanted() == null && (hasSecret(live) || !masked.isEmpty())) {
        lines.add("any secret of " + label);
      }
      // The line of a long value shows only what changes, which may be far from its mask.
      if (item.due().stream()
          .anyMatch(
              it ->
                  masked.contains(VisibleValues.nameOf(it))
                      && !lines.contains(DriftText.of(drift, it)))) {
        lines.add(label + ": a value that the record holds only as a seal");
      }
    }
  }

  private static boolean hasSecret(Element element) {
    return element.json().get("propertyDescriptors").fields().values().stream()
        .anyMatch(it -> it.get("sensitive").is(true));
  }
}
