package io.flowstamp.servers;

import static io.flowstamp.deploy.Outcome.Status.CREATED;
import static io.flowstamp.deploy.Outcome.Status.UNCHANGED;
import static io.flowstamp.deploy.Outcome.Status.UPDATED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.flowstamp.deploy.Deployer;
import io.flowstamp.deploy.NifiServer;
import io.flowstamp.deploy.Outcome;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.project.Environment;
import io.flowstamp.project.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Times deployments of the example beside its peers. {@code servers/benchmark} runs it. */
class DeployBenchmark {
  private static final Path EXAMPLE = Path.of("../../examples/ingest");
  private static final int WARM_UP = 50;

  /** A Python that has nipyapi; without one, that peer is left out. */
  private static final String PYTHON = System.getenv().getOrDefault("NIPYAPI_PYTHON", "");

  private static final Map<String, Map<String, String>> TWO_VALUES =
      Map.of("Tag", Map.of("environment", "new"), "Pick up files", Map.of("Batch Size", "7"));

  private record Cost(double seconds, long requests) {
    @Override
    public String toString() {
      return "%6.2f s %5d requests".formatted(seconds, requests);
    }
  }

  private final Nifi nifi = Nifi.of(NifiVersion.V2);
  private final Deployer deployer = Deployer.to(NifiServer.at(nifi.url().toString()));

  @TempDir Path dir;

  /** What each job costs one way of doing it. */
  private record Costs(Cost first, Cost unchanged, Cost changed, @Nullable Cost status) {}

  private interface Way {
    Costs measure(int count) throws IOException;
  }

  @Test
  void besidePlainRequestsAndNipyapi() throws Exception {
    for (String text : System.getProperty("feeds", "300,1000").split(",")) {
      int count = Integer.parseInt(text.strip());
      Costs ours = onAFreshServer(this::flowstamp, count);
      System.out.printf(
          "%d feeds on %s%n  Status %s = %.2f x nothing changed%n",
          count, nifi, ours.status(), ours.status().seconds() / ours.unchanged().seconds());
      print(ours, "plain requests", onAFreshServer(this::plain, count));
      if (!PYTHON.isEmpty()) {
        print(ours, "nipyapi", onAFreshServer(this::nipyapi, count));
      }
    }
  }

  /**
   * NiFi keeps a logger for each connection that it ever made, in a list that it searches for each
   * new one. So whoever comes second would be slower, even on an empty canvas.
   */
  private Costs onAFreshServer(Way way, int count) throws Exception {
    Nifi.restart(List.of(nifi));
    way.measure(WARM_UP);
    clearCanvas();
    Costs costs = way.measure(count);
    clearCanvas();
    return costs;
  }

  private Costs flowstamp(int count) throws IOException {
    Path folder = writeProject(count);
    Cost first = deploy(folder, count, CREATED);
    Cost unchanged = deploy(folder, count, UNCHANGED);
    Cost status = cost(() -> assertThat(deployer.status(environment(folder))).hasSize(count));
    Files.writeString(
        folder.resolve("application.properties.override"),
        "environment=new\nnifi.getfile.batch_size=7\n");
    return new Costs(first, unchanged, deploy(folder, count, UPDATED), status);
  }

  private Costs plain(int count) throws IOException {
    Map<String, byte[]> files = stamped(count);
    Group category = category();
    List<Group> groups = new ArrayList<>();
    Cost uploads =
        cost(() -> files.forEach((name, file) -> groups.add(category.upload(name, file))));
    Cost downloads = cost(() -> groups.forEach(Group::download));
    List<JsonNode> processors = category.all("processors");
    return new Costs(uploads, downloads, cost(() -> processors.forEach(this::put)), null);
  }

  private Costs nipyapi(int count) throws IOException {
    Path folder = Files.createTempDirectory(dir, "flows");
    for (Map.Entry<String, byte[]> file : stamped(count).entrySet()) {
      Files.write(folder.resolve(file.getKey() + ".json"), file.getValue());
    }
    Group category = category();
    Costs costs =
        new Costs(
            python(category, "upload", folder.toString()),
            python(category, "set", "{}"),
            python(category, "set", Nifi.JSON.writeValueAsString(TWO_VALUES)),
            null);
    assertThat(category.all("processors"))
        .filteredOn(it -> it.at("/component/config/properties/environment").asText().equals("new"))
        .hasSize(count);
    return costs;
  }

  private Cost python(Group category, String job, String argument) throws IOException {
    long before = nifi.requestsAnswered();
    Process process =
        new ProcessBuilder(
                PYTHON, "../nipyapi_peer.py", nifi.url().toString(), category.id(), job, argument)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    String seconds = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Cost(Double.parseDouble(seconds), nifi.requestsAnswered() - before);
  }

  private Group category() {
    return nifi.root().addGroup("feeds").addGroup("sales");
  }

  /** The peers get their files ready-made. */
  private Map<String, byte[]> stamped(int count) throws IOException {
    Map<String, byte[]> files = new LinkedHashMap<>();
    environment(writeProject(count))
        .withDescriptors(Descriptors.parse("manifest", nifi.runtimeManifest()))
        .inventory()
        .feeds()
        .forEach(feed -> files.put(feed.path().get(1), feed.stamp().bytes()));
    return files;
  }

  private Path writeProject(int count) throws IOException {
    Path folder = Files.createTempDirectory(dir, "project");
    Path flows = Files.createDirectory(folder.resolve("flows"));
    Files.copy(EXAMPLE.resolve("ingest.json"), flows.resolve("ingest.json"));
    Files.writeString(
        folder.resolve("flowstamp.yaml"),
        "name: benchmark\nenvironments:\n  only: {url: '%s', parent: feeds}\n"
            .formatted(nifi.url()));
    List<String> feeds = new ArrayList<>(List.of("feedName,category,description,tier"));
    List<String> inputs = new ArrayList<>(List.of("config.root=" + dir));
    for (int i = 0; i < count; i++) {
      feeds.add("feed%d,sales,Feed number %1$d,gold".formatted(i));
      inputs.add("config.feed%d.input-dir=${config.root}/in/feed%1$d".formatted(i));
    }
    Files.write(folder.resolve("feeds.csv"), feeds);
    String config = "application.properties";
    Files.write(Files.copy(EXAMPLE.resolve(config), folder.resolve(config)), inputs, APPEND);
    return folder;
  }

  private static Environment environment(Path folder) {
    return Project.load(folder).environment();
  }

  private Cost deploy(Path folder, int count, Outcome.Status expected) throws IOException {
    return cost(
        () ->
            assertThat(deployer.deploy(environment(folder)))
                .hasSize(count)
                .allMatch(outcome -> outcome.status() == expected && !outcome.failed()));
  }

  private void put(JsonNode processor) {
    Map<String, String> properties = TWO_VALUES.get(processor.at("/component/name").asText());
    if (properties != null) {
      String id = processor.path("id").asText();
      Map<String, ?> component = Map.of("id", id, "config", Map.of("properties", properties));
      nifi.put(
          "/processors/" + id,
          Map.of("revision", processor.path("revision"), "component", component));
    }
  }

  /** The server counts the requests, since a relay would add to their time. */
  private Cost cost(Runnable work) throws IOException {
    long before = nifi.requestsAnswered();
    long start = System.nanoTime();
    work.run();
    return new Cost((System.nanoTime() - start) / 1e9, nifi.requestsAnswered() - before);
  }

  private static void print(Costs ours, String peer, Costs theirs) {
    row("First deploy", ours.first(), peer, theirs.first());
    row("Nothing changed", ours.unchanged(), peer, theirs.unchanged());
    row("Two values changed", ours.changed(), peer, theirs.changed());
  }

  private static void row(String what, Cost ours, String peer, Cost theirs) {
    System.out.printf(
        "  %-18s %s = %5.2f x %-14s %s%n",
        what, ours, ours.seconds() / theirs.seconds(), peer, theirs);
  }

  private void clearCanvas() {
    nifi.root().own("processGroups").forEach(group -> delete("/process-groups/", group));
    nifi.get("/flow/parameter-contexts")
        .path("parameterContexts")
        .forEach(context -> delete("/parameter-contexts/", context));
  }

  private void delete(String kind, JsonNode entity) {
    nifi.delete(kind + entity.path("id").asText() + "?version=" + entity.at("/revision/version"));
  }
}
