package io.flowstamp.adopt.internal.extract;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.flowstamp.adopt.internal.extract.Lineup.Row;
import io.flowstamp.adopt.internal.text.Column;
import io.flowstamp.flow.Setting;
import io.flowstamp.internal.nifitext.NifiText;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.Relationships;
import io.flowstamp.nifi.internal.definition.Sort;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds the relationships and prioritizers that a copy would not get from its template.
 *
 * @param keys the dynamic properties that each copy names in its own way, and so their routes
 */
record OwnLists(Lineup lineup, List<Slot> keys) {
  private static final List<Setting> LISTS =
      Stream.of(Setting.values()).filter(Setting::isList).toList();

  static boolean isSetByRule(String field) {
    return LISTS.stream().anyMatch(it -> it.field().equals(field));
  }

  /** A list as a rule gives it, the same for any order in which that does not count. */
  static String spelt(Element element, Setting list) {
    List<String> items = items(element, list);
    return list.spell(list == Setting.PRIORITIZERS ? items : items.stream().sorted().toList());
  }

  private static List<String> items(Element element, Setting list) {
    return element.items(list).stream().filter(it -> !it.isEmpty()).toList();
  }

  /** The value of each rule that an element needs, for each copy; empty where it needs none. */
  Map<Setting, Column> of(Element element) {
    Map<Setting, Column> rules = new EnumMap<>(Setting.class);
    boolean repeated =
        lineup.sections().stream()
            .anyMatch(it -> it.repeated() && it.lineup().elements().contains(element));
    for (Setting list : repeated ? List.<Setting>of() : LISTS) {
      List<String> cells = new ArrayList<>();
      for (int i = 0; i < lineup.size(); i++) {
        Optional<Element> own = lineup.rows().get(i).pairing().after(element);
        boolean differs = own.isPresent() && differs(element, own.get(), list, i);
        cells.add(differs ? NifiText.asConfiguration(list.spell(wanted(own.get(), list, i))) : "");
      }
      if (cells.stream().anyMatch(it -> !it.isEmpty())) {
        rules.put(list, new Column(cells));
      }
    }
    return rules;
  }

  /** A file may list a relationship as ended that has a connection, and a rule may not. */
  private List<String> wanted(Element own, Setting list, int copy) {
    List<String> items = new ArrayList<>(items(own, list));
    if (list == Setting.AUTO_TERMINATE) {
      items.removeAll(Relationships.connected(lineup.copies().get(copy).flow(), own));
    }
    return items;
  }

  private boolean differs(Element element, Element own, Setting list, int copy) {
    List<String> drawn = items(element, list);
    List<String> wanted = items(own, list);
    if (list == Setting.PRIORITIZERS) {
      return !drawn.equals(wanted);
    }
    Element step =
        element.sort() == Sort.CONNECTION
            ? lineup.model().source(element).orElse(element)
            : element;
    Set<String> stamped = new HashSet<>(Lists.transform(drawn, it -> named(step, it, copy)));
    if (list != Setting.AUTO_TERMINATE || element.sort() != Sort.PROCESSOR) {
      return !stamped.equals(Set.copyOf(wanted));
    }
    Row row = lineup.rows().get(copy);
    lineup.model().leaving(step).stream()
        .filter(it -> ends(it, row))
        .flatMap(it -> items(it, Setting.RELATIONSHIPS).stream())
        .map(it -> named(step, it, copy))
        // A route that the copy lacks is no relationship, so the bypass does not end it.
        .filter(wanted::contains)
        .forEach(stamped::add);
    Set<String> odd = Sets.symmetricDifference(stamped, Set.copyOf(wanted));
    return !odd.isEmpty() && !Relationships.connected(row.copy().flow(), own).containsAll(odd);
  }

  /** Whether a connection leads only to steps that a copy bypasses. */
  private boolean ends(Element connection, Row row) {
    return row.pairing().after(connection).isEmpty()
        && !row.omitted().containsKey(connection)
        && lineup
            .model()
            .destination(connection)
            .map(row.omitted()::get)
            .equals(Optional.of(Setting.BYPASS));
  }

  /** What stamping makes of a relationship for one copy. */
  private String named(Element step, String relationship, int copy) {
    return keys.stream()
        .filter(it -> it.element().equals(step) && it.key().equals(relationship))
        .map(it -> it.column().get(copy))
        .findFirst()
        .orElse(relationship);
  }
}
