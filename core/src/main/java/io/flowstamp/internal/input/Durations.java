package io.flowstamp.internal.input;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time as NiFi's users write them, such as {@code 2 min} or {@code 30s}. */
public final class Durations {
  /** What to offer someone whose text is none. */
  public static final String EXPECTED = "a time such as 30 sec, 2 min or 1 hour";

  private static final Pattern TIME =
      Pattern.compile("\\h*(\\d{1,9}(?:\\.\\d{1,9})?)\\h*([a-z]+)\\h*");

  private record Unit(ChronoUnit unit, String one, String many, String spellings) {
    long millis() {
      return unit.getDuration().toMillis();
    }
  }

  private static final List<Unit> UNITS =
      List.of(
          new Unit(ChronoUnit.WEEKS, "week", "weeks", "w|wks?|weeks?"),
          new Unit(ChronoUnit.DAYS, "day", "days", "d|days?"),
          new Unit(ChronoUnit.HOURS, "hour", "hours", "h|hrs?|hours?"),
          new Unit(ChronoUnit.MINUTES, "min", "min", "m|mins?|minutes?"),
          new Unit(ChronoUnit.SECONDS, "sec", "sec", "s|secs?|seconds?"),
          new Unit(ChronoUnit.MILLIS, "ms", "ms", "ms|millis?|milliseconds?"));

  /** A pattern for all that NiFi takes as a unit. Nothing here waits for nanoseconds. */
  public static final String UNIT_PATTERN = unitPattern();

  private Durations() {}

  // A loop, since each start of the command line comes here.
  private static String unitPattern() {
    StringBuilder pattern = new StringBuilder("ns|nanos?|nanoseconds?");
    for (Unit unit : UNITS) {
      pattern.append('|').append(unit.spellings);
    }
    return pattern.toString();
  }

  /** The time that a number and its unit give; empty for any other text, and for no time at all. */
  public static Optional<Duration> parse(String text) {
    Matcher time = TIME.matcher(text.toLowerCase(Locale.ROOT));
    if (!time.matches()) {
      return Optional.empty();
    }
    return UNITS.stream()
        .filter(unit -> time.group(2).matches(unit.spellings))
        .map(unit -> new BigDecimal(time.group(1)).multiply(BigDecimal.valueOf(unit.millis())))
        .map(millis -> Duration.ofMillis(millis.longValue()))
        .filter(duration -> !duration.isZero())
        .findFirst();
  }

  /** A time in the largest unit that holds it exactly. */
  public static String text(Duration duration) {
    long millis = duration.toMillis();
    Unit unit = UNITS.stream().filter(it -> millis % it.millis() == 0).findFirst().orElseThrow();
    long count = millis / unit.millis();
    return millis == 0 ? "0 sec" : count + " " + (count == 1 ? unit.one : unit.many);
  }
}
