package io.flowstamp.feeds;

import com.google.common.collect.Iterators;
import com.google.common.collect.Streams;
import io.flowstamp.feeds.internal.files.Folders;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.FlowstampException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The feeds that one template is to stamp, read as they are asked for. Use it once, and close it.
 */
public final class FeedSelection implements AutoCloseable {
  private static final List<String> FLOW_ENDINGS = List.of("json", "xml", "gz", "snapshot");

  private final FeedTemplate template;
  private final Stream<FeedEntry> source;
  private final Iterator<FeedEntry> rest;
  private final List<FeedEntry> ahead = new ArrayList<>();
  private @Nullable Feed lastPassedOver;
  private int passedOver;

  FeedSelection(FeedTemplate template, Stream<FeedEntry> source) {
    this.template = template;
    this.source = source;
    this.rest = Iterators.filter(source.iterator(), this::admit);
  }

  // An entry that is no feed is admitted, so that its problem is told.
  private boolean admit(FeedEntry entry) {
    if (!entry.problems().isEmpty() || template.takes(entry.feed())) {
      return true;
    }
    lastPassedOver = entry.feed();
    passedOver++;
    return false;
  }

  /** How many of the feeds read so far have the {@code templateName} of another flow. */
  public int passedOver() {
    return passedOver;
  }

  /**
   * The first two entries, or as many as there are.
   *
   * @throws FlowstampException if all the feeds are for other templates
   */
  public List<FeedEntry> peek() {
    Iterators.addAll(ahead, Iterators.limit(rest, 2 - ahead.size()));
    if (ahead.isEmpty() && lastPassedOver != null) {
      throw new FlowstampException(
          List.of(template.notFor(lastPassedOver).within("no feed is for this flow")));
    }
    return List.copyOf(ahead);
  }

  /** All the entries. */
  public Stream<FeedEntry> stream() {
    return Streams.stream(iterator()).onClose(this::close);
  }

  Iterator<FeedEntry> iterator() {
    return Iterators.concat(peek().iterator(), rest);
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
        || (!file && (passedOver > 0 || peek().stream().anyMatch(entry -> entry.listed)));
  }

  @Override
  public void close() {
    source.close();
  }
}
