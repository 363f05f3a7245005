package io.flowstamp.internal.secrets;

import com.google.common.collect.Range;
import io.flowstamp.internal.memo.Memo;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells secrets by their names and forms. Refusing is exact, since a wrong guess stops a right
 * flow: {@link #readsAsSecret}. Masking is generous, since a wrong guess there costs little: all
 * the rest.
 */
public final class Secrets {
  /** What reports show in place of a secret. */
  public static final String MASK = "********";

  private static final Pattern DEFAULTED = Pattern.compile("\\$\\{([^:${]*+):");

  // No word boundary is asked for, so that PGPASSWORD and dbpassword count.
  private static final Endings ENDINGS =
      Endings.of(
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

  // Short words count only whole, as they are part of "passive" and "author".
  private static final Pattern SECRET_WORD =
      Pattern.compile(
          "passw|passphrase|passcode|pwd|secret|token|credential|authorization"
              + "|(private|api|access|account|encrypt|encryption|license|master|sas|shared|signing|subscription)_?key"
              + "|(^|_)(pass|pw|creds)(_|$)|(^|_)auth_?$|(db|key|store)pass(_|$)");
  private static final Pattern BETWEEN_WORDS = Pattern.compile("\\P{L}+|(?<=\\p{Ll})(?=\\p{Lu})");

  // A report asks about the same few names for every feed, and the patterns are slow.
  private static final Memo<Boolean> JUDGED = new Memo<>(10_000);

  private Secrets() {}

  /** Whether a key or property name ends in a word such as "password", or in "API key". */
  public static boolean readsAsSecret(String name) {
    return ENDINGS.close(name);
  }

  /**
   * Whether a text has a placeholder such as {@code ${db.password:text}}, with a secret default.
   */
  public static boolean hasSecretDefault(String text) {
    return text.contains("${")
        && DEFAULTED.matcher(text).results().anyMatch(name -> looksSecret(name.group(1)));
  }

  /** Whether a name has a secret word anywhere in it, as {@code db.password.prod} has. */
  public static boolean looksSecret(String name) {
    return JUDGED.get(name, Secrets::hasSecretWord);
  }

  private static boolean hasSecretWord(String name) {
    String words = BETWEEN_WORDS.matcher(name).replaceAll("_").toLowerCase(Locale.ROOT);
    return SECRET_WORD.matcher(words).find() || readsAsSecret(name);
  }

  /** The value of a key, property or field as any report may show it. */
  public static @Nullable String shown(String name, @Nullable String value) {
    if (value == null) {
      return null;
    }
    boolean hidden =
        hasSecretDefault(value) || (looksSecret(name) && !Credentials.isOnlyAName(value));
    return hidden ? MASK : masked(value);
  }

  /** A text without the credentials in its URLs, connection strings and headers. */
  public static String masked(String text) {
    return masked(text, List.of());
  }

  /** The same, and without these secrets. Both are sought first, as a mask may cut the other. */
  public static String masked(String text, Collection<String> secrets) {
    BitSet hidden = placesOf(secrets, text);
    credentialsIn(text).forEach(it -> hidden.set(it.lowerEndpoint(), it.upperEndpoint()));
    return covered(text, hidden);
  }

  /** A text without these secrets. Where they overlap, nothing of either is left. */
  public static String without(String text, Collection<String> secrets) {
    return covered(text, placesOf(secrets, text));
  }

  private static BitSet placesOf(Collection<String> secrets, String text) {
    BitSet places = new BitSet(0);
    for (String secret : secrets) {
      int at = secret.isEmpty() ? -1 : text.indexOf(secret);
      for (; at >= 0; at = text.indexOf(secret, at + 1)) {
        places.set(at, at + secret.length());
      }
    }
    return places;
  }

  private static String covered(String text, BitSet hidden) {
    StringBuilder shown = new StringBuilder();
    int at = 0;
    for (int from = hidden.nextSetBit(0); from >= 0; from = hidden.nextSetBit(at)) {
      shown.append(text, at, from).append(MASK);
      at = hidden.nextClearBit(from);
    }
    return at == 0 ? text : shown.append(text, at, text.length()).toString();
  }

  /** Where those credentials stand, in order; each range leaves out its upper end. */
  public static List<Range<Integer>> credentialsIn(String text) {
    return Credentials.in(text);
  }
}
