package io.flowstamp.testkit;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.flowstamp.config.Config;
import io.flowstamp.feeds.FeedEntry;
import io.flowstamp.feeds.FeedList;
import io.flowstamp.feeds.FeedSelection;
import io.flowstamp.feeds.FeedTemplate;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.FlowstampException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.function.ThrowingConsumer;

/**
 * A JUnit 5 extension that stamps one template for its feeds and profiles, compiling it once for
 * each profile. Each method that describes the files returns a new kit.
 *
 * <pre>{@code
 * @RegisterExtension
 * static final TemplateKit INGEST =
 *     TemplateKit.of("ingest.json").config("application.properties").feeds("feeds");
 *
 * @Test
 * void archivesByFeed() {
 *   assertThat(INGEST.stamp("sales.orders")).property("Archive", "Directory").hasValue("/orders");
 * }
 * }</pre>
 */
public final class TemplateKit implements BeforeEachCallback {
  /** The system property, or JUnit configuration parameter, that rewrites golden files. */
  public static final String UPDATE = "flowstamp.update";

  private static final String NO_PROFILE = "";

  private final String flow;
  private final List<String> configs;
  private final List<String> feeds;
  private final Map<String, String> environment;
  private final UnaryOperator<FeedTemplate.Builder> settings;
  private final Map<String, Compiled> byProfile = new ConcurrentHashMap<>();
  private volatile boolean update = Boolean.getBoolean(UPDATE);

  private TemplateKit(
      String flow,
      List<String> configs,
      List<String> feeds,
      Map<String, String> environment,
      UnaryOperator<FeedTemplate.Builder> settings) {
    this.flow = flow;
    this.configs = configs;
    this.feeds = feeds;
    this.environment = environment;
    this.settings = settings;
  }

  /** A kit for the flow or Kylo archive in this file. */
  public static TemplateKit of(String flow) {
    return new TemplateKit(flow, List.of(), List.of(), Map.of(), UnaryOperator.identity());
  }

  /** Adds a configuration file, above those added before. */
  public TemplateKit config(String file) {
    return new TemplateKit(flow, plus(configs, file), feeds, environment, settings);
  }

  /** Adds a feed, a feed list or a folder of them. */
  public TemplateKit feeds(String path) {
    return new TemplateKit(flow, configs, plus(feeds, path), environment, settings);
  }

  /**
   * Gives the configuration an environment variable. It sees no others, so that a test means the
   * same on every machine.
   */
  public TemplateKit environment(String name, String value) {
    Map<String, String> more =
        ImmutableMap.<String, String>builder()
            .putAll(environment)
            .put(name, value)
            .buildKeepingLast();
    return new TemplateKit(flow, configs, feeds, more, settings);
  }

  /** Changes how the template is compiled: its descriptors, options, deferral or format. */
  public TemplateKit compiling(UnaryOperator<FeedTemplate.Builder> change) {
    return new TemplateKit(
        flow, configs, feeds, environment, builder -> change.apply(settings.apply(builder)));
  }

  private static List<String> plus(List<String> list, String item) {
    return ImmutableList.<String>builder().addAll(list).add(item).build();
  }

  /** Reads the {@link #UPDATE} switch from JUnit's configuration. */
  @Override
  public void beforeEach(ExtensionContext context) {
    update = context.getConfigurationParameter(UPDATE, Boolean::parseBoolean).orElse(false);
  }

  /** Stamps the template for the feed in its Kylo archive, or else without a feed. */
  public FlowUnderTest stamp() {
    return stamped(null, NO_PROFILE);
  }

  /** Stamps it for the listed feed with this {@code categoryAndFeedName}, with no profile. */
  public FlowUnderTest stamp(String feed) {
    return stamp(feed, NO_PROFILE);
  }

  /** Stamps it for the listed feed with this {@code categoryAndFeedName}, in a profile. */
  public FlowUnderTest stamp(String feed, String profile) {
    List<Feed> all = entries().stream().map(FeedEntry::feed).toList();
    return stamp(ComponentChoice.one("feed", feed, all, Feed::categoryAndFeedName), profile);
  }

  /** Stamps it for a feed that the test made, with no profile. */
  public FlowUnderTest stamp(Feed feed) {
    return stamp(feed, NO_PROFILE);
  }

  /** Stamps it for a feed that the test made, in a profile. */
  public FlowUnderTest stamp(Feed feed, String profile) {
    return stamped(feed, profile);
  }

  /** One dynamic test for each feed, with no profile. */
  public Stream<DynamicTest> forEachFeed(ThrowingConsumer<FlowUnderTest> test) {
    return forEachFeed(List.of(NO_PROFILE), test);
  }

  /**
   * One dynamic test for each feed in each profile. A feed that cannot be read fails only its own
   * tests. A kit without feeds gives one test a profile, as {@link #stamp()} would.
   */
  public Stream<DynamicTest> forEachFeed(
      List<String> profiles, ThrowingConsumer<FlowUnderTest> test) {
    if (profiles.isEmpty()) {
      throw new IllegalArgumentException("no profile is given, so nothing would be tested");
    }
    if (feeds.isEmpty()) {
      return profiles.stream().map(profile -> test(flow, null, profile, test));
    }
    List<DynamicTest> tests = new ArrayList<>();
    for (FeedEntry entry : entries()) {
      profiles.forEach(profile -> tests.add(test(nameOf(entry), entry, profile, test)));
    }
    return tests.stream();
  }

  private DynamicTest test(
      String name,
      @Nullable FeedEntry entry,
      String profile,
      ThrowingConsumer<FlowUnderTest> test) {
    return dynamicTest(
        FlowUnderTest.title(name, profile),
        () -> test.accept(stamped(entry == null ? null : entry.feed(), profile)));
  }

  private static String nameOf(FeedEntry entry) {
    try {
      String name = entry.feed().categoryAndFeedName();
      return name.isBlank() ? entry.toString() : name;
    } catch (FlowstampException reportedByItsTest) {
      return entry.toString();
    }
  }

  private List<FeedEntry> entries() {
    FeedList list = FeedList.of(feeds.stream().map(Path::of).toList());
    try (FeedSelection own = FeedTemplate.compile(Path.of(flow), Config.load()).select(list)) {
      return own.stream().toList();
    }
  }

  private FlowUnderTest stamped(@Nullable Feed feed, String profile) {
    Compiled compiled = byProfile.computeIfAbsent(profile, this::compile);
    return new FlowUnderTest(
        compiled, feed == null ? compiled.file().feed().orElse(null) : feed, profile, update);
  }

  private Compiled compile(String profile) {
    Config.Builder config = Config.builder().environment(environment::get);
    configs.forEach(file -> config.file(Path.of(file)));
    if (!profile.equals(NO_PROFILE)) {
      config.profile(profile);
    }
    FeedTemplate.Builder builder = settings.apply(FeedTemplate.builder(config.build()));
    return new Compiled(
        builder.withSecrets(false).compile(Path.of(flow)),
        builder.withSecrets(true).compile(Path.of(flow)),
        builder.withSecrets(true).resolver());
  }
}
