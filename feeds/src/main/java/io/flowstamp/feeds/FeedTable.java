package io.flowstamp.feeds;

import com.google.common.base.CharMatcher;
import com.google.common.collect.AbstractIterator;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * A CSV file with one feed a row. Every feed needs a name, so the header is the row that has the
 * column for it, and the character beside that column's name is the delimiter.
 */
final class FeedTable extends AbstractIterator<FeedEntry> {
  private static final List<String> NAME_COLUMNS = List.of("feedName", "systemFeedName");
  private static final Pattern NAME_COLUMN =
      Pattern.compile(
          "(?:^|([,;\\t|]))[\\p{Zs}\"]*(?:feedName|systemFeedName)[\\p{Zs}\"]*(?:$|([,;\\t|]))");
  private static final int LINES_ABOVE_HEADER = 20;
  private static final int LONGEST_HEADER = 1 << 20;
  private static final CharMatcher PADDING = CharMatcher.whitespace().or(CharMatcher.is('\uFEFF'));

  private final String file;
  private final CSVParser parser;
  private final Iterator<CSVRecord> rows;
  private final List<String> headers = new ArrayList<>();
  private int above;

  FeedTable(String file, InputStream in) throws IOException {
    this.file = file;
    // This reader, though it comes with the YAML library, only goes by a byte order mark.
    BufferedReader text = new BufferedReader(new UnicodeReader(in));
    try {
      CSVFormat format =
          CSVFormat.DEFAULT
              .builder()
              .setDelimiter(seekHeader(text))
              .setIgnoreEmptyLines(false)
              .setIgnoreSurroundingSpaces(true)
              .get();
      this.parser = CSVParser.parse(text, format);
      this.rows = parser.iterator();
      rows.next().forEach(cell -> headers.add(PADDING.trimFrom(cell)));
    } catch (CharacterCodingException e) {
      throw unreadable(e, 0);
    } catch (UncheckedIOException e) {
      throw unreadable(e.getCause(), above + 1);
    }
    for (String header : headers) {
      if (!header.isEmpty() && headers.indexOf(header) != headers.lastIndexOf(header)) {
        throw malformed(above + 1, "two columns are named " + header + "; keep one");
      }
    }
  }

  /** Passes over titles and the like, and gives the delimiter. */
  private String seekHeader(BufferedReader text) throws IOException {
    List<String> seen = new ArrayList<>();
    for (; above < LINES_ABOVE_HEADER; above++) {
      text.mark(LONGEST_HEADER);
      String line = text.readLine();
      if (line == null || line.length() > LONGEST_HEADER - 2) {
        break;
      }
      Matcher name = NAME_COLUMN.matcher(CharMatcher.is('\uFEFF').trimFrom(line));
      if (name.find()) {
        text.reset();
        return name.group(2) != null ? name.group(2) : name.group(1) != null ? name.group(1) : ",";
      }
      seen.addAll(
          seen.size() < 100
              ? Nearest.to("feedName", List.of(line.split("\\s*[,;\\t|\"]\\s*")))
              : List.of());
    }
    throw malformed(
        1,
        "no header row has a column named "
            + String.join(" or ", NAME_COLUMNS)
            + (seen.isEmpty() ? "" : "; rename " + seen.get(0)));
  }

  @Override
  protected @Nullable FeedEntry computeNext() {
    int line = 0;
    try {
      while (true) {
        line = above + (int) parser.getCurrentLineNumber() + 1;
        if (!rows.hasNext()) {
          return endOfData();
        }
        List<String> cells = rows.next().toList();
        if (!cells.stream().allMatch(PADDING::matchesAllOf) && !isHeaderAgain(cells)) {
          return entry(cells, line);
        }
      }
    } catch (UncheckedIOException e) {
      throw unreadable(e.getCause(), line);
    }
  }

  // As when two exports are joined.
  private boolean isHeaderAgain(List<String> cells) {
    return cells.size() == headers.size()
        && PADDING.trimFrom(cells.get(0)).equals(headers.get(0))
        && cells.stream().map(PADDING::trimFrom).toList().equals(headers);
  }

  private FeedEntry entry(List<String> cells, int line) {
    Location origin = Location.of(file, line);
    Map<String, Tree> fields = new LinkedHashMap<>();
    for (int i = 0; i < cells.size(); i++) {
      // A spreadsheet ends the lines within a cell as it ends its rows.
      String cell = cells.get(i).replace("\r\n", "\n");
      if (cell.isEmpty()) {
        continue;
      }
      if (i >= headers.size() || headers.get(i).isEmpty()) {
        return FeedEntry.failed(
            origin,
            malformed(
                line,
                "cell "
                    + (i + 1)
                    + " has no header; name its column, or quote the value that holds the delimiter"));
      }
      fields.put(headers.get(i), Tree.scalar(Tree.Shape.TEXT, cell, line));
    }
    if (NAME_COLUMNS.stream().noneMatch(fields::containsKey)) {
      return FeedEntry.failed(origin, malformed(line, "the row has no feedName"));
    }
    return FeedEntry.of(Tree.object(fields, line), origin);
  }

  private FlowstampException unreadable(@Nullable IOException cause, int line) {
    return cause instanceof CharacterCodingException
        ? malformed(0, "the file is not UTF-8; save it as \"CSV UTF-8\"")
        : malformed(
            line,
            "not valid CSV: a quote in this row is not closed, or text follows its end; double the quotes within a value");
  }

  private FlowstampException malformed(int line, String message) {
    return new FlowstampException(
        Kind.MALFORMED_INPUT, Location.of(file, line).toString(), message);
  }
}
