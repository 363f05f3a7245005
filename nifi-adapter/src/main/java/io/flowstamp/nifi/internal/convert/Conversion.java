package io.flowstamp.nifi.internal.convert;

import io.flowstamp.problem.Problem;
import java.util.List;

/**
 * A converted flow.
 *
 * @param json the flow definition; not copied
 * @param problems whatever did not carry over; with an error among them, the flow will not run as
 *     it did
 */
@SuppressWarnings("ArrayRecordComponent") // It is handed on to a reader, and may be large.
public record Conversion(byte[] json, List<Problem> problems) {
  /** Copies the problems. */
  public Conversion {
    problems = List.copyOf(problems);
  }
}
