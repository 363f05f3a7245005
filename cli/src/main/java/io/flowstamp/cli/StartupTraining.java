package io.flowstamp.cli;

import java.io.IOException;
import java.io.OutputStream;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Runs the usual commands on the example, so that the launcher can archive the classes they load.
 */
final class StartupTraining {
  private StartupTraining() {}

  public static void main(String[] args) throws IOException {
    Path example = Path.of(args[0]);
    Path scratch = Files.createTempDirectory("flowstamp");
    String flow = example.resolve("ingest.json").toString();
    String config = "-c=" + example.resolve("application.properties");
    String feeds = "-f=" + example.resolve("feeds");
    String users = "-f=" + example.resolve("feeds/users.yaml");
    String xml =
        Files.writeString(scratch.resolve("t.xml"), "<template><snippet/></template>").toString();
    String csv = Files.writeString(scratch.resolve("t.csv"), "feedName\nfeed\n").toString();
    String project = "--project=" + example.resolveSibling("warehouse");
    String[][] calls = {
      {"resolve", flow, config, feeds, "--profile=dev", "-o=" + scratch.resolve("out")},
      {"resolve", flow, config, users, "-o=" + scratch.resolve("one.json")},
      {"resolve", xml, "-f=" + csv, "-o=" + scratch.resolve("out")},
      {"resolve", flow},
      {"explain", flow, config, users},
      {"explain", flow, config, users, "--format=json"},
      {"explain", flow, config, users, "--format=html"},
      {"resolve", xml, "--to=json"},
      {"deploy", "--help"},
      {"check", flow, config, feeds},
      {"check", project},
      {"resolve", project, "-e=dev", "--only=sales/*", "-o=" + scratch.resolve("project")},
      {"eval", "${config.root:toUpper()}", config, "--run"}
    };
    for (String[] call : calls) {
      Main.run(
          new Console(
              OutputStream.nullOutputStream(),
              false,
              OutputStream.nullOutputStream(),
              false,
              Map.of()),
          call);
    }
    // Loads what deploy needs, and connects to nothing.
    HttpClient.newHttpClient();
    try (Stream<Path> files = Files.walk(scratch)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
