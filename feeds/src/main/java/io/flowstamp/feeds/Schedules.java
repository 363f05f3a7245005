package io.flowstamp.feeds;

import io.flowstamp.nifi.internal.schedule.Cron;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Takes a cron schedule from a feed or rule, written for the flow's NiFi, to the target NiFi.
 *
 * @param written the major version of the NiFi that wrote the flow, or 0
 * @param target the major version of the NiFi that will run it, or 0
 */
record Schedules(int written, int target) implements UnaryOperator<String> {
  private static final int QUARTZ_FIELDS = 7;

  @Override
  public String apply(String schedule) {
    // Only Quartz has a year, so such a schedule is NiFi 1's whatever the flow.
    if (target >= 2 && (written == 1 || schedule.split("\\s+").length == QUARTZ_FIELDS)) {
      return Cron.quartzToSpring(schedule);
    }
    if (target == 1 && written >= 2 && Cron.numbersWeekdays(schedule)) {
      throw new IllegalArgumentException(
          "NiFi 1 numbers the weekdays otherwise than this NiFi 2 flow; use names such as MON");
    }
    Optional<String> refusal =
        target >= 2 ? Cron.refusedByNifi2(schedule) : Cron.refusedByNifi1(schedule);
    if (refusal.isPresent() && (target > 0 || Cron.refusedByNifi2(schedule).isPresent())) {
      throw new IllegalArgumentException(refusal.get());
    }
    return schedule;
  }
}
