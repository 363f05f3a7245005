package io.flowstamp.nifi.internal.expression;

import com.google.common.collect.ImmutableMap;
import java.time.ZoneId;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * Makes NiFi 1's library read dates as NiFi 2 does, whose own needs Java 21. Its {@code format} and
 * {@code toDate} are NiFi 1's functions of instants, once the fields that default are given.
 */
final class Nifi2Dates {
  private static final Map<String, Integer> DEFAULTS =
      ImmutableMap.of("yu", 1970, "MLD", 1, "dD", 1, "HkhK", 0);
  // format() takes dates and several kinds of text, and formatInstant() takes neither.
  private static final String AS_MILLIS =
      ":format('G y D H m s S', 'UTC'):toDate('G y D H m s S', 'UTC'):toNumber()";
  // toDate() takes a number as milliseconds, whatever its pattern.
  private static final Pattern ENDS_IN_NUMBER =
      Pattern.compile("(?s).*:\\s*(toNumber|plus|minus|multiply|divide)\\s*\\([^()]*\\)\\s*");

  private Nifi2Dates() {}

  /** The expression with its calls replaced; {@code doubt} goes before each one that cannot be. */
  static String rewrite(String expression, String doubt) {
    return DateCall.replaceAll(
        expression,
        call -> {
          DatePattern pattern = call.pattern();
          if (pattern == null || !call.whole() || (pattern.parses() && !pattern.readsPlainly())) {
            return doubt + call.text();
          }
          String zone = Objects.toString(call.zone(), ZoneId.systemDefault().getId());
          if (!pattern.parses()) {
            return AS_MILLIS.replace('\'', call.quote())
                + call.with("formatInstant", pattern.text(), zone, call.quote());
          }
          boolean number = ENDS_IN_NUMBER.matcher(expression).region(0, call.start()).matches();
          return number ? call.text() : toDate(call, pattern, zone);
        });
  }

  private static String toDate(DateCall call, DatePattern pattern, String zone) {
    StringBuilder values = new StringBuilder();
    StringBuilder letters = new StringBuilder(pattern.text());
    DEFAULTS.forEach(
        (anyOf, value) -> {
          if (!pattern.has(anyOf)) {
            values.append('|').append(value);
            letters.append('|').append(anyOf.charAt(0));
          }
        });
    // Unlike append(), this leaves a missing subject missing.
    String appended = (":replaceFirst('$', '" + values + "')").replace('\'', call.quote());
    return appended
        + call.with("toInstant", letters.toString(), zone, call.quote())
        + ":toNumber():toDate()";
  }
}
