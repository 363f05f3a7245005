package io.flowstamp.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flowstamp.cli.page.ExplanationPage;
import io.flowstamp.config.Config;
import io.flowstamp.feeds.FeedSelection;
import io.flowstamp.feeds.FeedTemplate;
import io.flowstamp.feeds.StampedFlow;
import io.flowstamp.feeds.internal.files.OutputFile;
import io.flowstamp.feeds.internal.report.Difference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    sortOptions = false,
    abbreviateSynopsis = true,
    description = "Show each change: before, after, why, and what lost.",
    footer = {
      "%nExamples:",
      "  flowstamp explain ingest.json -c application.properties -f users.yaml",
      "  flowstamp explain ingest.json -c app.yml -f users.yaml --format html -o why.html",
      "  flowstamp explain ingest.json -c app.yml -f users.yaml -p dev --against prod"
    })
final class ExplainCommand implements Callable<Integer> {
  enum Format {
    TEXT,
    JSON,
    HTML
  }

  @Parameters(paramLabel = "FLOW", description = "A flow in JSON or XML, or a Kylo archive.")
  Path flow;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "text (the default), json or html.")
  Format format = Format.TEXT;

  @Option(
      names = "--against",
      paramLabel = "PROFILE",
      description = "Show what differs under this other profile.")
  @Nullable String against;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Write the report to a file.")
  @Nullable Path output;

  @Mixin final Inputs inputs;
  @Mixin final Conversion conversion = new Conversion();

  private final Console console;

  ExplainCommand(Console console) {
    this.console = console;
    this.inputs = new Inputs(console);
  }

  @Override
  public Integer call() {
    inputs.require(against == null || format != Format.HTML, "--against gives text or json");
    Config config = inputs.configFor(flow);
    List<Path> read = inputs.files(flow, config);
    List<StampedFlow> flows = stamp(config);
    List<StampedFlow> all = new ArrayList<>(flows);
    TextReport text = new TextReport(console.colours() && output == null);
    String report;
    if (against == null) {
      report =
          switch (format) {
            case TEXT -> text.changes(flows);
            case JSON -> JsonReport.changes(flows);
            case HTML -> ExplanationPage.render(flows);
          };
    } else {
      Config other = inputs.config(against);
      read.addAll(other.files());
      List<StampedFlow> others = stamp(other);
      all.addAll(others);
      List<Difference> differences = new ArrayList<>();
      for (int i = 0; i < flows.size(); i++) {
        differences.addAll(Difference.between(flows.get(i), others.get(i)));
      }
      String own = inputs.profiles.isEmpty() ? "base" : String.join(",", inputs.profiles);
      report =
          format == Format.JSON
              ? JsonReport.differences(own, against, differences)
              : text.differences(own, against, differences);
    }
    if (output == null) {
      console.write(out -> out.write(report.getBytes(UTF_8)));
    } else {
      OutputFile.refuseInput(output, OutputFile.identities(read));
      OutputFile.write(output, report.getBytes(UTF_8), false);
    }
    all.forEach(stamped -> console.report("", stamped.problems()));
    return all.stream().anyMatch(StampedFlow::failed) ? Main.PROBLEMS : Main.DONE;
  }

  private List<StampedFlow> stamp(Config config) {
    // To tell that two secrets differ takes their values, though neither is shown.
    FeedTemplate template =
        inputs.compile(
            conversion.applyTo(inputs.builder(config)).withSecrets(against != null), flow);
    List<StampedFlow> flows = new ArrayList<>();
    try (FeedSelection feeds = template.select(inputs.feeds())) {
      flows.add(inputs.only(feeds.stream()).map(template::stamp).orElseGet(template::stamp));
    }
    flows.addAll(template.sharedFlows());
    return flows;
  }
}
