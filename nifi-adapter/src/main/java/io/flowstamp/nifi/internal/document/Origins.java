package io.flowstamp.nifi.internal.document;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gives the nodes of a converted flow the lines of those in the user's own file. */
final class Origins {
  private Origins() {}

  static void trace(Snapshot made, Snapshot source) {
    if (!made.holder().isAbsent()) {
      trace(made.holder(), source.top(), parts(source.holder(), new HashMap<>()));
    }
    trace(made.top(), source.top(), parts(source.top(), new HashMap<>()));
  }

  // What has no counterpart stands where the nearest thing around it does.
  private static void trace(Node made, Node source, Map<String, Node> parts) {
    made.line = source.line;
    made.column = source.column;
    for (Node child : made.children) {
      Node found = child.array ? null : parts.get(made.array ? child.id() : child.name);
      if (found == null) {
        trace(child, source, parts);
      } else {
        trace(
            child, found.within("value"), child.container ? parts(found, new HashMap<>()) : parts);
      }
    }
  }

  private static Map<String, Node> parts(Node source, Map<String, Node> parts) {
    for (Node child : source.children) {
      if (child.array || child.name.equals("config") || child.name.equals("contents")) {
        parts(child, parts);
      } else {
        for (String key : List.of(child.name, child.id(), child.text("key"))) {
          parts.putIfAbsent(key, child);
        }
      }
    }
    parts.remove("");
    return parts;
  }
}
