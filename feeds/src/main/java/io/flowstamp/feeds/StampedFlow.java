package io.flowstamp.feeds;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import io.flowstamp.feeds.internal.files.OutputFile;
import io.flowstamp.metadata.Feed;
import io.flowstamp.nifi.internal.document.Document;
import io.flowstamp.nifi.internal.document.Flow;
import io.flowstamp.nifi.internal.document.Items;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Problem;
import io.flowstamp.resolve.Change;
import io.flowstamp.resolve.Resolution;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A template resolved for one feed: the flow, what changed and why, and what is wrong. Immutable.
 */
public final class StampedFlow {

  private final Flow template;
  private final @Nullable Feed feed;
  private final Resolution resolution;
  private final Document document;
  private final List<Problem> problems;

  /** The same, stamped from the feed's own flow, if this one came from a flow that feeds share. */
  private final @Nullable Supplier<StampedFlow> own;

  private final boolean refused;
  private @Nullable ListMultimap<String, Change> byElement;

  StampedFlow(
      Flow template,
      @Nullable Feed feed,
      Resolution resolution,
      Document document,
      List<Problem> problems,
      @Nullable Supplier<StampedFlow> own,
      boolean refused) {
    this.template = template;
    this.feed = feed;
    this.resolution = resolution;
    this.document = document;
    this.problems = problems;
    this.own = own;
    this.refused = refused;
  }

  StampedFlow refused(List<Problem> why) {
    return new StampedFlow(template, feed, resolution, document, why, null, true);
  }

  StampedFlow explainedBy(Supplier<StampedFlow> same) {
    return new StampedFlow(
        template, feed, resolution, document, problems, Suppliers.memoize(same::get), refused);
  }

  private StampedFlow own() {
    return own == null ? this : own.get();
  }

  /** The ending for its file. */
  String extension() {
    return template.extension();
  }

  /** The feed's {@code categoryAndFeedName}, or without one the flow's name. */
  public String name() {
    return feed()
        .map(Feed::categoryAndFeedName)
        .filter(it -> !it.isEmpty())
        .orElse(template.name());
  }

  /** The feed that it was stamped for. */
  public Optional<Feed> feed() {
    return Optional.ofNullable(feed);
  }

  /**
   * The flow before any value changed: with its parts, and with a copy for each item under the
   * identifier that it has in {@link #bytes}.
   *
   * @hidden
   */
  public Flow template() {
    return own().template;
  }

  /**
   * Whether it failed before its lists were read, so that its template lacks the feed's copies.
   *
   * @hidden
   */
  public boolean isRefused() {
    return refused;
  }

  /** Where the group, component, connection or label with an identifier comes from. */
  public Optional<Origin> origin(String identifier) {
    return template()
        .provenanceOf(identifier)
        .map(
            it ->
                new Origin(
                    it.file(),
                    it.original().id(),
                    Maps.transformValues(
                        it.copy().items(),
                        item -> Items.keyOf(Objects.requireNonNull(feed).field(item)))));
  }

  /**
   * What decided a value of the component with an identifier; empty if it is the template's own.
   *
   * @param key that of a property as the stamped flow has it, a setting such as {@code @enabled},
   *     or {@code @name}
   */
  public Optional<Change> cause(String identifier, String key) {
    List<Change> changes = changesOf(identifier);
    String spelt =
        changes.stream()
            .filter(it -> it.key().startsWith(Change.RENAMED_KEY) && key.equals(it.after()))
            .map(it -> it.key().substring(Change.RENAMED_KEY.length()))
            .findFirst()
            .orElse(key);
    return changes.stream().filter(it -> it.key().equals(spelt)).findFirst();
  }

  private synchronized List<Change> changesOf(String identifier) {
    if (byElement == null) {
      byElement = Multimaps.index(resolution().outcomes(), it -> it.component().id());
    }
    return byElement.get(identifier);
  }

  /** Every value that was decided, with its reasons. */
  public Resolution resolution() {
    return own().resolution;
  }

  /** What converting changed, and then every value that was decided. */
  public List<Change> explanation() {
    return Stream.concat(template.conversions().stream(), resolution().outcomes().stream())
        .toList();
  }

  /** The values that differ from the template's. */
  public List<Change> changes() {
    return resolution().changes();
  }

  /** All that is wrong or worth knowing. */
  public List<Problem> problems() {
    return problems;
  }

  /** Whether there is an error among the problems, so that there is no flow to write. */
  public boolean failed() {
    return !problems.isEmpty() && problems.stream().anyMatch(Problem::isError);
  }

  /**
   * The JSON or XML, never gzipped.
   *
   * @throws FlowstampException with all the problems, if it {@link #failed}
   */
  public byte[] bytes() {
    return checked().bytes();
  }

  /**
   * Writes it in the format of its template, gzipped if that was.
   *
   * @throws FlowstampException with all the problems, if it {@link #failed}
   */
  public void writeTo(OutputStream out) throws IOException {
    out.write(checked().fileBytes());
  }

  /**
   * Writes a file whole or not at all; one that holds a new secret only its owner can read.
   *
   * @return false if the file already had these bytes, and was left alone
   * @throws FlowstampException if it {@link #failed}, or the file cannot be written
   */
  public boolean writeTo(Path file) {
    return OutputFile.write(file, checked().fileBytes(), holdsSecrets(false));
  }

  /**
   * Whether it was given a secret.
   *
   * @param onceDeployed whether those count that are withheld here, or were in the template already
   * @hidden
   */
  public boolean holdsSecrets(boolean onceDeployed) {
    Predicate<@Nullable String> counts = value -> value == null ? onceDeployed : !value.isEmpty();
    for (Change it : resolution.outcomes()) {
      if ((it.isSecret() && (onceDeployed || it.isEffective()) && counts.test(it.after()))
          || Iterables.any(it.deferred(), key -> key.sensitive() && counts.test(key.value()))) {
        return true;
      }
    }
    return false;
  }

  private Document checked() {
    if (failed()) {
      throw new FlowstampException(problems);
    }
    return document;
  }

  @Override
  public String toString() {
    return name() + ": " + resolution;
  }
}
