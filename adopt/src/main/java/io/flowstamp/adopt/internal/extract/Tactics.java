package io.flowstamp.adopt.internal.extract;

import io.flowstamp.nifi.internal.definition.Element;
import java.util.HashMap;
import java.util.Map;

/**
 * How each value is written. The most readable way does not suit every text, and only stamping can
 * tell, so a value that does not come back takes the next way.
 */
final class Tactics {
  /** The ways to write a value that differs, most readable first. */
  enum Tactic {
    /** Fields for the parts that differ; a rule for what only some copies have. */
    CUT,
    /** One field for all of it. */
    WHOLE,
    /** The template has one of the values, and the feeds that have another set it. */
    OVERRIDE,
    /** Copies with different values get different templates. */
    SEPARATE
  }

  /** The values of one key in one kind of element, within the copies of one shape. */
  record Spot(long shape, String kind, String key) {
    static Spot of(long shape, Element element, String key) {
      return new Spot(shape, element.sort() + element.type(), key);
    }
  }

  private final Map<Spot, Tactic> chosen = new HashMap<>();

  Tactic of(long shape, Slot slot) {
    return chosen.getOrDefault(Spot.of(shape, slot.element(), slot.key()), Tactic.CUT);
  }

  /** Takes the next way; says whether there was one. */
  boolean retreat(Spot spot) {
    Tactic now = chosen.getOrDefault(spot, Tactic.CUT);
    chosen.put(
        spot,
        switch (now) {
          case CUT -> Tactic.WHOLE;
          case WHOLE -> Tactic.OVERRIDE;
          case OVERRIDE, SEPARATE -> Tactic.SEPARATE;
        });
    return now != Tactic.SEPARATE;
  }
}
