package io.flowstamp.internal.names;

import com.google.common.base.CharMatcher;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds what a misspelt name may have meant. */
public final class Nearest {
  /** No longer name is taken for a slip, as that would cost the square of its length. */
  public static final int LONGEST_NAME = 500;

  private Nearest() {}

  /** Up to three of the candidates that a slip could have turned into the name, nearest first. */
  public static List<String> to(String name, Collection<String> candidates) {
    return within(Math.max(2, Math.min(5, name.length() / 4)), name, candidates);
  }

  /** Up to three of the candidates that are at most so many edits from the name, nearest first. */
  public static List<String> within(int edits, String name, Collection<String> candidates) {
    if (name.length() > LONGEST_NAME) {
      return List.of();
    }
    LevenshteinDistance distance = new LevenshteinDistance(edits);
    String wanted = name.toLowerCase(Locale.ROOT);
    return candidates.stream()
        .distinct()
        .map(c -> Map.entry(c, distance.apply(wanted, c.toLowerCase(Locale.ROOT))))
        .filter(scored -> scored.getValue() >= 0)
        .sorted(
            Map.Entry.<String, Integer>comparingByValue()
                .thenComparing(Map.Entry::getKey, Comparator.naturalOrder()))
        .limit(3)
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Whether two names differ by one letter added, dropped or changed, or by two swapped. */
  public static boolean isSlip(String typed, String real) {
    String a = typed.toLowerCase(Locale.ROOT);
    String b = real.toLowerCase(Locale.ROOT);
    return new DamerauLevenshteinDistance(1).apply(a, b) == 1;
  }

  /** Whether two names are the same but for their digits, as those of a series are. */
  public static boolean differInDigits(String one, String other) {
    CharMatcher digit = CharMatcher.inRange('0', '9');
    return digit.removeFrom(one).equalsIgnoreCase(digit.removeFrom(other));
  }

  /** The end of a message that offers these names; empty if there are none. */
  public static String offer(List<String> names) {
    return names.isEmpty() ? "" : "; did you mean " + String.join(" or ", names) + "?";
  }

  /** The end of a message that offers the nearest candidates; empty if none is near. */
  public static String offer(String name, Collection<String> candidates) {
    return offer(to(name, candidates));
  }
}
