package io.flowstamp.adopt;

import io.flowstamp.problem.Problem;
import java.nio.file.Path;
import java.util.List;

/**
 * What pulling a feed did to its template, or in a dry run would do.
 *
 * @param feed its name, such as {@code sales/orders}
 * @param template the file
 * @param edits one line for each edit that the template took; none if it stays as it was
 * @param feeds how many feeds the template stamps, and so how many the edits reach
 * @param problems an error for each edit that belongs elsewhere, with the file and line; and notes
 */
public record Pull(
    String feed, Path template, List<String> edits, int feeds, List<Problem> problems) {
  /** Copies the lists. */
  public Pull {
    edits = List.copyOf(edits);
    problems = List.copyOf(problems);
  }

  /** Whether git now has all that was edited, so that a deployment loses nothing. */
  public boolean isComplete() {
    return !Problem.anyError(problems);
  }
}
