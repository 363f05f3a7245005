package io.flowstamp.nifi.internal.expression;

import com.google.common.base.Suppliers;
import io.flowstamp.internal.nifitext.ExpressionLanguage;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Parses and evaluates expressions with NiFi's library. It never reads this machine's environment.
 */
public final class NifiExpressions implements ExpressionLanguage {
  /** The language of NiFi 2, which is the target where nothing tells otherwise. */
  public static final ExpressionLanguage LANGUAGE = new NifiExpressions(false);

  /** The language of NiFi 1, which reads date patterns and zones in its own way. */
  public static final ExpressionLanguage OF_NIFI_1 = new NifiExpressions(true);

  // Made when first needed: it brings NiFi's parser in, which most runs never use.
  private final Supplier<Functions> designTime;

  private NifiExpressions(boolean nifi1) {
    this.designTime = Suppliers.memoize(() -> new Functions(nifi1));
  }

  @Override
  public @Nullable String apply(String subject, String functions) {
    return designTime.get().apply(subject, functions);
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
