package io.flowstamp.feeds.internal.inspect;

import io.flowstamp.flow.Component;
import io.flowstamp.flow.Group;
import io.flowstamp.flow.Property;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.metadata.Feed;
import io.flowstamp.nifi.internal.document.Flow;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import io.flowstamp.resolve.Option;
import io.flowstamp.resolve.Resolver;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.nifi.parameter.ExpressionLanguageAgnosticParameterParser;
import org.apache.nifi.parameter.ExpressionLanguageAwareParameterParser;
import org.apache.nifi.parameter.ParameterParser;
import org.apache.nifi.parameter.ParameterReference;

/** Finds the names that are left for NiFi, and that nothing will give a value there. */
record RunTimeNames(Flow flow, Resolver resolver) {
  private static final List<String> PREFIXES = List.of("config", "metadata");
  private static final Pattern DOTTED = Pattern.compile("\\$\\{'?(\\w{5,9})(\\.[^:}'$]+)");

  /** A {@code #{p}} that no context of its group has. */
  void parameters(Subject value, Consumer<Problem> findings) {
    Component.Role role = value.component().role();
    if (!value.text().contains("#{") || !(role.isProcessor() || role == Component.Role.SERVICE)) {
      return;
    }
    ParameterParser parser =
        value.expressions().isEmpty()
            ? new ExpressionLanguageAgnosticParameterParser()
            : new ExpressionLanguageAwareParameterParser();
    Group group = value.component().group();
    for (ParameterReference reference : parser.parseTokens(value.text()).toReferenceList()) {
      String name = reference.getParameterName().replace("'", "");
      if (group.parameters().contains(name) || isDeferred(name, value)) {
        continue;
      }
      flow.contextsOf(group)
          .map(
              contexts ->
                  keys(
                      value,
                      it -> it.role() == Component.Role.PARAMETERS && contexts.contains(it.name())))
          .filter(known -> !known.contains(name))
          .map(known -> "no parameter is named " + name + Nearest.offer(name, known))
          .ifPresent(message -> findings.accept(value.problem(Kind.UNKNOWN_PARAMETER, message)));
    }
  }

  /** A {@code config.} or {@code metadata.} name, or one that is a slip away from those. */
  void attributes(Subject value, Consumer<Problem> findings) {
    for (String expression : value.isSecret() ? List.<String>of() : value.expressions()) {
      for (Matcher found = DOTTED.matcher(expression); found.find(); ) {
        String name = found.group(1) + found.group(2);
        String meant =
            PREFIXES.stream()
                    .filter(
                        prefix ->
                            prefix.equalsIgnoreCase(found.group(1))
                                || Nearest.isSlip(found.group(1), prefix))
                    .findFirst()
                    .orElse("")
                + found.group(2);
        boolean shared = name.startsWith(Feed.PREFIX) && resolver.has(Option.SHARED);
        if (!meant.startsWith(".")
            && !shared
            && !isDeferred(name, value)
            && !keys(value, any -> true).contains(name)) {
          findings.accept(empty(value, name, meant));
        }
      }
    }
  }

  private Problem empty(Subject value, String name, String meant) {
    String message = "NiFi would read ${" + name + "} as empty";
    if (name.equals(meant)) {
      return value.problem(
          Kind.EMPTY_AT_RUN_TIME, message + ", unless the server or a FlowFile has it");
    }
    boolean exists = resolver.explain("${" + meant + "}", value.feed()).problems().isEmpty();
    return value
        .problem(Kind.EMPTY_AT_RUN_TIME, message + Nearest.offer(List.of(meant)))
        .as(exists ? Severity.ERROR : Severity.NOTE);
  }

  private static boolean isDeferred(String name, Subject value) {
    return value.stamping().outcomes().stream()
        .anyMatch(change -> change.deferred().stream().anyMatch(key -> key.name().equals(name)));
  }

  /** The keys of some components, those that rules add among them. */
  private List<String> keys(Subject value, Predicate<Component> which) {
    return Stream.concat(
            flow.components().stream()
                .filter(which)
                .flatMap(it -> it.properties().stream())
                .map(Property::key),
            value.stamping().outcomes().stream()
                .filter(it -> which.test(it.component()))
                .map(it -> it.key().startsWith("@key ") ? String.valueOf(it.after()) : it.key()))
        .toList();
  }
}
