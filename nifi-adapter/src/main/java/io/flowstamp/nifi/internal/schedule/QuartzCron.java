package io.flowstamp.nifi.internal.schedule;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.time.Month;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A schedule in the cron dialect of Quartz, which NiFi 1 uses. */
final class QuartzCron {
  private static final Pattern RANGE = Pattern.compile("(?:\\*?|(\\d+)(?:-(\\d+))?)(?:/(\\d+))?");
  // Quartz passes over what follows the names, even a step.
  private static final Pattern NAMES = Pattern.compile("([A-Z]{3})(?:-([A-Z]{3}))?(?![-#]).*");
  private static final Pattern RELATIVE_DAY = Pattern.compile("L(?:-(\\d+))?W?|(\\d+)W");
  private static final Pattern RELATIVE_WEEKDAY = Pattern.compile("(\\d+|[A-Z]{3})(?:L|#(\\d+))");
  private static final Pattern YEARS = Pattern.compile("[\\d*][-\\d*/,]*");

  /**
   * One field.
   *
   * @param text as written
   * @param values its fixed values
   * @param relative whether it uses {@code L}, {@code W} or {@code #}
   */
  private record Part(String text, BitSet values, boolean relative) {}

  private final Map<CronField, Part> parts = new EnumMap<>(CronField.class);
  private final String year;

  /** Throws {@link IllegalArgumentException}, with the reason, if Quartz would. */
  QuartzCron(String schedule) {
    List<String> fields =
        Splitter.on(CharMatcher.whitespace())
            .omitEmptyStrings()
            .splitToList(schedule.toUpperCase(Locale.ROOT));
    if (fields.size() != 6 && fields.size() != 7) {
      throw new IllegalArgumentException(
          "NiFi 1 takes six fields, from the second to the day of the week, and perhaps a year;"
              + " this has "
              + fields.size());
    }
    for (CronField field : CronField.values()) {
      parts.put(field, parse(field, fields.get(parts.size())));
    }
    if (fields.get(3).equals("?") == fields.get(5).equals("?")) {
      throw new IllegalArgumentException(
          "NiFi 1 needs ? for either the day of the month or the day of the week, and not both");
    }
    year = fields.size() == 7 ? fields.get(6) : "*";
    if (!YEARS.matcher(year).matches()) {
      throw new IllegalArgumentException("the year cannot be \"" + year + "\"");
    }
  }

  private static Part parse(CronField field, String text) {
    BitSet values = new BitSet();
    boolean relative = false;
    if (!text.equals("?") || (field != CronField.DAY && field != CronField.WEEKDAY)) {
      for (String item : Splitter.on(',').omitEmptyStrings().split(text)) {
        relative |= add(field, item, values);
      }
      if (values.isEmpty() && !relative) {
        throw field.unreadable(text);
      }
    }
    boolean last = field != CronField.MONTH && text.contains("L");
    if ((last && text.contains(",")) || text.indexOf('#') != text.lastIndexOf('#')) {
      throw field.refusal("cannot have L in a list, or a second #");
    }
    return new Part(text, values, relative);
  }

  /** Adds an item's values, and tells whether it is relative to the month. */
  private static boolean add(CronField field, String item, BitSet values) {
    Matcher day = RELATIVE_DAY.matcher(item);
    if (field == CronField.DAY && day.matches()) {
      values.set(
          day.group(2) != null
              ? field.number(day.group(2), 1, 31)
              : day.group(1) != null ? field.number(day.group(1), 0, 30) : 0);
      return true;
    }
    Matcher weekday = RELATIVE_WEEKDAY.matcher(item);
    if (field == CronField.WEEKDAY && weekday.matches()) {
      values.set(value(field, weekday.group(1)));
      if (weekday.group(2) != null) {
        field.number(weekday.group(2), 1, 5);
      }
      return true;
    }
    Matcher names = NAMES.matcher(item);
    if (field == CronField.WEEKDAY && item.equals("L")) {
      values.set(field.max);
    } else if (names.matches()) {
      int from = value(field, names.group(1));
      field.add(values, from, names.group(2) == null ? from : value(field, names.group(2)), 1);
    } else {
      addRange(field, item, values);
    }
    return false;
  }

  private static void addRange(CronField field, String item, BitSet values) {
    Matcher range = RANGE.matcher(item);
    if (!range.matches()) {
      throw field.unreadable(item);
    }
    boolean all = range.group(1) == null;
    boolean bounded = range.group(2) != null;
    int from = all ? field.min : value(field, range.group(1));
    int step = bounded ? 1 : 0;
    if (range.group(3) != null) {
      step = field.number(range.group(3), 0, bounded ? 999_999_999 : field.max);
    }
    int to = bounded ? field.number(range.group(2), 0, field.max) : field.max;
    field.add(values, from, step == 0 && !all ? from : to, Math.max(step, 1));
  }

  private static int value(CronField field, String text) {
    if (Character.isDigit(text.charAt(0))) {
      return field.number(text, field.min, field.max);
    }
    if (!field.names.contains(text)) {
      throw field.unreadable(text);
    }
    return field.names.indexOf(text) + field.min;
  }

  /** Spring's schedule with the same firing times; throws, with the reason, if there is none. */
  String toSpring() {
    if (!year.equals("*") && !year.equals("*/1")) {
      throw new IllegalArgumentException(
          "NiFi 2 cannot limit a schedule to the year " + year + "; use * and stop it in time");
    }
    StringJoiner spring = new StringJoiner(" ");
    parts.forEach(
        (field, part) -> spring.add(part.relative() ? relative(field, part) : fixed(field, part)));
    return spring.toString();
  }

  /** The field as it was written, if Spring reads the same in it. */
  private static String fixed(CronField field, Part part) {
    if (part.text().equals("?")) {
      return "?";
    }
    try {
      return field != CronField.WEEKDAY
              && SpringCron.values(field, part.text()).equals(part.values())
          ? part.text()
          : field.spell(part.values());
    } catch (IllegalArgumentException refused) {
      return field.spell(part.values());
    }
  }

  private String relative(CronField field, Part part) {
    String text = part.text();
    if (text.contains(",")) {
      throw field.refusal("has W or # in a list, which NiFi 2 reads differently; keep one item");
    }
    int number = part.values().nextSetBit(0);
    if (field == CronField.WEEKDAY) {
      return field.spell(number) + (text.endsWith("L") ? "L" : text.substring(text.indexOf('#')));
    }
    boolean nearestWeekday = text.endsWith("W");
    if (number == 0) {
      return nearestWeekday ? "LW" : "L";
    }
    if (nearestWeekday && text.startsWith("L")) {
      throw field.refusal("cannot be " + text + " in NiFi 2, which has only LW and L-" + number);
    }
    // At the edge of a month Spring moves into its neighbour, and Quartz does not.
    BitSet months = requireNonNull(parts.get(CronField.MONTH)).values();
    if (nearestWeekday
        ? months.stream().anyMatch(month -> Month.of(month).minLength() <= number)
        : Month.FEBRUARY.minLength() <= number) {
      throw field.refusal(text + " means another day in NiFi 2 when a month is short");
    }
    return text;
  }
}
