package io.flowstamp.feeds.internal.check;

import com.google.common.cache.CacheBuilder;
import io.flowstamp.feeds.StampedFlow;
import io.flowstamp.flow.Component;
import io.flowstamp.flow.Component.Role;
import io.flowstamp.flow.Descriptor.Expressions;
import io.flowstamp.flow.Property;
import io.flowstamp.flow.Setting;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.nifi.internal.document.Flow;
import io.flowstamp.nifi.internal.expression.NifiExpressions;
import io.flowstamp.nifi.internal.schedule.Cron;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import io.flowstamp.problem.Problem;
import io.flowstamp.resolve.Change;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds what resolves well, and what NiFi would yet refuse or ignore. */
final class Inspection {
  private final Descriptors target;
  private final int version;
  private final Set<Flow> seen = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Map<String, Optional<String>> parsed =
      CacheBuilder.newBuilder().maximumSize(10_000).<String, Optional<String>>build().asMap();

  Inspection(Descriptors target) {
    this.target = target;
    this.version = target.nifiMajorVersion().orElse(0);
  }

  /** What no feed changes; reported for the first stamping of each compiled template. */
  List<Problem> ofTemplate(StampedFlow flow) {
    List<Problem> problems = new ArrayList<>();
    if (!seen.add(flow.template())) {
      return problems;
    }
    Set<String> decided = new HashSet<>();
    flow.resolution()
        .outcomes()
        .forEach(change -> decided.add(change.component().id() + "/" + change.key()));
    for (Component component : flow.template().components()) {
      for (Property property : component.properties()) {
        if (!decided.contains(component.id() + "/" + property.key())) {
          expressions(
              component,
              property,
              property.value(),
              Location.of(component.origin().file(), property.line()),
              problems);
        }
      }
      support(component, problems);
      if (!decided.contains(component.id() + "/" + Setting.RUN_SCHEDULE)
          && !decided.contains(component.id() + "/" + Setting.SCHEDULING_STRATEGY)) {
        schedule(flow, component, component.settings(), problems);
      }
    }
    return problems;
  }

  List<Problem> ofChanges(StampedFlow flow) {
    List<Problem> problems = new ArrayList<>();
    IdentityHashMap<Component, Map<Setting, String>> rescheduled = new IdentityHashMap<>();
    List<Component> order = new ArrayList<>();
    for (Change change : flow.resolution().outcomes()) {
      Setting setting = change.setting();
      if (setting == Setting.RUN_SCHEDULE || setting == Setting.SCHEDULING_STRATEGY) {
        if (!rescheduled.containsKey(change.component())) {
          order.add(change.component());
        }
        rescheduled
            .computeIfAbsent(change.component(), c -> new EnumMap<>(c.settings()))
            .put(setting, Objects.toString(change.after(), ""));
      } else if (change.problems().stream()
          .noneMatch(p -> p.isError() || p.kind() == Kind.LEFT_UNRESOLVED)) {
        expressions(
            change.component(),
            change.property(),
            change.after(),
            change.source().origin(),
            problems);
      }
    }
    order.forEach(
        component ->
            schedule(
                flow, component, Objects.requireNonNull(rescheduled.get(component)), problems));
    return problems;
  }

  private void expressions(
      Component component,
      Property property,
      @Nullable String value,
      Location origin,
      List<Problem> problems) {
    if (value != null
        && value.contains("${")
        && property.descriptor().expressions() == Expressions.EVALUATED) {
      parsed
          .computeIfAbsent(value, NifiExpressions::whyInvalid)
          .ifPresent(
              reason -> {
                String message =
                    "NiFi cannot parse an expression in the value"
                        + (property.descriptor().sensitive() ? "" : ": " + reason);
                problems.add(
                    Problem.of(Kind.INVALID_EXPRESSION, component + " / " + property.key(), message)
                        .from(origin));
              });
    }
  }

  private void support(Component component, List<Problem> problems) {
    boolean typed = component.role().isProcessor() || component.role() == Role.SERVICE;
    if (typed && !target.isEmpty() && target.type(component.type()).isEmpty()) {
      List<String> moved =
          target.typeNames().stream()
              .filter(type -> type.endsWith("." + component.simpleType()))
              .toList();
      String offer =
          Nearest.offer(
              moved.isEmpty() ? Nearest.within(1, component.type(), target.typeNames()) : moved);
      problems.add(
          at(component, Kind.UNKNOWN_TYPE, "the target NiFi has no " + component.type() + offer));
    } else if (component.role() == Role.VARIABLES && version >= 2) {
      problems.add(
          at(
              component,
              Kind.IGNORED_VARIABLE,
              "NiFi 2 drops the variables "
                  + component.properties()
                  + "; pass --to json to make them parameters"));
    }
  }

  private void schedule(
      StampedFlow flow,
      Component component,
      Map<Setting, String> settings,
      List<Problem> problems) {
    String strategy = settings.getOrDefault(Setting.SCHEDULING_STRATEGY, "");
    String period = settings.getOrDefault(Setting.RUN_SCHEDULE, "");
    boolean cron = period.strip().split("\\s+").length >= 5;
    Optional<String> refusal = Optional.empty();
    if (strategy.equals("TIMER_DRIVEN") && cron) {
      refusal = Optional.of("it is a cron schedule, but the strategy is TIMER_DRIVEN");
    } else if (strategy.equals("CRON_DRIVEN") && (version > 0 || !cron)) {
      refusal = version >= 2 ? Cron.refusedByNifi2(period) : Cron.refusedByNifi1(period);
      if (refusal.isEmpty()
          && version >= 2
          && flow.template().nifiMajorVersion().orElse(0) == 1
          && Cron.numbersWeekdays(period)) {
        refusal =
            Optional.of(
                "NiFi 2 numbers the weekdays otherwise; pass --to json, or use names such as MON");
      }
    } else if (version >= 2
        && (strategy.equals("EVENT_DRIVEN") || strategy.equals("PRIMARY_NODE_ONLY"))) {
      refusal = Optional.of("NiFi 2 has no strategy " + strategy + "; pass --to json");
    }
    refusal.ifPresent(
        reason ->
            problems.add(
                at(
                    component,
                    Kind.INVALID_SCHEDULE,
                    "the schedule " + period + " would not be honoured: " + reason)));
  }

  private static Problem at(Component component, Kind kind, String message) {
    return Problem.of(kind, component.toString(), message).from(component.origin());
  }
}
