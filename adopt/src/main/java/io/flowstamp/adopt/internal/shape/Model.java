package io.flowstamp.adopt.internal.shape;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Streams;
import com.google.common.primitives.Doubles;
import io.flowstamp.flow.Setting;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import java.nio.charset.StandardCharsets;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** Writes a blueprint down as a flow. */
final class Model {
  /** Between a group's components and those that another flow adds beside them. */
  private static final int MARGIN = 600;

  private static final String POSITION = "position";
  private static final String TERMINATED = Setting.AUTO_TERMINATE.field();

  private final Blueprint blueprint;
  private final FlowDefinition first;
  private final Map<Element, String> ids = new HashMap<>();
  private final Map<Element, Link> links = new HashMap<>();
  private final ListMultimap<Element, Element> children = ArrayListMultimap.create();
  private final FlowDefinition flow;
  private final Map<Element, Element> written = new HashMap<>();

  Model(Blueprint blueprint) {
    this.blueprint = blueprint;
    this.first = blueprint.variants().get(0).own().flow();
    Set<String> taken = new HashSet<>();
    for (Sort sort : List.of(Sort.LABEL, Sort.EXTERNAL_SERVICE)) {
      first.all(sort).forEach(it -> taken.add(it.identifier()));
    }
    blueprint.nodes().stream().skip(1).forEach(node -> children.put(blueprint.parent(node), node));
    for (Link link : blueprint.links()) {
      children.put(link.group(), link.connection());
      links.put(link.connection(), link);
    }
    for (Element element :
        Iterables.concat(blueprint.nodes(), Lists.transform(blueprint.links(), Link::connection))) {
      String id = element.identifier();
      // Groups of one versioned flow hold the same identifiers, which a list does not bear.
      while (!taken.add(id)) {
        id = UUID.nameUUIDFromBytes(id.getBytes(StandardCharsets.UTF_8)).toString();
      }
      ids.put(element, id);
    }
    Tree snapshot = first.snapshot().with("flowContents", json(first.top()));
    for (Sort sort : List.of(Sort.EXTERNAL_SERVICE, Sort.PARAMETER_CONTEXT)) {
      snapshot = snapshot.with(sort.list(), beside(sort));
    }
    this.flow = first.with(snapshot);
    zip(first.top(), flow.top());
  }

  FlowDefinition flow() {
    return flow;
  }

  /** What a node or connection of the blueprint has become. */
  Element of(Element element) {
    return Objects.requireNonNull(written.get(element));
  }

  private boolean isAdded(Element element) {
    return !element.equals(first.top()) && first.parent(element).isEmpty();
  }

  /** Whether the first flow lacks an element, or has it under another identifier. */
  private boolean isNew(Element element) {
    return isAdded(element) || !element.identifier().equals(ids.get(element));
  }

  /** What the nodes use beside the top group. */
  private Tree beside(Sort sort) {
    Map<String, Tree> all = first.snapshot().get(sort.list()).fields();
    for (Element node : Iterables.filter(blueprint.nodes(), this::isAdded)) {
      FlowDefinition donor = blueprint.donor(node).own().flow();
      Stream.concat(
              donor.contexts(node).stream(),
              node.properties().values().stream().flatMap(it -> donor.service(node, it).stream()))
          .filter(it -> it.sort() == sort)
          .forEach(it -> all.putIfAbsent(it.identifier(), it.json()));
    }
    return Tree.of(all);
  }

  private void zip(Element node, Element element) {
    written.put(node, element);
    Multimaps.index(children.get(node), Element::sort)
        .asMap()
        .forEach(
            (sort, own) ->
                Streams.forEachPair(own.stream(), element.children(sort).stream(), this::zip));
  }

  private Tree json(Element element) {
    Link link = links.get(element);
    Tree json = link == null ? node(element) : connection(link);
    if (isNew(element)) {
      Element group = link == null ? blueprint.parent(element) : link.group();
      json =
          json.with("identifier", Tree.of(ids.get(element)))
              .with("instanceIdentifier", Tree.ABSENT)
              .with("groupIdentifier", Tree.of(ids.get(group)));
      json = link == null && !group.children().contains(element) ? aside(json, group) : json;
    }
    Set<Sort> sorts = EnumSet.noneOf(Sort.class);
    Iterables.concat(element.children(), children.get(element)).forEach(it -> sorts.add(it.sort()));
    sorts.remove(Sort.LABEL);
    for (Sort sort : sorts) {
      Stream<Element> own = children.get(element).stream().filter(it -> it.sort() == sort);
      json = json.with(sort.list(), Tree.of(own.map(this::json).toList()));
    }
    return json;
  }

  /** Where another flow has a node, something else may stand in this one. */
  private Tree aside(Tree json, Element group) {
    double right = 0;
    for (Element other : group.children()) {
      right = Math.max(right, coordinate(other.json(), "x"));
    }
    long earlier =
        children.get(group).stream()
            .filter(it -> it.sort() != Sort.SERVICE && !group.children().contains(it))
            .takeWhile(it -> !json.get("identifier").text().equals(ids.get(it)))
            .count();
    double top =
        group.children(Sort.PROCESSOR).stream()
            .mapToDouble(it -> coordinate(it.json(), "y"))
            .min()
            .orElse(0);
    return json.get(POSITION).isNothing()
        ? json
        : json.with(
            POSITION,
            Tree.of(ImmutableMap.of("x", right + MARGIN, "y", top + earlier * MARGIN / 3.0)));
  }

  private static double coordinate(Tree json, String axis) {
    return Objects.requireNonNullElse(Doubles.tryParse(json.get(POSITION).get(axis).text()), 0.0);
  }

  private Tree node(Element node) {
    Tree json = node.json();
    Map<String, Tree> properties = json.get("properties").fields();
    properties.replaceAll(
        (key, value) ->
            blueprint.service(node, value.text()).map(it -> Tree.of(ids.get(it))).orElse(value));
    Map<String, Tree> descriptors = json.get("propertyDescriptors").fields();
    Set<String> connected = new HashSet<>();
    Set<String> folded = new HashSet<>();
    Folded own = blueprint.donor(node).own();
    for (Link link : own.links()) {
      if (link.from().equals(node)) {
        own.instances(link.connection()).forEach(it -> folded.addAll(Link.relationships(it)));
      }
    }
    blueprint.links().stream()
        .filter(link -> link.from().equals(node))
        .forEach(link -> connected.addAll(link.relationships()));
    // The routes to the other branches go with those.
    folded.removeAll(connected);
    properties.keySet().removeAll(folded);
    descriptors.keySet().removeAll(folded);
    if (node.sort() == Sort.PROCESSOR) {
      Stream<Tree> ends = json.get(TERMINATED).items().stream();
      json =
          json.with(
              TERMINATED, Tree.of(ends.filter(it -> !connected.contains(it.text())).toList()));
    }
    return node.keys().isEmpty() || node.sort() == Sort.GROUP
        ? json
        : json.with("properties", Tree.of(properties))
            .with("propertyDescriptors", Tree.of(descriptors));
  }

  private Tree connection(Link link) {
    Tree json = link.connection().json();
    Tree rewired = json.with("source", end(link.from())).with("destination", end(link.to()));
    boolean stays = Stream.of(link.connection(), link.from(), link.to()).noneMatch(this::isNew);
    return stays ? json : rewired.with("bends", Tree.of(List.of()));
  }

  private Tree end(Element node) {
    Element group = blueprint.parent(node);
    return Tree.of(Map.of("id", String.valueOf(ids.get(node))))
        .with(
            "type",
            Tree.of((group.sort() == Sort.REMOTE_GROUP ? "REMOTE_" : "") + node.sort().name()))
        .with("groupId", Tree.of(ids.get(group)))
        .with("name", Tree.of(node.name()));
  }
}
