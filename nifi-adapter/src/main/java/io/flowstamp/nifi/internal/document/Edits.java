package io.flowstamp.nifi.internal.document;

import io.flowstamp.nifi.internal.document.Syntax.Entry;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The edits of one document. New members of one container become one edit. */
final class Edits {
  private record Child(Node parent, String name) {}

  private final Syntax syntax;
  private final List<Edit> edits;
  private final Map<Node, List<String>> appended = new LinkedHashMap<>();
  private final Map<Child, List<String>> created = new LinkedHashMap<>();
  private boolean ordered = true;
  private int reached;

  Edits(Syntax syntax, int expected) {
    this.syntax = syntax;
    this.edits = new ArrayList<>(expected);
  }

  void add(Edit edit) {
    ordered &= reached <= edit.start();
    reached = edit.end();
    edits.add(edit);
  }

  /** Gives a child a new text, which is a number if {@code bare}, and adds the child if need be. */
  void set(Node parent, String name, String text, boolean bare) {
    Node child = parent.get(name);
    if (child.isAbsent()) {
      append(parent, syntax.member(name, text, bare));
    } else if (bare && syntax instanceof JsonSyntax) {
      add(syntax.edit(child.start, child.end, text));
    } else {
      replace(child, text);
    }
  }

  void replace(Node value, String text) {
    add(syntax.fill(syntax.slot(new Entry(value.name, value, value)), text));
  }

  /** Adds a member to a child, and the child if need be. */
  void append(Node parent, String name, String member) {
    if (parent.get(name).isAbsent()) {
      created.computeIfAbsent(new Child(parent, name), child -> new ArrayList<>()).add(member);
    } else {
      append(parent.get(name), member);
    }
  }

  private void append(Node container, String member) {
    appended.computeIfAbsent(container, node -> new ArrayList<>()).add(member);
  }

  /** All edits, in the order of the document. */
  List<Edit> finish() {
    created.forEach(
        (child, members) -> append(child.parent(), syntax.container(child.name(), members)));
    appended.forEach((container, members) -> add(syntax.append(container, members)));
    if (!ordered) {
      Collections.sort(edits);
    }
    return edits;
  }
}
