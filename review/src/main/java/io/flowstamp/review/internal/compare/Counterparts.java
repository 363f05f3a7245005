package io.flowstamp.review.internal.compare;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.BiMap;
import com.google.common.collect.HashBiMap;
import com.google.common.collect.ImmutableBiMap;
import com.google.common.collect.ListMultimap;
import io.flowstamp.flow.Setting;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Pairing;
import io.flowstamp.nifi.internal.definition.Sort;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The pairs of a deployment, and those that only a reader sees. A deployment makes anew what has
 * moved to another group and a connection with another source, but each is one edit.
 */
final class Counterparts {
  private final Model before;
  private final Model after;
  private final Pairing templates;
  private final BiMap<Element, Element> pairs = HashBiMap.create();
  private final Set<Element> moved = new LinkedHashSet<>();

  private Counterparts(Model before, Model after, Pairing templates) {
    this.before = before;
    this.after = after;
    this.templates = templates;
  }

  static Counterparts of(Model before, Model after, Pairing templates) {
    Counterparts all = new Counterparts(before, after, templates);
    Pairing deployed = after.isStamped() ? Pairing.of(before.flow(), after.flow()) : templates;
    deployed.pairs().forEach(all::pairUnlessContext);
    all.pairContexts();
    all.pairMoved();
    all.pairConnections();
    return all;
  }

  Pairing pairing() {
    return new Pairing(before.flow(), after.flow(), ImmutableBiMap.copyOf(pairs));
  }

  /** Whether an element of the second flow was in another group. */
  boolean hasMoved(Element now) {
    return moved.contains(now);
  }

  private void pairUnlessContext(Element old, Element now) {
    if (old.sort() != Sort.PARAMETER_CONTEXT) {
      pair(old, now);
    }
  }

  private boolean pair(Element old, Element now) {
    boolean free = !pairs.containsKey(old) && !pairs.containsValue(now);
    if (free) {
      pairs.put(old, now);
    }
    return free;
  }

  // Those that are sent may bear the name of one feed.
  private void pairContexts() {
    for (Element origin : templates.before().all(Sort.PARAMETER_CONTEXT)) {
      Optional<Element> now = templates.after(origin).flatMap(after::sent);
      before.sent(origin).ifPresent(old -> now.ifPresent(it -> pair(old, it)));
    }
  }

  private void pairMoved() {
    Predicate<Element> drawn = it -> it.sort() != Sort.CONNECTION;
    pairBy(drawn, (flow, it) -> it.identifier().isEmpty() ? null : it.identifier());
    pairBy(it -> it.sort() == Sort.GROUP && !it.name().isBlank(), (flow, it) -> it.name());
  }

  private void pairConnections() {
    for (int ends : List.of(3, 1, 2)) {
      pairBy(it -> it.sort() == Sort.CONNECTION, (flow, it) -> route(flow, it, ends));
    }
  }

  /** The relationships of a connection with its source (1), its destination (2), or both. */
  @SuppressWarnings("ReferenceEquality") // The two sides may be one flow only if nothing differs.
  private @Nullable Object route(FlowDefinition flow, Element connection, int ends) {
    if (Stream.of(flow.source(connection), flow.destination(connection))
        .flatMap(Optional::stream)
        .anyMatch(end -> isLoneCopy(flow == before.flow() ? before : after, end))) {
      return null;
    }
    UnaryOperator<Optional<Element>> later =
        end -> flow == before.flow() ? end.map(pairs::get) : end;
    Optional<Element> source = later.apply(flow.source(connection));
    Optional<Element> destination = later.apply(flow.destination(connection));
    if ((ends != 2 && source.isEmpty()) || (ends != 1 && destination.isEmpty())) {
      return null;
    }
    return List.of(
        source.filter(it -> ends != 2),
        destination.filter(it -> ends != 1),
        Set.copyOf(connection.items(Setting.RELATIONSHIPS)));
  }

  /** The connections of one item of a list never become those of another. */
  private boolean isLoneCopy(Model model, Element end) {
    return !pairs.containsKey(end)
        && !pairs.containsValue(end)
        && Stream.concat(Stream.of(end), model.flow().parent(end).stream())
            .anyMatch(it -> !model.listsOf(it).isEmpty());
  }

  /** Pairs what is left on either side wherever a key fits just one on each. */
  private void pairBy(
      Predicate<Element> among, BiFunction<FlowDefinition, Element, @Nullable Object> key) {
    List<Element> gone = left(before.flow(), among.and(it -> !pairs.containsKey(it)));
    List<Element> come = left(after.flow(), among.and(it -> !pairs.containsValue(it)));
    ListMultimap<Object, Element> olds = index(before.flow(), gone, key);
    ListMultimap<Object, Element> news = index(after.flow(), come, key);
    for (Element old : gone) {
      List<?> own = keyOf(before.flow(), old, key);
      if (own != null && olds.get(own).size() == 1 && news.get(own).size() == 1) {
        pairAnew(old, news.get(own).get(0));
      }
    }
  }

  private void pairAnew(Element old, Element now) {
    Optional<Element> home = before.flow().parent(old).map(pairs::get);
    boolean elsewhere = !home.equals(after.flow().parent(now));
    if ((old.sort() == Sort.CONNECTION || elsewhere) && pair(old, now)) {
      if (old.sort() != Sort.CONNECTION) {
        moved.add(now);
      }
      if (!old.children().isEmpty()) {
        Pairing within = Pairing.of(before.flow().within(old), after.flow().within(now));
        old.tree().forEach(inner -> within.after(inner).ifPresent(it -> pair(inner, it)));
      }
    }
  }

  private static List<Element> left(FlowDefinition flow, Predicate<Element> unpaired) {
    return flow.top().tree().stream().filter(unpaired).toList();
  }

  private static ListMultimap<Object, Element> index(
      FlowDefinition flow,
      List<Element> elements,
      BiFunction<FlowDefinition, Element, @Nullable Object> key) {
    ListMultimap<Object, Element> index = ArrayListMultimap.create();
    for (Element element : elements) {
      List<?> own = keyOf(flow, element, key);
      if (own != null) {
        index.put(own, element);
      }
    }
    return index;
  }

  private static @Nullable List<?> keyOf(
      FlowDefinition flow,
      Element element,
      BiFunction<FlowDefinition, Element, @Nullable Object> key) {
    Object own = key.apply(flow, element);
    return own == null ? null : List.of(element.sort(), element.type(), own);
  }
}
