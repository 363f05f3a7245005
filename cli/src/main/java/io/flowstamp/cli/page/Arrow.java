package io.flowstamp.cli.page;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import io.flowstamp.nifi.internal.document.Canvas.Connection;
import io.flowstamp.nifi.internal.document.Canvas.Point;
import io.flowstamp.nifi.internal.document.Canvas.Shape;
import java.util.ArrayList;
import java.util.List;

/**
 * The line of a connection.
 *
 * @param points as an SVG polyline takes them
 * @param middle where its name stands
 */
record Arrow(int from, int to, String name, String points, Point middle) {
  private static final int LONGEST_NAME = 32;
  private static final int LOOP = 70;

  static Arrow of(Connection connection, List<Shape> shapes) {
    Shape source = shapes.get(connection.from());
    Shape target = shapes.get(connection.to());
    List<Point> line = new ArrayList<>(connection.bends());
    if (line.isEmpty() && connection.from() == connection.to()) {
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
        connection.from(),
        connection.to(),
        Ascii.truncate(connection.name(), LONGEST_NAME, "…"),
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
