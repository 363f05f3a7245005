package io.flowstamp.nifi.internal.document;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A JSON value or an XML element, and where it lies in the bytes. Only its parser changes it. */
final class Node {
  static final Node ABSENT = new Node("", 0);

  final String name;
  final int line;

  /** Null for a container, and for JSON's null. */
  @Nullable String text;

  List<Node> children = List.of();
  boolean container;
  boolean array;

  /** Where the key of a JSON member starts; kept only where keys are rewritten. */
  int keyStart;

  int start;

  /** Within the quotes, brackets or tags; the same as {@link #end} for {@code <empty/>}. */
  int innerStart;

  int innerEnd;
  int end;

  Node(String name, int line) {
    this.name = name;
    this.line = line;
  }

  void add(Node child) {
    if (children.isEmpty()) {
      children = new ArrayList<>(4);
    }
    children.add(child);
  }

  boolean isAbsent() {
    return this == ABSENT;
  }

  Node get(String child) {
    for (int i = 0; i < children.size(); i++) {
      if (children.get(i).name.equals(child)) {
        return children.get(i);
      }
    }
    return ABSENT;
  }

  /** The child of this name, or else this node: XML wraps what JSON does not. */
  Node within(String wrapper) {
    Node child = get(wrapper);
    return child.isAbsent() ? this : child;
  }

  /** The items of the array of this name, or the elements of this name. */
  List<Node> all(String child) {
    List<Node> all = new ArrayList<>();
    for (Node node : children) {
      if (node.name.equals(child) && node.array) {
        return node.children;
      } else if (node.name.equals(child) && (node.container || node.text != null)) {
        all.add(node);
      }
    }
    return all;
  }

  /** The text of a child; empty if there is none. */
  String text(String child) {
    String found = get(child).text;
    return found == null ? "" : found;
  }

  String id() {
    return get("identifier").isAbsent() ? text("id") : text("identifier");
  }
}
