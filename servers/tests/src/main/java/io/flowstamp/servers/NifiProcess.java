package io.flowstamp.servers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.APPEND;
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

/** A NiFi with an empty canvas that listens on 127.0.0.1, and ends when this JVM does. */
public final class NifiProcess {
  private static final Duration STARTUP = Duration.ofMinutes(5);

  private NifiProcess() {}

  /** Starts a server to try things on: {@code [1|2] [PORT]}, by default NiFi 2 on port 8080. */
  public static void main(String[] args) throws IOException, InterruptedException {
    NifiVersion version = NifiVersion.valueOf("V" + (args.length > 0 ? args[0] : "2"));
    String port = args.length > 1 ? args[1] : "8080";
    Path home = emptyHome("local-" + port);
    Process process = start(version, home, Map.of("nifi.web.http.port", port));
    System.out.printf(
        "NiFi %s is at http://127.0.0.1:%s and logs to %s. Ctrl-C stops it.%n",
        version, port, home.resolve("nifi.log"));
    process.waitFor();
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

  /** Starts a server with further {@code nifi.properties}, and waits until it answers. */
  static Process start(NifiVersion version, Path home, Map<String, String> settings)
      throws IOException, InterruptedException {
    if (version == NifiVersion.V2) {
      packStandardNar();
    }
    configure(version, home, settings);
    Path log = home.resolve("nifi.log");
    Process process =
        version
            .java(
                List.of(),
                "-Dnifi.properties.file.path=nifi.properties",
                "-Dlogback.configurationFile=logback.xml",
                "-Dorg.apache.nifi.management.server.address=127.0.0.1:" + freePort(),
                Boot.class.getName(),
                version.name())
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> process.destroyForcibly().onExit().join()));
    Instant deadline = Instant.now().plus(STARTUP);
    while (!Files.readString(log, ISO_8859_1).contains("Started Application")) {
      if (!process.isAlive() || Instant.now().isAfter(deadline)) {
        process.destroyForcibly();
        throw new IOException("NiFi " + version + " did not start: see " + log);
      }
      Thread.sleep(200);
    }
    return process;
  }

  /** A loopback port that nothing listens on. */
  static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  private static void packStandardNar() throws IOException, InterruptedException {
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

  private static void configure(NifiVersion version, Path home, Map<String, String> settings)
      throws IOException {
    for (String name : List.of("nifi.properties", "state.xml", "logback.xml")) {
      try (InputStream in = requireNonNull(NifiProcess.class.getResourceAsStream(name))) {
        Files.copy(in, home.resolve(name));
      }
    }
    Properties own = new Properties();
    own.put("nifi.nar.library.directory", version.lib().toString());
    Path bundles = Files.createDirectories(NifiVersion.CLASSES.resolveSibling("bundles"));
    own.put("nifi.nar.library.directory.bundles", bundles.toString());
    own.put(
        "nifi.flow.configuration.file",
        version == NifiVersion.V1 ? "./flow.xml.gz" : "./flow.json.gz");
    own.putAll(settings);
    try (OutputStream out = Files.newOutputStream(home.resolve("nifi.properties"), APPEND)) {
      own.store(out, null);
    }
  }
}
