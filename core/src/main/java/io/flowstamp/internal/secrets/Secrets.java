package io.flowstamp.internal.secrets;

/** Tells secrets by their names. */
public final class Secrets {
  /** What reports show in place of a secret. */
  public static final String MASK = "********";

  private static final String[] KINDS_OF_KEY = {
    "secret", "private", "api", "access", "encrypt", "encryption"
  };

  private Secrets() {}

  /** Whether a key or property name ends in a word such as "password", or in "API key". */
  public static boolean readsAsSecret(String name) {
    int end = wordEnd(name, name.length());
    // No word boundary is asked for, so that PGPASSWORD and dbpassword count.
    return switch (end == 0 ? ' ' : name.charAt(end - 1)) {
      case 'd', 'D' ->
          endsWith(name, end, "password")
              || endsWith(name, end, "passwd")
              || endsWith(name, end, "pwd");
      case 'e', 'E' -> endsWith(name, end, "passphrase");
      case 't', 'T' -> endsWith(name, end, "secret");
      case 'n', 'N' -> endsWith(name, end, "token");
      case 'y', 'Y' ->
          endsWith(name, end, "key")
              && endsWithAny(name, wordEnd(name, end - "key".length()), KINDS_OF_KEY);
      default -> false;
    };
  }

  /**
   * Whether a text has a placeholder such as {@code ${db.password:text}}, whose default is a
   * secret.
   */
  public static boolean hasSecretDefault(String text) {
    for (int open = text.indexOf("${"); open >= 0; open = text.indexOf("${", open + 2)) {
      int end = open + 2;
      while (end < text.length() && ":${".indexOf(text.charAt(end)) < 0) {
        end++;
      }
      if (text.startsWith(":", end) && readsAsSecret(text.substring(open, end))) {
        return true;
      }
    }
    return false;
  }

  private static int wordEnd(String name, int from) {
    int end = from;
    while (end > 0 && !Character.isLetter(name.charAt(end - 1))) {
      end--;
    }
    return end;
  }

  private static boolean endsWithAny(String name, int end, String[] words) {
    for (String word : words) {
      if (endsWith(name, end, word)) {
        return true;
      }
    }
    return false;
  }

  private static boolean endsWith(String name, int end, String word) {
    int start = end - word.length();
    return start >= 0
        && Character.toLowerCase(name.charAt(start)) == word.charAt(0)
        && name.regionMatches(true, start, word, 0, word.length());
  }
}
