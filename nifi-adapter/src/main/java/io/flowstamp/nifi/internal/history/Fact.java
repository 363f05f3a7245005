package io.flowstamp.nifi.internal.history;

import java.util.List;

/**
 * A line of the table.
 *
 * @param since the first release in which it holds, as {@link #number} gives it
 * @param until the first in which it no longer does
 */
record Fact(String kind, long since, long until, List<String> names) {

  static Fact parse(String line) {
    List<String> fields = List.of(line.split("\t", -1));
    String range = fields.get(2);
    int dots = range.indexOf("..");
    return new Fact(
        fields.get(1),
        number(range.substring(0, dots)),
        range.endsWith("..") ? Long.MAX_VALUE : number(range.substring(dots + 2)),
        fields.subList(3, fields.size()));
  }

  /** A version as a number that sorts as releases do. What follows its digits is ignored. */
  static long number(String version) {
    long[] parts = new long[3];
    int part = 0;
    for (int i = 0; i < version.length(); i++) {
      char c = version.charAt(i);
      if (c >= '0' && c <= '9') {
        parts[part] = parts[part] * 10 + c - '0';
      } else if (c != '.' || ++part == parts.length) {
        break;
      }
    }
    return (parts[0] * 1000 + parts[1]) * 1000 + parts[2];
  }

  boolean is(String wanted, long release) {
    return kind.equals(wanted) && since <= release && release < until;
  }

  String name(int index) {
    return names.get(index);
  }
}
