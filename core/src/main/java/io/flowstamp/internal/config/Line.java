package io.flowstamp.internal.config;

import io.flowstamp.internal.tree.Tree;
import io.flowstamp.problem.Location;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A key and value as read, before it has a place among the layers. */
public record Line(String key, String value, Location origin, @Nullable String slip) {
  /** The scalars of a mapping, with nested keys joined by dots. */
  public static List<Line> flatten(Tree mapping, Location source) {
    List<Line> lines = new ArrayList<>();
    mapping.forEachField((key, value) -> flatten(key, value, source, lines));
    return lines;
  }

  private static void flatten(String key, Tree value, Location source, List<Line> lines) {
    if (value.shape() == Tree.Shape.OBJECT) {
      value.forEachField((part, child) -> flatten(key + "." + part, child, source, lines));
    } else if (value.isContainer() && value.items().stream().anyMatch(Tree::isContainer)) {
      for (int i = 0; i < value.items().size(); i++) {
        flatten(key + "[" + i + "]", value.get(i), source, lines);
      }
    } else {
      lines.add(
          new Line(
              key,
              value.render(),
              value.line() > 0 ? Location.of(source.file(), value.line()) : source,
              null));
    }
  }

  @Override
  public String toString() {
    return key;
  }
}
