package io.flowstamp.nifi.internal.convert;

import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.nifi.internal.document.Flow;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.util.List;

/** A file's content, converted. */
record Converted(Flow flow) {
  static Converted of(String file, byte[] content, Descriptors target) {
    return new Converted(FlowConverter.toJson(Flow.parse(file, content, target)));
  }

  byte[] json() {
    return flow.index().bytes();
  }

  /** All but the note that counts the changes. */
  List<Problem> problems() {
    return flow.conversionProblems().stream().filter(p -> p.kind() != Kind.CONVERTED).toList();
  }
}
