package io.flowstamp.internal.names;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.Collection;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the names that are one slip from a typed one, without comparing it with each. Two such
 * names are alike once at most one letter is dropped from each. Immutable.
 */
public final class Slips {
  private final ListMultimap<String, String> byShortening = ArrayListMultimap.create();

  /** An index of these names, which are in the case that they will be asked for in. */
  public Slips(Collection<String> names) {
    names.forEach(name -> shortenings(name).forEach(shorter -> byShortening.put(shorter, name)));
  }

  /** The names that one slip turns into this one. */
  public Stream<String> of(String typed) {
    return shortenings(typed)
        .flatMap(shorter -> byShortening.get(shorter).stream())
        .distinct()
        .filter(real -> Nearest.isSlip(typed, real));
  }

  private static Stream<String> shortenings(String name) {
    return IntStream.rangeClosed(0, name.length() > Nearest.LONGEST_NAME ? -1 : name.length())
        .mapToObj(i -> name.substring(0, i) + name.substring(Math.min(i + 1, name.length())));
  }
}
