package io.flowstamp.resolve;

import io.flowstamp.problem.Location;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A name that a value read.
 *
 * @param name a configuration key, a {@code metadata.} field or a variable of the environment
 * @param origin where it has its value; null for a field, which has it in the feed
 * @param overrides where lower layers give the key too
 */
public record Reference(String name, @Nullable Location origin, List<Location> overrides) {
  @Override
  public String toString() {
    String lower = String.join(", ", overrides.stream().map(Location::toString).toList());
    String where = origin == null ? "the feed" : origin.toString();
    return name + " (" + where + (lower.isEmpty() ? "" : ", over " + lower) + ")";
  }
}
