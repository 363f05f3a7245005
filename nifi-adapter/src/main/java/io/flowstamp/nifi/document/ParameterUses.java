package io.flowstamp.nifi.document;

import io.flowstamp.flow.Component;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Descriptor.Expressions;
import io.flowstamp.flow.Property;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Whether NiFi evaluates a parameter's value, which depends on the properties that refer to it. */
final class ParameterUses {
  private static final Pattern REFERENCE =
      Pattern.compile("(\\$\\{\\s*|:\\w+\\(\\s*)?#\\{'?([^}']{1,200})'?}");

  private final Map<String, Expressions> uses = new HashMap<>();

  ParameterUses(List<Component> components) {
    for (Component component : components) {
      for (Property property : component.properties()) {
        String value = property.value();
        Matcher reference = REFERENCE.matcher(value != null && value.contains("#{") ? value : "");
        while (reference.find()) {
          // Within an expression the value is taken as it is.
          Expressions use =
              reference.group(1) != null
                  ? Expressions.NOT_EVALUATED
                  : property.descriptor().expressions();
          uses.merge(
              reference.group(2), use, (one, other) -> one == other ? one : Expressions.UNKNOWN);
        }
      }
    }
  }

  Descriptor describe(Descriptor parameter) {
    Expressions use = uses.getOrDefault(parameter.name(), Expressions.NOT_EVALUATED);
    return use == Expressions.UNKNOWN
        ? parameter
        : parameter.withExpressions(use == Expressions.EVALUATED);
  }
}
