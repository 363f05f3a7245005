package io.flowstamp.nifi.internal.document;

import io.flowstamp.flow.Component;
import io.flowstamp.flow.Group;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What NiFi's editor shows of a flow, and resolving has no use for.
 *
 * @param sheets one for each process group, each before those within it
 * @param inherited for each parameter context, those that it inherits from, highest first
 * @param annotations what the "Advanced" dialog of a component stored, by the component's id
 */
public record Canvas(
    List<Sheet> sheets, Map<String, List<String>> inherited, Map<String, String> annotations) {

  /** Parses the flow again, since it keeps none of this. */
  public static Canvas of(Flow flow) {
    return new CanvasReader(flow).read();
  }

  /**
   * The inside of one process group.
   *
   * @param group the same object as its components have
   * @param shapes labels first, as they lie beneath the rest
   * @param connections those between two of its shapes
   */
  public record Sheet(Group group, List<Shape> shapes, List<Connection> connections) {}

  /**
   * Something that has a position.
   *
   * @param form what sort of thing it is
   * @param name its name, or the text of a label
   * @param corner its top left corner
   * @param size its width and height
   * @param processor the flow's own component, if it is a processor
   * @param group the group that it opens, if it is one
   */
  public record Shape(
      Form form,
      String name,
      Point corner,
      Point size,
      @Nullable Component processor,
      @Nullable Group group) {}

  /** The sorts of shape. */
  public enum Form {
    /** A text behind the components. */
    LABEL,
    /** A processor. */
    PROCESSOR,
    /** A process group. */
    GROUP,
    /** A process group of another NiFi. */
    REMOTE_GROUP,
    /** A port into the group. */
    INPUT_PORT,
    /** A port out of the group. */
    OUTPUT_PORT,
    /** A funnel. */
    FUNNEL
  }

  /**
   * An arrow. One at a port of an inner group ends at that group.
   *
   * @param from the index of its source among the shapes
   * @param to the index of its destination
   * @param name its name, or else its relationships
   * @param bends the points that it passes through
   */
  public record Connection(int from, int to, String name, List<Point> bends) {}

  /**
   * A position or size, in NiFi's units.
   *
   * @param x to the right
   * @param y downwards
   */
  public record Point(int x, int y) {}
}
