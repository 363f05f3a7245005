package io.flowstamp.cli;

import io.flowstamp.deploy.NifiServer;
import io.flowstamp.deploy.internal.state.RuntimeManifest;
import io.flowstamp.project.Environment;
import io.flowstamp.project.internal.output.ManifestFile;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    sortOptions = false,
    abbreviateSynopsis = true,
    description = {
      "Save what a server knows of its processors and services.",
      "Commit the file: check, diff and resolve then know that NiFi without asking it."
    },
    footer = {
      ConnectionOptions.LOGIN_HELP,
      "%nExamples:",
      "  flowstamp descriptors -e prod",
      "  flowstamp descriptors --url http://127.0.0.1:8080 -o nifi.json.gz"
    })
final class DescriptorsCommand implements Callable<Integer> {
  @Mixin final ProjectOptions project;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Where to save it; by default where the environment keeps it.")
  @Nullable Path output;

  @Mixin final ConnectionOptions connection;

  @Mixin final HelpOption help = new HelpOption();

  private final Console console;

  DescriptorsCommand(Console console) {
    this.console = console;
    this.project = new ProjectOptions(console);
    this.connection = new ConnectionOptions(console);
  }

  @Override
  public Integer call() {
    if (output != null && connection.url().isPresent() && !project.isGiven()) {
      return save(connection.server(), output);
    }
    Environment environment = project.environment();
    return save(
        connection.server(environment), output != null ? output : environment.descriptorsFile());
  }

  private int save(NifiServer server, Path file) {
    ManifestFile.Saved saved =
        ManifestFile.save(RuntimeManifest.read(server.connect()).bytes(), file);
    console.status(
        file
            + ": "
            + Console.count(saved.types(), "type")
            + (saved.changed() ? "" : ", as before"));
    return Main.DONE;
  }
}
