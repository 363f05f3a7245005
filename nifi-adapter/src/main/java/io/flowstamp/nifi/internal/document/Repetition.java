package io.flowstamp.nifi.internal.document;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multiset;
import io.flowstamp.flow.Component.Role;
import io.flowstamp.internal.lists.Copy;
import io.flowstamp.metadata.Feed;
import io.flowstamp.nifi.internal.document.Node.Entry;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a template repeats over the lists of a feed. Immutable. */
public final class Repetition {
  /**
   * How one node is repeated.
   *
   * @param lists those that it is repeated over, with those of all around it first
   * @param spelling the name or key that holds the list; empty if it only follows others
   * @param layout where the copies of a component or connection go; null for anything else
   */
  record Repeat(List<String> lists, String spelling, @Nullable Layout layout) {}

  private static final Layout IN_PLACE = new Layout("", 0, ImmutableSortedSet.of());
  private static final List<String> REPEATED =
      List.of(
          "processors",
          "controllerServices",
          "inputPorts",
          "outputPorts",
          "processGroups",
          "funnels");
  private static final List<String> FOLLOWING = List.of("labels", "remoteProcessGroups");

  final Flow flow;
  final Syntax index;
  final Format format;
  final Map<Node, Repeat> repeats = new HashMap<>();

  /** The names of repeated funnels, which NiFi has no use for. */
  final Set<Node> omitted = new HashSet<>();

  /** The repeated properties of each component. */
  final ListMultimap<Node, Repeat> properties = ArrayListMultimap.create();

  /** The lists that the owner of each identifier is repeated over. */
  final Map<String, List<String>> owners = new HashMap<>();

  /** How many components, connections and properties are repeated over the same lists. */
  final Multiset<List<String>> weights = LinkedHashMultiset.create();

  private final List<String> lists;

  /** Those whose items stand whole in a name or key. */
  private final Set<String> naming = new HashSet<>();

  private Repetition(Flow flow) {
    this.flow = flow;
    this.index = flow.index();
    Snapshot snapshot = Snapshot.of(flow.file(), index);
    this.format = snapshot.format();
    group(snapshot.top(), List.of());
    this.lists = weights.elementSet().stream().flatMap(List::stream).distinct().toList();
    for (String spelling : spellings()) {
      lists.stream().filter(it -> spelling.contains(it + "}")).forEach(naming::add);
    }
  }

  /**
   * That of a template, if it repeats anything.
   *
   * @throws FlowstampException if what it repeats cannot be connected
   */
  public static Optional<Repetition> of(Flow flow) {
    boolean may =
        flow.components().stream()
            .flatMap(component -> component.texts().stream())
            .anyMatch(text -> String.valueOf(text.value()).contains(Copy.EACH));
    return may
        ? Optional.of(new Repetition(flow)).filter(it -> !it.lists.isEmpty())
        : Optional.empty();
  }

  /**
   * The items of a feed's lists.
   *
   * @throws FlowstampException if one is missing or too long, or does not tell its items apart
   */
  public Items itemsOf(Feed feed) {
    return Items.of(feed, lists, naming);
  }

  /**
   * The template with a copy for each item, for all feeds of this {@link Items#shape}.
   *
   * @throws FlowstampException if it is past a limit, or something single uses a copy
   */
  public Expansion expand(Items items) {
    return new Expander(this, items).expansion();
  }

  /** The names and keys that hold a list. */
  public Set<String> spellings() {
    return repeats.values().stream()
        .map(Repeat::spelling)
        .filter(it -> !it.isEmpty())
        .collect(Collectors.toSet());
  }

  private void group(Node group, List<String> outer) {
    keys(group, Role.VARIABLES, outer);
    Map<Node, List<String>> repeated = new LinkedHashMap<>();
    List<Node> placed = new ArrayList<>();
    List<Node> others = new ArrayList<>();
    for (String list : Iterables.concat(REPEATED, FOLLOWING)) {
      for (Node element : format.all(group, list)) {
        List<String> own = REPEATED.contains(list) ? within(outer, element.text("name")) : outer;
        own(element, own);
        if (own.size() > outer.size()) {
          repeated.put(element, own);
        } else if (!Copy.listsOf(element.text("name")).isEmpty()) {
          repeats.put(element, new Repeat(own, element.text("name"), IN_PLACE));
        }
        if (!list.equals("labels") && !list.equals("controllerServices")) {
          (repeated.containsKey(element) ? placed : others).add(element);
        }
        switch (list) {
          case "processGroups" -> group(element, own);
          case "funnels" ->
              omitted.add(repeated.containsKey(element) ? element.get("name") : Node.ABSENT);
          case "processors", "controllerServices" -> keys(element, Role.PROCESSOR, own);
          case "remoteProcessGroups" ->
              Iterables.concat(
                      format.all(element, "inputPorts"), format.all(element, "outputPorts"))
                  .forEach(port -> own(port, own));
          default -> {}
        }
      }
    }

    Layout layout = Layout.of(placed, others);
    repeated.forEach((it, own) -> repeats.put(it, new Repeat(own, it.text("name"), layout)));

    format.all(group, "connections").forEach(it -> connection(it, outer, layout));
  }

  private static List<String> within(List<String> outer, String text) {
    return ImmutableSet.copyOf(Iterables.concat(outer, Copy.listsOf(text))).asList();
  }

  private void own(Node element, List<String> lists) {
    weights.add(lists, lists.isEmpty() ? 0 : 1);
    for (String id : Identifiers.ofElement(element)) {
      List<String> other = owners.put(id, lists);
      if (other != null && !other.equals(lists)) {
        throw refusal(
            element,
            "it has the identifier of another component that is not repeated as it is; make one of them anew on the canvas");
      }
    }
  }

  private void keys(Node component, Role role, List<String> outer) {
    for (Entry entry : format.entries(component, role)) {
      if (repeat(entry.holder(), entry.key(), outer)) {
        Repeat property = Objects.requireNonNull(repeats.get(entry.holder()));
        properties.put(component, property);
        weights.add(property.lists());
      }
    }
    format.descriptors(component).forEach(told -> repeat(told.holder(), told.key(), outer));
    echoes(component, outer);
    echoes(component.get("config"), outer);
  }

  private void echoes(Node holder, List<String> outer) {
    for (String list : Format.ECHOES) {
      for (Node echo : holder.all(format.name(list))) {
        if (repeat(echo, echo.text == null ? echo.text("name") : echo.text, outer)) {
          weights.add(Objects.requireNonNull(repeats.get(echo)).lists());
        }
      }
    }
  }

  private boolean repeat(Node node, String key, List<String> outer) {
    boolean repeated = !Copy.listsOf(key).isEmpty();
    if (repeated) {
      repeats.put(node, new Repeat(within(outer, key), key, null));
    }
    return repeated;
  }

  private void connection(Node connection, List<String> outer, Layout layout) {
    List<String> from = owners.getOrDefault(format.end(connection, "source"), outer);
    List<String> to = owners.getOrDefault(format.end(connection, "destination"), outer);
    if (!from.containsAll(to) && !to.containsAll(from)) {
      throw refusal(
          connection,
          "this connection joins the copies for %s to those for %s, which have no item in common; to send each to all, put a funnel between them"
              .formatted(Iterables.getLast(from), Iterables.getLast(to)));
    }
    List<String> own = from.containsAll(to) ? from : to;
    own(connection, own);
    echoes(connection, own);
    if (!own.isEmpty()) {
      String name = connection.text("name");
      String spelling = Copy.listsOf(name).isEmpty() ? "" : name;
      repeats.put(connection, new Repeat(own, spelling, from.equals(to) ? layout : IN_PLACE));
    }
  }

  FlowstampException refusal(Node node, String message) {
    return new FlowstampException(Kind.NOT_ALLOWABLE, node.location(flow.file()), message);
  }
}
