package io.flowstamp.feeds;

import com.google.common.base.CharMatcher;
import com.google.common.collect.AbstractIterator;
import io.flowstamp.feeds.internal.inspect.SteeringFields;
import io.flowstamp.internal.input.ItemReader;
import io.flowstamp.internal.input.Limits;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.jspecify.annotations.Nullable;

/**
 * A CSV file with one feed a row. Every feed needs a name, so the header is the row that has the
 * column for it, and the character beside that column's name is the delimiter.
 */
final class FeedTable extends AbstractIterator<FeedEntry> {
  private static final String NOT_UTF_8 = "the file is not UTF-8; save it as \"CSV UTF-8\"";
  private static final String NOT_CSV =
      "not valid CSV: a quote in this row is not closed, or text follows its end; double the quotes within a value";
  private static final Pattern NAME_COLUMN =
      Pattern.compile(
          "(?i)(?:^|([,;\\t|]))[\\p{Zs}\"]*(?:feedName|systemFeedName)[\\p{Zs}\"]*(?:$|([,;\\t|]))");

  /** The headers that mean something, and the starts of such, as a feed must spell them. */
  private static final List<String> MEANINGFUL =
      Stream.of(
              List.of("feedName", "systemFeedName", "category.name", "category.systemName"),
              SteeringFields.PLAIN,
              SteeringFields.NESTED,
              List.of("category.", "config.", "deploy.", "schedule."))
          .flatMap(List::stream)
          .toList();

  private static final Pattern PROPERTY = Pattern.compile("(?i)properties(\\[\\d+]\\.)(.*)");
  private static final List<String> OF_A_PROPERTY =
      List.of("processorName", "key", "value", "processGroupName", "processorType");

  private static final int LINES_ABOVE_HEADER = 20;
  private static final int LONGEST_HEADER = 1 << 20;
  private static final CharMatcher PADDING = CharMatcher.whitespace().or(CharMatcher.is('\uFEFF'));

  private final String file;
  private final ItemReader reader;
  private final CSVParser parser;
  private final int above;
  private final List<String> headers = new ArrayList<>();
  private BiFunction<Tree, Location, Feed> feeds = Feed::of;

  private FeedTable(String file, ItemReader reader, CSVParser parser, int above) {
    this.file = file;
    this.reader = reader;
    this.parser = parser;
    this.above = above;
  }

  /** Passes over titles and the like, up to the header. */
  static FeedTable open(String file, InputStream in) throws IOException {
    ItemReader reader = new ItemReader(file, in, Limits.VALUE_CHARS);
    BufferedReader text = new BufferedReader(reader);
    List<String> near = new ArrayList<>();
    try {
      for (int above = 0; above < LINES_ABOVE_HEADER; above++) {
        text.mark(LONGEST_HEADER);
        String line = text.readLine();
        if (line == null || line.length() > LONGEST_HEADER - 2) {
          break;
        }
        String delimiter = delimiterOf(line);
        if (delimiter != null) {
          text.reset();
          CSVFormat.Builder format = CSVFormat.RFC4180.builder().setIgnoreSurroundingSpaces(true);
          return new FeedTable(
              file, reader, format.setDelimiter(delimiter).get().parse(text), above);
        }
        near.addAll(Nearest.to("feedName", List.of(line.split("\\s*[,;\\t|\"]\\s*"))));
      }
    } catch (CharacterCodingException e) {
      throw malformed(Location.of(file), NOT_UTF_8);
    }
    throw malformed(
        Location.of(file, 1),
        "no header row has a column named feedName or systemFeedName"
            + (near.isEmpty() ? "" : "; rename " + near.get(0)));
  }

  static @Nullable String delimiterOf(String line) {
    Matcher name = NAME_COLUMN.matcher(CharMatcher.is('\uFEFF').trimFrom(line));
    if (!name.find()) {
      return null;
    }
    return name.group(2) != null ? name.group(2) : Objects.toString(name.group(1), ",");
  }

  @Override
  protected @Nullable FeedEntry computeNext() {
    while (true) {
      Location row = Location.of(file, above + (int) parser.getCurrentLineNumber() + 1);
      reader.startItem(row.line());
      List<String> cells;
      try {
        if (!parser.iterator().hasNext()) {
          return endOfData();
        }
        cells = parser.iterator().next().toList();
      } catch (UncheckedIOException e) {
        throw e.getCause() instanceof CharacterCodingException
            ? malformed(Location.of(file), NOT_UTF_8)
            : malformed(row, NOT_CSV);
      }
      if (headers.isEmpty()) {
        cells.forEach(cell -> addHeader(spelt(cell), row));
        feeds = Feed.ofRows(headers);
      } else if (!cells.stream().allMatch(PADDING::matchesAllOf)
          // The header comes again where two exports were joined.
          && !isHeader(cells)) {
        return new FeedEntry(row, true, () -> feed(cells, row));
      }
    }
  }

  private boolean isHeader(List<String> cells) {
    return cells.size() == headers.size()
        && IntStream.range(0, cells.size())
            .allMatch(i -> PADDING.trimFrom(cells.get(i)).equalsIgnoreCase(headers.get(i)));
  }

  private static String spelt(String cell) {
    String header = PADDING.trimFrom(cell);
    Matcher property = PROPERTY.matcher(header);
    return property.matches()
        ? "properties" + property.group(1) + spelt(property.group(2), OF_A_PROPERTY)
        : spelt(header, MEANINGFUL);
  }

  private static String spelt(String header, List<String> known) {
    return known.stream()
        .filter(it -> it.endsWith(".") || it.length() == header.length())
        .filter(it -> header.regionMatches(true, 0, it, 0, it.length()))
        .findFirst()
        .map(it -> it + header.substring(it.length()))
        .orElse(header);
  }

  private void addHeader(String header, Location row) {
    if (!header.isEmpty() && headers.contains(header)) {
      throw malformed(row, "two columns are named " + header + "; keep one");
    }
    headers.add(header);
  }

  private Feed feed(List<String> cells, Location row) {
    Map<String, Tree> fields = new LinkedHashMap<>();
    for (int i = 0; i < cells.size(); i++) {
      // A spreadsheet ends the lines within a cell as it ends its rows.
      String cell = cells.get(i).replace("\r\n", "\n");
      if (cell.isEmpty()) {
        continue;
      }
      if (i >= headers.size() || headers.get(i).isEmpty()) {
        String mend = "name its column, or quote the value that holds the delimiter";
        throw malformed(row, "cell " + (i + 1) + " has no header; " + mend);
      }
      fields.put(headers.get(i), Tree.scalar(Tree.Shape.TEXT, cell, row.line()));
    }
    if (!fields.containsKey("feedName") && !fields.containsKey("systemFeedName")) {
      throw malformed(row, "the row has no feedName");
    }
    return feeds.apply(Tree.object(fields, row.line()), row);
  }

  private static FlowstampException malformed(Location where, String message) {
    return new FlowstampException(Kind.MALFORMED_INPUT, where, message);
  }
}
