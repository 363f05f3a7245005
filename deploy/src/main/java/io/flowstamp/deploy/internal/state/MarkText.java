package io.flowstamp.deploy.internal.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.escape.Escaper;
import com.google.common.net.PercentEscaper;
import io.flowstamp.nifi.internal.document.Flow;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** How marks are spelt: {@code [flowstamp 2 name=value …]}, each on a line of its own. */
final class MarkText {
  static final String VERSION = "2";

  /** The four fields of 0.1.0, which had no version. */
  static final Pattern FIRST = Pattern.compile("\\[flowstamp (\\w*):(\\w*):(\\w*):([\\w/,-]*)]");

  private static final Pattern VERSIONED = Pattern.compile("\\[flowstamp (\\d+) ([^\\]\\n]*)]");
  private static final Pattern ANY = Pattern.compile("(\\r?\\n)?(" + FIRST + "|" + VERSIONED + ")");
  private static final Pattern STRAY_PERCENT = Pattern.compile("%(?!\\p{XDigit}{2})");
  private static final Escaper ESCAPER = new PercentEscaper("-_./:,~", false);
  private static final String VERSION_FIELD = "";

  private MarkText() {}

  /** The fields of each versioned mark in a text. */
  static List<Map<String, String>> read(String text) {
    return VERSIONED.matcher(text).results().map(MarkText::fields).toList();
  }

  static boolean isKnownVersion(Map<String, String> fields) {
    return VERSION.equals(fields.get(VERSION_FIELD));
  }

  private static Map<String, String> fields(MatchResult mark) {
    Map<String, String> fields = new HashMap<>(Map.of(VERSION_FIELD, mark.group(1)));
    for (String field : Splitter.on(' ').omitEmptyStrings().split(mark.group(2))) {
      int equals = field.indexOf('=');
      if (equals > 0) {
        // A percent sign that somebody typed into the mark is no escape.
        String value = STRAY_PERCENT.matcher(field.substring(equals + 1)).replaceAll("%25");
        fields.put(field.substring(0, equals), URLDecoder.decode(value, UTF_8));
      }
    }
    return fields;
  }

  /** The text with a further mark at its end. Empty fields are left out. */
  static String append(String text, Map<String, String> fields) {
    StringBuilder out = new StringBuilder(text).append(text.isEmpty() ? "" : "\n");
    out.append(Flow.MARK).append(VERSION);
    fields.forEach(
        (name, value) ->
            out.append(value.isEmpty() ? "" : " " + name + "=" + ESCAPER.escape(value)));
    return out.append(']').toString();
  }

  /** The text without the marks whose fields pass a test; one of 0.1.0 has none. */
  static String without(String text, Predicate<Map<String, String>> unwanted) {
    return ANY.matcher(text)
        .replaceAll(
            mark -> unwanted.test(Iterables.getFirst(read(mark.group()), Map.of())) ? "" : "$0");
  }
}
