package io.flowstamp.review.internal.compare;

import io.flowstamp.nifi.internal.definition.Element;
import java.util.List;
import org.apache.nifi.parameter.ExpressionLanguageAgnosticParameterParser;
import org.jspecify.annotations.Nullable;

/** Follows a {@code #{name}} to its context. */
public final class Parameters {
  private Parameters() {}

  /** The parameters that a value refers to. */
  public static List<String> namedIn(@Nullable String value) {
    if (value == null || !value.contains("#{")) {
      return List.of();
    }
    return new ExpressionLanguageAgnosticParameterParser()
        .parseTokens(value).toReferenceList().stream()
            .map(reference -> reference.getParameterName().replace("'", ""))
            .distinct()
            .toList();
  }

  /** Whether a context itself has a parameter, with a value or without. */
  public static boolean isIn(Element context, String name) {
    return context.component() != null && context.component().property(name).isPresent();
  }
}
