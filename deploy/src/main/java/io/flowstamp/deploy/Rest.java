package io.flowstamp.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** NiFi's REST API. Paths start below {@code /nifi-api/}; each failure says what to do about it. */
final class Rest {
  private static final String JSON = "application/json";
  private static final String NOT_NIFI = "this does not answer as NiFi does; check the address";

  private final URI url;
  private final HttpClient http;
  private final Duration timeout;
  private final @Nullable String token;

  Rest(URI url, HttpClient http, Duration timeout, @Nullable String token) {
    this.url = url;
    this.http = http;
    this.timeout = timeout;
    this.token = token;
  }

  static boolean isToken(String text) {
    return text.matches("\\p{Graph}+");
  }

  /** Trades a login form for a token. */
  String token(String form) {
    var answer = send("POST", "access/token", "application/x-www-form-urlencoded", form);
    if (List.of(400, 401, 403).contains(answer.statusCode()) && !isPage(answer)) {
      throw failure("the login was refused; check the user name and password");
    }
    String text = new String(body(answer), UTF_8).strip();
    if (!isToken(text)) {
      throw failure(NOT_NIFI);
    }
    return text;
  }

  byte[] bytes(String path) {
    return body(send("GET", path, JSON, ""));
  }

  ObjectNode get(String path) {
    return json(bytes(path));
  }

  /** Reads something that may have been deleted. */
  Optional<JsonNode> find(String path) {
    HttpResponse<byte[]> answer = send("GET", path, JSON, "");
    return answer.statusCode() == 404 ? Optional.empty() : Optional.of(json(body(answer)));
  }

  ObjectNode post(String path, Object entity) {
    return json(body(send("POST", path, JSON, Json.of(entity).toString())));
  }

  ObjectNode put(String path, Object entity) {
    return json(body(send("PUT", path, JSON, Json.of(entity).toString())));
  }

  /** Creates a component with these fields. */
  ObjectNode create(String path, Object component) {
    return post(path, Map.of("revision", Map.of("version", 0), "component", component));
  }

  /** Changes only the given fields: what was read holds masks that would overwrite the secrets. */
  void edit(String path, ObjectNode fields) {
    JsonNode entity = get(path);
    fields.set("id", entity.path("id"));
    put(path, Map.of("revision", entity.path("revision"), "component", fields));
  }

  void delete(String path) {
    body(send("DELETE", path + "?version=" + get(path).at("/revision/version").asLong(), JSON, ""));
  }

  /** Submits one of NiFi's background requests, and waits for its end. */
  void complete(String requests, Supplier<Object> entity, String what) {
    String failed = attempt(requests, entity.get(), what);
    // A request that a killed run left behind may have been at work on the same components.
    if (failed.contains("Invalid Revision")) {
      failed = attempt(requests, entity.get(), what);
    }
    if (!failed.isEmpty()) {
      throw failure("NiFi could not " + what + ": " + failed);
    }
  }

  /** Returns why the request failed; empty if it did not. */
  private String attempt(String requests, Object entity, String what) {
    // Only the path is taken: behind a proxy, NiFi may not know its own address.
    String path =
        post(requests, entity).at("/request/uri").asText().replaceFirst(".*/nifi-api/", "");
    boolean done = await(() -> get(path).at("/request/complete").asBoolean());
    // Deleting also cancels a request that is still at work.
    JsonNode request = json(body(send("DELETE", path, JSON, ""))).path("request");
    if (!done) {
      throw timedOut("waiting for NiFi to " + what);
    }
    return Json.text(request, "failureReason");
  }

  /** Polls until the condition holds, and tells whether it did within the time-out. */
  boolean await(BooleanSupplier condition) {
    long start = System.nanoTime();
    for (long pause = 5; !condition.getAsBoolean(); pause = Math.min(2 * pause, 250)) {
      if (System.nanoTime() - start > timeout.toNanos()) {
        return false;
      }
      try {
        Thread.sleep(pause);
      } catch (InterruptedException e) {
        throw interrupted();
      }
    }
    return true;
  }

  FlowstampException timedOut(String doing) {
    return failure(
        "timed out after %s %s; try again, or allow more time"
            .formatted(
                timeout.toMillisPart() == 0
                    ? timeout.toSeconds() + " s"
                    : timeout.toMillis() + " ms",
                doing));
  }

  private HttpResponse<byte[]> send(String method, String path, String type, String body) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url + "/nifi-api/" + path))
            .header("Content-Type", type)
            .method(
                method, body.isEmpty() ? BodyPublishers.noBody() : BodyPublishers.ofString(body));
    if (token != null) {
      request.header("Authorization", "Bearer " + token);
    }
    // A request's own time-out ends at the headers; this one covers the body too.
    Future<HttpResponse<byte[]>> answer =
        http.sendAsync(request.build(), BodyHandlers.ofByteArray());
    try {
      return answer.get(timeout.toMillis(), MILLISECONDS);
    } catch (ExecutionException e) {
      throw failure(unreachable(Throwables.getCausalChain(e), Throwables.getRootCause(e)));
    } catch (TimeoutException e) {
      throw timedOut("waiting for the answer to " + method + " " + path);
    } catch (InterruptedException e) {
      throw interrupted();
    } finally {
      answer.cancel(true);
    }
  }

  private static String unreachable(List<Throwable> causes, Throwable root) {
    if (causes.stream().anyMatch(CertificateException.class::isInstance)) {
      return "the server's certificate is not trusted (%s); name its authority with --ca, and use a host name that it lists"
          .formatted(root.getMessage());
    }
    if (causes.stream().anyMatch(ConnectException.class::isInstance)) {
      return "cannot connect; check the host and port, and that NiFi is running";
    }
    String failed =
        causes.stream().anyMatch(SSLException.class::isInstance) ? "TLS" : "the connection";
    return "%s failed (%s); check http or https in the address, and any client certificate"
        .formatted(failed, root.getMessage());
  }

  private byte[] body(HttpResponse<byte[]> answer) {
    int status = answer.statusCode();
    if (status / 100 == 2) {
      return answer.body();
    }
    String said = isPage(answer) ? "" : new String(answer.body(), UTF_8).strip();
    String advice =
        switch (status) {
          case 301, 302, 303, 307, 308 -> "redirects are not followed; give NiFi's own address";
          case 401 ->
              "the login is missing, expired or refused; give a token, a user name and password, or a client certificate";
          case 403 -> "this user lacks a permission; add it to NiFi's policies";
          case 409 -> "NiFi's present state does not allow this; mend that and deploy again";
          default -> said.isEmpty() ? NOT_NIFI : "NiFi refused the request";
        };
    HttpRequest request = answer.request();
    throw failure(
        "%s (%d for %s %s)%s"
            .formatted(
                advice,
                status,
                request.method(),
                request.uri().getPath(),
                said.isEmpty() || status == 401 ? "" : "\n" + said));
  }

  private static boolean isPage(HttpResponse<?> answer) {
    return Ascii.toLowerCase(answer.headers().firstValue("Content-Type").orElse(""))
        .contains("html");
  }

  private ObjectNode json(byte[] body) {
    return Json.read(body, Kind.SERVER_FAILURE, url.toString(), NOT_NIFI);
  }

  private FlowstampException interrupted() {
    Thread.currentThread().interrupt();
    return failure("interrupted; the next run completes the deployment");
  }

  private FlowstampException failure(String message) {
    return new FlowstampException(Kind.SERVER_FAILURE, url.toString(), message);
  }
}
