package io.flowstamp.nifi.internal.convert;

import io.flowstamp.flow.Setting;
import io.flowstamp.nifi.internal.convert.VariableContexts.Parameter;
import io.flowstamp.nifi.internal.expression.ParameterUse;
import io.flowstamp.nifi.internal.schedule.CronDialect;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Severity;
import java.util.List;

/** Gives a component a schedule that the target has, with the same firing times. */
record ScheduleUpgrade(CronDialect written, CronDialect target, VariableContexts contexts) {
  private static final String PERIOD = Setting.RUN_SCHEDULE.toString();

  void apply(Extension extension) {
    String strategy = extension.text("schedulingStrategy");
    String period = extension.text("schedulingPeriod");
    switch (strategy) {
      case "CRON_DRIVEN" -> cron(extension, period);
      case "PRIMARY_NODE_ONLY" -> {
        extension.json.put("schedulingStrategy", "TIMER_DRIVEN").put("executionNode", "PRIMARY");
        extension.changed(
            ChangeSort.SCHEDULE,
            Setting.SCHEDULING_STRATEGY.toString(),
            strategy,
            "TIMER_DRIVEN, on the primary node");
      }
      case "EVENT_DRIVEN" -> {
        // It had no period, and 0 tasks meant any number.
        int tasks = Math.max(1, extension.json.path("concurrentlySchedulableTaskCount").asInt());
        extension.json.put("schedulingStrategy", "TIMER_DRIVEN").put("schedulingPeriod", "0 sec");
        extension.json.put("concurrentlySchedulableTaskCount", tasks);
        extension.changed(
            ChangeSort.SCHEDULE,
            Setting.SCHEDULING_STRATEGY.toString(),
            strategy,
            "TIMER_DRIVEN, every 0 sec");
        extension.lose(
            Severity.NOTE, "", "NiFi 2 has no event-driven scheduling; it now runs every 0 sec");
      }
      default -> {}
    }
  }

  private void cron(Extension extension, String period) {
    if (!period.contains("#{")) {
      extension.json.put("schedulingPeriod", translated(extension, period));
      extension.changed(ChangeSort.SCHEDULE, PERIOD, period, extension.text("schedulingPeriod"));
    } else if (written != target && written != CronDialect.EITHER) {
      List<Parameter> given = ParameterUse.isAlone(period) ? contexts.usedIn(period) : List.of();
      given.forEach(
          parameter ->
              parameter.set(ChangeSort.SCHEDULE, translated(extension, parameter.value())));
      if (given.isEmpty()) {
        extension.lose(
            Severity.WARNING,
            PERIOD,
            "the file does not hold the whole cron schedule; see that it has no year, and names its weekdays");
      }
    }
  }

  // The resolver translates what a placeholder gives.
  private String translated(Extension extension, String schedule) {
    try {
      return schedule.contains("${") ? schedule : target.translate(schedule, written);
    } catch (IllegalArgumentException e) {
      extension.report(
          Kind.INVALID_SCHEDULE, Severity.ERROR, PERIOD, '"' + schedule + "\": " + e.getMessage());
      return schedule;
    }
  }
}
