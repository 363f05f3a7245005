package io.flowstamp.testkit;

import io.flowstamp.internal.names.Nearest;
import java.util.List;
import java.util.function.Function;

/** Picks the one thing that a test names, or fails the test with what it could have named. */
final class ComponentChoice {
  private static final int MOST_LISTED = 20;

  private ComponentChoice() {}

  static <T> T one(String what, String name, List<T> all, Function<T, String> naming) {
    List<T> fitting = all.stream().filter(item -> naming.apply(item).equals(name)).toList();
    return one(what, name, fitting, all.stream().map(naming).toList());
  }

  static <T> T one(String what, String name, List<T> fitting, List<String> names) {
    if (fitting.size() == 1) {
      return fitting.get(0);
    }
    if (!fitting.isEmpty()) {
      throw new AssertionError("More than one " + what + " fits \"" + name + "\": " + fitting);
    }
    String offer = Nearest.offer(name, names);
    List<String> some =
        names.stream().filter(n -> !n.isEmpty()).distinct().limit(MOST_LISTED).toList();
    throw new AssertionError(
        "No " + what + " is named \"" + name + "\"" + (offer.isEmpty() ? "; try " + some : offer));
  }
}
