package io.flowstamp.cli;

import io.flowstamp.config.Config;
import io.flowstamp.deploy.Deployer;
import io.flowstamp.deploy.NifiServer;
import io.flowstamp.feeds.FeedEntry;
import io.flowstamp.feeds.FeedTemplate;
import io.flowstamp.project.Environment;
import io.flowstamp.project.Inventory;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options with which {@code deploy} and {@code status} are told what belongs where. */
final class DeployOptions {
  enum Format {
    TEXT,
    JSON,
    PROMETHEUS
  }

  @Parameters(
      paramLabel = "FLOW",
      arity = "0..1",
      description = "A flow in JSON or XML, or a Kylo archive; without one, the project.")
  @Nullable Path flow;

  @Mixin final ProjectOptions project;
  @Mixin final Selection only = new Selection();

  @Option(
      names = "--parent",
      paramLabel = "GROUP",
      description = "The id or path of the group that the feeds are below.")
  @Nullable String parent;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "text (the default), json, or for status prometheus.")
  Format format = Format.TEXT;

  @Mixin final ConnectionOptions connection;
  @Mixin final Inputs inputs;

  private final Console console;
  private @Nullable Environment environment;

  DeployOptions(Console console) {
    this.console = console;
    this.project = new ProjectOptions(console);
    this.connection = new ConnectionOptions(console);
    this.inputs = new Inputs(console);
  }

  /** The project's environment, with what the command line adds. */
  Environment environment() {
    environment = environment == null ? inputs.applyTo(project.environment()) : environment;
    return environment;
  }

  /** How to compile a FLOW, once the rules and feeds that are not for it have been told of. */
  FeedTemplate.Builder builder(Path file) {
    Config config = inputs.configFor(file);
    FeedTemplate.Builder builder = inputs.builder(config);
    FeedTemplate template = inputs.compile(builder, file);
    inputs.warnOfMisspeltRules(template, config);
    if (!inputs.feedPaths.isEmpty()) {
      try (Stream<FeedEntry> feeds = inputs.feeds().stream()) {
        console.passedOver(Inventory.of(template, feeds).passedOver());
      }
    }
    return builder;
  }

  Deployer deployer() {
    Deployer deployer = Deployer.to(server()).only(only.patterns);
    return parent == null ? deployer : deployer.parent(parent);
  }

  private NifiServer server() {
    if (flow != null) {
      project.refuseBesideFlow();
      return connection.server();
    }
    return connection.server(environment());
  }
}
