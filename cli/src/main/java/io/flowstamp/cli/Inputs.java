package io.flowstamp.cli;

import static io.flowstamp.resolve.Option.LENIENT;
import static io.flowstamp.resolve.Option.SHARED;
import static io.flowstamp.resolve.Option.STRICT;

import io.flowstamp.config.Config;
import io.flowstamp.feeds.FeedEntry;
import io.flowstamp.feeds.FeedList;
import io.flowstamp.feeds.FeedTemplate;
import io.flowstamp.feeds.FeedTemplate.Deferral;
import io.flowstamp.feeds.internal.files.PartFiles;
import io.flowstamp.metadata.Feed;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import io.flowstamp.project.Environment;
import io.flowstamp.project.internal.Usage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options that every command has. */
final class Inputs {
  enum Mode {
    PARAMETERS,
    KEEP
  }

  @Option(
      names = {"-c", "--config"},
      paramLabel = "FILE",
      description = "Configuration in .properties or YAML; later files win.")
  List<Path> configs = new ArrayList<>();

  @Option(
      names = {"-p", "--profile"},
      paramLabel = "NAME",
      description = "Also read application-NAME.properties; a,b reads both.")
  List<String> profiles = new ArrayList<>();

  @Option(
      names = "--set",
      paramLabel = "KEY=VALUE",
      description = "Set a key of the configuration, whatever the files say.")
  List<String> overrides = new ArrayList<>();

  @Option(
      names = {"-f", "--feed"},
      paramLabel = "PATH",
      description = "A feed, a list in JSON, YAML or CSV, or a folder of them.")
  List<Path> feedPaths = new ArrayList<>();

  @Option(
      names = "--descriptors",
      paramLabel = "PATH",
      description =
          "What your NiFi knows of its processors: a file from flowstamp descriptors, or its lib folder.")
  List<Path> descriptorPaths = new ArrayList<>();

  @Option(
      names = "--runtime",
      paramLabel = "MODE",
      description =
          "What keys with a doubled $ become: parameters (the default), or keep to leave them for NiFi.")
  @Nullable Mode runtime;

  @Option(
      names = "--shared",
      description = "The FLOW serves all feeds: leave $${metadata.x} for NiFi to read.")
  boolean shared;

  @Option(
      names = "--lenient",
      description = "Leave placeholders that have no value in place, and list them.")
  boolean lenient;

  @Option(names = "--strict", description = "Make warnings errors.")
  boolean strict;

  @Mixin final HelpOption help = new HelpOption();

  @Spec(Spec.Target.MIXEE)
  CommandSpec spec;

  private final Console console;
  private @Nullable Descriptors descriptors;
  private @Nullable FeedList feeds;

  Inputs(Console console) {
    this.console = console;
  }

  Config config() {
    return config(String.join(",", profiles));
  }

  Config config(String profileList) {
    Config.Builder builder =
        Config.builder()
            .environment(name -> System.getProperty(name, console.environment.get(name)));
    addLayers(builder, profileList);
    return builder.build();
  }

  /** A project's environment with these options on top. */
  Environment applyTo(Environment environment) {
    require(!shared, "--shared goes with a FLOW; a project has its shared flows in flows/shared");
    Environment adjusted =
        environment
            .withConfig(builder -> addLayers(builder, String.join(",", profiles)))
            .withSettings(this::withOptions);
    adjusted = feedPaths.isEmpty() ? adjusted : adjusted.withFeeds(feedPaths);
    return descriptorPaths.isEmpty() ? adjusted : adjusted.withDescriptors(descriptors());
  }

  private void addLayers(Config.Builder builder, String profileList) {
    configs.forEach(builder::file);
    for (String profile : profileList.split(",", -1)) {
      if (!profile.isBlank()) {
        builder.profile(profile.strip());
      }
    }
    builder.set("--set", pairs("--set", overrides));
  }

  Map<String, String> pairs(String option, List<String> arguments) {
    Map<String, String> pairs = new LinkedHashMap<>();
    for (String pair : arguments) {
      int equals = pair.indexOf('=');
      require(equals > 0, option + " takes KEY=VALUE");
      pairs.put(pair.substring(0, equals).strip(), pair.substring(equals + 1));
    }
    return pairs;
  }

  Descriptors descriptors() {
    if (descriptors == null) {
      descriptors =
          descriptorPaths.isEmpty() ? Descriptors.none() : Descriptors.load(descriptorPaths);
    }
    return descriptors;
  }

  FeedList feeds() {
    feeds = feeds == null ? FeedList.of(feedPaths) : feeds;
    return feeds;
  }

  FeedTemplate.Builder builder(Config config) {
    return withOptions(FeedTemplate.builder(config).descriptors(descriptors()));
  }

  private FeedTemplate.Builder withOptions(FeedTemplate.Builder plain) {
    FeedTemplate.Builder builder = shared ? plain.with(SHARED) : plain;
    builder = lenient ? builder.with(LENIENT) : builder;
    builder = strict ? builder.with(STRICT) : builder;
    return runtime == Mode.KEEP ? builder.deferral(Deferral.KEEP) : builder;
  }

  /** Every file that is read, and so must not be written. */
  List<Path> files(Path flow, Config config) {
    List<Path> files = new ArrayList<>(config.files());
    files.add(flow);
    files.addAll(PartFiles.list(List.of(PartFiles.folderOf(flow))));
    files.addAll(feeds().files());
    files.addAll(descriptorPaths);
    return files;
  }

  /** The configuration; if it cannot be read, the flow and the feeds are still tried. */
  Config configFor(Path flow) {
    try {
      return config();
    } catch (FlowstampException e) {
      e.problems().forEach(console::report);
      compile(builder(Config.load()), flow);
      throw new FlowstampException(unreadableFeeds());
    }
  }

  /** The template; if it cannot be read, the feeds are still tried. */
  FeedTemplate compile(FeedTemplate.Builder builder, Path flow) {
    try {
      return builder.compile(flow);
    } catch (FlowstampException e) {
      e.problems().forEach(console::report);
      throw new FlowstampException(unreadableFeeds());
    }
  }

  /** Outside a project such a rule may be for another flow, so it is only a warning. */
  void warnOfMisspeltRules(FeedTemplate template, Config config) {
    Usage usage = new Usage();
    usage.declare(config, descriptors());
    usage.offer(template.flow());
    template.sharedFlows().forEach(usage::observe);
    List<Problem> misspelt = usage.misspelt(() -> Stream.of(template.stamp()));
    if (strict && !misspelt.isEmpty()) {
      throw new FlowstampException(misspelt.stream().map(it -> it.as(Severity.ERROR)).toList());
    }
    console.report("", misspelt);
  }

  private List<Problem> unreadableFeeds() {
    try (Stream<FeedEntry> entries = feeds().stream()) {
      return entries.flatMap(entry -> entry.problems().stream()).toList();
    }
  }

  /** The feed of a command that takes at most one. */
  Optional<Feed> only(Stream<FeedEntry> entries) {
    List<Feed> found = entries.limit(2).map(FeedEntry::feed).toList();
    require(
        found.size() < 2, spec.name() + " takes one feed, and -f gives several; pick with --only");
    return found.stream().findFirst();
  }

  void require(boolean holds, String message) {
    if (!holds) {
      throw new ParameterException(spec.commandLine(), message);
    }
  }
}
