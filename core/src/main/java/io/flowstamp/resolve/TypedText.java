package io.flowstamp.resolve;

import java.util.regex.Pattern;

/**
 * The literal parts of a configuration value. They are data, but for a {@code #{p}} typed there,
 * whose name placeholders may build. As in NiFi, {@code ##{p}} is the text {@code #{p}}.
 */
final class TypedText {
  private static final Pattern REFERENCE = Pattern.compile("#\\{('?)[A-Za-z0-9 ._-]+\\1}");

  private final Evaluation evaluation;
  private final Text out;
  private int open = -1;

  TypedText(Evaluation evaluation, Text out) {
    this.evaluation = evaluation;
    this.out = out;
  }

  static boolean isReference(String text) {
    return text.startsWith("#{") && REFERENCE.matcher(text).matches();
  }

  void append(String literal) {
    int at = 0;
    while (true) {
      int sign = literal.indexOf("#{", at);
      int close = open < 0 ? -1 : literal.indexOf('}', at);
      if (close >= 0 && (sign < 0 || close < sign)) {
        out.data(literal.substring(at, close + 1));
        at = close + 1;
        String typed = out.from(open);
        if (!evaluation.needsFeed(typed) && isReference(typed)) {
          out.markParameter(open);
        }
        open = -1;
      } else if (sign >= 0) {
        at = signs(literal, at, sign);
      } else {
        out.data(literal.substring(at));
        return;
      }
    }
  }

  private int signs(String literal, int at, int last) {
    int first = last;
    while (first > at && literal.charAt(first - 1) == '#') {
      first--;
    }
    int count = last - first + 1;
    boolean escapes =
        count > 1 && REFERENCE.matcher(literal).region(last, literal.length()).lookingAt();
    out.data(literal.substring(at, first) + "#".repeat(escapes ? (count + 1) / 2 : count) + "{");
    open = count % 2 == 1 ? out.length() - 2 : -1;
    return last + 2;
  }
}
