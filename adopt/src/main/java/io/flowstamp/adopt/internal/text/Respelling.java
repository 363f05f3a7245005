package io.flowstamp.adopt.internal.text;

import java.util.Locale;
import java.util.function.UnaryOperator;

/** The ways in which one word recurs, plainest first. */
public enum Respelling {
  SAME("", text -> text),
  LOWER(":toLower()", Respelling::lower),
  UPPER(":toUpper()", text -> text.toUpperCase(Locale.ROOT)),
  HYPHENS(":replace('_','-')", text -> text.replace('_', '-')),
  UNDERSCORES(":replace('-','_')", text -> text.replace('-', '_')),
  LOWER_UNDERSCORES(":toLower():replace(' ','_')", text -> lower(text).replace(' ', '_'));

  private final String functions;

  @SuppressWarnings("ImmutableEnumChecker") // Each is a pure function.
  private final UnaryOperator<String> change;

  Respelling(String functions, UnaryOperator<String> change) {
    this.functions = functions;
    this.change = change;
  }

  /** What follows the name in a placeholder. */
  public String functions() {
    return functions;
  }

  /** The texts, spelt in this way. */
  public Column of(Column word) {
    return this == SAME ? word : word.map(change);
  }

  /** Equal for all spellings of one word. */
  static Column folded(Column word) {
    return word.map(text -> lower(text).replace('-', '_').replace(' ', '_'));
  }

  private static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}
