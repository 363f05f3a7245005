package io.flowstamp.history;

import com.github.javaparser.ast.Node;
import io.flowstamp.history.run.Named;
import io.flowstamp.history.run.Values;
import io.flowstamp.history.run.Values.Call;
import io.flowstamp.history.run.Values.Model;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Stands in for the configuration that NiFi hands to a migration, and records what is done to it.
 */
final class Migration implements Model {
  static final Set<String> CALLS =
      Set.of(
          "renameProperty",
          "removeProperty",
          "renameRelationship",
          "splitRelationship",
          "createControllerService");

  /** A rename, with the old and the new key, or a removal, with the one key. */
  private record Step(List<String> keys, boolean certain) {}

  private final List<Step> steps = new ArrayList<>();
  private final Set<Fact> others = new LinkedHashSet<>();
  private final IdentityHashMap<Node, Boolean> resolved;

  /** Notes in the map, for each call that is reached, whether its names were always known. */
  Migration(IdentityHashMap<Node, Boolean> resolved) {
    this.resolved = resolved;
  }

  @Override
  public Object answer(Call call) {
    if (CALLS.contains(call.method())) {
      resolved.merge(call.site(), record(call), Boolean::logicalAnd);
    } else if (call.method().matches("hasProperty|isPropertySet|get(Raw)?PropertyValue")
        && name(call.argument(0)) instanceof String key
        && !renamedTo(key)) {
      others.add(Fact.of(Fact.Kind.CONSULTS, key));
    }
    return Values.UNKNOWN;
  }

  private boolean renamedTo(String key) {
    return steps.stream().anyMatch(step -> step.certain && step.keys.lastIndexOf(key) == 1);
  }

  private static Object name(Object value) {
    return value instanceof Named named ? named.name() : value;
  }

  private boolean record(Call call) {
    boolean creates = call.method().equals("createControllerService");
    List<String> names = new ArrayList<>();
    for (Object value : creates ? List.of(call.argument(0)) : call.values()) {
      if (name(value) instanceof String name) {
        names.add(name);
      } else {
        // Shared code is given null for a property that its caller never had.
        return value == Values.NULL;
      }
    }
    if (call.method().endsWith("Property")) {
      steps.add(new Step(names, call.certain()));
    } else {
      others.add(new Fact(creates ? Fact.Kind.CREATES : Fact.Kind.RELATIONSHIP, names));
    }
    return true;
  }

  /** What becomes of each key in the end, and the other changes. */
  Set<Fact> facts() {
    Set<Fact> facts = new LinkedHashSet<>(others);
    for (Step step : steps) {
      if (step.certain) {
        facts.add(fate(step.keys.get(0)));
      } else {
        facts.add(new Fact(step.keys.size() == 2 ? Fact.Kind.ALIAS : Fact.Kind.REMOVES, step.keys));
      }
    }
    facts.removeIf(fact -> fact.names().size() == 2 && fact.name(0).equals(fact.name(1)));
    return facts;
  }

  private Fact fate(String original) {
    String key = original;
    for (Step step : steps) {
      if (step.certain && step.keys.get(0).equals(key)) {
        if (step.keys.size() == 1) {
          return Fact.of(Fact.Kind.REMOVES, original);
        }
        key = step.keys.get(1);
      }
    }
    return Fact.of(Fact.Kind.RENAMES, original, key);
  }
}
