package io.flowstamp.resolve;

import com.google.common.base.Splitter;
import io.flowstamp.internal.tree.Tree;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A value that was resolved ahead with holes where the feed's fields go. It holds no logic of its
 * own: the holes went through evaluation and escaping as one harmless character each, so the result
 * is right for any field that is as harmless. Other feeds are evaluated in full.
 */
final class Stencil {
  private static final char HOLE = '\uFDD0';
  private static final int LONGEST_FIELD = 4_096;
  private static final int MOST_HOLES = 1_000;
  private static final String SPECIAL = "$#{}'\"\\";
  private static final boolean[] HARMLESS = new boolean[128];

  static {
    for (char c = ' '; c < HARMLESS.length; c++) {
      HARMLESS[c] = SPECIAL.indexOf(c) < 0;
    }
  }

  private final Change drafted;
  private final String[] around;
  private final int[] fields;

  private Stencil(Change drafted, String[] around, int[] fields) {
    this.drafted = drafted;
    this.around = around;
    this.fields = fields;
  }

  /** The text of a field if it can go into any hole as it is, else null. */
  static @Nullable String harmless(Tree field) {
    String text = field.text();
    if (text.isEmpty() || text.length() > LONGEST_FIELD) {
      return null;
    }
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < HARMLESS.length && !HARMLESS[c]) {
        return null;
      }
    }
    return text;
  }

  /**
   * The change for a feed with these field values, or null if one that it needs is not harmless.
   */
  @Nullable Change fill(@Nullable String[] values) {
    String first = values[fields[0]];
    if (first == null) {
      return null;
    }
    if (fields.length == 1) {
      return new Change(drafted, concat(around[0], first, around[1]));
    }
    String[] parts = new String[2 * fields.length + 1];
    for (int i = 0; i < fields.length; i++) {
      String value = values[fields[i]];
      if (value == null) {
        return null;
      }
      parts[2 * i] = around[i];
      parts[2 * i + 1] = value;
    }
    parts[parts.length - 1] = around[fields.length];
    return new Change(drafted, String.join("", parts));
  }

  private static String concat(String before, String value, String after) {
    return after.isEmpty()
        ? (before.isEmpty() ? value : before.concat(value))
        : before + value + after;
  }

  /** Collects the holes while a value is evaluated without a feed. */
  static final class Draft {
    private final List<String> holes = new ArrayList<>();
    private boolean abandoned;

    String hole(String field, boolean secret) {
      holes.add(field);
      abandoned |= secret;
      return String.valueOf(HOLE);
    }

    boolean hasHoles() {
      return !holes.isEmpty();
    }

    /** Gives up if a text on which evaluation depends has a hole. */
    boolean abandonIfIn(String text) {
      boolean open = hasHoles() && text.indexOf(HOLE) >= 0;
      abandoned |= open;
      return open;
    }

    /**
     * The stencil of a drafted change, or null if what becomes of the value depends on the fields.
     */
    @Nullable Stencil finish(Change drafted, ToIntFunction<String> fieldIndex) {
      String after = drafted.after();
      if (abandoned
          || after == null
          || !drafted.problems().isEmpty()
          || drafted.reason().site().inspectsValue()) {
        return null;
      }
      String[] around = Splitter.on(HOLE).splitToList(after).toArray(new String[0]);
      boolean fits =
          around.length == holes.size() + 1
              && holes.size() <= MOST_HOLES
              && after.length() < 1 << 20;
      if (!fits || after.contains("base64Decode")) {
        return null;
      }
      int[] fields = new int[holes.size()];
      Arrays.setAll(fields, i -> fieldIndex.applyAsInt(holes.get(i)));
      return new Stencil(drafted, around, fields);
    }
  }
}
