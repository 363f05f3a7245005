package io.flowstamp.resolve;

import io.flowstamp.internal.input.Limits;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import org.jspecify.annotations.Nullable;

/** Bounds many values together, since each may be just within its own limit. */
final class Budget {
  private final int limit;
  private long spent;

  Budget(int limit) {
    this.limit = limit;
  }

  static Budget of(@Nullable Feed feed) {
    return new Budget(feed == null || feed.isTrusted() ? Limits.FILE_BYTES : Limits.VALUE_CHARS);
  }

  void spend(long chars) {
    spent += chars;
    if (spent > limit) {
      throw new FlowstampException(
          Kind.LIMIT_EXCEEDED,
          "",
          "the values together grow past the limit of " + (limit >> 20) + " MB");
    }
  }
}
