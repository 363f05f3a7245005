package io.flowstamp.nifi.internal.expression;

import java.util.HashMap;
import java.util.Map;
import org.antlr.runtime.tree.Tree;
import org.apache.nifi.attribute.expression.language.CompiledExpression;
import org.apache.nifi.attribute.expression.language.Query;
import org.apache.nifi.attribute.expression.language.antlr.AttributeExpressionParser;
import org.apache.nifi.attribute.expression.language.evaluation.Evaluator;
import org.apache.nifi.attribute.expression.language.evaluation.cast.StringCastEvaluator;
import org.apache.nifi.attribute.expression.language.evaluation.literals.StringLiteralEvaluator;
import org.apache.nifi.attribute.expression.language.evaluation.selection.AttributeEvaluator;
import org.apache.nifi.parameter.ExpressionLanguageAgnosticParameterParser;
import org.apache.nifi.parameter.ExpressionLanguageAwareParameterParser;
import org.apache.nifi.parameter.ParameterLookup;
import org.apache.nifi.parameter.ParameterParser;
import org.apache.nifi.parameter.ParameterReference;
import org.apache.nifi.parameter.ParameterToken;

/** Evaluates a value in a server's two steps: parameters are pasted in, then expressions run. */
final class RunTime extends PortableCompiler {
  private final boolean nifi1;
  private final Map<String, String> parameters;

  RunTime(boolean nifi1, Map<String, String> parameters) {
    this.nifi1 = nifi1;
    this.parameters = parameters;
  }

  // NiFi 1 and 2 share no way to make a Parameter. A literal takes backslashes as escapes.
  @Override
  public Evaluator<?> buildEvaluator(Tree tree) {
    return tree.getType() == AttributeExpressionParser.PARAMETER_REFERENCE
        ? new StringCastEvaluator(
            new StringLiteralEvaluator(valueOf(tree.getChild(0).getText()).replace("\\", "\\\\")))
        : super.buildEvaluator(tree);
  }

  String evaluate(String value, boolean evaluated, Map<String, String> attributes) {
    if (!evaluated) {
      return paste(value, new ExpressionLanguageAgnosticParameterParser());
    }
    try {
      String pasted = paste(value, new ExpressionLanguageAwareParameterParser());
      // NiFi joins the results to the text around them, by rules that depend on their kind.
      Map<String, String> results = new HashMap<>();
      StringBuilder outline = new StringBuilder();
      int at = 0;
      for (Query.Range range : Query.extractExpressionRanges(pasted)) {
        int start = pasted.indexOf('{', range.getStart()) - 1;
        String expression = pasted.substring(start, range.getEnd() + 1);
        CompiledExpression compiled =
            compile(nifi1 ? expression : Nifi2Dates.rewrite(expression, ""));
        results.put("r" + start, compiled.evaluate(new Attributes(attributes), null));
        boolean bare = compiled.getRootEvaluator() instanceof AttributeEvaluator;
        outline.append(pasted, at, start).append("${r" + start + (bare ? "}" : ":toString()}"));
        at = range.getEnd() + 1;
      }
      return Query.prepareWithParametersPreEvaluated(outline + pasted.substring(at))
          .evaluateExpressions(new Attributes(results), null);
    } catch (RuntimeException e) {
      throw new IllegalArgumentException(Grammar.reason(e), e);
    }
  }

  private String paste(String value, ParameterParser parser) {
    StringBuilder out = new StringBuilder();
    int at = 0;
    for (ParameterToken token : parser.parseTokens(value)) {
      out.append(value, at, token.getStartOffset());
      out.append(
          token instanceof ParameterReference reference
              ? valueOf(reference.getParameterName())
              : token.getValue(ParameterLookup.EMPTY));
      at = token.getEndOffset() + 1;
    }
    return out.append(value, at, value.length()).toString();
  }

  private String valueOf(String name) {
    String value = parameters.get(name.replace("'", ""));
    if (value == null) {
      throw new IllegalArgumentException("the parameter " + name + " has no value");
    }
    return value;
  }
}
