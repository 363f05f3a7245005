package io.flowstamp.cli;

import io.flowstamp.deploy.Deployer;
import io.flowstamp.deploy.NifiServer;
import io.flowstamp.deploy.Outcome;
import io.flowstamp.deploy.Outcome.Status;
import io.flowstamp.feeds.FeedEntry;
import io.flowstamp.feeds.FeedTemplate;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    sortOptions = false,
    abbreviateSynopsis = true,
    description = "Create or update each feed's group on a NiFi server.",
    footer = {
      "%nLog in with NIFI_TOKEN, with NIFI_USERNAME and NIFI_PASSWORD, or with",
      "--client-cert and NIFI_CLIENT_CERT_PASSWORD.",
      "%nExamples:",
      "  flowstamp deploy ingest.json -c app.yml -f feeds --url http://127.0.0.1:8080 --dry-run",
      "  flowstamp deploy ingest.json -c app.yml -p prod -f feeds --url https://nifi:8443 --start"
    })
final class DeployCommand implements Callable<Integer> {
  @Parameters(paramLabel = "FLOW", description = "A flow in JSON or XML, or a Kylo archive.")
  Path flow;

  @Option(
      names = "--url",
      required = true,
      paramLabel = "URL",
      description = "The address of the server.")
  String url;

  @Option(
      names = "--parent",
      paramLabel = "GROUP",
      description = "The id or path of the group to deploy below.")
  @Nullable String parent;

  @Option(names = "--dry-run", description = "Only tell what would happen.")
  boolean dryRun;

  @Option(names = "--start", description = "Enable the services, and start the flow.")
  boolean start;

  @Option(names = "--overwrite", description = "Replace groups that people have made or edited.")
  boolean overwrite;

  @Option(names = "--ca", paramLabel = "FILE", description = "Trust this certificate authority.")
  @Nullable Path authority;

  @Option(
      names = "--client-cert",
      paramLabel = "FILE",
      description = "Log in with this PKCS #12 file.")
  @Nullable Path certificate;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "How long to wait for each answer; 60 by default.")
  @Nullable Integer timeout;

  @Mixin final Inputs inputs;

  private final Console console;

  DeployCommand(Console console) {
    this.console = console;
    this.inputs = new Inputs(console);
  }

  @Override
  public Integer call() {
    Deployer deployer =
        Deployer.to(server()).dryRun(dryRun).start(start).overwrite(overwrite).onEach(this::print);
    deployer = parent == null ? deployer : deployer.parent(parent);
    FeedTemplate.Builder builder = inputs.builder(inputs.configFor(flow));
    List<Outcome> outcomes;
    try (Stream<FeedEntry> feeds = inputs.feeds().stream()) {
      outcomes =
          inputs.feedPaths.isEmpty()
              ? deployer.deploy(flow, builder)
              : deployer.deploy(flow, builder, feeds);
    }
    List<String> counts = new ArrayList<>();
    for (Status status : Status.values()) {
      counts.add(
          outcomes.stream().filter(outcome -> outcome.status() == status).count() + " " + status);
    }
    console.status((dryRun ? "Dry run: " : "") + String.join(", ", counts));
    return outcomes.stream().anyMatch(Outcome::failed) ? Main.PROBLEMS : Main.DONE;
  }

  private NifiServer server() {
    String token = variable("NIFI_TOKEN");
    String user = variable("NIFI_USERNAME");
    inputs.require(timeout == null || timeout > 0, "--timeout takes a number of seconds above 0");
    inputs.require(
        user.isEmpty() == variable("NIFI_PASSWORD").isEmpty(),
        "set both NIFI_USERNAME and NIFI_PASSWORD, or neither");
    NifiServer server = NifiServer.at(url);
    server = timeout == null ? server : server.timeout(Duration.ofSeconds(timeout));
    server = authority == null ? server : server.trusting(authority);
    if (certificate != null) {
      return server.clientCertificate(certificate, variable("NIFI_CLIENT_CERT_PASSWORD"));
    }
    return !token.isEmpty()
        ? server.token(token)
        : user.isEmpty() ? server : server.login(user, variable("NIFI_PASSWORD"));
  }

  private String variable(String name) {
    return console.environment.getOrDefault(name, "");
  }

  private void print(Outcome outcome) {
    console.out.println(Console.printable(outcome.toString()));
    console.flush();
    console.report(outcome.name(), outcome.problems());
  }
}
