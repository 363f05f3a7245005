package io.flowstamp.nifi.internal.document;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A text other than a property or setting that holds a placeholder, and each place that has it. */
final class SteeringText {
  /** XML within a text, as {@code UpdateAttribute} stores its advanced rules. */
  record Embedded(Node holder, Syntax syntax) {}

  /** The name of the field that it is the value of; empty for a key. */
  final String field;

  final List<Node> values = new ArrayList<>(1);

  /** The members of JSON objects that have it as their key. */
  final List<Node> keys = new ArrayList<>(0);

  /** The names that it must stay apart from; one object for all that are in it. */
  @Nullable Set<String> namesakes;

  @Nullable Embedded within;

  SteeringText(String field) {
    this.field = field;
  }

  /** Notes the key of an entry as one of its places. */
  void keyOf(Node.Entry entry) {
    Node key = entry.keyNode();
    if (key.isAbsent()) {
      keys.add(entry.holder());
    } else {
      values.add(key);
    }
  }
}
