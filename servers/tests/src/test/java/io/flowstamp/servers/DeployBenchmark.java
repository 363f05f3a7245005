package io.flowstamp.servers;

import static io.flowstamp.deploy.Outcome.Status.CREATED;
import static io.flowstamp.deploy.Outcome.Status.UNCHANGED;
import static io.flowstamp.deploy.Outcome.Status.UPDATED;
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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Times deployments of the example beside plain requests. {@code servers/benchmark} runs it. */
class DeployBenchmark {
  private static final Path EXAMPLE = Path.of("../../examples/ingest");
  private static final int WARM_UP = 20;

  /** Each pair of PUTs meets the same canvas, so those of more feeds would only take longer. */
  private static final int MOST_FEEDS_PUT = 200;

  private static final Map<String, Map<String, String>> TWO_VALUES =
      Map.of("Tag", Map.of("environment", "new"), "Pick up files", Map.of("Batch Size", "7"));

  private record Cost(double seconds, long requests) {
    Cost times(double factor) {
      return new Cost(seconds * factor, Math.round(requests * factor));
    }

    @Override
    public String toString() {
      return "%6.2f s %5d requests".formatted(seconds, requests);
    }
  }

  private final Nifi nifi = Nifi.of(NifiVersion.V2);
  private final Deployer deployer = Deployer.to(NifiServer.at(nifi.url().toString()));

  @TempDir Path dir;

  @Test
  void besidePlainRequests() throws IOException {
    measure(WARM_UP);
    for (String count : System.getProperty("feeds", "300,1000").split(",")) {
      measure(Integer.parseInt(count.strip())).forEach(System.out::println);
    }
  }

  private List<String> measure(int count) throws IOException {
    Path folder = writeProject(count);
    Descriptors descriptors = Descriptors.parse("manifest", nifi.runtimeManifest());
    Map<String, byte[]> files = new LinkedHashMap<>();
    environment(folder)
        .withDescriptors(descriptors)
        .inventory()
        .feeds()
        .forEach(feed -> files.put(feed.path().get(1), feed.stamp().bytes()));

    Group category = nifi.root().addGroup("plain").addGroup("sales");
    List<Group> groups = new ArrayList<>();
    Cost uploads =
        cost(() -> files.forEach((name, file) -> groups.add(category.upload(name, file))));
    Cost downloads = cost(() -> groups.forEach(Group::download));
    List<Group> sample = groups.subList(0, Math.min(count, MOST_FEEDS_PUT));
    List<JsonNode> processors =
        sample.stream().flatMap(it -> it.own("processors").stream()).toList();
    Cost puts = cost(() -> processors.forEach(this::put)).times((double) count / sample.size());
    clearCanvas();

    Cost first = deploy(folder, count, CREATED);
    Cost unchanged = deploy(folder, count, UNCHANGED);
    Cost status = cost(() -> assertThat(deployer.status(environment(folder))).hasSize(count));
    Files.writeString(
        folder.resolve("application.properties.override"),
        "environment=new\nnifi.getfile.batch_size=7\n");
    Cost changed = deploy(folder, count, UPDATED);
    clearCanvas();
    return List.of(
        count + " feeds on " + nifi,
        row("First deploy", first, "one upload each", uploads),
        row("Nothing changed", unchanged, "one download each", downloads),
        row("Two values changed", changed, "the bare PUTs", puts),
        row("Status", status, "nothing changed", unchanged));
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

  private static String row(String what, Cost cost, String reference, Cost plain) {
    return "  %-18s %s = %5.2f x %-17s %s"
        .formatted(what, cost, cost.seconds() / plain.seconds(), reference, plain);
  }

  /** NiFi slows down as its canvas fills, so each side starts on an empty one. */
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
