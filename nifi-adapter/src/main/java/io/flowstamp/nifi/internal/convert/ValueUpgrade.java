package io.flowstamp.nifi.internal.convert;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flowstamp.flow.Descriptor.Expressions;
import io.flowstamp.nifi.internal.convert.VariableContexts.Parameter;
import io.flowstamp.nifi.internal.convert.VariableContexts.Scope;
import io.flowstamp.nifi.internal.versions.NifiTarget;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Severity;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Rewrites the expressions in values: those that read variables, and those that handle dates.
 *
 * @param dates whether the flow's date patterns are NiFi 1's and the target's are not
 */
record ValueUpgrade(NifiTarget target, VariableContexts contexts, boolean dates) {
  // A script's ${x} is the script's own.
  private static final Set<String> SCRIPTS = Set.of("Script Body", "groovyx-script-body");
  private static final Pattern ESCAPED_REFERENCE =
      Pattern.compile("(?<!#)((?:##)++)\\{(?=[^}]*+})");
  private static final String RULES = "advanced rules";

  void apply(Extension extension, Scope scope) {
    ObjectNode json = extension.json;
    extension
        .values()
        .forEach(
            (key, value) -> {
              String rewritten =
                  value.contains("{") ? property(extension, key, value, scope) : value;
              json.withObjectProperty("properties").put(key, rewritten);
              extension.changed(ChangeSort.EXPRESSION, key, value, rewritten);
            });
    String rules = extension.text("annotationData");
    if (extension.written.setsAttributes() && !rules.isEmpty()) {
      json.put(
          "annotationData", variables(extension, RULES, dates(extension, RULES, rules), scope));
      extension.changed(ChangeSort.EXPRESSION, RULES, rules, extension.text("annotationData"));
    }
  }

  /** A parameter's value is evaluated where a property pastes it in. */
  void apply(Parameter parameter) {
    Extension context = parameter.context();
    if (context.descriptor(parameter.name()).expressions() != Expressions.NOT_EVALUATED) {
      parameter.set(ChangeSort.EXPRESSION, dates(context, parameter.name(), parameter.value()));
    }
  }

  private String property(Extension extension, String key, String value, Scope scope) {
    Expressions support = extension.descriptor(key).expressions();
    if (support == Expressions.UNKNOWN) {
      support =
          SCRIPTS.contains(key)
              ? Expressions.NOT_EVALUATED
              : target.expressions(extension.text("type"), key);
    }
    String kept = scope.isFirstContext() ? keepingHashes(extension, key, value, support) : value;
    if (support == Expressions.NOT_EVALUATED) {
      return kept;
    }
    String dated = dates(extension, key, kept);
    String rewritten = variables(extension, key, dated, scope);
    if (!rewritten.equals(dated)
        && extension.json.path("propertyDescriptors").path(key).path("sensitive").asBoolean()) {
      extension.lose(
          Severity.ERROR,
          key,
          "a sensitive property cannot use a variable's parameter; set it with a rule");
      return dated;
    }
    if (support == Expressions.UNKNOWN && !rewritten.equals(value)) {
      extension.report(
          Kind.UNKNOWN_EXPRESSION_SUPPORT,
          Severity.WARNING,
          key,
          "nothing tells whether it evaluates Expression Language, so it was rewritten as if it does; give the target's descriptors to be sure");
    }
    for (Parameter parameter : contexts.usedIn(value)) {
      if (!VariableReferences.rewrite(
              parameter.value(), scope.parameters(), name -> false, lost -> {})
          .equals(parameter.value())) {
        extension.lose(
            Severity.ERROR,
            key,
            "the parameter "
                + parameter.name()
                + " reads a variable, and can read no parameter; write the variable's value into it");
      }
    }
    return rewritten;
  }

  // NiFi reads ## as an escape only in a group that has a context.
  private static String keepingHashes(
      Extension extension, String key, String value, Expressions support) {
    Matcher escapes = ESCAPED_REFERENCE.matcher(value);
    if (support == Expressions.NOT_EVALUATED) {
      return escapes.replaceAll("$1$1{");
    } else if (support == Expressions.EVALUATED && !value.contains("$")) {
      return escapes.replaceAll("\\${literal('$1')}{");
    } else if (escapes.find()) {
      extension.lose(
          Severity.ERROR,
          key,
          "##{ reads as #{ now that the group has a parameter context; write ${literal('##')}{ instead");
    }
    return value;
  }

  private String dates(Extension extension, String key, String value) {
    boolean secret = extension.descriptor(key).sensitive();
    return !dates
        ? value
        : new DateUpgrade(
                target,
                (severity, message) ->
                    extension.lose(
                        severity,
                        key,
                        secret ? "NiFi 2 may read its date pattern differently" : message))
            .rewrite(value);
  }

  private String variables(Extension extension, String key, String value, Scope scope) {
    return VariableReferences.rewrite(
        value,
        scope.parameters(),
        contexts::isPropertyName,
        message -> extension.lose(Severity.ERROR, key, message));
  }
}
