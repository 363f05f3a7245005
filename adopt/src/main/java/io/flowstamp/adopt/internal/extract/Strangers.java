package io.flowstamp.adopt.internal.extract;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.primitives.Ints;
import io.flowstamp.adopt.internal.shape.Kinship;
import io.flowstamp.adopt.internal.text.Column;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.Sort;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;

/** Flows that differ in their steps and in nearly every value have only their types in common. */
final class Strangers {
  private static final int MOST_VALUES = 24;
  private static final int VALUES_PER_COPIED_STEP = 3;

  private Strangers() {}

  /** Whether a lineup holds such flows, if they differ in so many values. */
  static boolean areIn(Lineup lineup, int values) {
    return lineup.rows().stream()
            .flatMap(row -> row.omitted().keySet().stream())
            .anyMatch(it -> it.sort() != Sort.SERVICE)
        && values > mostValues(lineup);
  }

  private static int mostValues(Lineup lineup) {
    List<List<Element>> common =
        lineup.elements().stream()
            .filter(it -> it.sort() == Sort.PROCESSOR)
            .map(
                step ->
                    IntStream.range(0, lineup.size())
                        .mapToObj(i -> lineup.counterpart(step, i))
                        .toList())
            .toList();
    int perStep = Kinship.showsInNames(common) ? VALUES_PER_COPIED_STEP : 1;
    return Math.max(MOST_VALUES, perStep * common.size());
  }

  /** The copy that agrees least with the others, which may stay together without it. */
  static int oddest(Lineup lineup, Collection<Column> columns) {
    int[] agreement = new int[lineup.size()];
    for (Column column : columns) {
      Multiset<String> cells = HashMultiset.create(column.texts());
      for (int i = 0; i < agreement.length; i++) {
        agreement[i] += cells.count(column.get(i));
      }
    }
    return Ints.indexOf(agreement, Ints.min(agreement));
  }
}
