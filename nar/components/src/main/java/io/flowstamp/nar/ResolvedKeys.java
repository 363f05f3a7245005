package io.flowstamp.nar;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Problem;
import io.flowstamp.resolve.Change;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Resolved keys as NiFi gets them: all or none, since it reads a missing one as empty. */
final class ResolvedKeys {
  private ResolvedKeys() {}

  /** Throws {@link FlowstampException} with the errors of all keys, if there is one. */
  static Map<String, String> of(Map<String, Change> keys) {
    List<Problem> errors = new ArrayList<>();
    keys.forEach(
        (key, change) ->
            change.problems().stream()
                .filter(Problem::isError)
                .forEach(problem -> errors.add(problem.within(key))));
    if (!errors.isEmpty()) {
      throw new FlowstampException(errors);
    }
    return ImmutableMap.copyOf(
        Maps.transformValues(keys, change -> Strings.nullToEmpty(change.after())));
  }
}
