package io.flowstamp.nifi.internal.document;

import io.flowstamp.flow.Component;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Descriptor.Expressions;
import io.flowstamp.flow.Property;
import java.util.ArrayList;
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
  private final List<Component> components;
  private final Map<String, Expressions> uses = new HashMap<>();
  private boolean noted;

  ParameterUses(List<Component> components) {
    this.components = components;
  }

  /** The parameters of a context. */
  List<Property> read(Node context) {
    List<Property> properties = new ArrayList<>();
    for (Node parameter : context.all("parameters")) {
      Node value = parameter.get("value");
      Descriptor named =
          Descriptor.named(parameter.text("name"))
              .withSensitive(parameter.text("sensitive").equals("true"));
      Expressions use =
          parameter.text("value").contains("${") ? use(named.name()) : Expressions.UNKNOWN;
      properties.add(
          new Property(
              use == Expressions.UNKNOWN
                  ? named
                  : named.withExpressions(use == Expressions.EVALUATED),
              value.text,
              value.line));
    }
    return properties;
  }

  private Expressions use(String parameter) {
    for (Component component : noted ? List.<Component>of() : components) {
      for (Property property : component.properties()) {
        if (property.value() != null && property.value().contains("#{")) {
          note(property.value(), property.descriptor().expressions());
        }
      }
    }
    noted = true;
    return uses.getOrDefault(parameter, Expressions.NOT_EVALUATED);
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
}
