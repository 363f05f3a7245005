package io.flowstamp.internal.lists;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** A list as a cell or a property holds it: a text with commas. */
public record CommaText(String text) {
  /** Not {@code [a]} or {@code [a], [b]}, which is how SQL Server quotes names. */
  private static final Pattern BRACKETED =
      Pattern.compile("\\[(\\s*+|(?=[^\\],\"']*+[,\"'])[^\\]]*+)]");

  /** What stands between the commas, trimmed, where that is anything. */
  public List<String> items() {
    return Splitter.on(',').trimResults().omitEmptyStrings().splitToList(text);
  }

  /** Why those are hardly the items that were meant, in words that follow the list's name. */
  public Optional<String> doubt() {
    if (BRACKETED.matcher(text.strip()).matches()) {
      return Optional.of(" is a text in brackets; write its items bare, as in a, b");
    }
    return text.indexOf('\n') >= 0 && items().stream().anyMatch(it -> it.indexOf('\n') >= 0)
        ? Optional.of(" has a line break within an item; put commas between its items")
        : Optional.empty();
  }
}
