package io.flowstamp.adopt.internal.extract;

import com.google.common.collect.ImmutableBiMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.flowstamp.flow.Setting;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.FlowDiff;
import io.flowstamp.nifi.internal.definition.FlowDiff.Added;
import io.flowstamp.nifi.internal.definition.FlowDiff.Delta;
import io.flowstamp.nifi.internal.definition.FlowDiff.Removed;
import io.flowstamp.nifi.internal.definition.FlowDiff.Rerouted;
import io.flowstamp.nifi.internal.definition.Pairing;
import io.flowstamp.nifi.internal.definition.Sort;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Elements of a template, each paired with what some copies have for it.
 *
 * @param shape tells its tactics from those of other lineups
 * @param model the flow that becomes the template
 * @param elements those of the model that each row has
 * @param contexts each parameter context of the model with that of each copy; none if the copies do
 *     not have them alike, and so choose among all of them by name
 * @param sections the other elements of the model, which a copy may lack or have several times
 */
record Lineup(
    long shape,
    FlowDefinition model,
    List<Element> elements,
    List<Row> rows,
    Map<Element, List<Element>> contexts,
    List<Section> sections) {

  /**
   * One copy, or one of its branches.
   *
   * @param pairing from the model to the copy
   * @param changes how its values and settings differ from the model's
   * @param omitted the elements of the model that a rule leaves out for it
   */
  record Row(Copy copy, Pairing pairing, List<Delta> changes, Map<Element, Setting> omitted) {}

  /** What may differ between copies of one shape. */
  private static final Set<Sort> SHAPELESS =
      EnumSet.of(Sort.LABEL, Sort.PARAMETER_CONTEXT, Sort.EXTERNAL_SERVICE);

  /** One lineup for each shape that some copies have. Its first copy is its model. */
  static List<Lineup> byShape(List<Copy> copies) {
    List<Lineup> lineups = new ArrayList<>();
    Copies.byShape(copies).forEach((shape, alike) -> lineups.addAll(of(shape, List.copyOf(alike))));
    return lineups;
  }

  /** One lineup, unless equal hashes hid that the graphs differ. */
  private static List<Lineup> of(long shape, List<Copy> copies) {
    List<Lineup> lineups = new ArrayList<>();
    for (List<Copy> left = copies; !left.isEmpty(); ) {
      List<Row> alike = new ArrayList<>();
      List<Copy> others = new ArrayList<>();
      FlowDefinition first = left.get(0).flow();
      for (Row row : left.parallelStream().map(copy -> row(first, copy)).toList()) {
        if (alike.isEmpty() || row.changes().stream().noneMatch(Lineup::changesShape)) {
          alike.add(row);
        } else {
          others.add(row.copy());
        }
      }
      List<Element> elements = first.elements().stream().filter(Lineup::isShaping).toList();
      lineups.add(new Lineup(shape, first, elements, alike, contexts(first, alike), List.of()));
      left = others;
    }
    return lineups;
  }

  private static Row row(FlowDefinition model, Copy copy) {
    Pairing pairing =
        model.equals(copy.flow())
            ? new Pairing(
                model, model, ImmutableBiMap.copyOf(Maps.toMap(model.elements(), it -> it)))
            : Pairing.byShape(model, copy.flow());
    return new Row(copy, pairing, FlowDiff.of(pairing).changes(), Map.of());
  }

  static boolean changesShape(Delta delta) {
    return (delta instanceof Added || delta instanceof Removed || delta instanceof Rerouted)
        && isShaping(delta.element());
  }

  static boolean isShaping(Element element) {
    return !SHAPELESS.contains(element.sort());
  }

  static Map<Element, List<Element>> contexts(FlowDefinition model, List<Row> rows) {
    Map<Element, List<Element>> all = new LinkedHashMap<>();
    for (Row row : rows) {
      Map<Element, Element> pairs = new LinkedHashMap<>();
      for (Element group : model.all(Sort.GROUP)) {
        List<Element> ours = model.contexts(group);
        List<Element> theirs =
            row.pairing().after(group).map(row.copy().flow()::contexts).orElse(null);
        for (int i = 0; theirs != null && i < Math.max(ours.size(), theirs.size()); i++) {
          if (ours.size() != theirs.size() || !canPair(pairs, ours.get(i), theirs.get(i))) {
            return Map.of();
          }
          pairs.put(ours.get(i), theirs.get(i));
        }
      }
      if (pairs.size() != row.copy().flow().all(Sort.PARAMETER_CONTEXT).size()) {
        return Map.of();
      }
      pairs.forEach((our, their) -> all.computeIfAbsent(our, it -> new ArrayList<>()).add(their));
    }
    for (List<Element> counterparts : all.values()) {
      // A context that some copies share and others do not would no longer be shared.
      int names = new HashSet<>(counterparts.stream().map(Element::name).toList()).size();
      boolean partly =
          names > 1 && names < rows.size() && new HashSet<>(counterparts).size() < rows.size();
      if (partly || counterparts.size() < rows.size()) {
        return Map.of();
      }
    }
    return all;
  }

  private static boolean canPair(Map<Element, Element> pairs, Element our, Element their) {
    return pairs.containsKey(our) ? their.equals(pairs.get(our)) : !pairs.containsValue(their);
  }

  int size() {
    return rows.size();
  }

  /** This lineup of one shape, with no more than so many copies. */
  Lineup first(int count) {
    List<Row> some = rows.subList(0, Math.min(count, size()));
    return new Lineup(shape, model, elements, some, contexts(model, some), sections);
  }

  /** That of each row. */
  List<Copy> copies() {
    return Lists.transform(rows, Row::copy);
  }

  /**
   * The template's identifier for each service above the copies, by name. It has those of all
   * copies, since a field may name any of them.
   */
  Map<String, String> outsideServices() {
    Map<String, String> ids = new LinkedHashMap<>();
    Set<String> taken = new HashSet<>(Lists.transform(model.elements(), Element::identifier));
    model.all(Sort.EXTERNAL_SERVICE).forEach(it -> ids.putIfAbsent(it.name(), it.identifier()));
    for (Copy copy : copies()) {
      for (Element service : copy.flow().all(Sort.EXTERNAL_SERVICE)) {
        ids.computeIfAbsent(
            service.name(),
            name ->
                taken.add(service.identifier()) ? service.identifier() : OuterServices.idOf(name));
      }
    }
    return ids;
  }

  /** Whether each copy has just what the model has. */
  boolean isPlain() {
    return model.equals(rows.get(0).copy().flow());
  }

  /** What one row has for an element of the model. */
  Element counterpart(Element element, int row) {
    List<Element> ofContext = contexts.get(element);
    return ofContext != null
        ? ofContext.get(row)
        : rows.get(row).pairing().after(element).orElseThrow();
  }
}
