package io.flowstamp.project.internal;

import io.flowstamp.internal.kylo.SystemName;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.internal.names.Unicode;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.util.List;
import java.util.regex.Pattern;

/** A name as people give it to pick groups: {@code *} is any text, and {@code ?} one character. */
public final class NamePattern {
  private final String text;
  private final Pattern regex;

  private NamePattern(String text, Pattern regex) {
    this.text = text;
    this.regex = regex;
  }

  /** Reads a pattern, in which case does not count. */
  public static NamePattern of(String text) {
    StringBuilder regex = new StringBuilder();
    for (int c : Unicode.plain(text).strip().replaceAll("\\*+", "*").codePoints().toArray()) {
      regex.append(c == '*' ? ".*" : c == '?' ? "." : Pattern.quote(Character.toString(c)));
    }
    int flags = Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL;
    return new NamePattern(text, Pattern.compile(regex.toString(), flags));
  }

  /** Whether it fits the whole of this name. */
  public boolean fits(String name) {
    return regex.matcher(Unicode.plain(name)).matches();
  }

  /**
   * Whether it picks the feed at this path: as {@code sales/orders}, as {@code sales.orders}, or by
   * the last name alone, which may be typed as the list has it.
   */
  public boolean picks(List<String> path) {
    String name = String.join("/", path);
    String last = path.get(path.size() - 1);
    return fits(name) || fits(String.join(".", path)) || fits(last) || isTyped(name, last);
  }

  private boolean isTyped(String name, String last) {
    if (text.contains("*") || text.contains("?")) {
      return false;
    }
    String system =
        String.join("/", List.of(text.split("/", -1)).stream().map(SystemName::of).toList());
    return system.equals(name) || system.equals(last);
  }

  /** The error for a pattern that picks none of the feeds of these names. */
  public Problem picksNothing(List<String> names) {
    List<String> alike =
        text.contains("/") ? names : names.stream().map(it -> it.replaceFirst(".*/", "")).toList();
    return Problem.of(
        Kind.UNMATCHED_FEED_ENTRY, text, "no feed has such a name" + Nearest.offer(text, alike));
  }

  @Override
  public String toString() {
    return text;
  }
}
