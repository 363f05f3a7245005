package io.flowstamp.nifi.internal.document;

import io.flowstamp.internal.tree.Tree;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One parsed document, and all that differs between JSON and XML. */
public interface Syntax {
  /** The outermost value or element. */
  Node root();

  /** The document, which is not to be changed. */
  byte[] bytes();

  Charset charset();

  /** A value that is written as it is: a number, or markup. */
  static Tree raw(String text) {
    return Tree.scalar(Tree.Shape.BARE, text, 0);
  }

  /** Gives an entry a new text, or takes its value away. */
  Edit fill(Node.Entry entry, @Nullable String text);

  /**
   * A text as it stands between quotes or tags.
   *
   * @throws io.flowstamp.problem.FlowstampException if the format cannot hold it
   */
  String escape(String text);

  /** A value as it stands after its key or between its tags. */
  String value(Tree value);

  /** A new key and value of a map. */
  String entry(String key, Tree value);

  /** A new child. */
  String member(String name, Tree value);

  /** A new child that holds these members or entries. */
  String container(String name, List<String> members);

  /** Puts members or entries at the end of a container. */
  Edit append(Node container, List<String> members);

  /** Lets go of a component's nodes in a large flow, where they would outweigh its bytes. */
  default Node fold(String list, Node node, UnaryOperator<Node> unfolder) {
    if (list.equals("processors") && node.container && charset().equals(StandardCharsets.UTF_8)) {
      node.children = List.of();
      node.unfolder = unfolder;
    }
    return node;
  }

  default byte[] bytes(Node node) {
    return Arrays.copyOfRange(bytes(), node.start, node.end);
  }

  default Edit edit(int start, int end, String text) {
    return new Edit(start, end, text.getBytes(charset()));
  }

  /** Replaces what stands between the quotes or tags of a value. */
  default Edit fillWithin(Node value, String text) {
    // Most values need no escape, and bytes are quicker to look through than characters.
    byte[] plain = text.getBytes(charset());
    return new Edit(
        value.innerStart,
        value.innerEnd,
        charset().equals(StandardCharsets.UTF_8) && Encoding.isInert(plain)
            ? plain
            : escape(text).getBytes(charset()));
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
