package io.flowstamp.feeds;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import com.google.common.collect.Streams;
import io.flowstamp.feeds.internal.files.Folders;
import io.flowstamp.internal.tree.Json;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.internal.tree.Yaml;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The feeds in files and folders: JSON objects and arrays, YAML documents and sequences, and CSV
 * with one feed a row. They are read as they are asked for, so a list may be of any length.
 */
public final class FeedList {
  private static final Set<String> TABLES = Set.of("csv", "tsv");
  private static final Set<String> JSON = Set.of("json", "jsonl", "ndjson");

  private final List<Path> files;

  private FeedList(List<Path> files) {
    this.files = files;
  }

  /**
   * These files, and those in these folders at any depth in the order of their names.
   *
   * @throws FlowstampException if a folder cannot be listed, or has no such file
   */
  public static FeedList of(List<Path> paths) {
    return new FeedList(
        Folders.expand(paths, List.of("json", "jsonl", "ndjson", "yaml", "yml", "csv", "tsv")));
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
            Kind.MALFORMED_INPUT, file.toString(), "expected one feed, found a list");
      }
      return feeds.get(0);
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
    Reading reading = new Reading(files.iterator());
    return Streams.stream(reading).onClose(reading::close);
  }

  private static Iterator<FeedEntry> entries(Path file, InputStream in) throws IOException {
    String name = file.toString();
    String extension = Folders.extension(file);
    if (TABLES.contains(extension)) {
      return new FeedTable(name, in);
    }
    if (Set.of("xlsx", "xls", "ods").contains(extension)) {
      throw new FlowstampException(
          Kind.MALFORMED_INPUT, name, "a workbook is not read; save the sheet as CSV in UTF-8");
    }
    Iterator<Tree> trees =
        JSON.contains(extension)
            ? json(name, Json.FACTORY.createParser(in))
            : Yaml.items(
                name,
                in,
                (key, where) -> {
                  throw Json.givenTwice(where, key);
                });
    return Iterators.transform(trees, tree -> FeedEntry.of(tree, Location.of(name, tree.line())));
  }

  private static Iterator<Tree> json(String file, JsonParser parser) {
    return new AbstractIterator<>() {
      @Override
      protected @Nullable Tree computeNext() {
        try {
          JsonToken token = parser.nextToken();
          while (token == JsonToken.END_ARRAY
              || (token == JsonToken.START_ARRAY
                  && parser.getParsingContext().getNestingDepth() == 1)) {
            token = parser.nextToken();
          }
          return token == null ? endOfData() : Json.read(file, parser);
        } catch (IOException e) {
          throw Json.malformed(file, e);
        }
      }
    };
  }

  /** Keeps one file open at a time. */
  private static final class Reading extends AbstractIterator<FeedEntry> {
    private final Iterator<Path> files;
    private Iterator<FeedEntry> entries = Collections.emptyIterator();
    private InputStream in = InputStream.nullInputStream();
    private String file = "";

    Reading(Iterator<Path> files) {
      this.files = files;
    }

    @Override
    protected @Nullable FeedEntry computeNext() {
      try {
        if (entries.hasNext()) {
          return entries.next();
        }
        close();
        return files.hasNext() ? first(files.next()) : endOfData();
      } catch (FlowstampException e) {
        entries = Collections.emptyIterator();
        return FeedEntry.failed(Location.of(file), e);
      }
    }

    private FeedEntry first(Path path) {
      file = path.toString();
      try {
        in = Files.newInputStream(path);
        entries = entries(path, in);
      } catch (IOException e) {
        throw new FlowstampException(Kind.UNREADABLE_INPUT, file, e);
      }
      if (!entries.hasNext()) {
        throw new FlowstampException(Kind.MALFORMED_INPUT, file, "there is no feed in it");
      }
      return entries.next();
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
