package io.flowstamp.cli;

import io.flowstamp.config.Config;
import io.flowstamp.feeds.Batch;
import io.flowstamp.feeds.Batch.Outcome;
import io.flowstamp.feeds.Batch.Status;
import io.flowstamp.feeds.FeedEntry;
import io.flowstamp.feeds.FeedSelection;
import io.flowstamp.feeds.FeedTemplate;
import io.flowstamp.feeds.FeedTemplate.Deferral;
import io.flowstamp.feeds.StampedFlow;
import io.flowstamp.feeds.internal.files.OutputFile;
import io.flowstamp.feeds.internal.report.VariableFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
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
    description = "Write the flow of each feed.",
    footer = {
      "%nExamples:",
      "  flowstamp resolve ingest.json -c application.properties -f users.yaml",
      "  flowstamp resolve ingest.json -c app.yml -p prod -f feeds.csv -o out",
      "  flowstamp resolve kylo-feed.zip -c application.properties --to json -o out"
    })
final class ResolveCommand implements Callable<Integer> {
  private static final long PROGRESS_NANOS = 100_000_000;

  @Parameters(paramLabel = "FLOW", description = "A flow in JSON or XML, or a Kylo archive.")
  Path flow;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "PATH",
      description = "A file; a folder for several feeds or an archive.")
  @Nullable String output;

  @Mixin final Inputs inputs;
  @Mixin final Conversion conversion = new Conversion();

  @Option(
      names = "--runtime-file",
      paramLabel = "FILE",
      description = "Keep deferred keys, and write them for NiFi 1's variable registry.")
  @Nullable Path runtimeFile;

  @Option(
      names = "--with-secrets",
      description = "Write secrets too, into files that only you can read.")
  boolean withSecrets;

  private final Console console;
  private final VariableFile variables = new VariableFile();
  private final Map<Status, Long> counts = new EnumMap<>(Status.class);
  private long done;
  private long shownAt = System.nanoTime();

  ResolveCommand(Console console) {
    this.console = console;
    this.inputs = new Inputs(console);
  }

  @Override
  public Integer call() {
    inputs.require(
        output != null || !withSecrets,
        "--with-secrets needs -o, so that the secrets go only into a protected file");
    inputs.require(
        runtimeFile == null || inputs.runtime != Inputs.Mode.PARAMETERS,
        "--runtime-file goes with --runtime keep");
    Config config = inputs.configFor(flow);
    FeedTemplate.Builder builder =
        conversion.applyTo(inputs.builder(config)).withSecrets(withSecrets);
    FeedTemplate template =
        inputs.compile(runtimeFile == null ? builder : builder.deferral(Deferral.VARIABLES), flow);
    List<Path> read = inputs.files(flow, config);
    if (runtimeFile != null) {
      OutputFile.refuseInput(runtimeFile, OutputFile.identities(read));
      read.add(runtimeFile);
    }
    boolean resolved;
    try (FeedSelection feeds = template.select(inputs.feeds())) {
      List<FeedEntry> first = feeds.peek();
      inputs.require(output != null || first.size() < 2, "several feeds need a folder: pass -o");
      if (output != null && feeds.needsFolder(output)) {
        resolved =
            intoFolder(template, Path.of(output), read, first.isEmpty() ? null : feeds.stream());
      } else {
        resolved =
            one(first.isEmpty() ? template.stamp() : template.stamp(first.get(0).feed()), read);
        if (!template.sharedFlows().isEmpty()) {
          console.status("The archive has shared flows too; pass -o FOLDER to write them.");
        }
      }
    }
    if (resolved && runtimeFile != null) {
      variables.writeTo(runtimeFile);
    }
    return resolved ? Main.DONE : Main.PROBLEMS;
  }

  private boolean one(StampedFlow stamped, List<Path> read) {
    console.report("", stamped.problems());
    if (stamped.failed()) {
      return false;
    }
    variables.add(stamped);
    if (output == null) {
      console.write(stamped::writeTo);
      return true;
    }
    OutputFile.refuseInput(Path.of(output), OutputFile.identities(read));
    boolean written = stamped.writeTo(Path.of(output));
    console.status(
        output
            + ": "
            + Console.count(stamped.changes().size(), "value")
            + " resolved"
            + (written ? "" : ", as before"));
    return true;
  }

  private boolean intoFolder(
      FeedTemplate template, Path folder, List<Path> read, @Nullable Stream<FeedEntry> feeds) {
    inputs.require(
        !Files.isRegularFile(folder),
        "several feeds or an archive need a folder, and " + folder + " is a file");
    Batch batch = new Batch(template, folder, read);
    batch.writeSharedFlows().forEach(this::count);
    if (feeds == null) {
      count(batch.writeWithoutFeed());
    } else {
      long total = console.showsProgress() ? countFeeds() : 0;
      batch.write(
          feeds,
          outcome -> {
            count(outcome);
            done++;
            if (total > 0 && System.nanoTime() - shownAt > PROGRESS_NANOS) {
              console.progress(done, total);
              shownAt = System.nanoTime();
            }
          });
    }
    console.status(
        folder
            + ": "
            + counts.getOrDefault(Status.WRITTEN, 0L)
            + " written, "
            + counts.getOrDefault(Status.UNCHANGED, 0L)
            + " unchanged, "
            + counts.getOrDefault(Status.FAILED, 0L)
            + " failed");
    return !counts.containsKey(Status.FAILED);
  }

  // A pipe can be read only once.
  private long countFeeds() {
    try (Stream<FeedEntry> all = inputs.feeds().stream()) {
      return inputs.feeds().files().stream().allMatch(Files::isRegularFile) ? all.count() : 0;
    }
  }

  private void count(Outcome outcome) {
    console.report(outcome.name(), outcome.problems());
    counts.merge(outcome.status(), 1L, Long::sum);
    if (runtimeFile != null) {
      outcome.flow().ifPresent(variables::add);
    }
  }
}
