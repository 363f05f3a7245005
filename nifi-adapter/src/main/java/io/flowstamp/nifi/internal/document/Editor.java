package io.flowstamp.nifi.internal.document;

import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.document.Node.Entry;
import org.jspecify.annotations.Nullable;

/** Changes what nodes were read from: the bytes of a file, or NiFi's objects. */
interface Editor {
  /** Gives a member a new value, and adds the member if need be. */
  void set(Node parent, String name, Tree value);

  /** Gives an entry of a map a new text, or none. */
  void fill(Entry entry, @Nullable String text);

  /** Adds an entry to a map, and the map if need be. */
  void put(Node parent, String map, String key, Tree value);
}
