package io.flowstamp.metadata;

import io.flowstamp.internal.tree.Tree;
import java.util.Arrays;

/** A name such as {@code metadata.category.name}, split once to be read from many feeds. */
public final class Field {
  private final String name;
  private final String[] steps;

  /** The field that a placeholder of this name reads. */
  public Field(String placeholderName) {
    this.name = placeholderName;
    // Parsers intern the names of fields, so most comparisons end at the references.
    this.steps =
        Arrays.stream(placeholderName.substring(Feed.PREFIX.length()).split("\\.", -1))
            .map(String::intern)
            .toArray(String[]::new);
  }

  /** The same as {@link Feed#field}, sooner. */
  public Tree in(Feed feed) {
    Tree node = feed.data();
    for (String step : steps) {
      node = node.get(step);
    }
    return node.isNothing() ? feed.field(name) : node;
  }
}
