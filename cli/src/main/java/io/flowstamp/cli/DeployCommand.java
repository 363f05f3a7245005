package io.flowstamp.cli;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import io.flowstamp.deploy.Deployer;
import io.flowstamp.deploy.Outcome;
import io.flowstamp.deploy.Outcome.Status;
import io.flowstamp.feeds.FeedEntry;
import io.flowstamp.feeds.FeedTemplate;
import io.flowstamp.internal.input.Durations;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Problem;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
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
      "  flowstamp deploy -e prod --watch 2min",
      "  flowstamp deploy ingest.json -c app.yml -p prod -f feeds --url https://nifi:8443 --start"
    })
final class DeployCommand implements Callable<Integer> {
  /** What {@code --prune} has without a number. Zero is a limit like any other. */
  private static final int USUAL_LIMIT = Integer.MIN_VALUE;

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
      description = "Allow a change by which data may be loaded again.")
  boolean resetState;

  @Option(
      names = "--prune",
      arity = "0..1",
      fallbackValue = "" + USUAL_LIMIT,
      paramLabel = "N",
      description =
          "Drain and remove what the project no longer lists: one feed or up to half of them, or up to N.")
  @Nullable Integer prune;

  @Option(
      names = "--rollback",
      description = "Deploy a checkout that is behind the last one deployed.")
  boolean rollback;

  @Option(
      names = "--state",
      paramLabel = "FILE",
      description = "Have new feeds go on from the file of flowstamp state save.")
  @Nullable Path state;

  @Option(
      names = "--watch",
      paramLabel = "TIME",
      description =
          "Change the running feeds in waves, watch each this long, and take a bad one back.")
  @Nullable String watch;

  @Option(names = "--fail-fast", description = "Stop at the first failure.")
  boolean failFast;

  @Mixin final DeployOptions to;

  private final Console console;
  private final List<Outcome> heard = new ArrayList<>();
  private volatile boolean ended;
  private final List<String> waves = new CopyOnWriteArrayList<>();

  DeployCommand(Console console) {
    this.console = console;
    this.to = new DeployOptions(console);
  }

  @Override
  public Integer call() {
    to.inputs.require(dryRun || !exitCode, "--exit-code is for --dry-run");
    to.inputs.require(
        prune == null || to.flow == null, "--prune is for a project; leave out the FLOW");
    to.inputs.require(
        prune == null || prune == USUAL_LIMIT || prune >= 0,
        "--prune takes a number of feeds, as in --prune=12");
    to.inputs.require(
        to.format != DeployOptions.Format.PROMETHEUS, "--format prometheus is for status");
    if (prune != null && !to.only.patterns.isEmpty()) {
      console.status("With --only there are no orphans, so nothing is pruned");
    }
    List<Outcome> outcomes;
    Runtime.getRuntime().addShutdownHook(new Thread(this::printInterruption));
    try {
      outcomes = deploy(deployer());
    } catch (FlowstampException e) {
      printJson(heard, e.problems());
      throw e;
    } finally {
      ended = true;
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
            .prune(prune != null)
            .rollback(rollback)
            .failFast(failFast)
            .onEach(this::print)
            .onWait(console::status)
            .onWave(this::printWave, console::countdown);
    deployer = prune == null || prune == USUAL_LIMIT ? deployer : deployer.prune(prune);
    deployer = state == null ? deployer : deployer.state(state);
    if (watch != null) {
      to.inputs.require(Durations.parse(watch).isPresent(), "--watch takes " + Durations.EXPECTED);
      deployer = deployer.watch(Durations.parse(watch).orElseThrow());
    }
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

  private void printWave(String line) {
    waves.add(line);
    if (dryRun && to.format == DeployOptions.Format.TEXT) {
      console.out.println(Console.printable(line));
    } else {
      console.status(line);
    }
  }

  /** Ctrl-C ends the run where it is, which the record is made for. */
  private void printInterruption() {
    if (!ended && !waves.isEmpty() && !dryRun) {
      console.status(
          "Interrupted after: "
              + Iterables.getLast(waves)
              + ".\nRun deploy again to complete the rollout.");
    }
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
    waves.forEach(root.putArray("waves")::add);
    ArrayNode problems = root.putArray("problems");
    ofRun.forEach(it -> JsonReport.problem(it, problems.addObject()));
    console.out.print(JsonReport.print(root));
  }
}
