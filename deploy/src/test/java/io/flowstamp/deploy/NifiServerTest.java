package io.flowstamp.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import io.flowstamp.problem.FlowstampException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Connecting and logging in, against a stand-in on loopback. */
class NifiServerTest {
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private HttpServer mock;
  private NifiServer server;

  @BeforeEach
  void listen() throws IOException {
    mock = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    mock.start();
    server = NifiServer.at("http://127.0.0.1:" + mock.getAddress().getPort());
  }

  @AfterEach
  void stop() {
    mock.stop(0);
  }

  private void answer(String path, int status, Map<String, String> headers, String body) {
    HttpHandler handler =
        exchange -> {
          requests.add(
              String.join(
                  " ",
                  exchange.getRequestMethod(),
                  exchange.getRequestURI().getPath(),
                  exchange.getRequestHeaders().getFirst("Authorization"),
                  exchange.getRequestHeaders().getFirst("Cookie"),
                  new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
          headers.forEach(exchange.getResponseHeaders()::add);
          exchange.sendResponseHeaders(status, 0);
          exchange.getResponseBody().write(body.getBytes(UTF_8));
          exchange.close();
        };
    mock.createContext("/nifi-api/" + path, handler);
  }

  private static void fails(NifiServer server, String... words) {
    assertThatThrownBy(() -> server.connect().get("flow/about"))
        .isInstanceOf(FlowstampException.class)
        .hasMessageContainingAll(words)
        .hasMessageContaining(server.toString())
        .hasMessageNotContainingAny("s3cret", "<html>", "Exception");
  }

  @ParameterizedTest
  @CsvSource({
    "http://127.0.0.1:8080/, http://127.0.0.1:8080",
    "http://127.0.0.1:8080/nifi-api, http://127.0.0.1:8080",
    "https://localhost:8443/nifi/#/process-groups/root, https://localhost:8443",
    "https://localhost/behind/proxy/nifi/, https://localhost/behind/proxy",
    "https://nifi, https://nifi"
  })
  void takesAddressesAsPeopleCopyThem(String given, String meant) {
    assertThat(NifiServer.at(given)).hasToString(meant);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "localhost:8080",
        "ftp://localhost",
        "http://me:s3cret@localhost",
        "http://local host",
        "http://localhost:99999"
      })
  void refusesOtherAddressesWithoutQuotingThem(String given) {
    assertThatThrownBy(() -> NifiServer.at(given))
        .hasMessageContaining("must look like https://host:8443")
        .hasMessageNotContaining("s3cret");
  }

  /** This only reads the address: nothing is looked up or sent. */
  @ParameterizedTest
  @CsvSource({
    "http://127.0.0.1, true",
    "http://LOCALHOST, true",
    "http://[::1]:80, true",
    "https://nifi.invalid, true",
    "http://nifi.invalid, false",
    "http://127.0.0.1.invalid, false"
  })
  void onlyHttpsAndLoopbackAreConfidential(String url, boolean confidential) {
    assertThat(NifiServer.at(url).confidential()).isEqualTo(confidential);
  }

  @Test
  void aLoginIsTradedForATokenAndNoCookieIsKept() {
    answer("access/token", 201, Map.of("Set-Cookie", "session=1; Path=/"), "abc.def");
    answer("flow/about", 200, Map.of(), "{}");
    server.login("a b", "&é=").connect().get("flow/about");
    assertThat(requests)
        .containsExactly(
            "POST /nifi-api/access/token null null username=a+b&password=%26%C3%A9%3D",
            "GET /nifi-api/flow/about Bearer abc.def null ");
  }

  @Test
  void aRefusedLoginDoesNotRepeatWhatTheServerSaid() {
    answer("access/token", 400, Map.of(), "s3cret is wrong");
    fails(server.login("me", "s3cret"), "login was refused");
    answer("flow/about", 401, Map.of(), "s3cret has expired");
    fails(server.token("s3cret"), "expired or refused");
    assertThatThrownBy(() -> server.token("Bearer s3cret"))
        .hasMessageContaining("one word")
        .hasMessageNotContaining("s3cret");
  }

  @Test
  void aRedirectIsNotFollowed() {
    answer("flow/about", 302, Map.of("Location", "/nifi-api/elsewhere"), "");
    answer("elsewhere", 200, Map.of(), "{}");
    fails(server.token("s3cret"), "redirects are not followed");
    assertThat(requests).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {200, 404})
  void anotherWebServerIsToldFromNifi(int status) {
    answer("", status, Map.of("Content-Type", "text/html"), "<html> hello </html>");
    fails(server, "does not answer as NiFi does");
    fails(server.login("me", "s3cret"), "does not answer as NiFi does");
  }

  @Test
  void aConflictGivesNifisReason() {
    answer("flow/about", 409, Map.of(), "Node is disconnected");
    fails(server, "409", "present state", "Node is disconnected");
  }

  @Test
  void aClosedPortIsExplained() throws IOException {
    int port;
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = socket.getLocalPort();
    }
    fails(NifiServer.at("http://127.0.0.1:" + port), "cannot connect", "check the host and port");
  }

  @Test
  void anAnswerThatStallsHalfWayTimesOut() {
    mock.createContext("/", exchange -> exchange.sendResponseHeaders(200, 100));
    fails(server.timeout(Duration.ofMillis(200)), "timed out after 200 ms", "GET flow/about");
  }

  @Test
  void aBackgroundRequestThatNeverEndsIsCancelled() {
    answer("jobs", 200, Map.of(), "{\"request\": {\"uri\": \"" + server + "/nifi-api/jobs/1\"}}");
    Rest rest = server.timeout(Duration.ofSeconds(1)).connect();
    assertThatThrownBy(() -> rest.complete("jobs", Map::of, "do it"))
        .hasMessageContaining("timed out after 1 s waiting for NiFi to do it");
    assertThat(requests).last().asString().startsWith("DELETE /nifi-api/jobs/1");
  }

  @Test
  void filesThatHoldNoCertificateAreRefused(@TempDir Path dir) throws IOException {
    Path text = Files.writeString(dir.resolve("text.pem"), "hello");
    Path empty = Files.writeString(dir.resolve("empty.pem"), "");
    assertThatThrownBy(() -> server.trusting(text)).hasMessageContainingAll("text.pem", "PEM");
    assertThatThrownBy(() -> server.trusting(empty)).hasMessageContainingAll("empty.pem", "PEM");
    assertThatThrownBy(() -> server.trusting(dir.resolve("none")))
        .hasMessageContaining("no such file");
    assertThatThrownBy(() -> server.clientCertificate(text, "")).hasMessageContaining("PKCS #12");
  }
}
