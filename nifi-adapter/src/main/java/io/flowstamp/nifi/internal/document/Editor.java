package io.flowstamp.nifi.internal.document;

import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.document.Node.Entry;
import org.jspecify.annotations.Nullable;

/** Changes what nodes were read from: the bytes of a file, or NiFi's objects. */
interface Editor {
  /** Gives a node a new value; {@link Tree#NULL} takes the value away. */
  void replace(Node node, Tree value);

  /** Adds a member. */
  void add(Node parent, String name, Tree value);

  /** Adds an entry to a map, and the map if need be. */
  void put(Node parent, String map, String key, Tree value);

  /** Adds an item to a list, and the list if need be. */
  void append(Node parent, String list, Tree item);

  /** Gives a member of a JSON object another key. */
  void rename(Node member, String key);

  /** Takes a member, item or element out of what holds it. */
  void remove(Node container, Node child);

  /** Gives a member a new value, and adds the member if need be. */
  default void set(Node parent, String name, Tree value) {
    if (parent.get(name).isAbsent()) {
      add(parent, name, value);
    } else {
      replace(parent.get(name), value);
    }
  }

  /** Gives an entry of a map a new text, or none. */
  default void fill(Entry entry, @Nullable String text) {
    if (!entry.value().isAbsent()) {
      replace(entry.value(), Tree.of(text));
    } else if (text != null) {
      add(entry.holder(), "value", Tree.of(text));
    }
  }
}
