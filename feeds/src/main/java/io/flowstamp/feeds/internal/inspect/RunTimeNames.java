package io.flowstamp.feeds.internal.inspect;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import io.flowstamp.flow.Component;
import io.flowstamp.flow.Group;
import io.flowstamp.flow.Property;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.metadata.Feed;
import io.flowstamp.nifi.internal.document.Flow;
import io.flowstamp.nifi.internal.expression.ParameterUse;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import io.flowstamp.resolve.Option;
import io.flowstamp.resolve.Resolver;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds the names that are left for NiFi, and that nothing will give a value there.
 *
 * @param contexts the flow's parameter contexts, by name
 * @param keys those of all its properties and variables, any of which may set an attribute
 */
record RunTimeNames(
    Flow flow, Resolver resolver, Map<String, Component> contexts, Supplier<Set<String>> keys) {
  private static final List<String> PREFIXES = List.of("config", "metadata");
  private static final Pattern DOTTED = Pattern.compile("\\$\\{'?(\\w{5,9})(\\.[^:}'$]+)");

  static RunTimeNames of(Flow flow, Resolver resolver) {
    Map<String, Component> contexts = new HashMap<>();
    flow.components().stream()
        .filter(it -> it.role() == Component.Role.PARAMETERS)
        .forEach(it -> contexts.put(it.name(), it));
    Supplier<Set<String>> keys =
        Suppliers.memoize(
            () ->
                flow.components().stream()
                    .flatMap(it -> it.properties().stream())
                    .map(Property::key)
                    .collect(Collectors.toSet()));
    return new RunTimeNames(flow, resolver, contexts, keys);
  }

  /** A {@code #{p}} that no context of its group has. */
  void parameters(Subject value, Stamping stamping, Consumer<Problem> findings) {
    // NiFi reads none in a name or a rule of UpdateAttribute.
    boolean text =
        value.change() != null
            && value.change().setting() == null
            && value.property().key().startsWith("@");
    if (!value.text().contains("#{") || !value.component().role().hasType() || text) {
      return;
    }
    boolean evaluated = !value.expressions().isEmpty();
    Group group = value.component().group();
    for (ParameterUse use : ParameterUse.in(value.text())) {
      String name = use.name();
      if (use.isRead(evaluated) && !group.parameters().contains(name) && !stamping.supplies(name)) {
        flow.contextsOf(group)
            .map(
                bound ->
                    bound.stream()
                        .map(contexts::get)
                        .filter(Objects::nonNull)
                        .flatMap(stamping::keysOf)
                        .toList())
            .filter(known -> !known.contains(name))
            .map(known -> "no parameter is named " + name + Nearest.offer(name, known))
            .ifPresent(message -> findings.accept(value.problem(Kind.UNKNOWN_PARAMETER, message)));
      }
    }
  }

  /** A {@code config.} or {@code metadata.} name, or one that is a slip away from those. */
  void attributes(Subject value, Stamping stamping, Consumer<Problem> findings) {
    for (String expression : value.isSecret() ? List.<String>of() : value.expressions()) {
      for (Matcher found = DOTTED.matcher(expression); found.find(); ) {
        for (String prefix : PREFIXES) {
          String name = found.group(1) + found.group(2);
          boolean near =
              prefix.equalsIgnoreCase(found.group(1)) || Nearest.isSlip(found.group(1), prefix);
          if (near && !isSet(name, stamping)) {
            findings.accept(empty(value, name, prefix + found.group(2), stamping.feed));
          }
        }
      }
    }
  }

  private boolean isSet(String name, Stamping stamping) {
    return (name.startsWith(Feed.PREFIX) && resolver.has(Option.SHARED))
        || stamping.supplies(name)
        || keys.get().contains(name)
        || Iterables.any(
            stamping.resolution.outcomes(), it -> it.key().equals(name) || name.equals(it.after()));
  }

  private Problem empty(Subject value, String name, String meant, @Nullable Feed feed) {
    String message = "NiFi would read ${" + name + "} as empty";
    if (name.equals(meant)) {
      return value.problem(
          Kind.EMPTY_AT_RUN_TIME, message + ", unless the server or a FlowFile has it");
    }
    boolean exists = resolver.explain("${" + meant + "}", feed).problems().isEmpty();
    return value
        .problem(Kind.EMPTY_AT_RUN_TIME, message + Nearest.offer(List.of(meant)))
        .as(exists ? Severity.ERROR : Severity.NOTE);
  }
}
