package io.flowstamp.flowtest.internal.judge;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.base.Utf8;
import io.flowstamp.project.internal.ChangeText;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;

/** Shows what was expected after {@code -}, and what came after {@code +}, in a screenful. */
final class Diff {
  private static final int LINES_SHOWN = 30;
  private static final int LINES_COMPARED = 500;
  private static final int WIDTH = 160;
  private static final int CONTEXT = 2;
  private static final int BYTES_SHOWN = 16;
  private static final String UNSEEN = "they differ in a part that is not shown\n";

  private Diff() {}

  static String of(byte[] wanted, byte[] got) {
    if (Utf8.isWellFormed(wanted) && Utf8.isWellFormed(got)) {
      return of(new String(wanted, UTF_8), new String(got, UTF_8));
    }
    int at = Arrays.mismatch(wanted, got);
    return at < 0
        ? UNSEEN
        : "from byte " + at + " on:\n- " + hex(wanted, at) + "\n+ " + hex(got, at) + "\n";
  }

  static String of(String wanted, String got) {
    int same = Strings.commonPrefix(wanted, got).length();
    int from = wanted.lastIndexOf('\n', same - 1) + 1;
    // A long line is shown from near where it differs.
    int skipped = same - from > WIDTH / 2 ? same - WIDTH / 4 : from;
    for (int i = 0; i < CONTEXT && skipped == from && from > 0; i++) {
      from = wanted.lastIndexOf('\n', from - 2) + 1;
      skipped = from;
    }
    String cut = skipped > from ? "…" : "";
    boolean endsDiffer = wanted.endsWith("\n") != got.endsWith("\n");
    List<String> before = lines(cut + wanted.substring(skipped), endsDiffer);
    List<String> after = lines(cut + got.substring(skipped), endsDiffer);
    List<String> diff =
        UnifiedDiffUtils.generateUnifiedDiff(
            "", "", before, DiffUtils.diff(before, after), CONTEXT);
    StringBuilder out = new StringBuilder();
    diff.stream()
        .skip(3)
        .limit(LINES_SHOWN)
        .map(line -> line.startsWith("@@") ? "…" : line.charAt(0) + " " + cut(line.substring(1)))
        .forEach(line -> out.append(line).append('\n'));
    if (diff.isEmpty()) {
      return UNSEEN;
    }
    return out + (diff.size() > LINES_SHOWN + 3 ? "…\n" : "");
  }

  /** What cannot be seen at the end of a line is written out. */
  private static List<String> lines(String text, boolean showLastBreak) {
    if (text.isEmpty()) {
      return List.of("(empty)");
    }
    String marked = text.endsWith("\n") ? text.substring(0, text.length() - 1) : text;
    marked += showLastBreak && text.endsWith("\n") ? "\\n" : "";
    return Splitter.on('\n')
        .splitToStream(marked)
        .limit(LINES_COMPARED)
        .map(line -> line.replace("\r", "\\r").replaceFirst(" $", "·"))
        .toList();
  }

  /** A content in one line. */
  static String brief(byte[] content) {
    return Utf8.isWellFormed(content)
        ? brief(new String(content, 0, Math.min(content.length, 4 * WIDTH), UTF_8))
        : hex(content, 0);
  }

  static String brief(String text) {
    return text.isEmpty() ? "(empty)" : cut(ChangeText.oneLine(text));
  }

  private static String cut(String line) {
    return Ascii.truncate(line, WIDTH, "…");
  }

  private static String hex(byte[] bytes, int from) {
    int to = Math.min(bytes.length, from + BYTES_SHOWN);
    return HexFormat.ofDelimiter(" ").formatHex(bytes, from, to)
        + (to < bytes.length ? " …" : "")
        + " ("
        + bytes.length
        + " bytes)";
  }
}
