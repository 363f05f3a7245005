package io.flowstamp.internal.names;

import java.util.List;

/** How messages write names. */
public final class Phrases {
  private Phrases() {}

  /** The first few with commas, and how many more there are. */
  public static String few(List<String> names, int most) {
    return names.size() <= most
        ? String.join(", ", names)
        : String.join(", ", names.subList(0, most)) + " and " + (names.size() - most) + " more";
  }

  /** A name as one word of a shell's command. */
  public static String shellWord(String name) {
    return name.matches("[\\w./-]+") ? name : "'" + name.replace("'", "'\\''") + "'";
  }
}
