package io.flowstamp.nifi.internal.schedule;

import com.google.common.base.Splitter;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The cron dialect of Spring, which NiFi 2 uses. */
final class SpringCron {
  private static final Set<String> MACROS =
      Set.of("@YEARLY", "@ANNUALLY", "@MONTHLY", "@WEEKLY", "@DAILY", "@MIDNIGHT", "@HOURLY");
  private static final Pattern RANGE = Pattern.compile("(?:\\*|(\\d+)(?:-(\\d+))?)(?:/(\\d+))?");
  private static final Pattern RELATIVE_DAY =
      Pattern.compile("LW?|L-0*[1-9]\\d{0,8}|0*(?:[1-9]|[12]\\d|3[01])W");
  private static final Pattern RELATIVE_WEEKDAY = Pattern.compile("0*[0-7](?:L|#0*[1-9]\\d{0,8})");

  private SpringCron() {}

  /** Throws {@link IllegalArgumentException}, with the reason, if Spring would. */
  static void check(String schedule) {
    String text = schedule.trim().toUpperCase(Locale.ROOT);
    if (MACROS.contains(text)) {
      return;
    }
    List<String> fields = Splitter.on(' ').trimResults().omitEmptyStrings().splitToList(text);
    if (fields.size() != CronField.values().length) {
      throw new IllegalArgumentException(
          "NiFi 2 takes six fields, from the second to the day of the week"
              + (fields.size() == 7 ? ", and no year" : "; this has " + fields.size()));
    }
    int at = 0;
    for (CronField field : CronField.values()) {
      values(field, fields.get(at++));
    }
  }

  /** The fixed values in a field. Its weekdays count from Monday, so they are only checked. */
  static BitSet values(CronField field, String text) {
    boolean weekday = field == CronField.WEEKDAY;
    String numbers = text;
    for (int i = 0; i < field.names.size(); i++) {
      numbers = numbers.replace(field.names.get(i), "" + (!weekday ? i + 1 : i == 0 ? 7 : i));
    }
    BitSet values = new BitSet();
    for (String item : Splitter.on(',').split(numbers)) {
      boolean relative =
          weekday
              ? RELATIVE_WEEKDAY.matcher(item).matches()
              : field == CronField.DAY && RELATIVE_DAY.matcher(item).matches();
      boolean open = numbers.equals("?") && (weekday || field == CronField.DAY);
      if (!relative && !open) {
        addRange(field, item, values);
      }
    }
    return values;
  }

  private static void addRange(CronField field, String item, BitSet values) {
    Matcher range = RANGE.matcher(item);
    if (!range.matches()) {
      throw field.unreadable(item);
    }
    int least = field == CronField.WEEKDAY ? 0 : field.min;
    int from = range.group(1) == null ? field.min : field.number(range.group(1), least, field.max);
    int to = range.group(1) == null || range.group(3) != null ? field.max : from;
    if (range.group(2) != null) {
      to = field.number(range.group(2), least, field.max);
      if (from > to && !(field == CronField.WEEKDAY && from == 7)) {
        throw field.refusal("has a range that wraps around; write it as two ranges");
      }
    }
    int step = range.group(3) == null ? 1 : field.number(range.group(3), 1, 999_999_999);
    field.add(values, from, to, step);
  }
}
