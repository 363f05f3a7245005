package io.flowstamp.feeds.internal.inspect;

import io.flowstamp.nifi.internal.document.Flow;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import io.flowstamp.resolve.Change;
import io.flowstamp.resolve.Source.Rank;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Gives what converting could not carry over, unless that part is replaced or left out. */
record ConversionProblems(Flow flow, boolean lenient) {
  void remaining(Stamping stamping, Consumer<Problem> findings) {
    List<Problem> problems = flow.conversionProblems();
    boolean placed = problems.stream().anyMatch(problem -> !problem.place().isEmpty());
    Set<String> replaced = placed ? replaced(stamping) : Set.of();
    List<String> absent =
        placed
            ? flow.components().stream().filter(stamping::lacks).map(part -> part + " / ").toList()
            : List.of();
    for (Problem problem : problems) {
      boolean waived = lenient && problem.isError() && problem.kind() == Kind.NOT_CARRIED_OVER;
      if (!replaced.contains(problem.place())
          && absent.stream().noneMatch((problem.place() + " / ")::startsWith)) {
        findings.accept(waived ? problem.as(Severity.WARNING) : problem);
      }
    }
  }

  private static Set<String> replaced(Stamping stamping) {
    Set<String> places = new HashSet<>();
    for (Change change : stamping.resolution.outcomes()) {
      Rank rank = change.source().rank();
      if (rank != Rank.TEMPLATE && rank != Rank.CONFIG_REFERENCE) {
        places.add(change.place());
      }
    }
    return places;
  }
}
