package io.flowstamp.servers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Iterables;
import io.flowstamp.deploy.NifiServer;
import io.flowstamp.deploy.internal.state.RuntimeManifest;
import io.flowstamp.memory.NifiClient;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/**
 * A running server, shared by all tests of the JVM: give groups and parameter contexts names of
 * their own. It talks to NiFi by itself, so that it can check what Flowstamp's client did.
 *
 * <pre>{@code
 * @OnBothServers
 * void movesAFile(Nifi nifi) {
 *   try (Group group = nifi.upload(flowDefinition).start()) {
 *     assertThat(group.awaitFlowFiles("done", 1).get(0).content()).isEqualTo("hello");
 *   }
 * }
 * }</pre>
 */
public final class Nifi extends NifiClient {
  static final ObjectMapper JSON = new ObjectMapper();
  private static final Map<NifiVersion, Nifi> RUNNING = new EnumMap<>(NifiVersion.class);

  private final NifiVersion version;
  final NifiProcess process;

  Nifi(NifiVersion version, NifiProcess process, URI url, HttpClient.Builder http) {
    super(url, http);
    this.process = process;
    this.version = version;
  }

  /** The server of this version, started at first use. */
  public static synchronized Nifi of(NifiVersion version) {
    return RUNNING.computeIfAbsent(
        version, unused -> unchecked(() -> ofItsOwn(version, version.toString())));
  }

  /**
   * Both servers, or the one that the system property {@code nifi} names, as {@code 1} or {@code
   * 2}.
   */
  public static List<Nifi> both() {
    return asked().stream().map(Nifi::of).toList();
  }

  /** The newer of {@link #both}, for a test that takes too long to run twice. */
  public static Nifi last() {
    return of(Iterables.getLast(asked()));
  }

  private static List<NifiVersion> asked() {
    return Stream.of(NifiVersion.values())
        .filter(version -> version.toString().startsWith(System.getProperty("nifi", "")))
        .toList();
  }

  /** A further server, in a folder of this name, for a test that would be in the way of others. */
  public static Nifi ofItsOwn(NifiVersion version, String name)
      throws IOException, InterruptedException {
    return start(version, NifiProcess.emptyHome(name), NifiProcess.freePort());
  }

  private static Nifi start(NifiVersion version, Path home, int port)
      throws IOException, InterruptedException {
    Map<String, String> settings = TestNar.install(home);
    settings.put("nifi.web.http.port", String.valueOf(port));
    NifiProcess process = NifiProcess.configure(version, home, settings);
    process.start();
    URI url = URI.create("http://127.0.0.1:" + port);
    return new Nifi(version, process, url, HttpClient.newBuilder());
  }

  /** Shuts this server down, and starts NiFi 2 on its {@code flow.json.gz}, at the same address. */
  public Nifi upgrade() throws IOException, InterruptedException {
    awaitSave();
    process.stop();
    Path home = NifiProcess.emptyHome(home().getFileName() + "-2");
    Files.copy(home().resolve("flow.json.gz"), home.resolve("flow.json.gz"));
    Nifi upgraded = start(NifiVersion.V2, home, url().getPort());
    eventually(upgraded::root);
    return upgraded;
  }

  /** Ends a server that a test has to itself. */
  public void kill() {
    process.kill();
  }

  /** Its working folder. */
  public Path home() {
    return process.home();
  }

  /** Shuts these servers down, and starts them at their addresses with their flows and state. */
  public static void restart(List<Nifi> servers) throws IOException, InterruptedException {
    for (Nifi nifi : servers) {
      nifi.awaitSave();
      nifi.process.stop();
    }
    NifiProcess.startAll(servers.stream().map(nifi -> nifi.process).toList());
    servers.forEach(nifi -> eventually(nifi::root));
  }

  /** NiFi saves its flow a moment after each change, and not when it shuts down. */
  private void awaitSave() {
    String last = UUID.randomUUID().toString();
    edit(root().path(), Map.of("comments", last));
    Path flow = process.home().resolve("flow.json.gz");
    eventually(
        () -> {
          try (InputStream in = new GZIPInputStream(Files.newInputStream(flow))) {
            assertThat(new String(in.readAllBytes(), UTF_8).contains(last)).isTrue();
          } catch (IOException e) {
            throw new AssertionError("the flow is being written", e);
          }
        });
  }

  /** Repeats assertions until they hold, for at most a minute. */
  public static void eventually(ThrowingRunnable assertions) {
    Awaitility.await()
        .atMost(Duration.ofMinutes(1))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(200))
        .untilAsserted(assertions);
  }

  public NifiVersion version() {
    return version;
  }

  /** The folder of NiFi's own NARs. */
  public Path lib() {
    return version.lib();
  }

  /** The descriptors of every type. A plain request fails if it overlaps another. */
  public byte[] runtimeManifest() {
    return RuntimeManifest.read(NifiServer.at(url().toString()).connect()).bytes();
  }

  /** How many requests the server has answered since it started, by its own log. */
  public long requestsAnswered() throws IOException {
    try (Stream<String> log = Files.lines(process.log(), ISO_8859_1)) {
      return log.filter(line -> line.contains(" RequestLog ")).count();
    }
  }

  /** The top of the canvas. */
  public Group root() {
    return new Group(this, get("/process-groups/root").path("id").asText());
  }

  /** Uploads a flow definition as a new group on the canvas. */
  public Group upload(byte[] flowDefinition) {
    return root().upload(UUID.randomUUID().toString(), flowDefinition);
  }

  static <T> T unchecked(Callable<T> action) {
    try {
      return action.call();
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }

  @Override
  public String toString() {
    return "NiFi " + version;
  }
}
