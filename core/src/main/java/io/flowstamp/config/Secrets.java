package io.flowstamp.config;

/** Tells secrets by their names. */
public final class Secrets {
  /** What reports show in place of a secret. */
  public static final String MASK = "********";

  private static final String[] WORDS = {
    "password", "passwd", "pwd", "passphrase", "secret", "token"
  };
  private static final String[] KINDS_OF_KEY = {
    "secret", "private", "api", "access", "encrypt", "encryption"
  };

  private Secrets() {}

  /** Whether a key or property name ends in a word such as "password", or in "API key". */
  public static boolean readsAsSecret(String name) {
    int end = wordEnd(name, name.length());
    if (endsWith(name, end, "key")) {
      return endsWithAny(name, wordEnd(name, end - "key".length()), KINDS_OF_KEY);
    }
    return endsWithAny(name, end, WORDS);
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

  // No word boundary is asked for, so that PGPASSWORD and dbpassword count.
  private static boolean endsWithAny(String name, int end, String[] words) {
    for (String word : words) {
      if (endsWith(name, end, word)) {
        return true;
      }
    }
    return false;
  }

  private static boolean endsWith(String name, int end, String word) {
    return name.regionMatches(true, end - word.length(), word, 0, word.length());
  }
}
