package io.flowstamp.nifi.internal.document;

import io.flowstamp.flow.Setting;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One parsed document, and all that differs between JSON and XML. */
public interface Syntax {
  /**
   * A key of a map and its value.
   *
   * @param holder XML's {@code entry} element; in JSON the value again
   */
  record Entry(String key, Node value, Node holder) {}

  /**
   * How to give a value a new text: the bytes to replace, and what goes around the escaped text.
   *
   * @param unset what takes the value away
   */
  record Slot(int start, int end, String before, String after, Edit unset) {}

  /** The outermost value or element. */
  Node root();

  /** The document, which is not to be changed. */
  byte[] bytes();

  Charset charset();

  /** The keys and values of a map, such as a component's properties. */
  List<Entry> entries(Node map);

  Slot slot(Entry entry);

  /** The name of the child that holds a setting. */
  default String field(Setting setting) {
    return switch (setting) {
      case RUN_SCHEDULE -> "schedulingPeriod";
      case SCHEDULING_STRATEGY -> "schedulingStrategy";
      case CONCURRENT_TASKS -> "concurrentlySchedulableTaskCount";
      case EXECUTION_NODE -> "executionNode";
      case PENALTY_DURATION -> "penaltyDuration";
      case YIELD_DURATION -> "yieldDuration";
      case BULLETIN_LEVEL -> "bulletinLevel";
      case ENABLED -> this instanceof XmlSyntax ? "state" : "scheduledState";
    };
  }

  /**
   * A text as it stands between quotes or tags.
   *
   * @throws io.flowstamp.problem.FlowstampException if the format cannot hold it
   */
  String escape(String text);

  /** A new key and value of a map. */
  String entry(String key, String value);

  /** A new child with this text, which is a number if {@code bare}. */
  String member(String name, String text, boolean bare);

  /** A new child that holds these members or entries. */
  String container(String name, List<String> members);

  /** Puts members or entries at the end of a container. */
  Edit append(Node container, List<String> members);

  default Edit edit(int start, int end, String text) {
    return new Edit(start, end, text.getBytes(charset()));
  }

  default Edit fill(Slot slot, @Nullable String value) {
    if (value == null) {
      return slot.unset();
    }
    // Most values need no escape, and bytes are quicker to look through than characters.
    byte[] plain =
        slot.before().isEmpty() && charset().equals(StandardCharsets.UTF_8)
            ? value.getBytes(StandardCharsets.UTF_8)
            : null;
    return plain != null && Encoding.isInert(plain)
        ? new Edit(slot.start(), slot.end(), plain)
        : edit(slot.start(), slot.end(), slot.before() + escape(value) + slot.after());
  }

  default String text(int start, int end) {
    return new String(bytes(), start, end - start, charset());
  }

  /** The white space at the start of a container, which new members repeat. */
  default String indent(Node container) {
    int unit = unit();
    int end = container.innerStart;
    while (end < container.innerEnd && text(end, end + unit).isBlank()) {
      end += unit;
    }
    return text(container.innerStart, end);
  }

  /** Just after the last thing in a container. */
  default int endOfContent(Node container) {
    int unit = unit();
    int end = container.innerEnd;
    while (end > container.innerStart && text(end - unit, end).isBlank()) {
      end -= unit;
    }
    return end;
  }

  /** The bytes of one character of markup. */
  default int unit() {
    return " ".getBytes(charset()).length;
  }
}
