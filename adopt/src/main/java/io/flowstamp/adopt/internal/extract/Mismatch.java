package io.flowstamp.adopt.internal.extract;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.flowstamp.flow.Setting;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.FlowDiff;
import io.flowstamp.nifi.internal.definition.FlowDiff.Delta;
import io.flowstamp.nifi.internal.definition.FlowDiff.PropertyChanged;
import io.flowstamp.nifi.internal.definition.FlowDiff.SettingChanged;
import io.flowstamp.nifi.internal.definition.Pairing;
import io.flowstamp.nifi.internal.definition.Relationships;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.nifi.internal.document.Format;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Something of a copy that its stamped feed does not give back.
 *
 * @param element that of the copy, unless only the feed has it
 * @param key the property, parameter or field; empty for the whole element
 */
record Mismatch(Element element, String key) {

  /** Compares the whole documents of a pairing, from the stamped feed to the copy. */
  static List<Mismatch> between(Pairing pairing, Copy copy) {
    List<Mismatch> found = new ArrayList<>();
    for (Delta delta : FlowDiff.of(pairing).changes()) {
      if (Lineup.isShaping(delta.element())) {
        keyOf(pairing, delta).ifPresent(key -> found.add(new Mismatch(delta.element(), key)));
      }
    }
    FlowDefinition stamped = pairing.before();
    pairing
        .pairs()
        .forEach(
            (ours, theirs) -> {
              if (Lineup.isShaping(ours)) {
                compare(
                    Remainder.of(stamped, ours),
                    Remainder.of(copy.canvas(), theirs),
                    theirs,
                    found);
                compareContexts(stamped, ours, copy, theirs, found);
              }
            });
    compare(Remainder.beside(stamped), Remainder.beside(copy.canvas()), copy.flow().top(), found);
    return found;
  }

  private static Optional<String> keyOf(Pairing pairing, Delta delta) {
    if (delta instanceof PropertyChanged changed) {
      return Optional.of(changed.key()).filter(key -> !namesOneService(pairing, changed));
    } else if (delta instanceof SettingChanged changed) {
      return Optional.of(changed.field())
          .filter(field -> Remainder.isCompared(field) && !field.equals(Format.CONTEXT))
          .filter(
              field ->
                  !field.equals(Setting.AUTO_TERMINATE.field()) || !endAlike(pairing, changed));
    }
    return Optional.of("");
  }

  /** A relationship that has a connection does not end, whatever that list says. */
  private static boolean endAlike(Pairing pairing, SettingChanged changed) {
    return ends(pairing.before(), changed.before())
        .equals(ends(pairing.after(), changed.element()));
  }

  private static Set<String> ends(FlowDefinition flow, Element processor) {
    return Set.copyOf(Relationships.ends(flow, processor));
  }

  private static void compare(
      Map<String, Tree> ours, Map<String, Tree> theirs, Element element, List<Mismatch> found) {
    for (String field : Sets.union(ours.keySet(), theirs.keySet())) {
      if (!Remainder.text(ours.get(field)).equals(Remainder.text(theirs.get(field)))) {
        found.add(new Mismatch(element, field.replaceFirst("^parameter ", "")));
      }
    }
  }

  /** Outside services are found by name, and several identifiers may stand for one. */
  private static boolean namesOneService(Pairing pairing, PropertyChanged changed) {
    Optional<String> name = outside(pairing.before(), changed.before(), changed.values().from());
    return name.isPresent()
        && name.equals(outside(pairing.after(), changed.element(), changed.values().to()));
  }

  private static Optional<String> outside(FlowDefinition flow, Element user, @Nullable String id) {
    return Optional.ofNullable(id)
        .flatMap(it -> flow.service(user, it))
        .filter(service -> service.sort() == Sort.EXTERNAL_SERVICE)
        .map(Element::name);
  }

  private static void compareContexts(
      FlowDefinition stamped, Element group, Copy copy, Element original, List<Mismatch> found) {
    List<Element> ours = stamped.contexts(group);
    List<Element> theirs = copy.flow().contexts(original);
    // A file may name a context that it does not hold.
    if (ours.size() != theirs.size()
        || (ours.isEmpty() && !group.text(Format.CONTEXT).equals(original.text(Format.CONTEXT)))) {
      found.add(new Mismatch(original, Format.CONTEXT));
      return;
    }
    for (int i = 0; i < ours.size(); i++) {
      Element our = ours.get(i);
      Element their = theirs.get(i);
      // Files may give one name to contexts with different values. One server cannot.
      if (!our.name().equals(their.name()) && !our.name().endsWith(" - " + their.name())) {
        found.add(new Mismatch(their, "name"));
      }
      compare(Remainder.of(stamped, our), Remainder.of(copy.canvas(), their), their, found);
      compare(parameters(our), parameters(their), their, found);
    }
  }

  private static Map<String, Tree> parameters(Element context) {
    Map<String, String> values = context.properties();
    return Maps.toMap(context.keys(), name -> Tree.of("=" + values.getOrDefault(name, "\0")));
  }
}
