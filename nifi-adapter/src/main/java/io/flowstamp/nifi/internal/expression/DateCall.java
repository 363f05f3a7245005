package io.flowstamp.nifi.internal.expression;

import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The start of a call of {@code format} or {@code toDate}, as far as its arguments are plain texts.
 *
 * @param start where it starts in the text, at its colon
 * @param text as written
 * @param pattern its first argument; null if that is worked out at run time
 * @param zone its second argument; null if it has none, or that is worked out at run time
 * @param whole whether no argument is worked out at run time; the text then ends with its bracket
 */
public record DateCall(
    int start, String text, @Nullable DatePattern pattern, @Nullable String zone, boolean whole) {
  private static final String LITERAL =
      "'(?:[^'\\\\$#]++|\\\\.|[$#](?!\\{))*+'|\"(?:[^\"\\\\$#]++|\\\\.|[$#](?!\\{))*+\"";
  private static final Pattern CALL =
      Pattern.compile(
          ":\\s*+(format|toDate)\\s*+\\((?!\\s*+\\))(?:\\s*+(%1$s)(?:\\s*+,\\s*+(%1$s))?(\\s*+\\))?)?"
              .formatted(LITERAL));

  /** The text with each such call replaced. */
  public static String replaceAll(String text, Function<DateCall, String> replacement) {
    return CALL.matcher(text)
        .replaceAll(
            found -> {
              boolean parses = found.group(1).equals("toDate");
              DateCall call =
                  new DateCall(
                      found.start(),
                      found.group(),
                      found.group(2) == null
                          ? null
                          : new DatePattern(unquote(found.group(2)), parses),
                      found.group(3) == null ? null : unquote(found.group(3)),
                      found.group(4) != null);
              return Matcher.quoteReplacement(replacement.apply(call));
            });
  }

  private static String unquote(String literal) {
    return literal.substring(1, literal.length() - 1).replaceAll("\\\\(['\"])", "$1");
  }

  /** The quote that its pattern stands in. */
  public char quote() {
    return text.substring(text.indexOf('(') + 1).strip().charAt(0);
  }

  /** Its text with another function and other arguments, which stand in this quote. */
  public String with(String function, String newPattern, @Nullable String newZone, char quote) {
    String pattern = quote + newPattern.replace("" + quote, "\\" + quote) + quote;
    String zone = newZone == null ? "" : ", " + quote + newZone + quote;
    return ":" + function + "(" + pattern + zone + (whole ? ")" : "");
  }
}
