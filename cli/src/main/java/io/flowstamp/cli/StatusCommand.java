package io.flowstamp.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flowstamp.deploy.Deployer;
import io.flowstamp.deploy.FeedStatus;
import io.flowstamp.feeds.FeedEntry;
import io.flowstamp.feeds.FeedTemplate;
import io.flowstamp.problem.Problem;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    sortOptions = false,
    abbreviateSynopsis = true,
    description = "Tell which feeds on a NiFi server differ from git, or are down.",
    footer = {
      ConnectionOptions.LOGIN_HELP,
      "%nExamples:",
      "  flowstamp status -e prod",
      "  flowstamp status -e prod --only 'sales/*' --format json",
      "%nExit status 1 unless each is the same as in git and none is invalid."
    })
final class StatusCommand implements Callable<Integer> {
  @Mixin final DeployOptions of;

  private final Console console;

  StatusCommand(Console console) {
    this.console = console;
    this.of = new DeployOptions(console);
  }

  @Override
  public Integer call() {
    List<Problem> remarks = new ArrayList<>();
    List<FeedStatus> statuses = read(of.deployer(), remarks);
    console.out.print(
        of.format == DeployOptions.Format.JSON
            ? json(statuses, remarks)
            : Console.printable(text(statuses)));
    console.flush();
    remarks.forEach(console::report);
    boolean sound = statuses.stream().allMatch(FeedStatus::isSound) && !Problem.anyError(remarks);
    return sound ? Main.DONE : Main.PROBLEMS;
  }

  private List<FeedStatus> read(Deployer deployer, List<Problem> remarks) {
    Path flow = of.flow;
    if (flow == null) {
      return deployer.status(of.environment(), remarks::add);
    }
    FeedTemplate.Builder builder = of.builder(flow);
    try (Stream<FeedEntry> feeds = of.inputs.feeds().stream()) {
      Optional<Stream<FeedEntry>> given =
          of.inputs.feedPaths.isEmpty() ? Optional.empty() : Optional.of(feeds);
      return deployer.status(flow, builder, given, remarks::add);
    }
  }

  /** A line for each, with its first reason; all of them are in the JSON, and in a dry run. */
  private static String text(List<FeedStatus> statuses) {
    int width = statuses.stream().mapToInt(it -> it.name().length()).max().orElse(1);
    StringBuilder out = new StringBuilder();
    for (FeedStatus it : statuses) {
      String reason =
          it.reasons().isEmpty() ? "" : it.reasons().get(0).replaceAll("\\s*\\n\\s*", " ");
      String more = it.reasons().size() > 1 ? " (and " + (it.reasons().size() - 1) + " more)" : "";
      String line =
          String.format(
              "%-" + width + "s  %-8s  %-7s  %d queued  %s",
              it.name(),
              it.sync(),
              it.state(),
              it.queued(),
              reason + more);
      out.append(line.stripTrailing()).append('\n');
    }
    return out.toString();
  }

  private static String json(List<FeedStatus> statuses, List<Problem> remarks) {
    ObjectNode root = JsonNodeFactory.instance.objectNode();
    ArrayNode feeds = root.putArray("feeds");
    ArrayNode shared = root.putArray("shared");
    for (FeedStatus it : statuses) {
      ObjectNode node = (it.shared() ? shared : feeds).addObject().put("name", it.name());
      node.put("sync", it.sync().toString()).put("state", it.state().toString());
      it.reasons().forEach(node.put("queued", it.queued()).putArray("reasons")::add);
    }
    ArrayNode problems = root.putArray("problems");
    remarks.forEach(it -> JsonReport.problem(it, problems.addObject()));
    return JsonReport.print(root);
  }
}
