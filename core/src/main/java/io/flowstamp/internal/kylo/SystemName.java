package io.flowstamp.internal.kylo;

import io.flowstamp.internal.names.Unicode;

/** Derives the name that Kylo gives tables and folders from a name that people read. */
public final class SystemName {
  private SystemName() {}

  /** The name in lower case, with underscores between its words. */
  public static String of(String name) {
    StringBuilder kept = new StringBuilder();
    boolean afterSpace = false;
    String typed = Unicode.plain(name).strip();
    for (int i = 0; i < typed.length(); i += Character.charCount(typed.codePointAt(i))) {
      int c = typed.codePointAt(i);
      boolean space = Character.isWhitespace(c);
      if (space && !afterSpace) {
        kept.append('_');
      } else if (c == '_'
          || Character.isLetterOrDigit(c)
          || Character.getType(c) == Character.NON_SPACING_MARK) {
        kept.appendCodePoint(c);
      }
      afterSpace = space;
    }
    StringBuilder out = new StringBuilder();
    for (int i = 0; i < kept.length(); i++) {
      if (isHump(kept, i)) {
        out.append('_');
      }
      out.append(Character.toLowerCase(kept.charAt(i)));
    }
    return out.toString().replace("__", "_");
  }

  // A run of capitals is one word, up to the capital that starts the next: HTTPServer.
  private static boolean isHump(CharSequence name, int i) {
    if (i == 0 || !Character.isUpperCase(name.charAt(i))) {
      return false;
    }
    return !Character.isUpperCase(name.charAt(i - 1))
        || (i + 1 < name.length() && Character.isLowerCase(name.charAt(i + 1)));
  }
}
