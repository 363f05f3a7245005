package io.flowstamp.nifi.internal.expression;

import io.flowstamp.internal.nifitext.ExpressionLanguage;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Parses and evaluates expressions with NiFi's library. It never reads this machine's environment.
 */
public final class NifiExpressions implements ExpressionLanguage {
  /** The language, for {@link io.flowstamp.resolve.Resolver#with(ExpressionLanguage)}. */
  public static final ExpressionLanguage LANGUAGE = new NifiExpressions();

  private NifiExpressions() {}

  @Override
  public @Nullable String apply(String subject, String functions) {
    return Functions.apply(subject, functions);
  }

  @Override
  public boolean reserves(String word) {
    return Grammar.reserves(word);
  }

  /**
   * What NiFi makes of a property's value at run time.
   *
   * @param evaluated whether the property supports Expression Language
   * @throws IllegalArgumentException with NiFi's reason, if it would fail
   */
  public static String run(
      String value,
      boolean evaluated,
      Map<String, String> attributes,
      Map<String, String> parameters) {
    return new RunTime(parameters).evaluate(value, evaluated, attributes);
  }

  /**
   * Why NiFi would not parse the expressions in a value; empty if it would, or only NiFi 2 can
   * tell.
   */
  public static Optional<String> whyInvalid(String value) {
    return value.contains("${") ? Grammar.whyInvalid(value) : Optional.empty();
  }
}
