package io.flowstamp.internal.nifitext;

import org.jspecify.annotations.Nullable;

/** What the resolver asks of NiFi's Expression Language. */
public interface ExpressionLanguage {
  /** Evaluates nothing, so that every function is left for NiFi. */
  ExpressionLanguage NONE = new ExpressionLanguage() {};

  /**
   * Applies a chain of functions, such as {@code :toUpper():append('x')}, to a text.
   *
   * @return the result, or null if it cannot be known before run time
   * @throws IllegalArgumentException with the reason, if NiFi would fail too
   */
  default @Nullable String apply(String subject, String functions) {
    return null;
  }

  /** Whether a word is one of the language's own, and so needs quotes to be an attribute's name. */
  default boolean reserves(String word) {
    return false;
  }
}
