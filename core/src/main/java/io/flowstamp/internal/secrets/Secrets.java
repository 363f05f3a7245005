package io.flowstamp.internal.secrets;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Tells secrets by their names. */
public final class Secrets {
  /** What reports show in place of a secret. */
  public static final String MASK = "********";

  private static final CharMatcher LETTER = CharMatcher.forPredicate(Character::isLetter);
  private static final Pattern DEFAULTED = Pattern.compile("\\$\\{([^:${]*+):");

  // No word boundary is asked for, so that PGPASSWORD and dbpassword count.
  private static final List<String> ENDINGS =
      List.of(
          "password",
          "passwd",
          "pwd",
          "passphrase",
          "secret",
          "token",
          "secretkey",
          "privatekey",
          "apikey",
          "accesskey",
          "encryptkey",
          "encryptionkey");

  private Secrets() {}

  /** Whether a key or property name ends in a word such as "password", or in "API key". */
  public static boolean readsAsSecret(String name) {
    return Iterables.any(ENDINGS, LETTER.retainFrom(name).toLowerCase(Locale.ROOT)::endsWith);
  }

  /**
   * Whether a text has a placeholder such as {@code ${db.password:text}}, with a secret default.
   */
  public static boolean hasSecretDefault(String text) {
    return DEFAULTED.matcher(text).results().anyMatch(name -> readsAsSecret(name.group(1)));
  }
}
