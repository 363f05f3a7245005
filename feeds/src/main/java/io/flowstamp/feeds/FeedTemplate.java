package io.flowstamp.feeds;

import io.flowstamp.config.Config;
import io.flowstamp.feeds.internal.kylo.KyloArchive;
import io.flowstamp.feeds.internal.kylo.SharedLink;
import io.flowstamp.internal.input.Limits;
import io.flowstamp.internal.kylo.PropertyEntry;
import io.flowstamp.metadata.Feed;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.nifi.internal.convert.FlowConverter;
import io.flowstamp.nifi.internal.document.Flow;
import io.flowstamp.nifi.internal.document.Splicer;
import io.flowstamp.nifi.internal.expression.NifiExpressions;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.resolve.Option;
import io.flowstamp.resolve.Plan;
import io.flowstamp.resolve.Resolution;
import io.flowstamp.resolve.Resolver;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A flow or Kylo archive, compiled against a configuration. Immutable and thread-safe.
 *
 * <pre>{@code
 * FeedTemplate ingest = FeedTemplate.compile(Path.of("ingest.json"), config);
 * ingest.stamp(feed).writeTo(Path.of("users.json"));
 * }</pre>
 */
public final class FeedTemplate {
  /** How NiFi gets the value of a deferred key, {@code $${key}}. */
  public enum Deferral {
    /**
     * From a parameter context of the feed's own. XML templates have none, and get {@link #KEEP}.
     */
    PARAMETERS,
    /** The flow says {@code ${key}}, and the value is the server's or a FlowFile's business. */
    KEEP,
    /** As {@link #KEEP}, but each change lists the values for NiFi 1's variable registry. */
    VARIABLES
  }

  private final Flow flow;
  private final Resolver resolver;
  private final Plan plan;

  private final Splicer splicer;
  private final String name;
  private final @Nullable KyloArchive archive;
  private final List<FeedTemplate> shared;

  private FeedTemplate(
      Builder settings,
      Flow read,
      String name,
      @Nullable KyloArchive archive,
      List<FeedTemplate> shared) {
    this.flow = settings.toJson ? FlowConverter.toJson(read) : read;
    int written = read.nifiMajorVersion().orElse(0);
    int target =
        flow.isXml()
            ? 1
            : settings.toJson ? settings.descriptors.nifiMajorVersion().orElse(2) : written;
    this.resolver =
        settings.resolver(flow.isXml()).translatingCronWith(new Schedules(written, target));
    List<PropertyEntry> registered = archive == null ? List.of() : archive.registered();
    this.plan = resolver.compile(flow.components(), registered, flow::describeAdded);
    this.splicer = flow.splicer();
    this.name = name;
    this.archive = archive;
    this.shared = shared;
  }

  /**
   * Compiles a flow with the defaults: deferred keys become parameters, and secrets are withheld.
   *
   * @throws FlowstampException if the file is no flow
   */
  public static FeedTemplate compile(Path flow, Config config) {
    return builder(config).compile(flow);
  }

  /** Starts from the defaults of {@link #compile}. */
  public static Builder builder(Config config) {
    return new Builder(
        Resolver.of(config).with(NifiExpressions.LANGUAGE).decryptingWith(new Cipher(config)),
        Descriptors.none(),
        Deferral.PARAMETERS,
        false,
        false);
  }

  /** Stamps it without a feed. */
  public StampedFlow stamp() {
    Resolution resolution = plan.resolve();
    return new StampedFlow(this, null, name, resolution, splicer.splice(resolution, ""));
  }

  /** Stamps it for a feed. What is wrong is in the result's problems; nothing is thrown. */
  public StampedFlow stamp(Feed feed) {
    Resolution resolution = plan.resolve(feed);
    String owner = feed.categoryAndFeedName();
    return new StampedFlow(
        this, feed, owner.isEmpty() ? name : owner, resolution, splicer.splice(resolution, owner));
  }

  /** Stamps it for each feed, as the stream is read. */
  public Stream<StampedFlow> stamp(Stream<Feed> feeds) {
    return feeds.map(this::stamp);
  }

  /** The flow before any change. */
  public Flow flow() {
    return flow;
  }

  /** Whether it was compiled as a flow that many feeds share. */
  public boolean isShared() {
    return resolver.has(Option.SHARED);
  }

  /** Whether it came from a Kylo archive. */
  public boolean isArchive() {
    return archive != null;
  }

  /** The feed that a Kylo feed archive holds. */
  public Optional<Feed> feed() {
    return archive == null ? Optional.empty() : archive.feed();
  }

  /** The reusable templates of a Kylo archive, resolved. */
  public List<StampedFlow> sharedFlows() {
    return shared.stream().map(FeedTemplate::stamp).toList();
  }

  /** How a Kylo archive wires its feeds to shared flows. */
  public List<SharedLink> links() {
    return archive == null ? List.of() : archive.links();
  }

  Resolver resolver() {
    return resolver;
  }

  @Override
  public String toString() {
    return flow.toString();
  }

  /** How templates are compiled. Immutable: each method returns a new builder. */
  public static final class Builder {
    private final Resolver resolver;
    private final Descriptors descriptors;
    private final Deferral deferral;
    private final boolean secrets;
    private final boolean toJson;

    private Builder(
        Resolver resolver,
        Descriptors descriptors,
        Deferral deferral,
        boolean secrets,
        boolean toJson) {
      this.resolver = resolver;
      this.descriptors = descriptors;
      this.deferral = deferral;
      this.secrets = secrets;
      this.toJson = toJson;
    }

    /** Adds what a NiFi tells of its types; these win over those given before. */
    public Builder descriptors(Descriptors more) {
      return new Builder(resolver, descriptors.and(more), deferral, secrets, toJson);
    }

    /**
     * Turns on options such as {@link Option#LENIENT}, {@link Option#STRICT} and {@link
     * Option#SHARED}.
     */
    public Builder with(Option... options) {
      return new Builder(resolver.with(options), descriptors, deferral, secrets, toJson);
    }

    /** Chooses how NiFi gets the values of deferred keys. */
    public Builder deferral(Deferral mode) {
      return new Builder(resolver, descriptors, mode, secrets, toJson);
    }

    /** Whether the results hold secrets; by default such properties are left unset. */
    public Builder withSecrets(boolean delivered) {
      return new Builder(resolver, descriptors, deferral, delivered, toJson);
    }

    /**
     * Whether XML templates and NiFi 1 flows become flow definitions for the descriptors' NiFi, or
     * NiFi 2.
     */
    public Builder toJson(boolean converted) {
      return new Builder(resolver, descriptors, deferral, secrets, converted);
    }

    /** A resolver for single texts, with these settings. */
    public Resolver resolver() {
      return resolver(false);
    }

    private Resolver resolver(boolean xml) {
      Resolver configured = secrets ? resolver : resolver.with(Option.WITHHOLD_SECRETS);
      return switch (deferral) {
        case PARAMETERS -> xml ? configured : configured.with(Option.DEFER_TO_PARAMETERS);
        case VARIABLES -> configured.with(Option.DEFER_TO_VARIABLES);
        case KEEP -> configured;
      };
    }

    /**
     * Reads and compiles a flow or Kylo archive, told by its content.
     *
     * @throws FlowstampException if it is neither
     */
    public FeedTemplate compile(Path flow) {
      return read(flow.toString(), Limits.read(flow));
    }

    /**
     * Compiles the content of such a file; {@code file} names it in reports.
     *
     * @throws FlowstampException if it is no flow or archive
     */
    public FeedTemplate compile(String file, byte[] content) {
      return read(file, Limits.check(file, content).clone());
    }

    private FeedTemplate read(String file, byte[] content) {
      if (!KyloArchive.isZip(content)) {
        Flow flow = Flow.parse(file, content, descriptors);
        return new FeedTemplate(this, flow, flow.name(), null, List.of());
      }
      KyloArchive archive = new KyloArchive(file, content);
      List<FeedTemplate> shared = new ArrayList<>();
      for (String entry : archive.sharedFlows()) {
        Flow flow = Flow.parse(archive.nameOf(entry), archive.entry(entry), descriptors);
        shared.add(new FeedTemplate(with(Option.SHARED), flow, flow.name(), null, List.of()));
      }
      Flow flow =
          Flow.parse(
              archive.nameOf(KyloArchive.FLOW), archive.entry(KyloArchive.FLOW), descriptors);
      return new FeedTemplate(
          archive.isReusable() ? with(Option.SHARED) : this,
          flow,
          flow.name(),
          archive,
          List.copyOf(shared));
    }
  }
}
