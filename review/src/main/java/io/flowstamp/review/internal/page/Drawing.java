package io.flowstamp.review.internal.page;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The inside of one group, with the groups that lead down to it and itself. */
record Drawing(String id, List<Link> trail, List<Box> boxes, List<Wire> wires) {
  /** A shape, with its card unless it is a label. */
  record Box(Shape shape, @Nullable Card card) {}

  /** An arrow with its card, and the ids of the boxes at its ends. */
  record Wire(Arrow arrow, Card card, String from, String to) {}
}
