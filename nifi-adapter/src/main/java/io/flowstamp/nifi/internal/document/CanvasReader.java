package io.flowstamp.nifi.internal.document;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Sets;
import com.google.common.primitives.Doubles;
import io.flowstamp.flow.Component;
import io.flowstamp.flow.Group;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.nifi.internal.document.Canvas.Connection;
import io.flowstamp.nifi.internal.document.Canvas.Form;
import io.flowstamp.nifi.internal.document.Canvas.Point;
import io.flowstamp.nifi.internal.document.Canvas.Shape;
import io.flowstamp.nifi.internal.document.Canvas.Sheet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Outlines a flow a second time, with the members that its drawing needs. */
final class CanvasReader {
  private static final Set<String> WANTED =
      Sets.union(
              Outline.WANTED,
              Set.of(
                  "position",
                  "x",
                  "y",
                  "width",
                  "height",
                  "labels",
                  "label",
                  "funnels",
                  "inputPorts",
                  "outputPorts",
                  "remoteProcessGroups",
                  "groupId",
                  "bends",
                  "selectedRelationships",
                  "annotationData"))
          .immutableCopy();

  private final Outline outline;
  private final IdentityHashMap<Node, Component> components = new IdentityHashMap<>();
  private final IdentityHashMap<Node, Group> groups = new IdentityHashMap<>();
  private final List<Node> groupOrder = new ArrayList<>();

  CanvasReader(Flow flow) {
    Outline own = flow.outline();
    byte[] bytes = own.syntax.bytes();
    Syntax syntax =
        flow.isXml()
            ? new XmlSyntax(flow.file(), bytes, WANTED)
            : new JsonSyntax(flow.file(), bytes, WANTED);
    outline = new Outline(flow.file(), syntax, Descriptors.none());
    // Both outlines list the same things in the same order; ids may be missing or repeated.
    for (int i = 0; i < own.components.size(); i++) {
      components.put(outline.nodes.get(outline.components.get(i)), own.components.get(i));
    }
    for (int i = 0; i < own.groups.size(); i++) {
      groupOrder.add(outline.groupNodes.get(outline.groups.get(i)));
      groups.put(groupOrder.get(i), own.groups.get(i));
    }
  }

  Canvas read() {
    Map<String, List<String>> inherited = new LinkedHashMap<>();
    outline.contexts.forEach(
        (name, node) -> inherited.put(name, texts(node.all("inheritedParameterContexts"))));
    Map<String, String> annotations = new HashMap<>();
    for (Node node : components.keySet()) {
      String data = node.within("config").text("annotationData");
      if (!data.isEmpty()) {
        annotations.put(node.id(), data);
      }
    }
    return new Canvas(
        groupOrder.stream().map(this::sheet).toList(),
        ImmutableMap.copyOf(inherited),
        Map.copyOf(annotations));
  }

  private Sheet sheet(Node group) {
    Node contents = group.within("contents");
    List<Shape> shapes = new ArrayList<>();
    Map<String, Integer> byId = new HashMap<>();
    for (Form form : Form.values()) {
      for (Node node : contents.all(list(form))) {
        byId.put(node.id(), shapes.size());
        for (Form port : List.of(Form.INPUT_PORT, Form.OUTPUT_PORT)) {
          node.within("contents").all(list(port)).forEach(p -> byId.put(p.id(), shapes.size()));
        }
        shapes.add(
            new Shape(
                form,
                node.text(form == Form.LABEL ? "label" : "name"),
                point(node.get("position")),
                size(form, node),
                form == Form.PROCESSOR ? components.get(node) : null,
                groups.get(node)));
      }
    }
    // An end that names nothing is not at a shape that has no id.
    byId.remove("");
    List<Connection> connections = new ArrayList<>();
    for (Node node : contents.all("connections")) {
      int from = end(node.get("source"), byId);
      int to = end(node.get("destination"), byId);
      String name =
          node.text("name").isBlank()
              ? String.join(", ", texts(node.all("selectedRelationships")))
              : node.text("name");
      if (from >= 0 && to >= 0) {
        List<Point> bends = node.all("bends").stream().map(CanvasReader::point).toList();
        connections.add(new Connection(from, to, name, bends));
      }
    }
    return new Sheet(
        Objects.requireNonNull(groups.get(group)), List.copyOf(shapes), List.copyOf(connections));
  }

  private static int end(Node end, Map<String, Integer> byId) {
    return byId.getOrDefault(end.id(), byId.getOrDefault(end.text("groupId"), -1));
  }

  private static String list(Form form) {
    return switch (form) {
      case LABEL -> "labels";
      case PROCESSOR -> "processors";
      case GROUP -> "processGroups";
      case REMOTE_GROUP -> "remoteProcessGroups";
      case INPUT_PORT -> "inputPorts";
      case OUTPUT_PORT -> "outputPorts";
      case FUNNEL -> "funnels";
    };
  }

  // Only a label's size is in the file; the others are those of NiFi's editor.
  private static Point size(Form form, Node node) {
    return switch (form) {
      case LABEL ->
          new Point(Math.max(number(node, "width"), 0), Math.max(number(node, "height"), 0));
      case PROCESSOR -> new Point(352, 128);
      case GROUP, REMOTE_GROUP -> new Point(384, 176);
      case INPUT_PORT, OUTPUT_PORT -> new Point(240, 48);
      case FUNNEL -> new Point(48, 48);
    };
  }

  private static Point point(Node node) {
    return new Point(number(node, "x"), number(node, "y"));
  }

  private static int number(Node node, String child) {
    Double value = Doubles.tryParse(node.text(child).strip());
    return value == null ? 0 : value.intValue();
  }

  private static List<String> texts(List<Node> nodes) {
    return nodes.stream().map(node -> Objects.requireNonNullElse(node.text, "")).toList();
  }
}
