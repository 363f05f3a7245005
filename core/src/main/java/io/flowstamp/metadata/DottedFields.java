package io.flowstamp.metadata;

import io.flowstamp.internal.config.Line;
import io.flowstamp.internal.input.Limits;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Nests the top-level fields that are named by a path, as the columns of a feed list are. */
final class DottedFields {
  private static final int LAST_INDEX = 9_999;

  private DottedFields() {}

  static Tree nest(Tree feed, Location origin) {
    Tree nested = feed;
    if (feed.get("category").shape() == Tree.Shape.TEXT
        || feed.get("category").shape() == Tree.Shape.BARE) {
      nested = feed.with("category", Tree.ABSENT.with("name", feed.get("category")));
    }
    for (Map.Entry<String, Tree> field : feed.fields().entrySet()) {
      String path = field.getKey();
      if (stepEnd(path, 0) < path.length()) {
        Map<String, Tree> rest = nested.fields();
        rest.remove(path);
        nested = Tree.object(rest, feed.line());
        nested =
            path.startsWith("config.") || Line.isRule(path)
                ? nested.with("config", nested.get("config").with(path, field.getValue()))
                : put(nested, path, 0, field.getValue(), origin, 0);
      }
    }
    return nested;
  }

  private static int stepEnd(String path, int at) {
    int end = Math.min(at + 1, path.length());
    while (end < path.length() && path.charAt(end) != '.' && path.charAt(end) != '[') {
      end++;
    }
    return end;
  }

  private static Tree put(Tree node, String path, int at, Tree value, Location origin, int depth) {
    if (depth > Limits.DOCUMENT_DEPTH) {
      throw Tree.tooDeep(origin);
    }
    int end = stepEnd(path, at);
    int index = Tree.position(path.substring(Math.min(at, end), end));
    Tree.Shape wanted = index < 0 ? Tree.Shape.OBJECT : Tree.Shape.LIST;
    if (at >= path.length() && node.isNothing()) {
      return value;
    }
    if (at >= path.length()
        || index > LAST_INDEX
        || !(node.isNothing() || node.shape() == wanted)) {
      throw new FlowstampException(
          Kind.MALFORMED_INPUT, origin, path + " clashes with another field of the feed; keep one");
    }
    int next = path.startsWith(".", end) ? end + 1 : end;
    if (index < 0) {
      String name = path.substring(at, end);
      return node.with(name, put(node.get(name), path, next, value, origin, depth + 1));
    }
    List<Tree> items = new ArrayList<>(node.items());
    while (items.size() <= index) {
      items.add(Tree.ABSENT);
    }
    items.set(index, put(items.get(index), path, next, value, origin, depth + 1));
    return Tree.list(items, node.line());
  }
}
