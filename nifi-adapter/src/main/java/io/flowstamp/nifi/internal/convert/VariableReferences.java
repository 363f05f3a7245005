package io.flowstamp.nifi.internal.convert;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.BitSet;
import java.util.Map;
import java.util.TreeSet;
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
final class VariableReferences {
  /** The start of an expression: its dollars, and its subject if a function or the end follows. */
  private static final Pattern START =
      Pattern.compile(
          """
          (?<!\\$)(?<dollars>\\$++)(?:nifi)?\\{(?:\\s|\\#(?!\\{)[^\\n]{0,999}+\\n)*+
          (?: (?<subject>(?<quote>\\\\?['"])(?<quoted>[^'"\\\\$]++)\\k<quote> | [^\\s${}()\\[\\],:;/*'"]++)
              (?<rest>(?=\\s*+(?:}|\\#[^{]|:\\s*+\\w++\\s*+\\()))? )?
          """,
          Pattern.COMMENTS);

  private static final Pattern FLOWSTAMPS = Pattern.compile("(?:config|metadata)\\..*");
  private static final Pattern OF_THE_HOST =
      Pattern.compile("[A-Z][A-Z\\d_]*|(?:java|user|os|nifi)\\..*");
  // A name that Flowstamp builds is known before run time, and patterns never matched variables.
  private static final Pattern INDIRECT =
      Pattern.compile("\\$\\{\\s*+['\"]?\\$\\{(?!config\\.|metadata\\.)|:\\s*+evaluateELString");
  private static final Pattern SELECTION =
      Pattern.compile("\\{\\s*+(?:anyAttribute|allAttributes)\\s*+\\(([^)]*+)");

  private VariableReferences() {}

  /** The characters that NiFi will evaluate, once Flowstamp has made its own forms into NiFi's. */
  static BitSet evaluatedIn(String text) {
    String plain = text.replace("$nifi{", "    ${").replaceAll("(?<!\\$)\\$(\\$++\\{)", " $1");
    BitSet evaluated = new BitSet();
    Query.extractExpressionRanges(plain).forEach(r -> evaluated.set(r.getStart(), r.getEnd()));
    return evaluated;
  }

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
    if (parameters.isEmpty() || !text.contains("{")) {
      return text;
    }
    BitSet evaluated = evaluatedIn(text);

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
      if (dollars <= 2 && evaluated.get(start.start("subject"))) {
        // An attribute used to beat a variable, and a variable the host's environment. NiFi 2 looks
        // up the first and the last as one, so the name has to tell which of them to expect.
        boolean ofHost = OF_THE_HOST.matcher(name).matches() && !setByFlow.test(name);
        // Flowstamp makes $${ and $nifi{ into ${, so that is what they become here.
        out.append(text, copied, start.start()).append('$');
        out.append(text, text.indexOf('{', start.start()), start.start("subject"));
        out.append(ofHost ? "literal" : start.group("subject") + ":replaceNull");
        out.append("(${#{").append(parameter).append("}})");
        copied = start.end("subject");
      }
    }
    if (INDIRECT.matcher(text).find()) {
      lost.accept(
          "finds names at run time, and would no longer find the variables "
              + new TreeSet<>(parameters.keySet())
              + "; name those that it needs");
    }
    SELECTION
        .matcher(text)
        .results()
        .flatMap(
            names ->
                Splitter.on(',')
                    .trimResults(CharMatcher.anyOf(" '\""))
                    .splitToStream(names.group(1)))
        .filter(parameters::containsKey)
        .forEach(
            name ->
                lost.accept(
                    "would no longer find the variable %1$s among several attributes; test ${%1$s} by itself"
                        .formatted(name)));
    return out.append(text, copied, text.length()).toString();
  }
}
