package io.flowstamp.deploy;

import io.flowstamp.problem.Problem;
import java.util.List;
import java.util.Locale;

/**
 * What became of one feed, shared flow or shared service. It never holds a secret.
 *
 * @param name the path of its group below the parent, such as {@code sales/orders}
 * @param status what happened to the group
 * @param dryRun whether the status and the changes only tell what would happen
 * @param changes what changed, a line each
 * @param problems errors, warnings and notes; a group that was deployed but did not start has an
 *     error here, whatever its status
 */
public record Outcome(
    String name, Status status, boolean dryRun, List<String> changes, List<Problem> problems) {

  /** What happened to a group. */
  public enum Status {
    /** It is new. */
    CREATED,
    /** Its components, parameters or wiring changed. */
    UPDATED,
    /** It was as it should be. */
    UNCHANGED,
    /** It was refused, or the server failed. */
    FAILED,
    /** The project no longer lists it, and it was left as it is. */
    ORPHANED,
    /** The project no longer lists it, and it was removed. */
    REMOVED;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Copies the lists. */
  public Outcome {
    changes = List.copyOf(changes);
    problems = List.copyOf(problems);
  }

  /** Whether any problem is an error. */
  public boolean failed() {
    return problems.stream().anyMatch(Problem::isError);
  }

  /** The status and name, with the changes below them; the problems print on their own. */
  @Override
  public String toString() {
    boolean planned =
        dryRun && List.of(Status.CREATED, Status.UPDATED, Status.REMOVED).contains(status);
    StringBuilder out = new StringBuilder(planned ? "would be " : "");
    out.append(status).append(' ').append(name);
    changes.forEach(change -> out.append("\n  ").append(change));
    return out.toString();
  }
}
