package io.flowstamp.nifi.internal.expression;

import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;
import java.util.TimeZone;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A date pattern of NiFi 1, which reads it with {@code SimpleDateFormat}. NiFi 2 reads patterns
 * with {@code DateTimeFormatter}.
 *
 * @param text as written
 * @param parses whether it reads a text, rather than writes one
 */
public record DatePattern(String text, boolean parses) {
  private static final Pattern PART = Pattern.compile("([a-zA-Z])\\1*+|(?:'[^']*+'|[\\[\\]{}#])++");
  private static final Pattern QUOTED = Pattern.compile("'[^']*+'");
  // Java gives these as offsets or as regions, by its version. Only a region keeps the zone's name.
  private static final Map<String, String> FIXED_ZONES =
      Map.of("EST", "America/Panama", "MST", "America/Phoenix", "HST", "Pacific/Honolulu");

  /** NiFi 2's name for the zone that NiFi 1 takes this to be, which is GMT if it knows none. */
  public static String zoneForNifi2(String zone) {
    if (ZoneId.SHORT_IDS.containsKey(zone)) {
      return FIXED_ZONES.getOrDefault(zone, ZoneId.SHORT_IDS.get(zone));
    }
    ZoneId meant = TimeZone.getTimeZone(zone).toZoneId();
    try {
      return ZoneId.of(zone).normalized().equals(meant.normalized()) ? zone : meant.getId();
    } catch (DateTimeException unknown) {
      return meant.getId();
    }
  }

  /**
   * The pattern that means the same in NiFi 2.
   *
   * @throws IllegalArgumentException with the reason and a remedy, if there is none
   */
  public String forNifi2() {
    return PART.matcher(text).replaceAll(part -> Matcher.quoteReplacement(translate(part)));
  }

  /** Which texts NiFi 2 reads otherwise, though the pattern reads the rest alike. */
  public Optional<String> doubt() {
    if (parses && letters().matches("(?s)(.*[^y])?yy(?!y).*")) {
      return Optional.of("NiFi 2 reads every two-digit year as 20yy, and NiFi 1 read 75 as 1975");
    }
    return parses && letters().contains("SSSS")
        ? Optional.of("NiFi 2 reads S as a fraction of a second, and NiFi 1 as milliseconds")
        : Optional.empty();
  }

  /** Whether it gives a year, and a day in it. */
  public boolean hasDate() {
    return has("y") && (has("D") || (has("ML") && has("d")));
  }

  /**
   * Whether it reads neither weeks nor a 12-hour clock alone, on which releases of NiFi 2 differ.
   */
  boolean readsPlainly() {
    return !has("YwWF") && (has("a") || !has("hK"));
  }

  /** Whether it has one of these letters. */
  public boolean has(String anyOf) {
    return letters().chars().anyMatch(letter -> anyOf.indexOf(letter) >= 0);
  }

  private String letters() {
    return QUOTED.matcher(text).replaceAll(" ");
  }

  private String translate(MatchResult part) {
    String run = part.group();
    if (part.group(1) == null) {
      return literal(run);
    }
    char letter = run.charAt(0);
    if (parses && "YwWFu".indexOf(letter) >= 0) {
      throw new IllegalArgumentException(
          "NiFi 2 does not read a date by " + run + " as NiFi 1 did; use yyyy, MM and dd");
    }
    if (parses && "hK".indexOf(letter) >= 0 && !has("a")) {
      throw new IllegalArgumentException(
          "NiFi 2 drops the hour where " + run + " stands without a; write HH");
    }
    return switch (letter) {
      case 'u' ->
          throw new IllegalArgumentException(
              "u was the day of the week, and is the year in NiFi 2; use EEE, or format('u') alone");
      case 'S' -> {
        if (!parses && run.length() < 3) {
          throw new IllegalArgumentException(
              run + " gave the milliseconds, and cuts them short in NiFi 2; write SSS");
        }
        yield parses ? run : digits(run, 3);
      }
      case 'D' -> digits(run, 3);
      case 'w', 'd', 'H', 'k', 'K', 'h', 'm', 's' -> digits(run, 2);
      case 'W', 'F' -> digits(run, 1);
      case 'M', 'L', 'E', 'z' -> run.substring(0, Math.min(4, run.length()));
      case 'Z' -> run.length() > 3 ? "Z" : run;
      case 'G' -> run.length() > 3 ? "G" : run;
      case 'a' -> "a";
      default -> run;
    };
  }

  // More letters than the field has digits padded it, and now are refused or mean something else.
  private String digits(String run, int most) {
    int extra = Math.max(0, run.length() - most);
    return (parses ? "" : "0".repeat(extra)) + run.substring(extra);
  }

  // Brackets, braces and # have become markup. Two quoted texts must not touch, as '' is a quote.
  private static String literal(String run) {
    if (QUOTED.matcher(run).replaceAll("").isEmpty()) {
      return run;
    }
    return "'" + run.replaceAll("('')|'", "$1") + "'";
  }
}
