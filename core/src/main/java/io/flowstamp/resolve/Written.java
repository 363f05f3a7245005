package io.flowstamp.resolve;

import io.flowstamp.problem.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What goes into the flow for a value.
 *
 * @param text null unsets the property
 * @param secret whether it is a secret, or would have been
 * @param problems what writing found
 */
record Written(@Nullable String text, boolean secret, List<Problem> problems) {
  static Written plain(@Nullable String text, Problem... problems) {
    return new Written(text, false, List.of(problems));
  }
}
