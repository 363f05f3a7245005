package io.flowstamp.resolve;

import io.flowstamp.problem.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What goes into the flow for a value.
 *
 * @param text null unsets the property
 * @param secret whether it is a secret, or would have been
 * @param outsideService whether it is the name of a service that the flow does not hold
 * @param problems what writing found
 */
record Written(
    @Nullable String text, boolean secret, boolean outsideService, List<Problem> problems) {
  static Written plain(@Nullable String text) {
    return plain(text, List.of());
  }

  static Written plain(@Nullable String text, List<Problem> problems) {
    return new Written(text, false, false, problems);
  }

  static Written secret(@Nullable String text, List<Problem> problems) {
    return new Written(text, true, false, problems);
  }
}
