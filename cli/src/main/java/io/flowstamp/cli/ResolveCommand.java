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
import io.flowstamp.problem.Problem;
import io.flowstamp.project.Environment;
import io.flowstamp.project.Inventory;
import io.flowstamp.project.Member;
import io.flowstamp.project.internal.FlowFiles;
import io.flowstamp.project.internal.output.OutputFolder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
    description = "Write the flow of each feed to a file, to upload or to keep.",
    footer = {
      "%nExamples:",
      "  flowstamp resolve -e prod -o out --prune",
      "  flowstamp resolve -e dev --only sales/orders",
      "  flowstamp resolve ingest.json -c app.yml -p prod -f feeds.csv -o out",
      "  flowstamp resolve kylo-feed.zip -c application.properties --to json -o out"
    })
final class ResolveCommand implements Callable<Integer> {
  private static final long PROGRESS_NANOS = 100_000_000;

  @Parameters(
      paramLabel = "FLOW",
      arity = "0..1",
      description = "In place of the project: a flow in JSON or XML, or a Kylo archive.")
  @Nullable Path flow;

  @Mixin final ProjectOptions project;
  @Mixin final Selection only = new Selection();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "PATH",
      description = "A file; a folder for several feeds or an archive.")
  @Nullable String output;

  @Option(
      names = "--prune",
      description = "Remove the files that the project wrote there for feeds that are gone.")
  boolean prune;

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
    this.project = new ProjectOptions(console);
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
    inputs.require(
        !prune || (flow == null && only.patterns.isEmpty() && inputs.feedPaths.isEmpty()),
        "--prune must know all the feeds of a project; leave out the FLOW, -f and --only");
    inputs.require(!prune || output != null, "--prune needs the folder: pass -o");
    boolean written = flow == null ? ofProject() : ofFlow(flow);
    boolean resolved = written && !counts.containsKey(Status.FAILED);
    if (resolved && runtimeFile != null) {
      variables.writeTo(runtimeFile);
    }
    return resolved ? Main.DONE : Main.PROBLEMS;
  }

  private boolean ofProject() {
    Environment environment = inputs.applyTo(project.environment()).withSettings(this::settle);
    Inventory inventory = environment.inventory().only(only.patterns);
    List<Path> read = withRuntimeFile(environment.inputs());
    reportUnread(inventory);
    // What a feed needs comes along only into a folder.
    List<Member> picked =
        Stream.of(inventory.feeds(), inventory.sharedFlows())
            .filter(members -> !members.isEmpty())
            .findFirst()
            .orElse(inventory.members());
    if (!prune && isOneFile(picked)) {
      return one(picked.get(0).stamp(), read);
    }
    OutputFolder folder = new OutputFolder(folder(), inventory, read);
    folder.write(outcome -> count(outcome, inventory.members().size()));
    String removed = "";
    if (prune && inventory.isComplete()) {
      List<Path> files = folder.prune();
      files.forEach(file -> console.status("removed " + file));
      removed = ", " + files.size() + " removed";
    } else if (prune) {
      removed = "; none is removed until the feeds can be read in full";
    }
    return summarize(removed);
  }

  private boolean ofFlow(Path file) {
    project.refuseBesideFlow();
    Config config = inputs.configFor(file);
    FeedTemplate template = inputs.compile(settle(inputs.builder(config)), file);
    inputs.warnOfMisspeltRules(template, config);
    List<Path> read = withRuntimeFile(inputs.files(file, config));
    try (FeedSelection feeds = template.select(inputs.feeds())) {
      boolean resolved = ofSelection(template, feeds, read);
      console.passedOver(feeds.passedOver());
      return resolved;
    }
  }

  private boolean ofSelection(FeedTemplate template, FeedSelection feeds, List<Path> read) {
    if (!only.patterns.isEmpty()) {
      Inventory picked = Inventory.of(template, feeds.stream()).only(only.patterns);
      Stream<FeedEntry> entries =
          picked.feeds().stream().flatMap(member -> member.feed().stream()).map(FeedEntry::of);
      reportUnread(picked);
      return isOneFile(picked.feeds())
          ? one(picked.feeds().get(0).stamp(), read)
          : intoFolder(template, read, entries, picked.feeds().size());
    }
    List<FeedEntry> first = feeds.peek();
    if (first.size() > 1 || (output != null && feeds.needsFolder(output))) {
      Stream<FeedEntry> entries = first.isEmpty() ? null : feeds.stream();
      return intoFolder(template, read, entries, console.showsProgress() ? countFeeds() : 0);
    }
    boolean resolved =
        one(first.isEmpty() ? template.stamp() : template.stamp(first.get(0).feed()), read);
    if (!template.sharedFlows().isEmpty()) {
      console.status("The archive has shared flows too; pass -o FOLDER to write them.");
    }
    return resolved;
  }

  private FeedTemplate.Builder settle(FeedTemplate.Builder builder) {
    FeedTemplate.Builder settled = conversion.applyTo(builder).withSecrets(withSecrets);
    return runtimeFile == null ? settled : settled.deferral(Deferral.VARIABLES);
  }

  private List<Path> withRuntimeFile(List<Path> read) {
    if (runtimeFile == null) {
      return read;
    }
    OutputFile.refuseInput(runtimeFile, OutputFile.identities(read));
    return Stream.concat(read.stream(), Stream.of(runtimeFile)).toList();
  }

  private void reportUnread(Inventory inventory) {
    for (Problem problem : inventory.problems()) {
      console.report(problem);
      counts.merge(Status.FAILED, 1L, Long::sum);
    }
  }

  private boolean isOneFile(List<Member> picked) {
    return picked.size() == 1 && (output == null || FlowFiles.isNamedAsOne(Path.of(output)));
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
      FeedTemplate template, List<Path> read, @Nullable Stream<FeedEntry> feeds, long total) {
    Batch batch = new Batch(template, folder(), read);
    batch.writeSharedFlows().forEach(outcome -> count(outcome, 0));
    if (feeds == null) {
      count(batch.writeWithoutFeed(), 0);
    } else {
      batch.write(feeds, outcome -> count(outcome, total));
    }
    return summarize("");
  }

  private Path folder() {
    inputs.require(output != null, "several feeds need a folder: pass -o, or pick one with --only");
    Path folder = Path.of(Objects.requireNonNull(output));
    inputs.require(
        !Files.isRegularFile(folder),
        "several feeds or an archive need a folder, and " + folder + " is a file");
    return folder;
  }

  private boolean summarize(String more) {
    console.status(
        folder()
            + ": "
            + counts.getOrDefault(Status.WRITTEN, 0L)
            + " written, "
            + counts.getOrDefault(Status.UNCHANGED, 0L)
            + " unchanged, "
            + counts.getOrDefault(Status.FAILED, 0L)
            + " failed"
            + more);
    return !counts.containsKey(Status.FAILED);
  }

  // A pipe can be read only once.
  private long countFeeds() {
    try (Stream<FeedEntry> all = inputs.feeds().stream()) {
      return inputs.feeds().files().stream().allMatch(Files::isRegularFile) ? all.count() : 0;
    }
  }

  private void count(Outcome outcome, long total) {
    console.report(outcome.name(), outcome.problems());
    counts.merge(outcome.status(), 1L, Long::sum);
    if (runtimeFile != null) {
      outcome.flow().ifPresent(variables::add);
    }
    if (total > 0 && console.showsProgress()) {
      done++;
      if (System.nanoTime() - shownAt > PROGRESS_NANOS) {
        console.progress(done, total);
        shownAt = System.nanoTime();
      }
    }
  }
}
