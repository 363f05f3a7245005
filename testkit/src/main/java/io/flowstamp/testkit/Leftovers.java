package io.flowstamp.testkit;

import io.flowstamp.flow.Component;
import io.flowstamp.flow.Descriptor.Expressions;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.internal.syntax.Placeholder;
import io.flowstamp.internal.syntax.Template;
import io.flowstamp.metadata.Feed;
import io.flowstamp.testkit.Deployed.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.nifi.parameter.ExpressionLanguageAgnosticParameterParser;
import org.apache.nifi.parameter.ParameterReference;

/** Finds the names that stamping left for NiFi, and that nothing will give a value there. */
final class Leftovers {
  private static final List<String> PREFIXES = List.of("config", "metadata");

  private final Deployed flow;
  private final boolean shared;
  private final Set<String> attributes = new HashSet<>();

  Leftovers(Deployed flow, boolean shared) {
    this.flow = flow;
    this.shared = shared;
    for (Component component : flow.components()) {
      if (component.setsAttributes()) {
        flow.values(component).forEach(value -> attributes.add(value.before().key()));
      }
    }
  }

  List<String> find() {
    List<String> found = new ArrayList<>();
    for (Component component : flow.components()) {
      for (Value value : flow.values(component)) {
        String text = value.after();
        // Stamping has checked the secrets that it delivers, and their text must not be quoted.
        if (text != null && text.equals(value.shown())) {
          Consumer<String> report = why -> found.add(component + " / " + value + ": " + why);
          parameters(component, text, report);
          if (value.descriptor().expressions() != Expressions.NOT_EVALUATED) {
            names(component, Template.parse(text).placeholders(), report);
          }
        }
      }
    }
    return found;
  }

  private void parameters(Component component, String text, Consumer<String> report) {
    boolean reads = component.role().isProcessor() || component.role() == Component.Role.SERVICE;
    if (reads && text.contains("#{") && flow.declaresParameters(component)) {
      Set<String> known = flow.parameters(component).keySet();
      for (ParameterReference reference :
          new ExpressionLanguageAgnosticParameterParser().parseTokens(text).toReferenceList()) {
        String name = reference.getParameterName().replace("'", "");
        if (!known.contains(name)) {
          report.accept("no parameter is named " + name + Nearest.offer(name, known));
        }
      }
    }
  }

  private void names(Component component, List<Placeholder> all, Consumer<String> report) {
    for (Placeholder placeholder : all) {
      String name = placeholder.name();
      if (placeholder.dollars() % 2 == 0) {
        continue;
      }
      names(component, placeholder.nested(), report);
      if (name == null
          || !name.contains(".")
          || attributes.contains(name)
          || (shared && name.startsWith(Feed.PREFIX))) {
        continue;
      }
      String first = name.substring(0, name.indexOf('.'));
      List<String> meant = Nearest.within(1, first, PREFIXES);
      if (!meant.isEmpty() && !flow.variables(component).containsKey(name)) {
        String right = meant.get(0) + name.substring(first.length());
        report.accept(
            "NiFi would read ${"
                + name
                + "} as empty"
                + Nearest.offer(right.equals(name) ? List.of() : List.of(right)));
      }
    }
  }
}
