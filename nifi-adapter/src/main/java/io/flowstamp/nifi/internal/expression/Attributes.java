package io.flowstamp.nifi.internal.expression;

import java.util.Map;
import java.util.Set;
import org.apache.nifi.attribute.expression.language.EvaluationContext;
import org.apache.nifi.attribute.expression.language.evaluation.EvaluatorState;
import org.apache.nifi.parameter.Parameter;
import org.jspecify.annotations.Nullable;

/**
 * All that an expression can see. NiFi's own context reads the environment, and does not link
 * against NiFi 2's API.
 */
final class Attributes implements EvaluationContext {
  private final Map<String, String> values;
  private final EvaluatorState state = new EvaluatorState();

  /** Whether the expression asked for something that is not here. */
  boolean missed;

  Attributes(Map<String, String> values) {
    this.values = values;
  }

  @Override
  public @Nullable String getExpressionValue(String name) {
    String value = name == null ? null : values.get(name);
    missed |= value == null;
    return value;
  }

  @Override
  public Set<String> getExpressionKeys() {
    missed = true;
    return values.keySet();
  }

  @Override
  public @Nullable String getState(String key) {
    missed = true;
    return null;
  }

  @Override
  public @Nullable Parameter getParameter(String name) {
    missed = true;
    return null;
  }

  @Override
  public EvaluatorState getEvaluatorState() {
    return state;
  }
}
