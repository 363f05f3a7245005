package io.flowstamp.nifi.internal.schedule;

import java.util.BitSet;
import java.util.List;
import java.util.StringJoiner;

/** The six fields of a cron schedule, numbered as Quartz numbers them. */
enum CronField {
  SECOND("second", 0, 59),
  MINUTE("minute", 0, 59),
  HOUR("hour", 0, 23),
  DAY("day of the month", 1, 31),
  MONTH(
      "month", 1, 12, "JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV",
      "DEC"),
  WEEKDAY("day of the week", 1, 7, "SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT");

  final int min;
  final int max;
  private final String label;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  final List<String> names;

  CronField(String label, int min, int max, String... names) {
    this.label = label;
    this.min = min;
    this.max = max;
    this.names = List.of(names);
  }

  /** The digits as a number, which must lie within these bounds. */
  int number(String digits, int least, int most) {
    int value = digits.length() > 9 ? Integer.MAX_VALUE : Integer.parseInt(digits);
    if (value < least || value > most) {
      throw refusal("has " + digits + " where it takes " + least + " to " + most);
    }
    return value;
  }

  /** Adds the values of a range, which may wrap around, a step apart. */
  void add(BitSet values, int from, int to, int step) {
    int size = max - min + 1;
    for (long value = from; value <= (to < from ? to + size : to); value += step) {
      values.set((int) (value - min) % size + min);
    }
  }

  /** The values as lists and ranges; by name where they have one, as both dialects agree on it. */
  String spell(BitSet values) {
    if (values.cardinality() > max - min) {
      return "*";
    }
    StringJoiner list = new StringJoiner(",");
    for (int from = values.nextSetBit(0); from >= 0; ) {
      int to = values.nextClearBit(from) - 1;
      list.add(from == to ? spell(from) : spell(from) + "-" + spell(to));
      from = values.nextSetBit(to + 1);
    }
    return list.toString();
  }

  String spell(int value) {
    return names.isEmpty() ? Integer.toString(value) : names.get(value - min);
  }

  IllegalArgumentException unreadable(String item) {
    return refusal("cannot be \"" + item + "\"");
  }

  IllegalArgumentException refusal(String reason) {
    return new IllegalArgumentException("the " + label + " " + reason);
  }
}
