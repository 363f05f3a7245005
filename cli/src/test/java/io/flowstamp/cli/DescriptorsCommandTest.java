package io.flowstamp.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DescriptorsCommandTest extends Project {
  private HttpServer server;
  private volatile String answer =
      """
      {"runtimeManifest": {"version": "2.3.0", "bundles": [{"group": "org.apache.nifi", "artifact": "a",
        "version": "2.3.0", "componentManifest": {"processors": [{"type": "a.Get"}]}}]}}""";

  @BeforeEach
  void serveAManifest() throws IOException {
    server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext(
        "/nifi-api/flow/",
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(answer.getBytes(UTF_8));
          }
        });
    server.start();
    file("flowstamp.yaml", "name: acme", "environments: {prod: {url: '" + url() + "'}}");
    flow("flows/load.json", processor("a.Gone", "Old", Map.of()));
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  private String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  @Test
  void savesWhereCheckThenLooks() {
    assertThat(Run.of("check", "--project", dir).status()).isZero();
    assertThat(Run.of("descriptors", "--project", dir).err())
        .endsWith("nifi/prod.json.gz: 1 type\n");
    assertThat(Run.of("descriptors", "--project", dir).err()).endsWith("as before\n");
    assertThat(Run.of("check", "--project", dir).out()).contains("unknown-type");

    answer = "<html>Please log in</html>";
    assertThat(Run.of("descriptors", "--project", dir).status()).isEqualTo(1);
    assertThat(Run.of("check", "--project", dir).out()).contains("unknown-type");
  }

  @Test
  void needsNoProjectAndWritesOverNoOtherFile() {
    assertThat(Run.of("descriptors", "--url", url(), "-o", dir.resolve("m.json")).status())
        .isZero();
    assertThat(dir.resolve("m.json")).hasContent(answer);

    Run run = Run.of("descriptors", "--url", url(), "-o", dir.resolve("flows/load.json"));
    assertThat(run.err()).contains("holds no manifest");
    assertThat(dir.resolve("flows/load.json")).content().contains("a.Gone");
  }
}
