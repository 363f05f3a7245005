package io.flowstamp.resolve;

import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Problem;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The result of resolving components for one feed. Immutable. */
public final class Resolution {
  private final List<Change> outcomes;
  private final List<Change> changes;
  private final List<Problem> problems;

  /** Takes over the array, in which places with nothing to report are null. */
  Resolution(@Nullable Change[] places, List<Problem> general) {
    int count = 0;
    boolean usual = true;
    for (Change change : places) {
      if (change != null) {
        places[count++] = change;
        usual &= change.isEffective() && change.isOrdinary();
      }
    }
    List<Change> all = Arrays.asList(Arrays.copyOf(places, count));
    all = usual ? all : withoutAbsent(all);
    this.outcomes = Collections.unmodifiableList(all);
    this.changes = usual ? outcomes : outcomes.stream().filter(Change::isEffective).toList();
    this.problems = usual ? List.copyOf(general) : problemsOf(all, general);
  }

  /** What {@code @present=false} leaves out needs no values, so its missing keys are no faults. */
  @SuppressWarnings("ReferenceEquality") // Copies of one component may be equal.
  private static List<Change> withoutAbsent(List<Change> all) {
    List<Change> changes = new ArrayList<>(all);
    for (Change removal : all.stream().filter(Change::isRemoval).toList()) {
      changes.removeIf(change -> change != removal && removal.leavesOut(change.component()));
    }
    return changes;
  }

  private static List<Problem> problemsOf(List<Change> changes, List<Problem> general) {
    List<Problem> problems = new ArrayList<>(general);
    Set<String> said = new HashSet<>();
    for (Change change : changes) {
      for (Problem problem : change.problems()) {
        if (!problem.place().isEmpty() || said.add(problem.message())) {
          problems.add(problem);
        }
      }
    }
    return List.copyOf(problems);
  }

  /** The values that differ from the template's, in the order of the components. */
  public List<Change> changes() {
    return changes;
  }

  /** Every value that a placeholder, rule or entry had a say in, even if it stayed the same. */
  public List<Change> outcomes() {
    return outcomes;
  }

  /** All that is wrong or worth knowing. */
  public List<Problem> problems() {
    return problems;
  }

  /** Whether there is an error among the problems. */
  public boolean failed() {
    return Problem.anyError(problems);
  }

  /**
   * This resolution, if it has no error.
   *
   * @throws FlowstampException with all its problems, if it has
   */
  public Resolution orThrow() {
    if (failed()) {
      throw new FlowstampException(problems);
    }
    return this;
  }

  @Override
  public String toString() {
    return changes.size() + " changes, " + problems.size() + " problems";
  }
}
