package io.flowstamp.cli.page;

import io.flowstamp.problem.Problem;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One flow, as the page's template reads it.
 *
 * @param overview the card of its top group
 * @param cards that one, then all others in the order of the index
 */
record Chapter(Card overview, List<Card> cards, List<Drawing> drawings) {

  /**
   * What the page tells of one component or group.
   *
   * @param sheet the id of the group on whose drawing it is shown
   * @param depth how many groups are around it
   * @param decided the values that something had a say in
   * @param untouched the others
   * @param links where its connections lead; for a group, the changed and faulty components within
   */
  record Card(
      String id,
      String sheet,
      int depth,
      String type,
      String name,
      String origin,
      boolean disabled,
      Tally tally,
      List<Problem> problems,
      List<Row> decided,
      List<Row> untouched,
      List<Link> links) {
    int untouchedCount() {
      return untouched.size();
    }
  }

  /** A way to another card; the target is empty for a shape that has none. */
  record Link(String label, String name, String target) {}

  /** The inside of one group, with the groups that lead down to it and itself. */
  record Drawing(String id, List<Link> trail, List<Box> boxes, List<Arrow> arrows) {}

  /** A shape, and its card if it is a processor or a group. */
  record Box(Shape shape, @Nullable Card card) {
    String form() {
      return shape.element().sort().name().toLowerCase(Locale.ROOT);
    }
  }
}
