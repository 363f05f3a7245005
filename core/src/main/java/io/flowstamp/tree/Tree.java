package io.flowstamp.tree;

import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Limits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An immutable value of JSON or YAML. Asking for a part that is not there gives {@link #ABSENT}.
 */
public final class Tree {
  /** The sorts of value. */
  public enum Shape {
    /** No value at all. */
    ABSENT,
    /** An explicit null. */
    NULL,
    /** A string. */
    TEXT,
    /** A number or boolean, in its own spelling. */
    BARE,
    /** A sequence. */
    LIST,
    /** A mapping. */
    OBJECT
  }

  /** What is not there. */
  public static final Tree ABSENT = scalar(Shape.ABSENT, "", 0);

  /** An explicit null. */
  public static final Tree NULL = scalar(Shape.NULL, "", 0);

  private final Shape shape;
  private final String text;
  private final List<Tree> items;
  private final Map<String, Tree> fields;
  private final int line;

  private Tree(Shape shape, String text, List<Tree> items, Map<String, Tree> fields, int line) {
    this.shape = shape;
    this.text = text;
    this.items = items;
    this.fields = fields;
    this.line = line;
  }

  /** A value without parts. */
  public static Tree scalar(Shape shape, String text, int line) {
    return new Tree(shape, text, List.of(), Map.of(), line);
  }

  /** A sequence; the caller gives the list up. */
  public static Tree list(List<Tree> items, int line) {
    return new Tree(Shape.LIST, "", items, Map.of(), line);
  }

  /** A mapping; the caller gives the map up. */
  public static Tree object(Map<String, Tree> fields, int line) {
    return new Tree(Shape.OBJECT, "", List.of(), fields, line);
  }

  /** Copies maps, collections and arrays. Any other object is its {@code toString}. */
  public static Tree of(@Nullable Object value) {
    return of(value, 0);
  }

  private static Tree of(@Nullable Object value, int depth) {
    if (depth > Limits.DOCUMENT_DEPTH) {
      throw tooDeep("feed");
    } else if (value == null || value instanceof Tree) {
      return value == null ? NULL : (Tree) value;
    } else if (value instanceof Map<?, ?> map) {
      Map<String, Tree> fields = new LinkedHashMap<>();
      map.forEach((key, field) -> fields.put(String.valueOf(key), of(field, depth + 1)));
      return object(fields, 0);
    } else if (value instanceof Collection<?> collection) {
      List<Tree> items = new ArrayList<>();
      collection.forEach(item -> items.add(of(item, depth + 1)));
      return list(items, 0);
    } else if (value instanceof Object[] array) {
      return of(Arrays.asList(array), depth);
    }
    boolean bare = value instanceof Number || value instanceof Boolean;
    return scalar(bare ? Shape.BARE : Shape.TEXT, value.toString(), 0);
  }

  /** The refusal of data that nests past the limit. */
  public static FlowstampException tooDeep(String place) {
    return new FlowstampException(
        Kind.LIMIT_EXCEEDED,
        place,
        "nested deeper than the limit of " + Limits.DOCUMENT_DEPTH + " levels");
  }

  /** What sort of value this is. */
  public Shape shape() {
    return shape;
  }

  /** The text of a scalar; empty for null and anything else. */
  public String text() {
    return text;
  }

  /** The line that it starts on, or 0. */
  public int line() {
    return line;
  }

  /** The items of a sequence; none for anything else. */
  public List<Tree> items() {
    return Collections.unmodifiableList(items);
  }

  /** The fields of a mapping, in order; none for anything else. */
  public Map<String, Tree> fields() {
    return Collections.unmodifiableMap(fields);
  }

  /** One field of a mapping. */
  public Tree get(String field) {
    Tree found = fields.get(field);
    return found == null ? ABSENT : found;
  }

  /** One item of a sequence. */
  public Tree get(int index) {
    return index < items.size() ? items.get(index) : ABSENT;
  }

  /** Whether this is absent or null. */
  public boolean isNothing() {
    return shape == Shape.ABSENT || shape == Shape.NULL;
  }

  /** Whether this has parts. */
  public boolean isContainer() {
    return shape == Shape.LIST || shape == Shape.OBJECT;
  }

  /** Whether this is the given boolean, in any case. */
  public boolean is(boolean flag) {
    return text.equalsIgnoreCase(String.valueOf(flag));
  }

  /** As a placeholder gives it: scalars in a list joined with commas, other containers as JSON. */
  public String render() {
    if (!isContainer()) {
      return text;
    }
    boolean flat = shape == Shape.LIST && items.stream().noneMatch(Tree::isContainer);
    return flat ? String.join(",", items.stream().map(Tree::text).toList()) : Json.write(this);
  }
}
