package io.flowstamp.cli;

import io.flowstamp.adopt.Extraction;
import io.flowstamp.adopt.Extractor;
import io.flowstamp.adopt.Family;
import io.flowstamp.internal.names.Phrases;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    sortOptions = false,
    abbreviateSynopsis = true,
    description = "Turn copies of a flow into a project with one template.",
    footer = {
      ConnectionOptions.LOGIN_HELP,
      "%nExamples:",
      "  flowstamp extract flow.json.gz",
      "  flowstamp extract flow.json.gz --group 'Load *' -o ingest",
      "  flowstamp extract dev.json prod.json --profiles dev,prod -o billing",
      "  flowstamp extract --url https://nifi:8443 --parent ingest --group 'Load *' -o ."
    })
final class ExtractCommand implements Callable<Integer> {
  private static final int COPIES_SHOWN = 8;

  @Parameters(paramLabel = "FLOW", description = "Flows in JSON or XML that hold the copies.")
  List<Path> flows = new ArrayList<>();

  @Option(
      names = "--group",
      paramLabel = "PATTERN",
      description = "The name or path of the copies, with * and ?; by default the top groups.")
  List<String> groups = new ArrayList<>();

  @Option(
      names = "--profiles",
      split = "\\s*,\\s*",
      splitSynopsisLabel = ",",
      paramLabel = "NAME",
      description = "The copies are environments of one flow, with these names in order.")
  List<String> profiles = new ArrayList<>();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "DIR",
      description = "The folder of the new project; without it the families are listed.")
  @Nullable Path output;

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "The name of the project; by default that of its folder.")
  @Nullable String name;

  @Option(
      names = "--parent",
      paramLabel = "GROUP",
      description = "The id or path of the group on the server to look below.")
  @Nullable String parent;

  @Mixin final ConnectionOptions connection;

  @Mixin final HelpOption help = new HelpOption();

  @Spec CommandSpec spec;

  private final Console console;

  ExtractCommand(Console console) {
    this.console = console;
    this.connection = new ConnectionOptions(console);
  }

  @Override
  public Integer call() {
    boolean online = connection.url().isPresent();
    require(online == flows.isEmpty(), "give either the FLOW files or the --url of a server");
    require(
        online || parent == null, "--parent is for a server; in files, pick groups with --group");
    require(profiles.isEmpty() || output != null, "--profiles needs -o DIR, for the project");
    require(name == null || output != null, "--name needs -o DIR, for the project");
    Extractor extractor =
        online
            ? Extractor.of(connection.server(), parent == null ? "" : parent, connection.authority)
            : Extractor.of(flows);
    extractor = extractor.groups(groups).profiles(profiles);
    if (output == null) {
      list(extractor.families());
    } else {
      report((name == null ? extractor : extractor.named(name)).extractTo(output));
    }
    return Main.DONE;
  }

  private void list(List<Family> families) {
    for (Family family : families) {
      List<String> copies = family.copies();
      List<String> options =
          family.patterns().stream().map(it -> "--group " + Phrases.shellWord(it)).toList();
      print(
          "%d copies of %s: %s"
              .formatted(
                  copies.size(),
                  Console.count(family.processors(), "processor"),
                  String.join(" ", options)));
      copies.stream().limit(COPIES_SHOWN).forEach(copy -> print("  " + copy));
      if (copies.size() > COPIES_SHOWN) {
        print("  and " + (copies.size() - COPIES_SHOWN) + " more");
      }
    }
    console.flush();
    console.status(
        families.isEmpty()
            ? "No two groups have the same shape. With -o DIR, each still becomes a template."
            : "To write a project, add the --group of a family and -o DIR.");
  }

  private void report(Extraction project) {
    for (Extraction.Template template : project.templates()) {
      String fields =
          template.fields().isEmpty()
              ? ""
              : ", differing in " + String.join(", ", template.fields());
      print(
          template.file().normalize()
              + ": "
              + (profiles.isEmpty()
                  ? Console.count(template.feeds(), "feed")
                  : Console.count(profiles.size(), "environment"))
              + fields);
    }
    if (!project.secrets().isEmpty()) {
      print("No secret was written. The project reads these environment variables:");
      project.secrets().forEach((variable, place) -> print("  " + variable + " for " + place));
    }
    console.flush();
    project.notes().forEach(console::report);
    console.status(
        "Wrote "
            + Console.count(project.files().size(), "file")
            + ". Stamping gives every copy back.");
  }

  private void print(String line) {
    console.out.println(Console.printable(line));
  }

  private void require(boolean holds, String message) {
    if (!holds) {
      throw new ParameterException(spec.commandLine(), message);
    }
  }
}
