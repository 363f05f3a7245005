package io.flowstamp.nifi.internal.definition;

import io.flowstamp.flow.Setting;
import io.flowstamp.internal.tree.Tree;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A flow's elements with all that links them, as one pairing works on it. */
final class Graph {
  /** Beyond this many steps from a vertex, pairing by neighbours does the telling apart. */
  private static final int ROUNDS = 100;

  static final String CHILD = "child";

  /** Only what is {@code shaping} counts for the shape: containment and connections. */
  record Link(String label, Vertex to, boolean shaping) {}

  /** An element, and its counterpart once that is found. */
  final class Vertex {
    final Element element;
    String kind = "";
    final List<Link> links = new ArrayList<>(4);
    final List<Vertex> ends = new ArrayList<>(0);
    String relationships = "";
    Vertex parent = this;
    @Nullable Vertex partner;

    /** The same on both sides of a pair, and 0 until then. */
    int pair;

    private final Map<String, String> texts = new HashMap<>();
    private int values;
    private int likeness;
    private long shape;
    private long next;

    Vertex(Element element) {
      this.element = element;
    }

    /** The pair that a connection starts at. */
    int source() {
      return ends.isEmpty() ? 0 : ends.get(0).pair;
    }

    /** A connection goes by the names of its ends. */
    String name() {
      return ends.size() == 2 ? ends.get(0).name() + "\n" + ends.get(1).name() : element.name();
    }

    /** A hash of its properties, but for the ids of services. */
    int values() {
      return ends.size() == 2 ? 31 * ends.get(0).values + ends.get(1).values : values;
    }

    /** Whether another has those of its values that tell it from its namesakes. */
    boolean mayBe(Vertex other) {
      return texts.entrySet().stream()
          .filter(
              own -> !own.getValue().equals(other.texts.getOrDefault(own.getKey(), own.getValue())))
          .allMatch(
              own ->
                  parent.links.stream()
                      .map(Link::to)
                      .filter(it -> it.kind.equals(kind) && it.name().equals(name()))
                      .allMatch(it -> own.getValue().equals(it.texts.get(own.getKey()))));
    }

    /** As {@link #values}, but for the words of the top group's name, which a copy changes. */
    int likeness() {
      if (likeness == 0) {
        texts.forEach((key, value) -> likeness += withoutOwnWords(key + " " + value));
      }
      return likeness;
    }

    /** A hash of its name, but for those words. */
    int title() {
      return withoutOwnWords(element.name());
    }

    /** A hash of the graph as seen from here. */
    long shape() {
      if (!refined) {
        refine();
      }
      return shape;
    }
  }

  final Map<Element, Vertex> vertices = new LinkedHashMap<>();
  private final Set<Integer> ownWords = new HashSet<>();
  private boolean refined;

  static Graph of(FlowDefinition flow) {
    Graph graph = new Graph();
    forEachWord(flow.top().name(), graph.ownWords::add);
    flow.elements().forEach(graph::vertex);
    flow.elements().forEach(element -> graph.link(flow, element));
    return graph;
  }

  private int withoutOwnWords(String text) {
    int[] hash = {0};
    forEachWord(
        text, word -> hash[0] = ownWords.contains(word) ? hash[0] : (int) mix(hash[0], word));
    return hash[0];
  }

  /** Visits a hash of each word, whatever its case. */
  private static void forEachWord(String text, IntConsumer visitor) {
    int word = 0;
    for (int i = 0; i <= text.length(); i++) {
      if (i < text.length() && Character.isLetterOrDigit(text.charAt(i))) {
        word = 31 * word + Character.toLowerCase(text.charAt(i));
      } else if (word != 0) {
        visitor.accept(word);
        word = 0;
      }
    }
  }

  Vertex vertex(Element element) {
    return vertices.computeIfAbsent(element, Vertex::new);
  }

  private void link(FlowDefinition flow, Element element) {
    Vertex vertex = vertex(element);
    String type =
        element.sort() == Sort.EXTERNAL_SERVICE
            ? element.name()
            : flow.target().currentTypeName(element.type());
    vertex.kind = element.sort().name() + type;
    vertex.parent = vertex(flow.parent(element).orElse(flow.top()));
    link(
        vertex.parent,
        CHILD,
        element,
        flow.parent(element).isPresent() && element.sort() != Sort.LABEL);
    if (element.sort() == Sort.CONNECTION) {
      flow.source(element).ifPresent(end -> vertex.ends.add(link(vertex, "source", end, true)));
      flow.destination(element)
          .ifPresent(end -> vertex.ends.add(link(vertex, "destination", end, true)));
      // A relationship that a dynamic property makes is a name of the user's, and no part of the
      // shape.
      Tree routes = flow.source(element).map(it -> it.json().get("properties")).orElse(Tree.ABSENT);
      vertex.relationships =
          element.items(Setting.RELATIONSHIPS).stream()
              .map(name -> routes.get(name).isNothing() ? name : "*")
              .sorted()
              .collect(Collectors.joining());
    } else if (element.sort() == Sort.GROUP) {
      flow.contexts(element).stream().limit(1).forEach(it -> link(vertex, "context", it, false));
    }
    element
        .properties()
        .forEach(
            (key, value) ->
                flow.service(element, value)
                    .ifPresentOrElse(
                        service -> link(vertex, "uses " + key, service, false),
                        () -> {
                          vertex.values += Objects.hash(key, value);
                          vertex.texts.put(key, value);
                        }));
  }

  private Vertex link(Vertex from, String label, Element element, boolean shaping) {
    Vertex to = vertex(element);
    from.links.add(new Link(label, to, shaping));
    to.links.add(new Link("of " + label, from, shaping));
    return to;
  }

  // Colour refinement: each round mixes in the neighbours, until that tells no more vertices apart.
  private void refine() {
    refined = true;
    vertices.values().forEach(v -> v.shape = mix(v.kind.hashCode(), v.relationships.hashCode()));
    List<Vertex> shaped =
        vertices.values().stream().filter(v -> v.links.stream().anyMatch(Link::shaping)).toList();
    Set<Long> classes = new HashSet<>();
    for (int round = 0, before = -1; round < ROUNDS && classes.size() > before; round++) {
      before = classes.size();
      classes.clear();
      for (Vertex vertex : shaped) {
        vertex.next = mix(vertex.shape, 0);
        for (Link link : vertex.links) {
          vertex.next += link.shaping() ? mix(link.to().shape, link.label().hashCode()) : 0;
        }
        classes.add(vertex.next);
      }
      shaped.forEach(vertex -> vertex.shape = vertex.next);
    }
  }

  private static long mix(long one, int other) {
    return new SplittableRandom(one * 31 + other).nextLong();
  }
}
