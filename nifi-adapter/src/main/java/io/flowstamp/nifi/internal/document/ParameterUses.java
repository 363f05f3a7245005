package io.flowstamp.nifi.internal.document;

import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Descriptor.Expressions;
import io.flowstamp.flow.Property;
import io.flowstamp.nifi.internal.expression.ParameterUse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Whether NiFi evaluates a parameter's value, which depends on the properties that refer to it. */
final class ParameterUses {
  private final Map<String, Expressions> uses = new HashMap<>();
  private final List<Property> referring = new ArrayList<>();
  private int parsed;

  void note(List<Property> properties) {
    for (Property property : properties) {
      if (property.value() != null && property.value().contains("#{")) {
        referring.add(property);
      }
    }
  }

  // Parsing waits for the first question, as most flows have no context.
  synchronized Descriptor describe(String parameter) {
    for (; parsed < referring.size(); parsed++) {
      Property property = referring.get(parsed);
      note(String.valueOf(property.value()), property.descriptor().expressions());
    }
    Expressions use = uses.getOrDefault(parameter, Expressions.NOT_EVALUATED);
    Descriptor named = Descriptor.named(parameter);
    return use == Expressions.UNKNOWN ? named : named.withExpressions(use == Expressions.EVALUATED);
  }

  private void note(String value, Expressions property) {
    for (ParameterUse reference : ParameterUse.in(value)) {
      // Within an expression the value is taken as it is.
      Expressions use =
          reference.position() == ParameterUse.Position.TEXT ? property : Expressions.NOT_EVALUATED;
      uses.merge(reference.name(), use, (one, other) -> one == other ? one : Expressions.UNKNOWN);
    }
  }
}
