package io.flowstamp.metadata;

import io.flowstamp.tree.Tree;
import java.util.ArrayList;
import java.util.List;

/** Follows paths such as {@code table.partitions[0].field}. */
final class FieldPath {
  private FieldPath() {}

  /** The value at the path that starts at {@code from}. */
  static Tree follow(Tree root, String path, int from) {
    Tree node = root;
    for (int at = from; ; ) {
      int end = stepEnd(path, at);
      Tree next = step(node, path, at, end);
      // A field's own name may hold dots.
      while (next.shape() == Tree.Shape.ABSENT
          && node.shape() == Tree.Shape.OBJECT
          && end < path.length()) {
        end = stepEnd(path, path.charAt(end) == '.' ? end + 1 : end);
        next = node.get(path.substring(at, end));
      }
      if (end == path.length() || next.shape() == Tree.Shape.ABSENT) {
        return next;
      }
      node = next;
      at = path.charAt(end) == '.' ? end + 1 : end;
    }
  }

  static int stepEnd(String path, int at) {
    int end = Math.min(at + 1, path.length());
    while (end < path.length() && path.charAt(end) != '.' && path.charAt(end) != '[') {
      end++;
    }
    return end;
  }

  /** The number in a step such as {@code [2]}, or -1. */
  static int index(String path, int at, int end) {
    if (end - at < 3 || end - at > 8 || path.charAt(at) != '[' || path.charAt(end - 1) != ']') {
      return -1;
    }
    for (int i = at + 1; i < end - 1; i++) {
      if (path.charAt(i) < '0' || path.charAt(i) > '9') {
        return -1;
      }
    }
    return Integer.parseInt(path, at + 1, end - 1, 10);
  }

  private static Tree step(Tree node, String path, int at, int end) {
    int index = index(path, at, end);
    return index >= 0 ? node.get(index) : node.get(path.substring(at, end));
  }

  /** The paths in a feed, the shallow ones first, and not without end. */
  static List<String> all(Tree root) {
    List<String> paths = new ArrayList<>(List.of("metadata"));
    List<Tree> nodes = new ArrayList<>(List.of(root));
    for (int i = 0; i < nodes.size() && nodes.size() < 5_000; i++) {
      String path = paths.get(i);
      nodes
          .get(i)
          .fields()
          .forEach(
              (name, field) -> {
                paths.add(path + "." + name);
                nodes.add(field);
              });
      for (int n = 0; n < Math.min(10, nodes.get(i).items().size()); n++) {
        paths.add(path + "[" + n + "]");
        nodes.add(nodes.get(i).get(n));
      }
    }
    return paths;
  }
}
