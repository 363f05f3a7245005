package io.flowstamp.nifi.internal.document;

import io.flowstamp.flow.Component;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Descriptor.Expressions;
import io.flowstamp.flow.Property;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.nifi.parameter.ExpressionLanguageAgnosticParameterParser;
import org.apache.nifi.parameter.ExpressionLanguageAwareParameterParser;
import org.apache.nifi.parameter.ParameterReference;

/** Whether NiFi evaluates a parameter's value, which depends on the properties that refer to it. */
final class ParameterUses {
  private final Map<String, Expressions> uses = new HashMap<>();

  ParameterUses(List<Component> components) {
    for (Component component : components) {
      for (Property property : component.properties()) {
        if (property.value() != null && property.value().contains("#{")) {
          note(property.value(), property.descriptor().expressions());
        }
      }
    }
  }

  private void note(String value, Expressions property) {
    Set<Integer> pasted = new HashSet<>();
    new ExpressionLanguageAwareParameterParser()
        .parseTokens(value)
        .forEach(token -> pasted.add(token.getStartOffset()));
    for (ParameterReference reference :
        new ExpressionLanguageAgnosticParameterParser().parseTokens(value).toReferenceList()) {
      // Within an expression the value is taken as it is.
      Expressions use =
          pasted.contains(reference.getStartOffset()) ? property : Expressions.NOT_EVALUATED;
      uses.merge(
          reference.getParameterName().replace("'", ""),
          use,
          (one, other) -> one == other ? one : Expressions.UNKNOWN);
    }
  }

  Descriptor describe(Descriptor parameter) {
    Expressions use = uses.getOrDefault(parameter.name(), Expressions.NOT_EVALUATED);
    return use == Expressions.UNKNOWN
        ? parameter
        : parameter.withExpressions(use == Expressions.EVALUATED);
  }
}
