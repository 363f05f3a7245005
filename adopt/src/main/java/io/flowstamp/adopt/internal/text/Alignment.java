package io.flowstamp.adopt.internal.text;

import com.github.difflib.algorithm.Change;
import com.github.difflib.algorithm.myers.MyersDiff;
import io.flowstamp.internal.nifitext.NifiText;
import io.flowstamp.internal.nifitext.NifiText.Span;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Lays the texts of all copies side by side, word against word. */
final class Alignment {
  // A diff takes the square of this, and texts that differ over such a stretch are no copies.
  private static final int MOST_DIFFERING_TOKENS = 3_000;

  private Alignment() {}

  /**
   * Splits a column into parts that all copies share and parts that differ, in turns. The first and
   * the last are shared, and may be empty.
   *
   * @param opaque whether each of NiFi's expressions counts as one word
   */
  static List<Column> of(Column column, boolean opaque) {
    Map<String, List<String>> tokens = new HashMap<>();
    Map<String, int[]> matches = new HashMap<>();
    List<String> first = tokens(column.get(0), opaque);
    BitSet shared = new BitSet();
    shared.set(0, first.size());
    for (String text : column.texts()) {
      if (!tokens.containsKey(text)) {
        List<String> own = tokens(text, opaque);
        tokens.put(text, own);
        matches.put(text, match(first, own, shared));
      }
    }
    List<List<String>> rows = column.texts().stream().map(tokens::get).toList();
    List<int[]> places = column.texts().stream().map(matches::get).toList();

    List<Column> parts = new ArrayList<>();
    StringBuilder fixed = new StringBuilder();
    int[] next = new int[column.size()];
    for (int token = shared.nextSetBit(0); ; token = shared.nextSetBit(token + 1)) {
      int[] from = next.clone();
      boolean gap = false;
      for (int i = 0; i < next.length; i++) {
        next[i] = (token < 0 ? rows.get(i).size() : places.get(i)[token]) + 1;
        gap |= next[i] - 1 > from[i];
      }
      if (gap) {
        parts.add(repeated(fixed.toString(), column));
        parts.add(
            Column.of(
                next.length, i -> String.join("", rows.get(i).subList(from[i], next[i] - 1))));
        fixed.setLength(0);
      }
      if (token < 0) {
        parts.add(repeated(fixed.toString(), column));
        return parts;
      }
      fixed.append(first.get(token));
    }
  }

  private static Column repeated(String text, Column like) {
    return like.map(any -> text);
  }

  /** Where each token of the first text lies in another. Those that it lacks are not shared. */
  private static int[] match(List<String> first, List<String> other, BitSet shared) {
    int[] places = new int[first.size()];
    Arrays.fill(places, -1);
    int start = 0;
    int end = first.size();
    int otherEnd = other.size();
    for (; start < Math.min(end, otherEnd) && first.get(start).equals(other.get(start)); start++) {
      places[start] = start;
    }
    while (start < Math.min(end, otherEnd) && first.get(end - 1).equals(other.get(otherEnd - 1))) {
      places[--end] = --otherEnd;
    }
    int firstShared = shared.nextSetBit(start);
    if (firstShared >= 0
        && firstShared < end
        && Math.max(end, otherEnd) - start <= MOST_DIFFERING_TOKENS) {
      matchWords(first, other, places, start, end, otherEnd);
    }
    for (int i = 0; i < places.length; i++) {
      shared.set(i, shared.get(i) && places[i] >= 0);
    }
    return places;
  }

  /** Spaces would outvote the words, so they only follow the words that they stand beside. */
  private static void matchWords(
      List<String> first, List<String> other, int[] places, int start, int end, int otherEnd) {
    List<Integer> ours = words(first, start, end);
    List<Integer> theirs = words(other, start, otherEnd);
    BitSet lost = new BitSet();
    BitSet gained = new BitSet();
    for (Change change :
        new MyersDiff<String>()
            .computeDiff(
                ours.stream().map(first::get).toList(),
                theirs.stream().map(other::get).toList(),
                null)) {
      lost.set(change.startOriginal, change.endOriginal);
      gained.set(change.startRevised, change.endRevised);
    }
    int reached = start - 1;
    for (int i = lost.nextClearBit(0), j = gained.nextClearBit(0);
        i < ours.size();
        i = lost.nextClearBit(i + 1), j = gained.nextClearBit(j + 1)) {
      for (int step = -1; step <= 1; step++) {
        int at = ours.get(i) + step;
        int otherAt = theirs.get(j) + step;
        boolean free =
            at >= start && at < end && otherAt > reached && otherAt < otherEnd && places[at] < 0;
        if (free
            && (step == 0
                || (first.get(at).isBlank() && first.get(at).equals(other.get(otherAt))))) {
          places[at] = otherAt;
          reached = otherAt;
        }
      }
    }
  }

  private static List<Integer> words(List<String> tokens, int from, int to) {
    return IntStream.range(from, to).filter(i -> !tokens.get(i).isBlank()).boxed().toList();
  }

  /** Names such as {@code sales.order_items}, runs of white space, and single signs. */
  private static List<String> tokens(String text, boolean opaque) {
    Iterator<Span> spans = (opaque ? NifiText.spans(text) : List.<Span>of()).iterator();
    Span span = spans.hasNext() ? spans.next() : null;
    List<String> tokens = new ArrayList<>();
    for (int at = 0; at < text.length(); ) {
      int end;
      if (span != null && span.start() == at) {
        end = span.end();
        span = spans.hasNext() ? spans.next() : null;
      } else {
        end = endOfToken(text, at);
      }
      tokens.add(text.substring(at, end));
      at = end;
    }
    return tokens;
  }

  private static int endOfToken(String text, int start) {
    int end = start + 1;
    if (Character.isWhitespace(text.charAt(start))) {
      while (end < text.length() && Character.isWhitespace(text.charAt(end))) {
        end++;
      }
    } else if (Column.isWordPart(text.charAt(start))) {
      while (end < text.length() && (Column.isWordPart(text.charAt(end)) || joins(text, end))) {
        end++;
      }
    }
    return end;
  }

  private static boolean joins(String text, int at) {
    return "_-.".indexOf(text.charAt(at)) >= 0
        && at + 1 < text.length()
        && Column.isWordPart(text.charAt(at + 1));
  }
}
