package io.flowstamp.review;

import io.flowstamp.internal.names.Phrases;
import io.flowstamp.project.internal.ChangeText;
import io.flowstamp.review.Difference.Kind;
import io.flowstamp.review.Difference.Loss;
import io.flowstamp.review.Difference.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Puts differences into words.
 *
 * @param feedCount how many feeds there are, so that a change to all of them need name none
 * @param quote keeps users' text apart from the report's own
 * @param stress marks what a reviewer must not miss
 */
record Wording(int feedCount, UnaryOperator<String> quote, UnaryOperator<String> stress) {
  private static final int FEW = 5;
  private static final int MANY = 50;

  static Wording plain(int feedCount) {
    return new Wording(feedCount, UnaryOperator.identity(), UnaryOperator.identity());
  }

  String summary(Heading heading, int count) {
    return (count == 0 ? "No differences" : count(count, "difference"))
        + " between "
        + quoted(heading.base())
        + " and "
        + quoted(heading.subject());
  }

  /** Such as {@code 29 feeds: DB, Max Total Connections: 8 -> 4 (application.properties:1)}. */
  String line(Difference difference) {
    List<String> asides = new ArrayList<>(List.of(some(difference.causes(), FEW)));
    List<String> feeds = difference.feeds();
    List<String> first = owners(difference.values().get(0));
    if (difference.values().size() > 1 && !first.isEmpty()) {
      asides.add("the values vary, and these are of " + quoted(first.get(0)));
    }
    if (!isOfWholeFlows(difference) && !feeds.isEmpty() && feeds.size() < feedCount) {
      asides.add((feeds.size() == 1 ? "feed " : "feeds ") + some(feeds, FEW));
    }
    return Stream.concat(
            Stream.of(quoted(statement(difference)) + " (" + String.join("; ", asides) + ")"),
            warnings(difference.losses()).stream())
        .collect(Collectors.joining("; "));
  }

  private static String statement(Difference difference) {
    Values first = difference.values().get(0);
    String detail =
        switch (difference.kind()) {
          case CHANGED, MOVED -> ChangeText.of(first.before(), first.after());
          case ADDED, REMOVED ->
              isOfWholeFlows(difference) && !first.feeds().isEmpty()
                  ? Phrases.few(first.feeds(), MANY)
                  : "";
        };
    return joined(": ", title(difference), detail);
  }

  /** What differs and where, without the values. */
  static String title(Difference difference) {
    String reach = reach(difference.feeds(), difference.shared());
    return isOfWholeFlows(difference)
        ? reach + " " + difference.kind()
        : joined(": ", reach, subject(difference));
  }

  private static String subject(Difference difference) {
    return difference.kind() == Kind.CHANGED
        ? joined(", ", difference.component(), difference.property())
        : difference.component() + " " + difference.kind();
  }

  private static boolean isOfWholeFlows(Difference difference) {
    return difference.component().isEmpty() && difference.property().isEmpty();
  }

  private static String reach(List<String> feeds, List<String> shared) {
    return joined(
        ", ", feeds.isEmpty() ? "" : count(feeds.size(), "feed"), String.join(", ", shared));
  }

  static List<String> owners(Values values) {
    return Stream.concat(values.feeds().stream(), values.shared().stream()).toList();
  }

  /** What a difference does to state. */
  List<String> warnings(List<Loss> losses) {
    List<String> warnings = new ArrayList<>();
    for (boolean certain : List.of(true, false)) {
      List<String> components =
          losses.stream().filter(it -> it.certain() == certain).map(Loss::component).toList();
      if (!components.isEmpty()) {
        String verb = certain ? "would clear the state of" : "may clear the state of";
        warnings.add(stress.apply(verb) + " " + some(components, FEW));
      }
    }
    return warnings;
  }

  private String some(List<?> items, int most) {
    return Phrases.few(items.stream().map(it -> quoted(it.toString())).toList(), most);
  }

  private String quoted(String text) {
    return quote.apply(ChangeText.oneLine(text));
  }

  private static String joined(String separator, String... parts) {
    return Stream.of(parts).filter(part -> !part.isEmpty()).collect(Collectors.joining(separator));
  }

  static String count(int number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }
}
