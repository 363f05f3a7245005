package io.flowstamp.feeds;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.collect.AbstractIterator;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import com.google.common.collect.Streams;
import io.flowstamp.feeds.internal.files.Folders;
import io.flowstamp.internal.input.Limits;
import io.flowstamp.internal.tree.Json;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.internal.tree.Yaml;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The feeds in files and folders: JSON objects and arrays, YAML documents and sequences, and CSV
 * with one feed a row. They are read as they are asked for, so a list may be of any length.
 */
public final class FeedList {
  /**
   * How the files end that it reads.
   *
   * @hidden
   */
  public static final List<String> ENDINGS =
      List.of("csv", "tsv", "yaml", "yml", "json", "jsonl", "ndjson");

  /**
   * How the files end that it refuses, so that none is passed over.
   *
   * @hidden
   */
  public static final List<String> WORKBOOKS =
      List.of("xlsx", "xlsm", "xlsb", "xls", "ods", "numbers");

  private final List<Path> files;
  private final boolean folder;
  private final boolean mayBeEmpty;

  private FeedList(List<Path> files, boolean folder, boolean mayBeEmpty) {
    this.mayBeEmpty = mayBeEmpty;
    this.files = files;
    this.folder = folder;
  }

  /**
   * These files, and those in these folders at any depth in the order of their names.
   *
   * @throws FlowstampException if a folder cannot be listed, or has no such file
   */
  public static FeedList of(List<Path> paths) {
    return new FeedList(
        Folders.expand(paths, ENDINGS, WORKBOOKS),
        paths.stream().anyMatch(Files::isDirectory),
        false);
  }

  /** This list, in which a file without a feed is no error unless it is blank. */
  public FeedList allowingEmpty() {
    return new FeedList(files, folder, true);
  }

  /**
   * The one feed in a file.
   *
   * @throws FlowstampException if it has none, or several
   */
  public static Feed single(Path file) {
    try (Stream<FeedEntry> entries = of(List.of(file)).stream()) {
      List<Feed> feeds = entries.limit(2).map(FeedEntry::feed).toList();
      if (feeds.size() > 1) {
        throw new FlowstampException(
            Kind.MALFORMED_INPUT, feeds.get(1).origin(), "expected one feed, found a list");
      }
      return feeds.get(0);
    }
  }

  /**
   * The delimiter of a CSV file that has this line as its header; null if the line is none.
   *
   * @hidden
   */
  public static @Nullable String delimiterOf(String line) {
    return FeedTable.delimiterOf(line);
  }

  /**
   * The entries that a file would have with this content; if it could not be read, one that says
   * why.
   *
   * @hidden
   */
  public static List<FeedEntry> entriesOf(Path file, byte[] content) {
    try {
      return ImmutableList.copyOf(
          new FeedList(List.of(file), false, true)
              .entries(file, new ByteArrayInputStream(content)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (FlowstampException e) {
      return List.of(
          FeedEntry.of(
              Location.of(file.toString()),
              () -> {
                throw e;
              }));
    }
  }

  /** The files that it reads. */
  public List<Path> files() {
    return files;
  }

  /**
   * Reads the entries. A file that cannot be read gives one entry that says why. Close the stream.
   */
  public Stream<FeedEntry> stream() {
    Reading reading = new Reading();
    return Streams.stream(reading).onClose(reading::close);
  }

  private Iterator<FeedEntry> entries(Path file, InputStream in) throws IOException {
    String name = file.toString();
    return switch (Folders.extension(file)) {
      case "csv", "tsv" -> FeedTable.open(name, in);
      case "json" -> json(name, Json.FACTORY.createParser(in), false);
      case "jsonl", "ndjson" -> json(name, Json.FACTORY.createParser(in), true);
      // A pipe has no ending, and YAML reads JSON too.
      case "yaml", "yml", "" -> {
        Yaml items = Yaml.items(name, in);
        yield Iterators.transform(items, tree -> entry(name, tree, items.isInSequence()));
      }
      default ->
          throw malformed(
              name,
              WORKBOOKS.contains(Folders.extension(file))
                  ? "a workbook is not read; save the sheet as CSV in UTF-8"
                  : "feeds are read from files that end in " + String.join(", ", ENDINGS));
    };
  }

  private FeedEntry entry(String file, Tree fields, boolean listed) {
    Location origin = Location.of(file, fields.line());
    return new FeedEntry(origin, listed || folder, () -> Feed.of(fields, origin));
  }

  private Iterator<FeedEntry> json(String file, JsonParser parser, boolean lines) {
    return new AbstractIterator<>() {
      @Override
      protected @Nullable FeedEntry computeNext() {
        try {
          JsonToken token = parser.nextToken();
          while (token == JsonToken.END_ARRAY
              || (token == JsonToken.START_ARRAY
                  && parser.getParsingContext().getNestingDepth() == 1)) {
            token = parser.nextToken();
          }
          return token == null
              ? endOfData()
              : entry(file, Json.read(file, parser), lines || parser.getParsingContext().inArray());
        } catch (IOException e) {
          throw Json.malformed(file, e);
        }
      }
    };
  }

  private static FlowstampException malformed(String file, String message) {
    return new FlowstampException(Kind.MALFORMED_INPUT, Location.of(file), message);
  }

  /** Keeps one file open at a time. */
  private final class Reading extends AbstractIterator<FeedEntry> {
    private final Iterator<Path> unread = files.iterator();
    private Iterator<FeedEntry> entries = Collections.emptyIterator();
    private InputStream in = InputStream.nullInputStream();
    private String file = "";

    @Override
    protected @Nullable FeedEntry computeNext() {
      try {
        while (!entries.hasNext()) {
          close();
          if (!unread.hasNext()) {
            return endOfData();
          }
          open(unread.next());
        }
        return entries.next();
      } catch (FlowstampException e) {
        entries = Collections.emptyIterator();
        return new FeedEntry(
            Location.of(file),
            folder,
            () -> {
              throw e;
            });
      }
    }

    private void open(Path path) {
      file = path.toString();
      try {
        in = Files.newInputStream(path);
        entries = entries(path, in);
      } catch (IOException e) {
        throw new FlowstampException(Kind.UNREADABLE_INPUT, file, e);
      }
      if (!entries.hasNext() && (!mayBeEmpty || isBlank(path))) {
        throw malformed(file, "there is no feed in it");
      }
    }

    // That is what a failed export leaves, and says nothing of the feeds.
    private boolean isBlank(Path path) {
      return new String(Limits.read(path), StandardCharsets.UTF_8).isBlank();
    }

    void close() {
      try {
        in.close();
      } catch (IOException e) {
        throw new FlowstampException(Kind.UNREADABLE_INPUT, file, e);
      }
    }
  }
}
