package io.flowstamp.nifi.internal.document;

import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.document.Node.Entry;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The edits of one document. New members of one container become one edit. */
final class Edits implements Editor {
  // One place may have several nodes, where a component was unfolded twice.
  private static final Comparator<Node> BY_PLACE = Comparator.comparingInt(node -> node.start);

  private final Syntax syntax;
  private final List<Edit> edits;
  private final Map<Node, List<String>> appended = new TreeMap<>(BY_PLACE);
  private final Map<Node, Map<String, List<String>>> created = new TreeMap<>(BY_PLACE);

  Edits(Syntax syntax, int expected) {
    this.syntax = syntax;
    this.edits = new ArrayList<>(expected);
  }

  @Override
  public void set(Node parent, String name, Tree value) {
    Node child = parent.get(name);
    if (child.isAbsent()) {
      append(parent, syntax.member(name, value));
    } else if (value.shape() == Tree.Shape.TEXT || child.element) {
      fill(Entry.of(child), value.text());
    } else {
      edits.add(syntax.edit(child.start, child.end, syntax.value(value)));
    }
  }

  @Override
  public void fill(Entry entry, @Nullable String text) {
    edits.add(syntax.fill(entry, text));
  }

  @Override
  public void put(Node parent, String map, String key, Tree value) {
    String entry = syntax.entry(key, value);
    if (parent.get(map).isAbsent()) {
      created
          .computeIfAbsent(parent, node -> new LinkedHashMap<>())
          .computeIfAbsent(map, name -> new ArrayList<>())
          .add(entry);
    } else {
      append(parent.get(map), entry);
    }
  }

  void add(Edit edit) {
    edits.add(edit);
  }

  /** Gives a member of a JSON object another key. */
  void rename(Node member, String key) {
    edits.add(syntax.edit(member.keyStart, member.start, syntax.member(key, Syntax.raw(""))));
  }

  /** Adds an item to a JSON array. */
  void add(Node list, Tree item) {
    append(list, syntax.value(item));
  }

  private void append(Node container, String member) {
    appended.computeIfAbsent(container, node -> new ArrayList<>()).add(member);
  }

  /** All edits, in the order of the document. */
  List<Edit> finish() {
    created.forEach(
        (parent, maps) -> maps.forEach((name, all) -> append(parent, syntax.container(name, all))));
    appended.forEach((container, members) -> edits.add(syntax.append(container, members)));
    Collections.sort(edits);
    return edits;
  }
}
