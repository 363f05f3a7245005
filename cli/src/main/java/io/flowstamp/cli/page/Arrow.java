package io.flowstamp.cli.page;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import io.flowstamp.cli.page.Shape.Point;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The line of a connection.
 *
 * @param points as an SVG polyline takes them
 * @param middle where its name stands
 */
record Arrow(int from, int to, String name, String points, Point middle) {
  private static final int LONGEST_NAME = 32;
  private static final int LOOP = 70;

  /** The connections of a group. One at a port of an inner group ends at that group. */
  static List<Arrow> within(FlowDefinition flow, Element group, List<Shape> shapes) {
    Map<Element, Integer> places = new HashMap<>();
    for (int i = 0; i < shapes.size(); i++) {
      places.put(shapes.get(i).element(), i);
      for (Element inner : shapes.get(i).element().children()) {
        places.put(inner, i);
      }
    }
    List<Arrow> arrows = new ArrayList<>();
    for (Element connection : group.children(Sort.CONNECTION)) {
      int from = flow.source(connection).map(places::get).orElse(-1);
      int to = flow.destination(connection).map(places::get).orElse(-1);
      if (from >= 0 && to >= 0) {
        arrows.add(of(connection, from, to, shapes));
      }
    }
    return arrows;
  }

  private static Arrow of(Element connection, int from, int to, List<Shape> shapes) {
    Shape source = shapes.get(from);
    Shape target = shapes.get(to);
    List<Point> line = new ArrayList<>();
    connection.json().get("bends").items().forEach(bend -> line.add(Point.of(bend)));
    String name =
        connection.name().isBlank()
            ? connection.json().get("selectedRelationships").items().stream()
                .map(Tree::text)
                .collect(joining(", "))
            : connection.name();
    if (line.isEmpty() && from == to) {
      int x = source.corner().x() + source.size().x() + LOOP;
      line.add(new Point(x, centre(source).y() - LOOP / 2));
      line.add(new Point(x, centre(source).y() + LOOP / 2));
    }
    Point first = edge(source, line.isEmpty() ? centre(target) : line.get(0));
    line.add(edge(target, line.isEmpty() ? centre(source) : line.get(line.size() - 1)));
    line.add(0, first);
    Point a = line.get((line.size() - 1) / 2);
    Point b = line.get(line.size() / 2);
    return new Arrow(
        from,
        to,
        Ascii.truncate(name, LONGEST_NAME, "…"),
        line.stream().map(point -> point.x() + "," + point.y()).collect(joining(" ")),
        new Point((a.x() + b.x()) / 2, (a.y() + b.y()) / 2));
  }

  private static Point centre(Shape shape) {
    return new Point(
        shape.corner().x() + shape.size().x() / 2, shape.corner().y() + shape.size().y() / 2);
  }

  /** Where the line from a shape's centre to a point leaves the shape. */
  private static Point edge(Shape shape, Point towards) {
    Point centre = centre(shape);
    double dx = (double) towards.x() - centre.x();
    double dy = (double) towards.y() - centre.y();
    double halves = 2 * Math.max(Math.abs(dx) / shape.size().x(), Math.abs(dy) / shape.size().y());
    double part = 1 / Math.max(1, halves);
    return new Point((int) (centre.x() + dx * part), (int) (centre.y() + dy * part));
  }
}
