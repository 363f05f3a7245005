package io.flowstamp.nifi.internal.schedule;

import java.util.Optional;
import java.util.OptionalInt;

/** The ways in which NiFi reads a cron schedule. */
public enum CronDialect {
  /** NiFi 1's, where a year may follow and weekday 1 is Sunday. */
  QUARTZ,
  /** NiFi 2's, where there is no year and weekday 1 is Monday. */
  SPRING,
  /** That of a NiFi whose version nothing tells. */
  EITHER;

  /** The dialect of this major version of NiFi. */
  public static CronDialect of(OptionalInt major) {
    return major.isEmpty() ? EITHER : major.getAsInt() < 2 ? QUARTZ : SPRING;
  }

  /**
   * The schedule in this dialect that fires when the written one does.
   *
   * @throws IllegalArgumentException with a reason for the user, if there is none
   */
  public String translate(String schedule, CronDialect written) {
    // Only Quartz has a year, so such a schedule is NiFi 1's whatever the flow.
    if (this == SPRING && (written == QUARTZ || schedule.strip().split("\\s+").length == 7)) {
      return new QuartzCron(schedule).toSpring();
    }
    Optional<String> refusal = refusal(schedule, written);
    if (refusal.isPresent()) {
      throw new IllegalArgumentException(refusal.get());
    }
    return schedule;
  }

  /** Why the schedule, as it stands, is refused or misread; empty if a parameter decides. */
  public Optional<String> refusal(String schedule, CronDialect written) {
    if (schedule.contains("#{")) {
      return Optional.empty();
    }
    try {
      if (this == SPRING) {
        SpringCron.check(schedule);
      } else if (this == QUARTZ || SPRING.refusal(schedule, SPRING).isPresent()) {
        new QuartzCron(schedule);
      }
    } catch (IllegalArgumentException e) {
      return Optional.ofNullable(e.getMessage());
    }
    boolean foreign = this != written && this != EITHER && written != EITHER;
    return foreign && schedule.strip().matches("(\\S+\\s+){5}(\\S*[,-])?[0-9].*")
        ? Optional.of("NiFi 1 and NiFi 2 number the weekdays differently; use names such as MON")
        : Optional.empty();
  }
}
