package io.flowstamp.nifi.internal.expression;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.nifi.attribute.expression.language.Query;
import org.apache.nifi.parameter.ExpressionLanguageAgnosticParameterParser;
import org.apache.nifi.parameter.ExpressionLanguageAwareParameterParser;
import org.apache.nifi.parameter.ParameterLookup;
import org.apache.nifi.parameter.ParameterParser;
import org.apache.nifi.parameter.ParameterReference;
import org.apache.nifi.parameter.ParameterToken;

/**
 * Evaluates a value in a server's two steps: parameters are pasted in, then expressions run. NiFi 1
 * and 2 share no way to make a {@code Parameter}, so those within expressions are passed as
 * attributes.
 */
final class RunTime {
  private static final Pattern WITHIN_EXPRESSION =
      Pattern.compile("(\\$\\{\\s*|[(,]\\s*)#\\{'?([^}']+)'?}");

  private RunTime() {}

  static String evaluate(
      String value,
      boolean evaluated,
      Map<String, String> attributes,
      Map<String, String> parameters) {
    if (!evaluated) {
      return paste(value, new ExpressionLanguageAgnosticParameterParser(), parameters);
    }
    Map<String, String> visible = new HashMap<>(attributes);
    try {
      String pasted = paste(value, new ExpressionLanguageAwareParameterParser(), parameters);
      for (String expression : Query.extractExpressions(pasted)) {
        pasted = pasted.replace(expression, withAttributes(expression, parameters, visible));
      }
      return Query.prepareWithParametersPreEvaluated(pasted)
          .evaluateExpressions(new Attributes(visible), null);
    } catch (RuntimeException e) {
      throw new IllegalArgumentException(Grammar.reason(e), e);
    }
  }

  private static String paste(
      String value, ParameterParser parser, Map<String, String> parameters) {
    StringBuilder out = new StringBuilder();
    int at = 0;
    for (ParameterToken token : parser.parseTokens(value)) {
      out.append(value, at, token.getStartOffset());
      out.append(
          token instanceof ParameterReference reference
              ? valueOf(reference.getParameterName(), parameters)
              : token.getValue(ParameterLookup.EMPTY));
      at = token.getEndOffset() + 1;
    }
    return out.append(value, at, value.length()).toString();
  }

  private static String withAttributes(
      String expression, Map<String, String> parameters, Map<String, String> visible) {
    return WITHIN_EXPRESSION
        .matcher(expression)
        .replaceAll(
            reference -> {
              String attribute = "flowstamp.parameter." + visible.size();
              visible.put(attribute, valueOf(reference.group(2), parameters));
              String before = reference.group(1);
              return Matcher.quoteReplacement(
                  before + (before.startsWith("$") ? attribute : "${" + attribute + "}"));
            });
  }

  private static String valueOf(String name, Map<String, String> parameters) {
    String value = parameters.get(name.replace("'", ""));
    if (value == null) {
      throw new IllegalArgumentException("the parameter " + name + " has no value");
    }
    return value;
  }
}
