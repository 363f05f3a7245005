package io.flowstamp.nifi.internal.convert;

import java.util.BitSet;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.nifi.attribute.expression.language.Query;

/**
 * Rewrites the expressions that read variables so that they read parameters.
 *
 * <p>A parameter is always read as <code>${#{p}}</code>, inside another expression. That takes its
 * value as it is, like a variable's, where a plain <code>#{p}</code> would evaluate it. The second
 * level is needed because NiFi, looking for parameters, counts every earlier {@code $} of a value:
 * after a {@code $1} it misses the start of one expression, and would paste the value into it.
 */
final class References {
  /** The start of an expression: its dollars, and its subject if a function or the end follows. */
  private static final Pattern START =
      Pattern.compile(
          """
          (?<!\\$)(?<dollars>\\$++)\\{(?:\\s|\\#(?!\\{)[^\\n]{0,999}+\\n)*+
          (?: (?<subject>(?<quote>\\\\?['"])(?<quoted>[^'"\\\\$]++)\\k<quote> | [^\\s${}()\\[\\],:;/*'"]++)
              (?<rest>(?=\\s*+(?:}|\\#[^{]|:\\s*+\\w++\\s*+\\()))? )?
          """,
          Pattern.COMMENTS);

  private static final Pattern FLOWSTAMPS = Pattern.compile("(?:config|metadata)\\..*");
  private static final Pattern OF_THE_HOST =
      Pattern.compile("[A-Z][A-Z\\d_]*|(?:java|user|os|nifi)\\..*");
  private static final Pattern INDIRECT =
      Pattern.compile(
          "\\$\\{\\s*+(?:['\"]?\\$\\{|(?:any|all)(?:Matching)?Attributes?\\s*+\\()|evaluateELString");

  private References() {}

  /**
   * Rewrites one value.
   *
   * @param parameters the parameter for each variable in sight
   * @param setByFlow whether the flow may itself set an attribute of a name
   * @param lost takes what cannot be rewritten
   */
  static String rewrite(
      String text,
      Map<String, String> parameters,
      Predicate<String> setByFlow,
      Consumer<String> lost) {
    if (!text.contains("${")) {
      return text;
    }
    BitSet evaluated = new BitSet();
    Query.extractExpressionRanges(text).forEach(r -> evaluated.set(r.getStart(), r.getEnd()));
    StringBuilder out = new StringBuilder();
    int copied = 0;
    int nameEnd = -1;
    for (Matcher start = START.matcher(text); start.find(); ) {
      // Only Flowstamp builds a name from text and a placeholder, and it does so at design time.
      boolean inName = start.start() == nameEnd;
      nameEnd = start.end("subject");
      String name = start.group(start.group("quoted") != null ? "quoted" : "subject");
      String parameter = start.group("rest") == null ? null : parameters.get(name);
      if (parameter == null || inName || FLOWSTAMPS.matcher(name).matches()) {
        continue;
      }
      int dollars = start.group("dollars").length();
      if (dollars == 2) {
        lost.accept(
            "$${%1$s} will not find the variable at run time; write ${%1$s}".formatted(name));
      } else if (dollars == 1 && evaluated.get(start.start())) {
        // An attribute used to beat a variable, and a variable the host's environment. NiFi 2 looks
        // up the first and the last as one, so the name has to tell which of them to expect.
        boolean ofHost = OF_THE_HOST.matcher(name).matches() && !setByFlow.test(name);
        out.append(text, copied, start.start("subject"));
        out.append(ofHost ? "literal" : start.group("subject") + ":replaceNull");
        out.append("(${#{").append(parameter).append("}})");
        copied = start.end("subject");
      }
    }
    if (INDIRECT.matcher(text).find()) {
      lost.accept("finds names at run time, and no longer finds variables; name any that it needs");
    }
    return out.append(text, copied, text.length()).toString();
  }
}
