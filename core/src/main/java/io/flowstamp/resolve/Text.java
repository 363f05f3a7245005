package io.flowstamp.resolve;

import io.flowstamp.internal.input.Limits;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A value being built, which remembers what NiFi should make of each part. */
@SuppressWarnings("EnumOrdinal") // Marks are plain ints, as a value may have millions.
final class Text {
  /** What a part is to NiFi. */
  enum Part {
    /** Must read back exactly. */
    DATA,
    /** The template's own literal text, which stays as it is. */
    SOURCE,
    /** An expression that the template's author wrote, or a script's lookalike. */
    OWN_EXPRESSION,
    /** An expression made here, which NiFi has to evaluate. */
    EXPRESSION,
    /** A {@code #{reference}}. */
    PARAMETER
  }

  record Piece(Part part, String text) {}

  private static final Part[] PARTS = Part.values();
  private static final int[] NO_MARKS = {};

  private final StringBuilder chars = new StringBuilder(48);

  // Start, end and part of all that is not data.
  private int[] marks = NO_MARKS;
  private int marked;
  private boolean risky;
  private boolean unclosed;

  /** Whether data could change what NiFi reads, wherever it stood. */
  static boolean isRisky(String data) {
    return data.indexOf('$') >= 0 || data.indexOf('#') >= 0 || data.startsWith("{");
  }

  void data(String data) {
    risky |= isRisky(data);
    plain(data);
  }

  /** Appends data that is known not to be {@linkplain #isRisky risky}. */
  void plain(String data) {
    reserve(data.length());
    chars.append(data);
  }

  /** Appends some of the template's literal text. */
  void source(String template, int from, int to) {
    reserve(to - from);
    int start = chars.length();
    boolean special = false;
    for (int i = from; i < to; i++) {
      char c = template.charAt(i);
      special |= c == '$' || c == '#';
    }
    chars.append(template, from, to);
    if (special) {
      mark(start, chars.length(), Part.SOURCE);
    }
  }

  void append(Part part, String text) {
    plain(text);
    mark(chars.length() - text.length(), chars.length(), part);
  }

  /** Appends part of a text, which may be this one. */
  void append(Text other, int from, int to) {
    reserve(to - from);
    int shift = chars.length() - from;
    chars.append(other.chars.substring(from, to));
    int last = other.marked;
    while (last > 0 && other.marks[last - 3] >= to) {
      last -= 3;
    }
    int first = last;
    while (first > 0 && other.marks[first - 3] >= from) {
      first -= 3;
    }
    for (int m = first; m < last; m += 3) {
      mark(other.marks[m] + shift, other.marks[m + 1] + shift, PARTS[other.marks[m + 2]]);
    }
    risky |= other.risky;
  }

  /** Makes the data from {@code start} on a parameter reference. */
  void markParameter(int start) {
    mark(start, chars.length(), Part.PARAMETER);
  }

  /** Notes that the template leaves a {@code $} and brace open, which data must not close. */
  void markUnclosed() {
    unclosed = true;
  }

  private void mark(int start, int end, Part part) {
    if (marked == marks.length) {
      marks = Arrays.copyOf(marks, Math.max(6, marked * 2));
    }
    marks[marked++] = start;
    marks[marked++] = end;
    marks[marked++] = part.ordinal();
  }

  private void reserve(int more) {
    if (more > Limits.VALUE_CHARS - chars.length()) {
      throw tooLong();
    }
  }

  static FlowstampException tooLong() {
    return new FlowstampException(
        Kind.LIMIT_EXCEEDED, "", "the value grows past the limit of 16 MB");
  }

  int length() {
    return chars.length();
  }

  String from(int start) {
    return chars.substring(start);
  }

  boolean isRisky() {
    return risky;
  }

  boolean isUnclosed() {
    return unclosed;
  }

  boolean isData() {
    return marked == 0;
  }

  boolean has(Part part) {
    for (int m = 2; m < marked; m += 3) {
      if (marks[m] == part.ordinal()) {
        return true;
      }
    }
    return false;
  }

  /** Whether all from {@code start} on is one parameter reference. */
  boolean isParameterFrom(int start) {
    return marked > 0
        && marks[marked - 3] == start
        && marks[marked - 2] == chars.length()
        && PARTS[marks[marked - 1]] == Part.PARAMETER;
  }

  List<Piece> pieces() {
    List<Piece> pieces = new ArrayList<>();
    int at = 0;
    for (int m = 0; m <= marked; m += 3) {
      int start = m < marked ? marks[m] : chars.length();
      if (start > at) {
        pieces.add(new Piece(Part.DATA, chars.substring(at, start)));
      }
      if (m < marked) {
        at = marks[m + 1];
        pieces.add(new Piece(PARTS[marks[m + 2]], chars.substring(start, at)));
      }
    }
    return pieces;
  }

  @Override
  public String toString() {
    return chars.toString();
  }
}
