package io.flowstamp.resolve;

import io.flowstamp.internal.input.Limits;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Bounds all the values of one resolution together, since many may each be just within their limit.
 */
final class Budget {
  private final int limit;
  private long spent;

  Budget(@Nullable Feed feed) {
    this.limit = feed == null || feed.isTrusted() ? Limits.FILE_BYTES : Limits.VALUE_CHARS;
  }

  Change spend(Change change) {
    String value = change.after();
    spent += value == null ? 0 : value.length();
    if (!change.isPlain()) {
      for (Deferred deferred : change.deferred()) {
        spent += deferred.value() == null ? 0 : deferred.value().length();
      }
      for (Problem problem : change.problems()) {
        if (problem.kind() == Kind.LIMIT_EXCEEDED) {
          throw new FlowstampException(List.of(problem));
        }
      }
    }
    if (spent > limit) {
      throw new FlowstampException(
          Kind.LIMIT_EXCEEDED,
          change.place(),
          "the values together grow past the limit of " + (limit >> 20) + " MB");
    }
    return change;
  }
}
