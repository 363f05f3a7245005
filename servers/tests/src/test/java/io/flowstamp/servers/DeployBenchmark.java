package io.flowstamp.servers;

import static io.flowstamp.deploy.Outcome.Status.CREATED;
import static io.flowstamp.deploy.Outcome.Status.UNCHANGED;
import static io.flowstamp.deploy.Outcome.Status.UPDATED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Sets;
import io.flowstamp.deploy.Deployer;
import io.flowstamp.deploy.NifiServer;
import io.flowstamp.deploy.Outcome;
import io.flowstamp.memory.NifiClient;
import io.flowstamp.memory.Sketch;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.project.Environment;
import io.flowstamp.project.Project;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Times deployments of the example beside its peers. {@code servers/benchmark} runs it. */
class DeployBenchmark {
  private static final Path EXAMPLE = Path.of("../../examples/ingest");
  private static final int WARM_UP = 50;

  /** A Python that has nipyapi; without one, that peer is left out. */
  private static final String PYTHON = System.getenv().getOrDefault("NIPYAPI_PYTHON", "");

  private static final Duration LATENCY = Duration.ofMillis(20);

  private record Cost(double seconds, long requests) {
    @Override
    public String toString() {
      return "%6.2f s %5d requests".formatted(seconds, requests);
    }
  }

  private final Nifi nifi = Nifi.of(NifiVersion.V2);
  @AutoClose private final SlowLink slow = new SlowLink(nifi, LATENCY);

  @TempDir Path dir;

  private enum Job {
    FIRST("First deploy"),
    UNCHANGED("Nothing changed"),
    STATUS("Status"),
    CHANGED("Two values changed"),
    DELAYED("Changed, 20 ms away"),
    STATE("State of all feeds"),
    PLAIN_STATE("");

    final String title;

    Job(String title) {
      this.title = title;
    }
  }

  /** One way of doing some of the jobs. */
  private interface Way {
    void measure(int count, Map<Job, Cost> costs) throws IOException;
  }

  @Test
  void besidePlainRequestsAndNipyapi() throws Exception {
    for (String text : System.getProperty("feeds", "300,1000").split(",")) {
      int count = Integer.parseInt(text.strip());
      Map<Job, Cost> library = onAFreshServer(this::library, count);
      Map<Job, Cost> plain = onAFreshServer(this::plain, count);
      System.out.printf("%d feeds on %s%nThe library%n", count, nifi);
      row(Job.STATUS, library.get(Job.STATUS), "nothing changed", library.get(Job.UNCHANGED));
      print(library, "plain requests", plain);
      if (!PYTHON.isEmpty()) {
        print(library, "nipyapi", onAFreshServer(this::nipyapi, count));
      }
      Map<Job, Cost> states = onAFreshServer(this::states, count);
      row(Job.STATE, states.get(Job.STATE), "plain requests", states.get(Job.PLAIN_STATE));
      System.out.println("The command line, as a whole process");
      print(onAFreshServer(this::commandLine, count), "plain requests", plain);
    }
  }

  /**
   * NiFi keeps a logger for each connection that it ever made, in a list that it searches for each
   * new one. So whoever comes second would be slower, even on an empty canvas.
   */
  private Map<Job, Cost> onAFreshServer(Way way, int count) throws Exception {
    Nifi.restart(List.of(nifi));
    Map<Job, Cost> costs = new EnumMap<>(Job.class);
    for (int feeds : List.of(Math.min(WARM_UP, count), count)) {
      way.measure(feeds, costs);
      clearCanvas();
    }
    return costs;
  }

  private void library(int count, Map<Job, Cost> costs) throws IOException {
    Path folder = writeProject(count);
    category();
    costs.put(Job.FIRST, deploy(nifi.url(), folder, count, CREATED));
    costs.put(Job.UNCHANGED, deploy(nifi.url(), folder, count, UNCHANGED));
    costs.put(
        Job.STATUS,
        cost(() -> assertThat(deployer(nifi.url()).status(environment(folder))).hasSize(count)));
    costs.put(Job.CHANGED, deploy(nifi.url(), change(folder, 7), count, UPDATED));
    costs.put(Job.DELAYED, deploy(slow.url(), change(folder, 8), count, UPDATED));
  }

  /**
   * The example keeps no state, so these feeds have a lister. The peer lists the processors, and
   * asks each.
   */
  private void states(int count, Map<Job, Cost> costs) throws IOException {
    Path folder = writeProject(count);
    Sketch flow = new Sketch("ingest");
    flow.processor(
        "List", "ListFile", Map.of("Input Directory", "${config.root}/${metadata.feedName}"));
    flow.queue("listed", "List", "success");
    flow.writeTo(folder.resolve("flows/ingest.json"));
    Files.writeString(folder.resolve("application.properties"), "config.root=" + dir);
    deploy(nifi.url(), folder, count, CREATED);
    costs.put(
        Job.STATE,
        cost(
            () ->
                assertThat(deployer(nifi.url()).states(environment(folder)).show())
                    .hasSize(count)));
    String listing = nifi.root().child("feeds").path() + "/processors?includeDescendantGroups=true";
    costs.put(
        Job.PLAIN_STATE,
        cost(
            () ->
                nifi.get(listing)
                    .path("processors")
                    .forEach(it -> nifi.get("/processors/" + it.path("id").asText() + "/state"))));
  }

  private void commandLine(int count, Map<Job, Cost> costs) throws IOException {
    Path folder = writeProject(count);
    category();
    costs.put(Job.FIRST, command(folder, count, "created sales/", "deploy"));
    assertThat(nifi.get("/flow/parameter-contexts").path("parameterContexts"))
        .as("one for each feed, since the template defers a key")
        .hasSizeGreaterThanOrEqualTo(count);
    costs.put(Job.UNCHANGED, command(folder, 0, "(created|updated) sales/", "deploy"));
    costs.put(Job.CHANGED, command(change(folder, 7), count, "updated sales/", "deploy"));
  }

  private void plain(int count, Map<Job, Cost> costs) throws IOException {
    Map<String, byte[]> files = stamped(count);
    Group category = category();
    List<Group> groups = new ArrayList<>();
    costs.put(
        Job.FIRST,
        cost(() -> files.forEach((name, file) -> groups.add(category.upload(name, file)))));
    costs.put(Job.UNCHANGED, cost(() -> groups.forEach(Group::download)));
    costs.put(Job.CHANGED, putAll(nifi, category, 7));
    costs.put(
        Job.DELAYED, putAll(new NifiClient(slow.url(), HttpClient.newBuilder()), category, 8));
  }

  private void nipyapi(int count, Map<Job, Cost> costs) throws IOException {
    Path folder = Files.createTempDirectory(dir, "flows");
    for (Map.Entry<String, byte[]> file : stamped(count).entrySet()) {
      Files.write(folder.resolve(file.getKey() + ".json"), file.getValue());
    }
    Group category = category();
    costs.put(Job.FIRST, python(nifi.url(), category, "upload", folder.toString()));
    costs.put(Job.UNCHANGED, python(nifi.url(), category, "set", "{}"));
    costs.put(
        Job.CHANGED,
        python(nifi.url(), category, "set", Nifi.JSON.writeValueAsString(twoValues(7))));
    costs.put(
        Job.DELAYED,
        python(slow.url(), category, "set", Nifi.JSON.writeValueAsString(twoValues(8))));
    assertThat(category.all("processors"))
        .filteredOn(it -> it.at("/component/config/properties/environment").asText().equals("new8"))
        .hasSize(count);
  }

  private static Map<String, Map<String, String>> twoValues(int number) {
    return Map.of(
        "Tag",
        Map.of("environment", "new" + number),
        "Pick up files",
        Map.of("Batch Size", "" + number));
  }

  /** Gives the project the same {@link #twoValues}. */
  private static Path change(Path folder, int number) throws IOException {
    Files.writeString(
        folder.resolve("application.properties.override"),
        "environment=new%d\nnifi.getfile.batch_size=%1$d\n".formatted(number));
    return folder;
  }

  /** Times a command, which has to print so many lines that start like this. */
  private Cost command(Path folder, int lines, String start, String... arguments)
      throws IOException {
    return cost(
        () ->
            assertThat(
                    Program.current()
                        .succeeds(folder, arguments)
                        .lines()
                        .filter(it -> it.matches(start + ".*")))
                .hasSize(lines));
  }

  private Cost python(URI url, Group category, String job, String argument) throws IOException {
    long before = nifi.requestsAnswered();
    Process process =
        new ProcessBuilder(
                PYTHON, "../nipyapi_peer.py", url.toString(), category.id(), job, argument)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    String seconds = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Cost(Double.parseDouble(seconds), nifi.requestsAnswered() - before);
  }

  /** Each side finds it on the canvas. */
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
    List<String> inputs = new ArrayList<>(List.of("config.root=" + dir, "AUDIT_DB_PASSWORD="));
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

  private static Deployer deployer(URI url) {
    return Deployer.to(NifiServer.at(url.toString()));
  }

  private Cost deploy(URI url, Path folder, int count, Outcome.Status expected) throws IOException {
    return cost(
        () ->
            assertThat(deployer(url).deploy(environment(folder)))
                .hasSize(count)
                .allMatch(outcome -> outcome.status() == expected && !outcome.failed()));
  }

  /** Their revisions are read before the clock starts. */
  private Cost putAll(NifiClient client, Group category, int number) throws IOException {
    List<JsonNode> processors = category.all("processors");
    return cost(() -> processors.forEach(it -> put(client, it, number)));
  }

  private static void put(NifiClient client, JsonNode processor, int number) {
    Map<String, String> properties =
        twoValues(number).get(processor.at("/component/name").asText());
    if (properties != null) {
      String id = processor.path("id").asText();
      Map<String, ?> component = Map.of("id", id, "config", Map.of("properties", properties));
      client.put(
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

  private static void print(Map<Job, Cost> ours, String peer, Map<Job, Cost> theirs) {
    Sets.intersection(ours.keySet(), theirs.keySet())
        .forEach(job -> row(job, ours.get(job), peer, theirs.get(job)));
  }

  private static void row(Job job, Cost ours, String peer, Cost theirs) {
    System.out.printf(
        "  %-19s %s = %5.2f x %-15s %s%n",
        job.title, ours, ours.seconds() / theirs.seconds(), peer, theirs);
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
