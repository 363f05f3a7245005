package io.flowstamp.adopt.internal.extract;

import io.flowstamp.adopt.internal.extract.Slot.Part;
import io.flowstamp.adopt.internal.text.Column;
import io.flowstamp.nifi.internal.definition.Sort;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a person would call a field, going by where it is used. */
final class FieldNames {
  private static final int CONTEXT = 80;

  /** What the text before a hole says of it. A name of {@code $1} is taken from that text. */
  private static final List<Map.Entry<Pattern, String>> CLUES =
      List.of(
          clue("\\b(?:from|into|join|update|table)\\s+[\\w.\"`\\[\\]]*", "table"),
          clue("\\bselect\\s+(?:(?!\\bfrom\\b)[^;])*", "columns"),
          clue("\\b(?:into|table)\\s+\\S+\\s*\\([^()]*", "columns"),
          clue("\\bvalues\\s*\\([^()]*", "values"),
          clue("\\b(?:where|and)\\s+", "condition"),
          clue("\\b(?:order|group) by\\s+", "sort column"),
          clue("\\b(limit|interval)\\s+'?", "$1"),
          clue("\\bjdbc:\\S+//[^/\\s]+/", "database"),
          clue("://[^/:\\s]+:", "port"),
          clue("\\b(?:s3a?|gs)://", "bucket"),
          clue("://[^/:\\s]*", "host"),
          clue("\\b(\\p{Alpha}[\\w-]+)[\"']?\\s*(?:=|[\"']\\s*:)\\s*[\"']?", "$1"),
          clue("\\$\\{([\\w.]+)[^{}]*:equals(?:IgnoreCase)?\\(\\s*[\"']", "$1"),
          clue(":(?:format|toDate)\\(\\s*[\"']", "date format"),
          clue("://[^\\s?]*/", "path"));

  private static final Map<String, String> SETTINGS =
      Map.of(
          "schedulingPeriod", "run schedule",
          "concurrentlySchedulableTaskCount", "concurrent tasks",
          "scheduledState", "state",
          "backPressureObjectThreshold", "back pressure count",
          "backPressureDataSizeThreshold", "back pressure size",
          "flowFileExpiration", "expiration",
          "annotationData", "advanced rules",
          "parameterContextName", "parameter context",
          "targetUris", "remote url");

  /**
   * A hole that a field fills.
   *
   * @param before the first copy's text up to the hole
   * @param alone whether the hole is the whole value
   * @param owner what people call the element, whichever copy it is in
   */
  record Use(Slot slot, String before, boolean alone, String owner) {
    private Optional<String> clue() {
      String near = before.substring(Math.max(0, before.length() - CONTEXT));
      for (Map.Entry<Pattern, String> clue : CLUES) {
        Matcher found = clue.getKey().matcher(near);
        if (slot.part() != Part.SETTING && found.find()) {
          return Optional.of(clue.getValue().equals("$1") ? found.group(1) : clue.getValue());
        }
      }
      return Optional.empty();
    }

    /** The lower, the more it tells of the field. */
    private int rank() {
      return slot.isName()
          ? 4
          : slot.part() == Part.KEY ? 3 : alone ? 0 : clue().isPresent() ? 1 : 2;
    }
  }

  private FieldNames() {}

  private static Map.Entry<Pattern, String> clue(String before, String name) {
    return Map.entry(Pattern.compile("(?is)" + before + "\\z"), name);
  }

  /** Names for a field, plainest first, as words with spaces between. */
  static List<String> of(Column values, List<Use> uses) {
    List<Use> ranked = uses.stream().sorted(Comparator.comparingInt(Use::rank)).toList();
    Use best = ranked.get(0);
    String subject = subject(best, values, uses.size());
    List<String> names = new ArrayList<>();
    names.add(subject);
    names.add(best.owner() + " " + subject);
    return names;
  }

  private static String subject(Use use, Column values, int uses) {
    Slot slot = use.slot();
    if (slot.isName()) {
      boolean numbers = values.all(text -> text.matches("\\d+"));
      return numbers ? "number" : !use.alone() && uses > 1 ? "title" : nameOf(slot);
    } else if (slot.part() == Part.KEY) {
      return slot.kind().startsWith("Route") ? "route" : "property name";
    } else if (slot.part() == Part.SETTING) {
      return SETTINGS.getOrDefault(slot.key(), slot.key());
    } else if (use.before().endsWith("#{")) {
      return displayed(slot) + " parameter";
    }
    return use.clue().orElseGet(() -> displayed(slot));
  }

  private static String nameOf(Slot slot) {
    return (slot.element().sort() == Sort.PARAMETER_CONTEXT ? "context" : slot.kind()) + " name";
  }

  /** What NiFi shows for the property, with the filler left out. */
  static String displayed(Slot slot) {
    String shown = slot.element().descriptor(slot.key()).displayName();
    List<String> words = new ArrayList<>(Names.words(shown));
    // Keys without a display name often start with their type: put-db-record-table-name.
    List<String> type = new ArrayList<>(Names.words(slot.kind().replace("Database", "Db")));
    type.add(0, String.join("", type));
    if (shown.equals(slot.key()) && !shown.contains(" ") && words.size() > 2) {
      while (words.size() > 1 && type.remove(words.get(0))) {
        words.remove(0);
      }
    }
    String name =
        String.join(" ", words).replaceAll("^(table|topic|queue|index|bucket) names?$", "$1");
    return name.isEmpty() || Character.isDigit(name.charAt(0)) ? "value " + name : name;
  }
}
