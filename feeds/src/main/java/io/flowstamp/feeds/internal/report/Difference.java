package io.flowstamp.feeds.internal.report;

import io.flowstamp.feeds.StampedFlow;
import io.flowstamp.resolve.Change;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A property or setting that two stampings of one flow give different values.
 *
 * @param place the group path, component and property
 * @param one what the first gives it
 * @param other what the second gives it
 */
public record Difference(String place, Side one, Side other) {
  /**
   * The value under one configuration.
   *
   * @param shownValue masked if it is a secret; null if it is unset
   * @param change why; empty where the template's value stays
   */
  public record Side(@Nullable String shownValue, Optional<Change> change) {}

  /**
   * What differs, deferred values included. Secrets are compared only if they were not withheld.
   */
  public static List<Difference> between(StampedFlow one, StampedFlow other) {
    Map<List<Object>, Change> first = byPlace(one);
    Map<List<Object>, Change> second = byPlace(other);
    Set<List<Object>> places = new LinkedHashSet<>(first.keySet());
    places.addAll(second.keySet());
    List<Difference> differences = new ArrayList<>();
    for (List<Object> place : places) {
      Change a = first.get(place);
      Change b = second.get(place);
      Change either = Objects.requireNonNull(a != null ? a : b);
      if ((a == null || b == null) ? either.isEffective() : differ(a, b)) {
        differences.add(new Difference(either.place(), side(a, either), side(b, either)));
      }
    }
    return differences;
  }

  private static boolean differ(Change a, Change b) {
    return !Objects.equals(a.after(), b.after()) || !a.deferred().equals(b.deferred());
  }

  private static Map<List<Object>, Change> byPlace(StampedFlow flow) {
    Map<List<Object>, Change> changes = new LinkedHashMap<>();
    for (Change change : flow.resolution().outcomes()) {
      changes.put(List.of(change.component().id(), change.place()), change);
    }
    return changes;
  }

  private static Side side(@Nullable Change change, Change either) {
    return new Side(
        change == null ? either.shownBefore() : change.shownAfter(), Optional.ofNullable(change));
  }
}
