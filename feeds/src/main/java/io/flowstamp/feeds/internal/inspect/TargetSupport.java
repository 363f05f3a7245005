package io.flowstamp.feeds.internal.inspect;

import io.flowstamp.flow.Component;
import io.flowstamp.flow.Setting;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.nifi.internal.schedule.CronDialect;
import io.flowstamp.nifi.internal.versions.NifiTarget;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import io.flowstamp.resolve.Change;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Finds what the target NiFi lacks, drops or would not honour. */
record TargetSupport(NifiTarget target, CronDialect written) {
  private static final String PERIOD = Setting.RUN_SCHEDULE.toString();
  private static final String STRATEGY = Setting.SCHEDULING_STRATEGY.toString();

  void component(Component component, Consumer<Problem> findings) {
    boolean typed = component.role().isProcessor() || component.role() == Component.Role.SERVICE;
    Set<String> types = target.descriptors().typeNames();
    if (typed && !types.isEmpty() && !types.contains(component.type())) {
      List<String> moved =
          types.stream().filter(type -> type.endsWith("." + component.simpleType())).toList();
      String offer =
          Nearest.offer(moved.isEmpty() ? Nearest.within(1, component.type(), types) : moved);
      // The descriptors may be those of one NAR only.
      findings.accept(
          at(component, Kind.UNKNOWN_TYPE, "the target NiFi has no " + component.type() + offer)
              .as(Severity.WARNING));
    } else if (component.role() == Component.Role.VARIABLES
        && target.isVersionKnown()
        && !target.isNifi1()) {
      String message = "NiFi 2 drops the variables " + component.properties();
      findings.accept(at(component, Kind.IGNORED_VARIABLE, message + "; convert the flow to JSON"));
    }
  }

  void schedule(Subject value, Stamping stamping, Consumer<Problem> findings) {
    if (!value.property().key().equals(PERIOD) && !value.property().key().equals(STRATEGY)) {
      return;
    }
    Map<Setting, String> own = value.component().settings();
    Map<String, Change> decided = stamping.changesOf(value.component());
    Optional<String> period = Optional.ofNullable(decided.get(PERIOD)).map(Change::after);
    Optional<String> strategy = Optional.ofNullable(decided.get(STRATEGY)).map(Change::after);
    // One that failed has its own problem, and still the template's placeholder.
    if (Stream.of(PERIOD, STRATEGY)
        .map(decided::get)
        .anyMatch(it -> it != null && !Subject.isWorthALook(it))) {
      return;
    }
    String schedule = period.orElse(own.getOrDefault(Setting.RUN_SCHEDULE, ""));
    target
        .scheduleRefusal(
            strategy.orElse(own.getOrDefault(Setting.SCHEDULING_STRATEGY, "")), schedule, written)
        .map(reason -> "the schedule " + schedule + " would not be honoured: " + reason)
        .map(message -> at(value.component(), Kind.INVALID_SCHEDULE, message))
        .map(found -> strategy.isEmpty() && period.isEmpty() ? found.as(Severity.WARNING) : found)
        .ifPresent(findings);
  }

  private static Problem at(Component component, Kind kind, String message) {
    return Problem.of(kind, component.toString(), message).from(component.origin());
  }
}
