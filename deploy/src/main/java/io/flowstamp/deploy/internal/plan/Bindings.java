package io.flowstamp.deploy.internal.plan;

import io.flowstamp.deploy.internal.state.Context;
import io.flowstamp.deploy.internal.state.Parameter;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.nifi.parameter.ExpressionLanguageAgnosticParameterParser;
import org.apache.nifi.parameter.ExpressionLanguageAwareParameterParser;
import org.jspecify.annotations.Nullable;

/** How the components of a flow read parameters. */
final class Bindings {
  /** The field of a group that names its parameter context. */
  static final String FIELD = "parameterContextName";

  private static final Pattern ONLY_A_REFERENCE = Pattern.compile("#\\{[^{}]+}");

  /** A property that reads a parameter. */
  record Use(Element user, String property, String parameter) {}

  private Bindings() {}

  /** Whether a value is a reference to a parameter and nothing else, and so no secret. */
  static boolean isReference(String value) {
    return value.startsWith("#{") && ONLY_A_REFERENCE.matcher(value).matches();
  }

  /** The parameters that the processors and services directly in a group read. */
  static List<Use> in(Element group) {
    List<Use> uses = new ArrayList<>();
    for (Element user : group.children()) {
      user.json()
          .get("properties")
          .forEachField(
              (key, value) -> {
                if (value.text().contains("#{")) {
                  names(user, key, value.text()).forEach(it -> uses.add(new Use(user, key, it)));
                }
              });
    }
    return uses;
  }

  /**
   * Within an expression NiFi reads a reference as a subject or argument, but not within quotes.
   */
  private static Stream<String> names(Element user, String key, String value) {
    boolean evaluated = user.descriptor(key).expressions() != Descriptor.Expressions.NOT_EVALUATED;
    Set<Integer> outside = new HashSet<>();
    new ExpressionLanguageAwareParameterParser()
        .parseTokens(value)
        .forEach(it -> outside.add(it.getStartOffset()));
    return new ExpressionLanguageAgnosticParameterParser()
        .parseTokens(value).toReferenceList().stream()
            .filter(
                it ->
                    !evaluated
                        || outside.contains(it.getStartOffset())
                        || value.substring(0, it.getStartOffset()).matches("(?s).*[{(,]\\s*"))
            .map(it -> it.getParameterName().replace("'", ""));
  }

  /** The uses that read another value once the contexts, or the groups' bindings, have changed. */
  static List<Use> changed(
      FlowDefinition live,
      Map<String, Context> before,
      Map<String, Context> after,
      Function<Element, String> bindingAfter) {
    List<Use> changed = new ArrayList<>();
    for (Element group : live.all(Sort.GROUP)) {
      Map<String, Parameter> old = Context.effective(group.text(FIELD), before);
      Map<String, Parameter> now = Context.effective(bindingAfter.apply(group), after);
      in(group).stream()
          .filter(
              use ->
                  !Objects.equals(
                      telltale(old.get(use.parameter)), telltale(now.get(use.parameter))))
          .forEach(changed::add);
    }
    return changed;
  }

  /** The same, where the groups are to be bound as in git. */
  static List<Use> changed(
      Comparison comparison, Map<String, Context> before, Map<String, Context> after) {
    return changed(comparison.live(), before, after, group -> bindingInGit(comparison, group));
  }

  /** The context that git binds a live group to. */
  static String bindingInGit(Comparison comparison, Element group) {
    return comparison.wanted(group).orElse(group).text(FIELD);
  }

  /** Only its seal tells one secret from another. */
  private static @Nullable String telltale(@Nullable Parameter parameter) {
    return parameter == null
        ? null
        : parameter.sensitive() ? parameter.description() : parameter.meaning();
  }
}
