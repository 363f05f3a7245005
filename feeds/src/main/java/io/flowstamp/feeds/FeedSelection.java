package io.flowstamp.feeds;

import com.google.common.collect.Iterators;
import com.google.common.collect.Streams;
import io.flowstamp.feeds.internal.files.Folders;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/**
 * The feeds that one template is to stamp, read as they are asked for. Use it once, and close it.
 */
public final class FeedSelection implements AutoCloseable {
  private static final List<String> FLOW_ENDINGS = List.of("json", "xml", "gz", "snapshot");

  private final FeedTemplate template;
  private final Stream<FeedEntry> source;
  private final Iterator<FeedEntry> rest;
  private final List<FeedEntry> ahead = new ArrayList<>();

  FeedSelection(FeedTemplate template, Stream<FeedEntry> source) {
    this.template = template;
    this.source = source;
    this.rest = source.iterator();
  }

  /** The first two entries, or as many as there are. */
  public List<FeedEntry> peek() {
    Iterators.addAll(ahead, Iterators.limit(rest, 2 - ahead.size()));
    return List.copyOf(ahead);
  }

  /** All the entries. */
  public Stream<FeedEntry> stream() {
    return Stream.concat(peek().stream(), Streams.stream(rest));
  }

  /**
   * Whether an output is a folder for a {@link Batch}, and not one file. A list that has one feed
   * today gets a folder too, unless the output is named as a flow is.
   */
  public boolean needsFolder(String output) {
    Path path = Path.of(output);
    boolean file = FLOW_ENDINGS.contains(Folders.extension(path)) || Files.exists(path);
    return peek().size() > 1
        || template.isArchive()
        || output.endsWith("/")
        || Files.isDirectory(path)
        || (!file && peek().stream().anyMatch(entry -> entry.listed));
  }

  @Override
  public void close() {
    source.close();
  }
}
