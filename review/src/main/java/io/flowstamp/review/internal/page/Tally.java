package io.flowstamp.review.internal.page;

import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import java.util.List;
import java.util.stream.Stream;

/** How much happened to a value, a component, or all that is in a group. */
record Tally(long errors, long warnings, long unresolved, long changes) {
  /** One count, told by a sign and by words as well as by the colour of its state. */
  record Badge(String state, String sign, long count, String noun) {
    String words() {
      return count == 1 ? noun : noun + "s";
    }

    @Override
    public String toString() {
      return sign + " " + count + " " + words();
    }
  }

  static Tally of(List<Problem> problems, boolean changed) {
    return new Tally(
        problems.stream().filter(Problem::isError).count(),
        problems.stream().filter(problem -> problem.severity() == Severity.WARNING).count(),
        problems.stream().filter(problem -> problem.kind() == Kind.LEFT_UNRESOLVED).count(),
        changed ? 1 : 0);
  }

  static Tally sum(Stream<Tally> tallies) {
    return tallies.reduce(new Tally(0, 0, 0, 0), Tally::plus);
  }

  Tally plus(Tally other) {
    return new Tally(
        errors + other.errors,
        warnings + other.warnings,
        unresolved + other.unresolved,
        changes + other.changes);
  }

  boolean isFaulty() {
    return errors + warnings + unresolved > 0;
  }

  /** The gravest first. */
  List<Badge> badges() {
    return Stream.of(
            new Badge("error", "✕", errors, "error"),
            new Badge("warning", "!", warnings, "warning"),
            new Badge("unresolved", "?", unresolved, "unresolved name"),
            new Badge("changed", "Δ", changes, "change"))
        .filter(badge -> badge.count() > 0)
        .toList();
  }

  String state() {
    return badges().stream().map(Badge::state).findFirst().orElse("same");
  }
}
