package io.flowstamp.cli.page;

import com.google.common.primitives.Doubles;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.Sort;
import java.util.List;
import java.util.stream.Stream;

/**
 * Where an element stands on the drawing of its group.
 *
 * @param corner its top left corner
 * @param size its width and height
 */
record Shape(Element element, Point corner, Point size) {
  /** A position or size, in NiFi's units. */
  record Point(int x, int y) {
    static Point of(Tree json) {
      return new Point(number(json.get("x")), number(json.get("y")));
    }
  }

  /** The shapes within a group; labels first, as they lie beneath the rest. */
  static List<Shape> within(Element group) {
    return Stream.of(
            Sort.LABEL,
            Sort.PROCESSOR,
            Sort.GROUP,
            Sort.REMOTE_GROUP,
            Sort.INPUT_PORT,
            Sort.OUTPUT_PORT,
            Sort.FUNNEL)
        .flatMap(sort -> group.children(sort).stream())
        .map(element -> new Shape(element, Point.of(element.json().get("position")), size(element)))
        .toList();
  }

  String name() {
    return element.name();
  }

  // Only a label's size is in the file; the others are those of NiFi's editor.
  private static Point size(Element element) {
    Tree json = element.json();
    return switch (element.sort()) {
      case LABEL ->
          new Point(
              Math.max(number(json.get("width")), 0), Math.max(number(json.get("height")), 0));
      case PROCESSOR -> new Point(352, 128);
      case GROUP, REMOTE_GROUP -> new Point(384, 176);
      case INPUT_PORT, OUTPUT_PORT -> new Point(240, 48);
      default -> new Point(48, 48);
    };
  }

  private static int number(Tree json) {
    Double value = Doubles.tryParse(json.text().strip());
    return value == null ? 0 : value.intValue();
  }
}
