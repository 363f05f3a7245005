package io.flowstamp.deploy.internal.rest;

import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Single exchanges with NiFi as a user, who logs in when first needed and when a token expires. */
final class Session {
  private final Transport transport;

  private final @Nullable Login login;
  private String token = "";

  Session(Transport transport, @Nullable Login login) {
    this.transport = transport;

    this.login = login;
  }

  /** One with another server, to which no login of this one goes. */
  Session withoutLogin(URI other) {
    return new Session(transport.toStranger(other), null);
  }

  /** Sends JSON, or nothing if it is empty. */
  Answer send(String method, String path, String json, Duration timeout) {
    HttpRequest.Builder request =
        transport
            .api(path)
            .header("Content-Type", "application/json")
            .method(
                method, json.isEmpty() ? BodyPublishers.noBody() : BodyPublishers.ofString(json));
    if (method.equals("GET")) {
      // The answers to writes are too small to gain from it.
      request.header("Accept-Encoding", "gzip");
    }
    if (login == null) {
      return transport.send(request, timeout);
    }
    String used = tokenAfter("", login, timeout);
    Answer answer = transport.send(bearing(request, used), timeout);
    if (answer.status() != 401) {
      return answer;
    }
    // NiFi did not act on what it answered with 401, so any request may go again.
    String renewed = tokenAfter(used, login, timeout);
    return renewed.equals(used) ? answer : transport.send(bearing(request, renewed), timeout);
  }

  /** Threads that find the same token spent log in once between them. */
  private synchronized String tokenAfter(String spent, Login login, Duration timeout) {
    if (token.equals(spent)) {
      token = login.fetch(transport, timeout);
    }
    return token;
  }

  private static HttpRequest.Builder bearing(HttpRequest.Builder request, String token) {
    return request.setHeader("Authorization", "Bearer " + token);
  }
}
