package io.flowstamp.servers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.util.Comparator.reverseOrder;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A NiFi that listens on 127.0.0.1, keeps everything in one folder, and ends when this JVM does.
 */
public final class NifiProcess {
  static final Duration STARTUP = Duration.ofMinutes(5);

  private final NifiVersion version;
  private final Path home;
  private volatile @Nullable Process process;

  private NifiProcess(NifiVersion version, Path home) {
    this.version = version;
    this.home = home;
  }

  /**
   * Starts a server to try things on: {@code [1|2|cluster] [PORT]}, by default NiFi 2 on port 8080.
   * Port 0 is any free one.
   */
  public static void main(String[] args) throws IOException, InterruptedException {
    String what = args.length > 0 ? args[0] : "2";
    int given = args.length > 1 ? Integer.parseInt(args[1]) : 8080;
    int port = given == 0 ? freePort() : given;
    List<NifiProcess> nodes =
        what.equals("cluster")
            ? ClusterNodes.configure("local", List.of(port, port + 1), Map.of())
            : List.of(
                configure(
                    NifiVersion.valueOf("V" + what),
                    emptyHome("local-" + port),
                    Map.of("nifi.web.http.port", String.valueOf(port))));
    startAll(nodes);
    for (NifiProcess node : nodes) {
      System.out.printf(
          "NiFi %s is at http://127.0.0.1:%d and logs to %s. Ctrl-C stops it.%n",
          node.version, port++, node.log());
    }
    requireNonNull(nodes.get(0).process).waitFor();
  }

  /** The working folder of the server with this name, cleared of its last run. */
  static Path emptyHome(String name) throws IOException {
    Path home = NifiVersion.CLASSES.resolveSibling("run").resolve(name);
    if (Files.exists(home)) {
      try (Stream<Path> files = Files.walk(home)) {
        for (Path file : files.sorted(reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
    return Files.createDirectories(home);
  }

  /** Starts these servers side by side, and waits until all answer. */
  static void startAll(List<NifiProcess> servers) throws IOException, InterruptedException {
    for (NifiProcess server : servers) {
      server.launch();
    }
    for (NifiProcess server : servers) {
      server.awaitStart();
    }
  }

  /** Starts the server on the flow and state of its last start, and waits until it answers. */
  void start() throws IOException, InterruptedException {
    startAll(List.of(this));
  }

  /** Shuts the server down in good order. */
  void stop() {
    Process running = requireNonNull(process);
    // Process.destroy would also close its standard input, which halts it.
    running.toHandle().destroy();
    running.onExit().join();
  }

  /** Ends the server as a power cut would. */
  void kill() {
    if (process != null) {
      process.destroyForcibly().onExit().join();
    }
  }

  Path home() {
    return home;
  }

  Path log() {
    return home.resolve("nifi.log");
  }

  private void launch() throws IOException {
    if (Files.exists(log())) {
      Files.move(log(), home.resolve("earlier.log"), REPLACE_EXISTING);
    }
    process =
        version
            .java(
                List.of(),
                "-Dnifi.properties.file.path=nifi.properties",
                "-Dlogback.configurationFile=logback.xml",
                "-Dorg.apache.nifi.management.server.address=127.0.0.1:" + freePort(),
                "-Dzookeeper.admin.enableServer=false",
                Boot.class.getName(),
                version.name())
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log().toFile())
            .start();
  }

  private void awaitStart() throws IOException, InterruptedException {
    Instant deadline = Instant.now().plus(STARTUP);
    while (!Files.readString(log(), ISO_8859_1).contains("Started Application")) {
      if (!requireNonNull(process).isAlive() || Instant.now().isAfter(deadline)) {
        kill();
        throw new IOException("NiFi " + version + " did not start: see " + log());
      }
      Thread.sleep(200);
    }
  }

  /** A loopback port that nothing listens on. */
  static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  private static synchronized void packStandardNar() throws IOException, InterruptedException {
    Path lib = NifiVersion.V2.lib();
    Path nar = lib.resolve("nifi-standard-nar-" + NifiVersion.V2 + ".nar");
    if (Files.exists(nar)) {
      return;
    }
    Path jars = lib.resolveSibling("processors");
    Path parents = lib.resolveSibling("parents/META-INF/bundled-dependencies");
    Path log = lib.resolveSibling("packing.log");
    ProcessBuilder packer =
        NifiVersion.V2.java(
            List.of(parents, jars), StandardNar.class.getName(), jars.toString(), nar.toString());
    if (packer.redirectErrorStream(true).redirectOutput(log.toFile()).start().waitFor() != 0) {
      throw new IOException("Cannot pack " + nar + ":\n" + Files.readString(log));
    }
  }

  /** A server in this folder, with further {@code nifi.properties}, that is yet to be started. */
  static NifiProcess configure(NifiVersion version, Path home, Map<String, String> settings)
      throws IOException, InterruptedException {
    if (version == NifiVersion.V2) {
      packStandardNar();
    }
    for (String name : List.of("state.xml", "logback.xml")) {
      try (InputStream in = resource(name)) {
        Files.copy(in, home.resolve(name));
      }
    }
    Properties all = new Properties();
    try (InputStream in = resource("nifi.properties")) {
      all.load(in);
    }
    all.put("nifi.nar.library.directory", version.lib().toString());
    Path bundles = Files.createDirectories(NifiVersion.CLASSES.resolveSibling("bundles"));
    all.put("nifi.nar.library.directory.bundles", bundles.toString());
    all.put(
        "nifi.flow.configuration.file",
        version == NifiVersion.V1 ? "./flow.xml.gz" : "./flow.json.gz");
    all.putAll(settings);
    try (OutputStream out = Files.newOutputStream(home.resolve("nifi.properties"))) {
      all.store(out, null);
    }
    NifiProcess server = new NifiProcess(version, home);
    Runtime.getRuntime().addShutdownHook(new Thread(server::kill));
    return server;
  }

  private static InputStream resource(String name) {
    return requireNonNull(NifiProcess.class.getResourceAsStream(name));
  }
}
