package io.flowstamp.history;

import java.util.List;

/**
 * One thing that holds for a type in one release; docs/nifi-history.md says what each kind means.
 */
record Fact(Kind kind, List<String> names) {
  /** In the order in which the table lists them. */
  enum Kind {
    TYPE,
    SUCCESSOR,
    STATEFUL,
    DYNAMIC,
    PROPERTY,
    RENAMES,
    ALIAS,
    REMOVES,
    CONSULTS,
    RELATIONSHIP,
    CREATES
  }

  Fact {
    names = List.copyOf(names);
  }

  static Fact of(Kind kind, String... names) {
    return new Fact(kind, List.of(names));
  }

  String name(int index) {
    return names.get(index);
  }
}
