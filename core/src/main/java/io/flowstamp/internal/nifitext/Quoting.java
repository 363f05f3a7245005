package io.flowstamp.internal.nifitext;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flowstamp.internal.nifitext.Text.Part;
import io.flowstamp.internal.nifitext.Text.Piece;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes text inside a NiFi expression. */
public final class Quoting {
  private Quoting() {}

  /** Data as a string literal or, where none can hold it, as an expression that gives it. */
  static String literal(String data, char preferred) {
    for (char quote : new char[] {preferred, preferred == '"' ? '\'' : '"'}) {
      String inner = escape(data, quote);
      if (inner != null && closes(inner)) {
        return quote + inner + quote;
      }
    }
    return "${literal('"
        + Base64.getEncoder().encodeToString(data.getBytes(UTF_8))
        + "'):base64Decode()}";
  }

  /**
   * Data as it stands between these quotes, or null if it cannot. An escaped quote can hide the
   * whole expression from NiFi, and NiFi's search for parameters counts braces even within quotes.
   */
  static @Nullable String escape(String data, char quote) {
    if (data.indexOf(quote) >= 0
        || data.contains("${")
        || data.contains("#{")
        || !isBalanced(data)) {
      return null;
    }
    return data.replace("\\", "\\\\")
        .replace("\n", "\\n")
        .replace("\r", "\\r")
        .replace("\t", "\\t");
  }

  /** Whether NiFi sees a quote after this: after a backslash it counts all those before. */
  static boolean closes(CharSequence inner) {
    return inner.isEmpty()
        || inner.charAt(inner.length() - 1) != '\\'
        || inner.chars().filter(c -> c == '\\').count() % 2 == 0;
  }

  /**
   * Whether a quote stands before this index; NiFi counts dollar signs on past {@code ${'name'}}.
   */
  static boolean endsInQuote(String text, int end) {
    return end > 0 && (text.charAt(end - 1) == '\'' || text.charAt(end - 1) == '"');
  }

  private static boolean isBalanced(String data) {
    int depth = 0;
    for (int i = 0; i < data.length() && depth >= 0; i++) {
      depth += data.charAt(i) == '{' ? 1 : data.charAt(i) == '}' ? -1 : 0;
    }
    return depth == 0;
  }

  /** A value as the argument of a function. */
  public static String argument(Text value) {
    return value.has(Part.SOURCE) || value.has(Part.UNCLOSED)
        ? value.toString()
        : join(operands(value));
  }

  static List<String> operands(Text value) {
    List<String> operands = new ArrayList<>();
    for (Piece piece : value.pieces()) {
      String text = piece.text();
      operands.add(
          switch (piece.part()) {
            case DATA, HOLE, SOURCE, UNCLOSED -> literal(text, '\'');
            case PARAMETER ->
                parameter(text.substring(2, text.length() - 1).replaceAll("['\"]", ""));
            case OWN_EXPRESSION, EXPRESSION -> text;
          });
    }
    return operands;
  }

  /** One argument that gives these, end to end. */
  static String join(List<String> operands) {
    if (operands.size() <= 1) {
      return operands.isEmpty() ? "''" : operands.get(0);
    }
    // literal() would turn an attribute that is not set into the word null; append() does not.
    boolean text = operands.get(0).startsWith("'") || operands.get(0).startsWith("\"");
    StringBuilder out =
        new StringBuilder("${literal(").append(text ? operands.get(0) : "''").append(')');
    for (String operand : operands.subList(text ? 1 : 0, operands.size())) {
      out.append(":append(").append(operand).append(')');
    }
    return out.append('}').toString();
  }

  /** A key, with each character that NiFi refuses in a parameter's name spelt in hexadecimal. */
  public static String parameterName(String key) {
    StringBuilder name = new StringBuilder();
    for (int i = 0; i < key.length(); i++) {
      char c = key.charAt(i);
      boolean allowed = (c < 128 && Character.isLetterOrDigit(c)) || " ._-".indexOf(c) >= 0;
      name.append(allowed ? String.valueOf(c) : "_x" + Integer.toHexString(c) + "_");
    }
    return name.toString();
  }

  /** A parameter reference as it stands inside an expression. */
  public static String parameter(String name) {
    return isBare(name) && name.indexOf('.') > 0 ? "#{" + name + "}" : "#{'" + name + "'}";
  }

  /** The name of an attribute as the subject of an expression. */
  public static String name(String name, ExpressionLanguage language) {
    return isBare(name) && (name.indexOf('.') > 0 || !language.reserves(name))
        ? name
        : literal(name, '\'');
  }

  private static boolean isBare(String name) {
    return !name.isEmpty()
        && (Character.isLetter(name.charAt(0)) || name.charAt(0) == '_')
        && isNamePart(name);
  }

  static boolean isNamePart(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (!Character.isLetterOrDigit(c) && c != '.' && c != '-' && c != '_') {
        return false;
      }
    }
    return true;
  }
}
