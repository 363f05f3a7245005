package io.flowstamp.adopt.internal.pull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.graph.Traverser;
import io.flowstamp.flow.Setting;
import io.flowstamp.internal.lists.Copy;
import io.flowstamp.internal.nifitext.NifiText;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What people added to the copies of a repeated branch. A component with its item in its name joins
 * the template's one branch, and what was added alike to several copies is added once.
 */
final class Additions {
  private static final Set<Sort> REPEATABLE =
      Set.of(Sort.PROCESSOR, Sort.GROUP, Sort.INPUT_PORT, Sort.OUTPUT_PORT);

  private final Counterparts way;
  private final FlowDefinition live;
  private final ListMultimap<Element, Element> upstream = ArrayListMultimap.create();
  private final ListMultimap<Element, Element> downstream = ArrayListMultimap.create();
  private final Map<Element, Element> firsts = new HashMap<>();

  Additions(Counterparts way) {
    this.way = way;
    this.live = way.live();
    for (Element connection : live.all(Sort.CONNECTION)) {
      List<Element> ends = endsOf(connection).stream().map(this::outermost).toList();
      if (ends.size() == 2) {
        downstream.put(ends.get(0), ends.get(1));
        upstream.put(ends.get(1), ends.get(0));
      }
    }
    Map<Object, Element> bySignature = new HashMap<>();
    for (Element added : Iterables.filter(live.top().tree(), this::isNew)) {
      Element first = bySignature.computeIfAbsent(signature(added), any -> added);
      if (!itemsOf(first).equals(itemsOf(added))) {
        firsts.put(added, first);
      }
    }
  }

  private boolean isNew(Element element) {
    return way.deployed().after(element).isEmpty();
  }

  /** A new group stands for its ports. */
  private Element outermost(Element end) {
    return live.parent(end).filter(this::isNew).orElse(end);
  }

  private List<Element> endsOf(Element element) {
    return element.sort() == Sort.CONNECTION
        ? Stream.concat(live.source(element).stream(), live.destination(element).stream()).toList()
        : List.of();
  }

  /** Whether the template gets it by way of its like in another copy. */
  boolean isAgain(Element element) {
    return firsts.containsKey(element);
  }

  /** The identifier that an element on the canvas has, or gets, in the template. */
  String identifier(Element element) {
    return way.identifier(firsts.getOrDefault(element, element));
  }

  /** A text of a new element, with placeholders for the items of the copy that it belongs to. */
  String withPlaceholders(Element element, String text) {
    String written = NifiText.asTemplate(text);
    if (isNew(element) && !NifiText.hasExpression(text)) {
      for (Map.Entry<String, String> item : itemsOf(element).entrySet()) {
        written =
            word(item.getValue())
                .matcher(written)
                .replaceAll(Matcher.quoteReplacement(placeholder(item.getKey())));
      }
    }
    return written;
  }

  private String placeholder(String list) {
    List<Tree> items =
        way.stamped()
            .feed()
            .map(it -> it.items(Copy.NONE.fieldOf(list).replace(Copy.EACH, "[0]")))
            .orElse(List.of());
    return "${"
        + list
        + items.stream()
            .flatMap(it -> it.fields().keySet().stream())
            .findFirst()
            .map("."::concat)
            .orElse("")
        + "}";
  }

  /** The relationships of a connection on the canvas, as the template spells them. */
  List<String> relationships(Element connection) {
    Optional<Element> source = live.source(connection).flatMap(way.deployed()::after);
    return connection.items(Setting.RELATIONSHIPS).stream()
        .map(it -> source.map(known -> way.spelling(known, it)).orElse(it))
        .distinct()
        .toList();
  }

  /** Why the template cannot say what an edit of the connections means for all copies. */
  Optional<String> whyNot(CanvasEdit edit) {
    Element element = edit.live();
    List<Map<String, String>> ends = endsOf(element).stream().map(this::itemsOf).toList();
    if (ends.size() == 2 && !holds(ends.get(0), ends.get(1)) && !holds(ends.get(1), ends.get(0))) {
      return Optional.of("it joins the copies for two items, where a template joins item to item");
    }
    Map<String, String> own = itemsOf(element);
    Set<Map<String, String>> before = reached(element, upstream::get);
    before.retainAll(reached(element, downstream::get));
    return before.stream()
        .filter(items -> isNew(element) && !holds(own, items))
        .findFirst()
        .map(
            items ->
                "it stands within the branch for %s, and would take the FlowFiles of all branches to all; to give each its own, put that item into its name"
                    .formatted(Iterables.getLast(items.values())));
  }

  private static boolean holds(Map<String, String> items, Map<String, String> others) {
    return items.entrySet().containsAll(others.entrySet());
  }

  private Map<String, String> itemsOf(Element element) {
    Element stamped = way.deployed().after(element).orElse(null);
    if (stamped != null) {
      return way.itemsOf(stamped);
    }
    Map<String, String> around = live.parent(element).map(this::itemsOf).orElse(Map.of());
    Stream<Map<String, String>> candidates =
        REPEATABLE.contains(element.sort())
            ? reached(element, it -> Iterables.concat(upstream.get(it), downstream.get(it)))
                .stream()
                .filter(
                    items ->
                        Maps.difference(items, around).entriesOnlyOnLeft().values().stream()
                            .allMatch(it -> word(it).matcher(element.name()).find()))
            : endsOf(element).stream().map(this::itemsOf);
    return candidates
        .filter(it -> it.size() > around.size())
        .max(Comparator.comparingInt(Map::size))
        .orElse(around);
  }

  /** The items of the copies that a new element leads to, directly or through other new ones. */
  private Set<Map<String, String>> reached(
      Element start, Function<Element, Iterable<Element>> next) {
    Set<Map<String, String>> items = new LinkedHashSet<>();
    Traverser.<Element>forGraph(it -> isNew(it) ? next.apply(it) : List.of())
        .breadthFirst(start)
        .forEach(it -> way.deployed().after(it).map(way::itemsOf).ifPresent(items::add));
    return items;
  }

  /** Equal for elements that are one in the template. */
  private Object signature(Element element) {
    if (!isNew(element)) {
      return way.ofLive(element).orElse(element);
    } else if (element.sort() == Sort.CONNECTION) {
      return List.of(
          endsOf(element).stream().map(this::signature).toList(), relationships(element));
    }
    return List.of(
        signature(live.parent(element).orElseThrow()),
        element.kind(),
        withPlaceholders(element, element.name()));
  }

  /** Finds a text where it is no part of a longer word. */
  static Pattern word(String text) {
    return Pattern.compile("(?<![\\p{L}\\p{N}])" + Pattern.quote(text) + "(?![\\p{L}\\p{N}])");
  }
}
