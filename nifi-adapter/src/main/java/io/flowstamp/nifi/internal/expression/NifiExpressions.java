package io.flowstamp.nifi.internal.expression;

import com.google.common.base.Suppliers;
import io.flowstamp.internal.nifitext.ExpressionLanguage;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.nifi.flowfile.FlowFile;
import org.jspecify.annotations.Nullable;

/**
 * Parses and evaluates expressions with NiFi's library. It never reads this machine's environment.
 */
public final class NifiExpressions implements ExpressionLanguage {
  /** The language of NiFi 2, which is the target where nothing tells otherwise. */
  public static final NifiExpressions LANGUAGE = new NifiExpressions(false);

  /** The language of NiFi 1, which reads date patterns and zones in its own way. */
  public static final NifiExpressions OF_NIFI_1 = new NifiExpressions(true);

  private final boolean nifi1;
  // Made when first needed: it brings NiFi's parser in, which most runs never use.
  private final Supplier<Functions> designTime;

  private NifiExpressions(boolean nifi1) {
    this.nifi1 = nifi1;
    this.designTime = Suppliers.memoize(() -> new Functions(nifi1));
  }

  /** The language of the NiFi whose API is on the class path, for code that runs inside it. */
  public static NifiExpressions ofHost() {
    return FlowFile.class.getResource("/org/apache/nifi/registry/VariableRegistry.class") == null
        ? LANGUAGE
        : OF_NIFI_1;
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
   * What this NiFi makes of a property's value at run time.
   *
   * @param evaluated whether the property supports Expression Language
   * @throws IllegalArgumentException with NiFi's reason, if it would fail
   */
  public String evaluate(
      String value,
      boolean evaluated,
      Map<String, String> attributes,
      Map<String, String> parameters) {
    return new RunTime(nifi1, parameters).evaluate(value, evaluated, attributes);
  }

  /** As {@link #evaluate}, in NiFi 2. */
  public static String run(
      String value,
      boolean evaluated,
      Map<String, String> attributes,
      Map<String, String> parameters) {
    return LANGUAGE.evaluate(value, evaluated, attributes, parameters);
  }

  /**
   * Why NiFi would not parse the expressions in a value; empty if it would, or only NiFi 2 can
   * tell.
   */
  public static Optional<String> whyInvalid(String value) {
    return value.contains("${") ? Grammar.whyInvalid(value) : Optional.empty();
  }
}
