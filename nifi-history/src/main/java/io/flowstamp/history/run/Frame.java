package io.flowstamp.history.run;

import io.flowstamp.history.source.SourceClass;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One run of a method, lambda or initializer. */
final class Frame {
  /** The class in whose text the code stands. */
  final SourceClass owner;

  final Instance self;
  final Map<String, Object> locals = new HashMap<>();
  final List<Object> results = new ArrayList<>();

  /** Whether the code is reached whatever the unknown values are. */
  boolean certain;

  Frame(SourceClass owner, Instance self, boolean certain) {
    this.owner = owner;
    this.self = self;
    this.certain = certain;
  }

  /** What stands for the values of all returns that may be reached. */
  Object result() {
    return results.stream().reduce(Values::either).orElse(Values.UNKNOWN);
  }
}
