package io.flowstamp.resolve;

import io.flowstamp.config.Config;
import io.flowstamp.flow.Component;
import io.flowstamp.flow.Component.Role;
import io.flowstamp.flow.Property;
import io.flowstamp.flow.Setting;
import io.flowstamp.internal.config.Entry;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.internal.rules.Rules.Pick;
import io.flowstamp.internal.rules.Selector.Reach;
import io.flowstamp.internal.rules.Spelling;
import io.flowstamp.internal.syntax.ParsedText;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the property or setting that each rule means, and notes the rules that mean none. */
final class RuleKeys {
  private record Miss(Pick pick, List<Component> components) {}

  private final ComponentIndex flow;
  private final Set<Entry> matched = new HashSet<>();
  private final Map<Entry, Miss> missed = new LinkedHashMap<>();
  private final Map<String, Boolean> listedNowhere = new HashMap<>();
  private final Map<String, Problem> refused = new LinkedHashMap<>();

  RuleKeys(ComponentIndex flow) {
    this.flow = flow;
  }

  /** The key that a rule sets on a component that it picks, or null. */
  @Nullable String keyOf(Pick pick, Component component) {
    List<String> keys = candidates(pick, component);
    if (keys.isEmpty()) {
      missed
          .computeIfAbsent(pick.rule(), rule -> new Miss(pick, new ArrayList<>()))
          .components()
          .add(component);
      return null;
    }
    matched.add(pick.rule());
    if (keys.size() > 1) {
      String exact = pick.selector().prefix() + "+" + keys.get(0);
      refuse(
          Kind.AMBIGUOUS_MATCH,
          pick,
          component,
          "fits each of " + keys + "; name one exactly, as in " + exact);
      return null;
    }
    String clash = pick.rule().rawValue().isEmpty() ? null : flow.whyNotAdd(component, keys.get(0));
    if (clash != null) {
      refuse(Kind.UNMATCHED_RULE, pick, component, clash);
    }
    return clash == null ? keys.get(0) : null;
  }

  private List<String> candidates(Pick pick, Component component) {
    String key = pick.key();
    if (key.startsWith("@")) {
      String setting = Spelling.of(key).replace('-', '_');
      if (component.settings().containsKey(Setting.of(setting))) {
        return List.of(setting);
      }
    }
    Reach reach = pick.selector().reach();
    if (key.startsWith("+") && key.length() > 1) {
      return flow.keysToAdd(component, key.substring(1), reach == Reach.NAME);
    } else if (reach != Reach.ALL) {
      return flow.keysMeant(component, key, true);
    }
    // Most processors lack what a rule for all sets, so other names are sought only if all do.
    boolean former = listedNowhere.computeIfAbsent(key, this::isListedNowhere);
    return flow.keysMeant(component, key, former).stream()
        .filter(held -> component.property(held).isPresent())
        .toList();
  }

  private boolean isListedNowhere(String key) {
    return flow.components.stream()
        .allMatch(component -> flow.keysMeant(component, key, false).isEmpty());
  }

  private void refuse(Kind kind, Pick pick, Component component, String why) {
    refused.put(pick.rule().key(), problem(kind, pick, component, why).as(Severity.ERROR));
  }

  private static Problem problem(Kind kind, Pick pick, Component component, String why) {
    Problem problem = Problem.of(kind, pick.rule().origin(), pick.rule().key() + " " + why);
    return problem.within(component.toString());
  }

  /** What is wrong with the rules seen so far, by the key of the rule. */
  Map<String, Problem> problems(Config config, boolean lenient) {
    Map<String, Problem> problems = new LinkedHashMap<>(refused);
    for (Miss miss : missed.values()) {
      Entry rule = miss.pick().rule();
      Problem problem =
          matched.contains(rule) || rule.rawValue().isEmpty() ? null : unmatched(miss);
      if (problem != null && !isReadAsKey(rule, config)) {
        problems.put(rule.key(), lenient ? problem.as(Severity.NOTE) : problem);
      }
    }
    return problems;
  }

  private static boolean isReadAsKey(Entry rule, Config config) {
    return config.entries().stream()
        .anyMatch(entry -> ParsedText.names(entry.rawValue(), rule.key()));
  }

  /** Null where the rule may well be meant for another template. */
  private @Nullable Problem unmatched(Miss miss) {
    Pick pick = miss.pick();
    Component first = miss.components().get(0);
    String key = Spelling.of(pick.key());
    Set<String> keys = new HashSet<>();
    for (Component component : miss.components()) {
      component.settings().keySet().forEach(setting -> keys.add(setting.toString()));
      for (Property property : component.properties()) {
        keys.add(Spelling.of(property.descriptor().displayName()));
        keys.add(Spelling.of(property.key()));
      }
    }
    // The flow may omit the property that was meant, or hold it under another name.
    Map<String, Component> byType = new HashMap<>();
    miss.components().forEach(component -> byType.putIfAbsent(component.type(), component));
    if (pick.selector().reach() != Reach.ALL) {
      byType
          .values()
          .forEach(it -> flow.types.names(it).forEach(name -> keys.add(Spelling.of(name))));
    }
    // After nifi.service.db. the rest may name a service "db.backup" and its property.
    boolean named =
        pick.selector().reach() == Reach.NAME
            && (pick.selector().prefix().endsWith("].") || !key.contains("."));
    boolean certain =
        named
            || key.startsWith("@")
            || first.role() == Role.CONNECTION
            || first.role() == Role.REMOTE_GROUP
            || keys.stream()
                .anyMatch(real -> Nearest.isSlip(Spelling.loose(key), Spelling.loose(real)));
    if (!certain && (pick.selector().reach() == Reach.ALL || first.role() == Role.PARAMETERS)) {
      return null;
    }
    String noun =
        first.role() == Role.PARAMETERS
            ? "parameter"
            : key.startsWith("@") ? "setting" : "property";
    String offer = Nearest.offer(key, keys);
    String why = "matches no " + noun + (offer.isEmpty() ? advice(pick, first) : offer);
    return problem(Kind.UNMATCHED_RULE, pick, first, why)
        .as(certain ? Severity.ERROR : Severity.WARNING);
  }

  private String advice(Pick pick, Component component) {
    if (pick.key().startsWith("@")
        || !(component.role().hasType() || component.role() == Role.PARAMETERS)) {
      return "; it has " + component.settings().keySet();
    }
    return flow.takesDynamic(component)
        ? "; to add it, write " + pick.selector().prefix() + "+" + pick.key()
        : "; if the type has one that this flow omits, give the descriptors of your NiFi";
  }
}
