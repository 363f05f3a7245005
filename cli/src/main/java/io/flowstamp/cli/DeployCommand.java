package io.flowstamp.cli;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flowstamp.deploy.Deployer;
import io.flowstamp.deploy.Outcome;
import io.flowstamp.deploy.Outcome.Status;
import io.flowstamp.feeds.FeedEntry;
import io.flowstamp.feeds.FeedTemplate;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Problem;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    sortOptions = false,
    abbreviateSynopsis = true,
    description = "Create or update each feed's group on a NiFi server.",
    footer = {
      ConnectionOptions.LOGIN_HELP,
      "%nExamples:",
      "  flowstamp deploy -e prod --dry-run",
      "  flowstamp deploy -e prod --only 'sales/*' --start",
      "  flowstamp deploy ingest.json -c app.yml -p prod -f feeds --url https://nifi:8443 --start"
    })
final class DeployCommand implements Callable<Integer> {
  @Option(names = "--dry-run", description = "Only tell what would happen.")
  boolean dryRun;

  @Option(names = "--exit-code", description = "With --dry-run, exit 1 if anything would change.")
  boolean exitCode;

  @Option(names = "--start", description = "Enable the services, and start the flow.")
  boolean start;

  @Option(names = "--overwrite", description = "Replace groups that people have made or edited.")
  boolean overwrite;

  @Option(
      names = "--reset-state",
      description = "Allow a change that makes a component forget what it has loaded.")
  boolean resetState;

  @Option(names = "--prune", description = "Drain and remove what the project no longer lists.")
  boolean prune;

  @Option(names = "--fail-fast", description = "Stop at the first failure.")
  boolean failFast;

  @Mixin final DeployOptions to;

  private final Console console;
  private final List<Outcome> heard = new ArrayList<>();

  DeployCommand(Console console) {
    this.console = console;
    this.to = new DeployOptions(console);
  }

  @Override
  public Integer call() {
    to.inputs.require(dryRun || !exitCode, "--exit-code is for --dry-run");
    to.inputs.require(!prune || to.flow == null, "--prune is for a project; leave out the FLOW");
    if (prune && !to.only.patterns.isEmpty()) {
      console.status("With --only there are no orphans, so nothing is pruned");
    }
    List<Outcome> outcomes;
    try {
      outcomes = deploy(deployer());
    } catch (FlowstampException e) {
      printJson(heard, e.problems());
      throw e;
    }
    printJson(outcomes, List.of());
    console.status((dryRun ? "Dry run: " : "") + counts(outcomes));
    boolean differs = exitCode && outcomes.stream().anyMatch(DeployCommand::changesAnything);
    return differs || outcomes.stream().anyMatch(Outcome::failed) ? Main.PROBLEMS : Main.DONE;
  }

  private Deployer deployer() {
    Deployer deployer =
        to.deployer()
            .dryRun(dryRun)
            .start(start)
            .overwrite(overwrite)
            .resetState(resetState)
            .prune(prune)
            .failFast(failFast)
            .onEach(this::print)
            .onWait(console::status);
    return console.showsProgress() ? deployer.onProgress(console::progress) : deployer;
  }

  private List<Outcome> deploy(Deployer deployer) {
    Path flow = to.flow;
    if (flow == null) {
      return deployer.deploy(to.environment());
    }
    FeedTemplate.Builder builder = to.builder(flow);
    try (Stream<FeedEntry> feeds = to.inputs.feeds().stream()) {
      return to.inputs.feedPaths.isEmpty()
          ? deployer.deploy(flow, builder)
          : deployer.deploy(flow, builder, feeds);
    }
  }

  private static boolean changesAnything(Outcome outcome) {
    return outcome.status() != Status.UNCHANGED || !outcome.changes().isEmpty();
  }

  private static String counts(List<Outcome> outcomes) {
    return Stream.of(Status.values())
        .map(it -> outcomes.stream().filter(outcome -> outcome.status() == it).count() + " " + it)
        .filter(it -> !it.equals("0 " + Status.ORPHANED) && !it.equals("0 " + Status.REMOVED))
        .collect(joining(", "));
  }

  private void print(Outcome outcome) {
    heard.add(outcome);
    if (to.format == DeployOptions.Format.TEXT) {
      console.clearProgress();
      console.flush();
      console.out.println(Console.printable(outcome.toString()));
      console.flush();
    }
    console.report(outcome.name(), outcome.problems());
  }

  private void printJson(List<Outcome> outcomes, List<Problem> ofRun) {
    if (to.format != DeployOptions.Format.JSON) {
      return;
    }
    ObjectNode root = JsonNodeFactory.instance.objectNode().put("dryRun", dryRun);
    ArrayNode feeds = root.putArray("feeds");
    for (Outcome outcome : outcomes) {
      ObjectNode feed = feeds.addObject().put("name", outcome.name());
      feed.put("status", outcome.status().toString()).put("failed", outcome.failed());
      outcome.changes().forEach(feed.putArray("changes")::add);
      ArrayNode problems = feed.putArray("problems");
      outcome.problems().forEach(it -> JsonReport.problem(it, problems.addObject()));
    }
    ArrayNode problems = root.putArray("problems");
    ofRun.forEach(it -> JsonReport.problem(it, problems.addObject()));
    console.out.print(JsonReport.print(root));
  }
}
