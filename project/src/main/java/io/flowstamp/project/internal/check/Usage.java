package io.flowstamp.project.internal.check;

import com.google.common.collect.Multimap;
import com.google.common.collect.MultimapBuilder;
import io.flowstamp.config.Config;
import io.flowstamp.feeds.StampedFlow;
import io.flowstamp.flow.Component;
import io.flowstamp.internal.config.Entry;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.internal.rules.Selector;
import io.flowstamp.internal.rules.Spelling;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.nifi.internal.document.Flow;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import io.flowstamp.resolve.Change;
import io.flowstamp.resolve.Source;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Which keys and rules the checked flows use, and so which are misspelt, always beaten or idle. */
final class Usage {
  private final Map<String, Entry> declared = new LinkedHashMap<>();
  private final Set<String> used = new HashSet<>();
  private final Map<String, Change> beaten = new HashMap<>();
  private final Set<Flow> flows = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Multimap<String, Component> bySelector =
      MultimapBuilder.treeKeys().arrayListValues().build();
  private final Set<String> knownTypes = new HashSet<>();

  Usage(Descriptors target) {
    target
        .typeNames()
        .forEach(type -> knownTypes.add(Spelling.of(type.substring(type.lastIndexOf('.') + 1))));
  }

  void declare(Collection<Entry> entries) {
    entries.forEach(entry -> declared.putIfAbsent(entry.key(), entry));
  }

  void observe(StampedFlow flow) {
    if (flows.add(flow.template())) {
      for (Component component : flow.template().components()) {
        knownTypes.add(Spelling.of(component.simpleType()));
        Selector.of(component).forEach(selector -> bySelector.put(selector.prefix(), component));
      }
    }
    for (Change change : flow.resolution().outcomes()) {
      used.add(change.source().label());
      change.references().forEach(reference -> used.add(reference.name()));
      for (Source loser : change.lost()) {
        beaten.putIfAbsent(loser.label(), change);
      }
    }
  }

  List<Problem> problems(boolean withNotes) {
    List<Problem> problems = new ArrayList<>();
    for (Entry entry : declared.values()) {
      String key = entry.key();
      if (used.contains(key) || flows.isEmpty()) {
        continue;
      }
      if (key.startsWith("config.")) {
        problems.add(at(entry, Kind.UNUSED_KEY, "no checked flow uses " + key));
      } else if (Config.isRule(key)
          && !key.startsWith("nifi.rest.")
          && !entry.rawValue().isEmpty()) {
        idleRule(entry).ifPresent(problems::add);
      }
    }
    problems.removeIf(problem -> !withNotes && problem.severity() == Severity.NOTE);
    return problems;
  }

  private Optional<Problem> idleRule(Entry rule) {
    Change winner = beaten.get(rule.key());
    if (winner != null) {
      String message = rule.key() + " loses wherever it matches, as at " + winner.place();
      return Optional.of(at(rule, Kind.SHADOWED_RULE, message + " to " + winner.source()));
    }
    String spelt = Selector.spell(rule.key());
    boolean everywhere = spelt.startsWith(Selector.ALL_PROCESSORS);
    if (!everywhere && bySelector.keySet().stream().anyMatch(spelt::startsWith)) {
      // Resolving has said that it finds no property.
      return Optional.empty();
    }
    Optional<String> meant = everywhere ? meantProperty(spelt) : meantSelector(spelt);
    String offer = Nearest.offer(meant.stream().toList());
    return Optional.of(
        meant.isPresent()
            ? at(rule, Kind.MISSPELT_RULE, rule.key() + " matches nothing" + offer)
            : at(rule, Kind.UNUSED_RULE, "no checked flow has a component for " + rule.key()));
  }

  private Optional<String> meantProperty(String spelt) {
    String key = spelt.substring(Selector.ALL_PROCESSORS.length());
    return bySelector.get(Selector.ALL_PROCESSORS).stream()
        .flatMap(component -> component.properties().stream())
        .map(property -> Spelling.of(property.descriptor().displayName()))
        .filter(name -> isSlip(key, name))
        .map(name -> Selector.ALL_PROCESSORS + name)
        .findFirst();
  }

  /**
   * A selector that one slip turns into the rule's, of a component that has the rule's property.
   */
  private Optional<String> meantSelector(String spelt) {
    for (int dot = spelt.indexOf('.', "nifi.".length());
        dot >= 0;
        dot = spelt.indexOf('.', dot + 1)) {
      String typed = spelt.substring(0, dot + 1);
      String key = spelt.substring(dot + 1);
      for (Map.Entry<String, Component> selector : bySelector.entries()) {
        boolean otherType =
            knownTypes.contains(type(typed)) && !type(typed).equals(type(selector.getKey()));
        if (!otherType && isSlip(typed, selector.getKey()) && takes(selector.getValue(), key)) {
          return Optional.of(selector.getKey() + key);
        }
      }
    }
    return Optional.empty();
  }

  private static String type(String selector) {
    return selector.replaceFirst("^nifi\\.([^.\\[]*).*", "$1");
  }

  private static boolean takes(Component component, String key) {
    return key.startsWith("+")
        || key.startsWith("@")
        || !Spelling.match(key, component.properties()).isEmpty();
  }

  // Versions, and FTP and SFTP, differ by a letter on purpose.
  private static boolean isSlip(String typed, String real) {
    return Nearest.isSlip(typed, real) && !essence(typed).equals(essence(real));
  }

  private static String essence(String name) {
    return name.replace("sftp", "ftp").replaceAll("\\d", "").replaceAll("_[a-z](?=[\\]._]|$)", "_");
  }

  private static Problem at(Entry entry, Kind kind, String message) {
    return Problem.of(kind, entry.origin(), message);
  }
}
