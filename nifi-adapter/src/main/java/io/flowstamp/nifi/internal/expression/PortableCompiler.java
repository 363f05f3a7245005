package io.flowstamp.nifi.internal.expression;

import static org.apache.nifi.attribute.expression.language.antlr.AttributeExpressionParser.ALL_ATTRIBUTES;
import static org.apache.nifi.attribute.expression.language.antlr.AttributeExpressionParser.ALL_MATCHING_ATTRIBUTES;
import static org.apache.nifi.attribute.expression.language.antlr.AttributeExpressionParser.ANY_ATTRIBUTE;
import static org.apache.nifi.attribute.expression.language.antlr.AttributeExpressionParser.ANY_MATCHING_ATTRIBUTE;
import static org.apache.nifi.attribute.expression.language.antlr.AttributeExpressionParser.FIND;
import static org.apache.nifi.attribute.expression.language.antlr.AttributeExpressionParser.MATCHES;
import static org.apache.nifi.attribute.expression.language.antlr.AttributeExpressionParser.MULTI_ATTRIBUTE_REFERENCE;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.antlr.runtime.tree.Tree;
import org.apache.nifi.attribute.expression.language.compile.ExpressionCompiler;
import org.apache.nifi.attribute.expression.language.evaluation.Evaluator;
import org.apache.nifi.attribute.expression.language.evaluation.cast.StringCastEvaluator;
import org.apache.nifi.attribute.expression.language.evaluation.literals.StringLiteralEvaluator;
import org.apache.nifi.attribute.expression.language.evaluation.selection.MultiMatchAttributeEvaluator;
import org.apache.nifi.attribute.expression.language.evaluation.selection.MultiNamedAttributeEvaluator;

/**
 * NiFi 1's compiler, kept away from the classes that NiFi 2's API lacks. It reaches for them when
 * it reads a literal ahead of time: a pattern, or the names of several attributes.
 */
class PortableCompiler extends ExpressionCompiler {
  @Override
  public Evaluator<?> buildEvaluator(Tree tree) {
    int selector = tree.getType() == MULTI_ATTRIBUTE_REFERENCE ? tree.getChild(0).getType() : 0;
    return switch (selector) {
      case ANY_ATTRIBUTE, ALL_ATTRIBUTES -> new MultiNamedAttributeEvaluator(names(tree), selector);
      case ANY_MATCHING_ATTRIBUTE, ALL_MATCHING_ATTRIBUTES ->
          new MultiMatchAttributeEvaluator(names(tree), selector);
      default -> hidingPattern(tree, super.buildEvaluator(tree));
    };
  }

  private static Evaluator<?> hidingPattern(Tree argument, Evaluator<?> built) {
    if (built instanceof StringLiteralEvaluator literal
        && Set.of(MATCHES, FIND).contains(argument.getParent().getChild(0).getType())) {
      Pattern.compile(literal.evaluate(null).getValue());
      return new StringCastEvaluator(literal);
    }
    return built;
  }

  private List<String> names(Tree selection) {
    List<String> names = new ArrayList<>();
    for (int i = 1; i < selection.getChildCount(); i++) {
      Evaluator<?> name = buildEvaluator(selection.getChild(i));
      names.add(String.valueOf(name.evaluate(new Attributes(Map.of())).getValue()));
    }
    return names;
  }
}
