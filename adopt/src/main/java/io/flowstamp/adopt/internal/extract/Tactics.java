package io.flowstamp.adopt.internal.extract;

import com.google.common.collect.Lists;
import io.flowstamp.adopt.internal.shape.Form;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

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

  private final Set<Element> speltOut = new HashSet<>();
  private final Set<Element> apart = new HashSet<>();

  Tactic of(long shape, Slot slot) {
    return chosen.getOrDefault(Spot.of(shape, slot.element(), slot.key()), Tactic.CUT);
  }

  /** What a search for shapes may do, after all that has failed. */
  Form.Freedom freedom(boolean ofFeeds) {
    return new Form.Freedom() {
      @Override
      public boolean mayRepeat(Element element) {
        // A list is a feed's data, which environments share.
        return ofFeeds && !speltOut.contains(element);
      }

      @Override
      public boolean mayJoin(FlowDefinition flow) {
        return !apart.contains(flow.top());
      }

      @Override
      public boolean mustJoin() {
        return !ofFeeds;
      }
    };
  }

  /** Has a template spell out each branch of a list. */
  void spellOut(Section list) {
    IntStream.range(0, list.lineup().size()).forEach(row -> spellOut(list, row));
  }

  /** Takes one branch out of its list; says if that is new. */
  boolean spellOut(Section list, int row) {
    Lineup rows = list.lineup();
    return speltOut.addAll(Lists.transform(rows.elements(), it -> rows.counterpart(it, row)));
  }

  /** Gives up the lists of a lineup, or else parts one copy's shape from it; says if it could. */
  boolean simplify(Lineup lineup, int copy) {
    List<Section> lists = lineup.sections().stream().filter(Section::repeated).toList();
    lists.forEach(this::spellOut);
    return !lists.isEmpty() || (!lineup.isPlain() && keepApart(lineup, copy));
  }

  /** Gives the copies that lack what one lacks a template of their own; says if that is new. */
  boolean keepApart(Lineup lineup, int copy) {
    return apart.addAll(
        lineup.rows().stream()
            .filter(row -> row.omitted().equals(lineup.rows().get(copy).omitted()))
            .map(row -> row.copy().group())
            .toList());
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
