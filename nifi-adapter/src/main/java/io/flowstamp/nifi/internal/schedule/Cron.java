package io.flowstamp.nifi.internal.schedule;

import java.util.Optional;
import java.util.function.Consumer;

/**
 * Cron schedules across NiFi versions. NiFi 1 reads them with Quartz, where a year may follow and
 * weekday 1 is Sunday; NiFi 2 with Spring, where there is no year and weekday 1 is Monday.
 */
public final class Cron {
  private Cron() {}

  /**
   * The NiFi 2 schedule that fires when this NiFi 1 schedule does. Weekdays come out as names.
   *
   * @throws IllegalArgumentException with a reason for the user, if there is none or the text is no
   *     Quartz schedule
   */
  public static String quartzToSpring(String schedule) {
    return new QuartzCron(schedule).toSpring();
  }

  /** Whether a schedule gives a weekday by its number, which NiFi 1 and 2 read differently. */
  public static boolean numbersWeekdays(String schedule) {
    return schedule.strip().matches("(\\S+\\s+){5}(\\S*[,-])?[0-9].*");
  }

  /** Why NiFi 1 would refuse this schedule; empty if it would not, or a parameter decides. */
  public static Optional<String> refusedByNifi1(String schedule) {
    return refusal(schedule, QuartzCron::new);
  }

  /** Why NiFi 2 would refuse this schedule; empty if it would not, or a parameter decides. */
  public static Optional<String> refusedByNifi2(String schedule) {
    return refusal(schedule, SpringCron::check);
  }

  private static Optional<String> refusal(String schedule, Consumer<String> parser) {
    try {
      if (!schedule.contains("#{")) {
        parser.accept(schedule);
      }
      return Optional.empty();
    } catch (IllegalArgumentException e) {
      return Optional.ofNullable(e.getMessage());
    }
  }
}
