package io.flowstamp.nifi.internal.document;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.flowstamp.internal.tree.Tree;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The edits of one document, which leave all its other bytes as they are. Of two edits of one value
 * the later counts, and none counts within what is removed.
 */
public final class Edits implements Editor {
  /** What is to happen within one container. */
  private static final class Contents {
    final List<String> added = new ArrayList<>();
    final Map<String, List<String>> maps = new LinkedHashMap<>();
    final Map<String, List<String>> lists = new LinkedHashMap<>();
    final Set<Integer> removed = new HashSet<>();
  }

  // One place may have several nodes, where a component was unfolded twice.
  private static final Comparator<Node> BY_PLACE = Comparator.comparingInt(node -> node.start);

  private final Syntax syntax;
  private final List<Edit> edits;
  private final Map<Node, Contents> containers = new TreeMap<>(BY_PLACE);

  /** Starts with no edit of a document. */
  public Edits(Syntax syntax) {
    this(syntax, 8);
  }

  Edits(Syntax syntax, int expected) {
    this.syntax = syntax;
    this.edits = new ArrayList<>(expected);
  }

  @Override
  public void replace(Node node, Tree value) {
    edits.add(
        value.shape() == Tree.Shape.TEXT
            ? syntax.fill(node, value.text())
            : syntax.replace(node, value));
  }

  @Override
  public void add(Node parent, String name, Tree value) {
    within(parent).added.add(syntax.member(name, value));
  }

  void add(Edit edit) {
    edits.add(edit);
  }

  Edit last() {
    return edits.get(edits.size() - 1);
  }

  @Override
  public void put(Node parent, String map, String key, Tree value) {
    Node node = parent.get(map);
    (node.isAbsent()
            ? within(parent).maps.computeIfAbsent(map, name -> new ArrayList<>())
            : within(node).added)
        .add(syntax.entry(key, value));
  }

  @Override
  public void append(Node parent, String list, Tree item) {
    Node node = parent.get(list);
    if (parent.element && !node.isAbsent()) {
      // NiFi's schemas keep the elements of one name together.
      int end = parent.all(list).stream().mapToInt(it -> it.end).max().orElse(node.end);
      edits.add(syntax.edit(end, end, syntax.indent(parent) + syntax.member(list, item)));
    } else if (parent.element) {
      add(parent, list, item);
    } else if (node.array) {
      within(node).added.add(syntax.value(item));
    } else {
      within(parent).lists.computeIfAbsent(list, name -> new ArrayList<>()).add(syntax.value(item));
    }
  }

  @Override
  public void rename(Node member, String key) {
    String colon = syntax.text(member.keyStart, member.start);
    edits.add(
        syntax.edit(
            member.keyStart,
            member.start,
            '"' + syntax.escape(key) + colon.substring(colon.lastIndexOf('"'))));
  }

  @Override
  public void remove(Node container, Node child) {
    if (child.element) {
      replace(child, Tree.NULL);
    } else {
      within(container).removed.add(child.start);
    }
  }

  private Contents within(Node container) {
    return containers.computeIfAbsent(container, node -> new Contents());
  }

  /** The document with the edits. */
  public byte[] bytes() {
    return Edit.apply(syntax.bytes, finish());
  }

  /** All edits that count, in the order of the document. */
  List<Edit> finish() {
    containers.forEach(this::finish);
    containers.clear();
    for (int i = 1; i < edits.size(); i++) {
      if (edits.get(i).start() < edits.get(i - 1).end()) {
        return sorted();
      }
    }
    return edits;
  }

  private void finish(Node container, Contents contents) {
    contents.maps.forEach((name, all) -> contents.added.add(syntax.container(name, all)));
    contents.lists.forEach(
        (name, all) -> set(container, name, Tree.of(Lists.transform(all, Syntax::raw))));
    List<Node> all = container.children;
    int kept = all.size();
    while (kept > 0 && contents.removed.contains(all.get(kept - 1).start)) {
      kept--;
    }
    if (kept == 0 && !all.isEmpty()) {
      edits.add(
          syntax.edit(container.innerStart, container.innerEnd, String.join(", ", contents.added)));
      return;
    }
    // Each takes along the comma after it or, at the end of the container, the one before it.
    for (int i = 0; i < all.size(); i++) {
      if (contents.removed.contains(all.get(i).start)) {
        edits.add(
            i < kept
                ? syntax.edit(from(all.get(i)), from(all.get(i + 1)), "")
                : syntax.edit(all.get(i - 1).end, all.get(i).end, ""));
      }
    }
    if (!contents.added.isEmpty()) {
      edits.add(syntax.append(container, contents.added));
    }
  }

  private static int from(Node child) {
    return child.name.isEmpty() ? child.start : child.keyStart;
  }

  private List<Edit> sorted() {
    Collections.sort(edits);
    List<Edit> counting = new ArrayList<>(edits.size());
    for (Edit edit : edits) {
      Edit last = Iterables.getLast(counting, null);
      if (last == null || edit.start() >= last.end()) {
        counting.add(edit);
      } else if (edit.start() == last.start()) {
        counting.set(counting.size() - 1, edit);
      }
    }
    return counting;
  }
}
