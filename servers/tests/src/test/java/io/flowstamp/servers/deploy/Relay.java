package io.flowstamp.servers.deploy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Passes requests on to a server, and notes those that write. After a given number of them it goes
 * dead without answering, which for the server is just what a killed client looks like.
 */
final class Relay implements AutoCloseable {
  final List<String> writes = new CopyOnWriteArrayList<>();
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final HttpServer server;
  private final URI target;
  private final int lastWrite;

  Relay(URI target, int lastWrite) throws IOException {
    System.setProperty("sun.net.httpserver.nodelay", "true");
    this.target = target;
    this.lastWrite = lastWrite;
    server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext("/", this::pass);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  boolean dead() {
    return writes.size() >= lastWrite;
  }

  private void pass(HttpExchange exchange) throws IOException {
    try (exchange) {
      if (dead()) {
        return;
      }
      String method = exchange.getRequestMethod();
      HttpRequest request =
          HttpRequest.newBuilder(target.resolve(exchange.getRequestURI()))
              .header("Content-Type", "application/json")
              .method(method, BodyPublishers.ofByteArray(exchange.getRequestBody().readAllBytes()))
              .build();
      HttpResponse<byte[]> answer = client.sendAsync(request, BodyHandlers.ofByteArray()).join();
      if (!method.equals("GET")) {
        writes.add(method + " " + exchange.getRequestURI());
      }
      if (!dead()) {
        exchange.sendResponseHeaders(answer.statusCode(), answer.body().length);
        exchange.getResponseBody().write(answer.body());
      }
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
