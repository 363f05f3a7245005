package io.flowstamp.adopt.internal.extract;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Table;
import io.flowstamp.adopt.internal.extract.Slot.Part;
import io.flowstamp.adopt.internal.text.Column;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.ElementSettings;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.FlowDiff.Delta;
import io.flowstamp.nifi.internal.definition.FlowDiff.PropertyChanged;
import io.flowstamp.nifi.internal.definition.FlowDiff.SettingChanged;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.nifi.internal.document.Format;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Lists every value of a lineup, in the order of its first copy. */
final class Slots {

  private final Lineup lineup;
  private final Map<Element, Map<String, Map<Integer, PropertyChanged>>> properties =
      new HashMap<>();
  private final Table<Element, String, Boolean> settings = HashBasedTable.create();
  private final List<Slot> found = new ArrayList<>();

  /** The keys of the routes to repeated branches, which belong to those. */
  private final SetMultimap<Element, String> routes = HashMultimap.create();

  private final boolean choosesContexts;
  private final Map<String, String> outside;

  private Slots(Lineup lineup, Lineup whole) {
    this.lineup = lineup;
    this.choosesContexts = whole.contexts().isEmpty();
    this.outside = whole.outsideServices();
    for (Section section : whole.sections()) {
      section
          .routes()
          .forEach((connection, keys) -> routes.putAll(router(connection), keys.texts()));
    }
    for (int i = 0; i < lineup.size(); i++) {
      note(i, lineup.rows().get(i).changes());
    }
    for (Element element : lineup.elements()) {
      addSettings(element);
      addProperties(element);
      addRemainder(
          element,
          i -> Remainder.of(lineup.copies().get(i).canvas(), lineup.counterpart(element, i)));
    }
  }

  private Element router(Element connection) {
    return lineup.model().source(connection).orElseThrow();
  }

  /** Those of a section of a lineup. */
  static List<Slot> of(Section section, Lineup whole) {
    Lineup rows = section.lineup();
    Slots slots = new Slots(rows, whole);
    section
        .routes()
        .forEach(
            (connection, keys) -> {
              Element router = slots.router(connection);
              String key = Section.routeOf(connection);
              slots.add(router, Part.KEY, key, keys::get);
              slots.add(
                  router,
                  Part.VALUE,
                  key,
                  i -> rows.counterpart(router, i).properties().get(keys.get(i)));
            });
    return slots.found;
  }

  /** Those of what all copies have once. */
  static List<Slot> of(Lineup lineup) {
    Slots slots = new Slots(lineup, lineup);
    slots.addRemainder(
        lineup.model().top(), i -> Remainder.beside(lineup.copies().get(i).canvas()));
    lineup.contexts().forEach(slots::addContext);
    lineup
        .contexts()
        .forEach(
            (context, all) ->
                slots.addRemainder(
                    context, i -> Remainder.of(lineup.copies().get(i).canvas(), all.get(i))));
    if (lineup.contexts().isEmpty()) {
      contextsToChoose(lineup)
          .forEach(it -> slots.addContext(it, Collections.nCopies(lineup.size(), it)));
    }
    return slots.found;
  }

  /** The contexts of all copies, one of each name. */
  static List<Element> contextsToChoose(Lineup lineup) {
    Map<String, Element> named = new LinkedHashMap<>();
    lineup.model().all(Sort.PARAMETER_CONTEXT).forEach(it -> named.put(it.name(), it));
    for (Copy copy : lineup.copies()) {
      copy.flow().all(Sort.PARAMETER_CONTEXT).forEach(it -> named.putIfAbsent(it.name(), it));
    }
    return List.copyOf(named.values());
  }

  private void note(int copy, List<Delta> changes) {
    for (Delta delta : changes) {
      if (delta instanceof PropertyChanged changed) {
        properties
            .computeIfAbsent(changed.before(), element -> new LinkedHashMap<>())
            .computeIfAbsent(keyInModel(changed), key -> new HashMap<>())
            .put(copy, changed);
      } else if (delta instanceof SettingChanged changed) {
        settings.put(changed.before(), changed.field(), true);
      }
    }
  }

  // Copies that were made in different versions of NiFi may know a property by different names.
  private String keyInModel(PropertyChanged changed) {
    Element element = changed.before();
    if (element.keys().contains(changed.key())) {
      return changed.key();
    }
    var target = lineup.model().target();
    String current = target.currentKey(element.type(), changed.key());
    return element.keys().stream()
        .filter(key -> target.currentKey(element.type(), key).equals(current))
        .findFirst()
        .orElse(changed.key());
  }

  private void addSettings(Element element) {
    Set<String> fields = new LinkedHashSet<>(ElementSettings.of(element).keySet());
    fields.addAll(settings.row(element).keySet());
    fields.removeIf(field -> !Remainder.isCompared(field));
    if (!choosesContexts) {
      fields.remove(Format.CONTEXT);
    }
    for (String field : fields) {
      boolean differs = settings.contains(element, field);
      boolean structure =
          differs
              ? anyCopy(i -> lineup.counterpart(element, i).json().get(field).isContainer())
              : element.json().get(field).isContainer();
      if (differs && structure) {
        add(
            element,
            Part.STRUCTURE,
            field,
            i -> ElementSettings.of(lineup.counterpart(element, i)).get(field));
      } else if (differs) {
        add(
            element,
            Part.SETTING,
            field,
            i -> ElementSettings.valueOf(lineup.counterpart(element, i), field));
      } else if (!structure) {
        addFixed(element, Part.SETTING, field, element.text(field));
      }
    }
  }

  /** A placeholder may stand in any text but a type. */
  private void addRemainder(Element element, IntFunction<Map<String, Tree>> remainder) {
    Map<String, List<@Nullable String>> columns = new LinkedHashMap<>();
    Set<String> plain = new HashSet<>();
    for (int i = 0; i < lineup.size(); i++) {
      for (var field : remainder.apply(i).entrySet()) {
        columns
            .computeIfAbsent(field.getKey(), it -> each(row -> ""))
            .set(i, Remainder.text(field.getValue()));
        if (field.getValue().shape() == Tree.Shape.TEXT && !field.getKey().equals("type")) {
          plain.add(field.getKey());
        }
      }
    }
    columns.forEach(
        (field, values) -> {
          Slot slot =
              new Slot(
                  element, plain.contains(field) ? Part.SETTING : Part.STRUCTURE, field, values);
          if (slot.differs()) {
            found.add(slot);
          }
        });
  }

  private void addProperties(Element element) {
    Map<String, Map<Integer, PropertyChanged>> changed = properties.getOrDefault(element, Map.of());
    Map<String, String> own = element.properties();
    Set<String> keys = new LinkedHashSet<>(element.keys());
    keys.addAll(changed.keySet());
    // An export leaves a secret out with its key, and only the descriptor stays.
    element
        .json()
        .get("propertyDescriptors")
        .forEachField(
            (key, descriptor) -> {
              if (descriptor.get("sensitive").is(true)) {
                keys.add(key);
              }
            });
    keys.removeAll(routes.get(element));
    List<Slot> extras = new ArrayList<>();
    for (String key : keys) {
      Map<Integer, PropertyChanged> others = changed.get(key);
      String value = own.get(key);
      if (others == null) {
        Optional<Element> service =
            Optional.ofNullable(value).flatMap(it -> lineup.model().service(element, it));
        addFixed(
            element,
            service.isPresent() ? Part.SERVICE : Part.VALUE,
            key,
            service.map(Element::identifier).orElse(value));
        continue;
      }
      List<@Nullable String> values =
          each(
              i -> {
                PropertyChanged other = others.get(i);
                // Where a row agrees with the model, it still has its own identifier for a service.
                boolean id = value != null && lineup.model().service(element, value).isPresent();
                return other != null
                    ? other.values().to()
                    : id
                        ? lineup.counterpart(element, i).properties().getOrDefault(key, value)
                        : value;
              });
      if (anyCopy(i -> service(i, element, values.get(i)).isPresent())) {
        add(element, Part.SERVICE, key, i -> serviceName(i, element, values.get(i)));
      } else if (isExtra(element, key)) {
        extras.add(new Slot(element, Part.EXTRA, key, values));
      } else {
        found.add(new Slot(element, Part.VALUE, key, values));
      }
    }
    found.addAll(withKeysThatDiffer(extras));
  }

  private Optional<Element> service(int copy, Element user, @Nullable String value) {
    FlowDefinition flow = lineup.copies().get(copy).flow();
    return value == null ? Optional.empty() : flow.service(lineup.counterpart(user, copy), value);
  }

  /** What a feed calls the service: its name, if that is one and the same in each copy. */
  private @Nullable String serviceName(int copy, Element user, @Nullable String value) {
    Element service = service(copy, user, value).orElse(null);
    if (service == null) {
      return value;
    }
    String name = service.name();
    long inside =
        lineup.model().all(Sort.SERVICE).stream().filter(it -> it.name().equals(name)).count();
    if (service.sort() == Sort.EXTERNAL_SERVICE) {
      return inside == 0 ? name : outside.get(name);
    }
    Element ours = lineup.rows().get(copy).pairing().before(service).orElse(service);
    return inside > 1
            || outside.containsKey(name)
            || !ours.name().equals(name)
            || settings.contains(ours, "name")
        ? ours.identifier()
        : name;
  }

  /** NiFi lists each declared property even if it is unset, but other versions declare others. */
  private boolean isExtra(Element element, String key) {
    String version = element.json().get("bundle").get("version").text();
    boolean mixed =
        anyCopy(
            i ->
                !lineup
                    .counterpart(element, i)
                    .json()
                    .get("bundle")
                    .get("version")
                    .text()
                    .equals(version));
    return anyCopy(i -> !lineup.counterpart(element, i).keys().contains(key))
        && (!mixed || anyCopy(i -> lineup.counterpart(element, i).descriptor(key).dynamic()));
  }

  /**
   * Where each copy has as many keys that the others lack, and they read alike, they are the same
   * properties under keys that differ.
   */
  private List<Slot> withKeysThatDiffer(List<Slot> extras) {
    List<List<Slot>> byCopy = new ArrayList<>();
    for (int i = 0; i < lineup.size(); i++) {
      byCopy.add(new ArrayList<>());
    }
    for (Slot extra : extras) {
      IntStream.range(0, lineup.size())
          .filter(i -> extra.values().get(i) != null)
          .forEach(i -> byCopy.get(i).add(extra));
    }
    int count = byCopy.get(0).size();
    if (count == 0 || byCopy.stream().anyMatch(own -> own.size() != count)) {
      return extras;
    }
    byCopy.forEach(own -> own.sort((a, b) -> a.key().compareTo(b.key())));
    // The model may be another copy than the first, and its keys are the ones to rename.
    List<Slot> drawn =
        byCopy.stream()
            .filter(own -> own.stream().allMatch(it -> it.element().keys().contains(it.key())))
            .findFirst()
            .orElse(byCopy.get(0));
    List<Slot> slots = new ArrayList<>();
    Set<Column> words = new LinkedHashSet<>();
    for (int n = 0; n < count; n++) {
      int nth = n;
      Slot first = drawn.get(nth);
      Slot keys =
          new Slot(first.element(), Part.KEY, first.key(), each(i -> byCopy.get(i).get(nth).key()));
      words.add(keys.column().core());
      slots.add(keys);
      slots.add(
          new Slot(
              first.element(),
              Part.VALUE,
              first.key(),
              each(i -> byCopy.get(i).get(nth).values().get(i))));
    }
    return words.size() == 1 ? slots : extras;
  }

  private void addContext(Element context, List<Element> counterparts) {
    add(context, Part.SETTING, "name", i -> counterparts.get(i).name());
    Map<Element, Map<String, String>> values = new HashMap<>();
    Set<String> names = new LinkedHashSet<>();
    for (Element each : new LinkedHashSet<>(counterparts)) {
      values.put(each, each.properties());
      names.addAll(each.keys());
    }
    for (String name : names) {
      boolean everywhere = values.keySet().stream().allMatch(each -> each.keys().contains(name));
      add(
          context,
          everywhere ? Part.VALUE : Part.EXTRA,
          name,
          i -> values.getOrDefault(counterparts.get(i), Map.of()).get(name));
    }
  }

  private boolean anyCopy(IntPredicate test) {
    return IntStream.range(0, lineup.size()).anyMatch(test);
  }

  private List<@Nullable String> each(IntFunction<@Nullable String> value) {
    List<@Nullable String> values = new ArrayList<>(lineup.size());
    for (int i = 0; i < lineup.size(); i++) {
      values.add(value.apply(i));
    }
    return values;
  }

  private void add(Element element, Part part, String key, IntFunction<@Nullable String> value) {
    found.add(new Slot(element, part, key, each(value)));
  }

  private void addFixed(Element element, Part part, String key, @Nullable String value) {
    add(element, part, key, i -> value);
  }
}
