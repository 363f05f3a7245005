package io.flowstamp.memory;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Throwables;
import com.google.common.net.InetAddresses;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A NiFi 2.3.0 that answers the REST API on loopback, and starts in milliseconds. No data flows in
 * it: queues, state, counts and bulletins are what a test sets. Components are given by their id or
 * their REST path. What it inherits from {@link NifiClient} is neither noted nor intercepted.
 *
 * <pre>{@code
 * @AutoClose MemoryNifi nifi = MemoryNifi.start();
 *
 * Deployer.to(NifiServer.at(nifi.url().toString())).deploy(environment);
 * nifi.setStoredState(nifi.pathOf("feeds", "sales", "orders", "List"), Map.of("last", "7"));
 * }</pre>
 */
public final class MemoryNifi extends NifiClient implements AutoCloseable {
  /** All that the server held at one moment. */
  public static final class Snapshot {
    private final Flow flow;

    private Snapshot(Flow flow) {
      this.flow = flow;
    }
  }

  static {
    // Otherwise each answer waits some 40 ms for the acknowledgement of its headers.
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Api api = new Api();
  private final List<Request> requests = new CopyOnWriteArrayList<>();
  private volatile Function<Request, Fate> fates = request -> Fate.PASSED;
  private volatile Consumer<Request> observer = request -> {};
  private Flow flow = new Flow(new Types());

  private MemoryNifi(HttpServer server) {
    super(URI.create("http://127.0.0.1:" + server.getAddress().getPort()), HttpClient.newBuilder());
    this.server = server;
  }

  /** A server with an empty canvas, on a free port. */
  public static MemoryNifi start() {
    try {
      MemoryNifi nifi =
          new MemoryNifi(
              HttpServer.create(new InetSocketAddress(InetAddresses.forString("127.0.0.1"), 0), 0));
      nifi.server.createContext("/nifi-api/", nifi::serve);
      nifi.server.setExecutor(nifi.threads);
      nifi.server.start();
      return nifi;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The requests since this was last asked, whatever became of them. */
  public synchronized List<Request> takeRequests() {
    List<Request> taken = List.copyOf(requests);
    requests.clear();
    return taken;
  }

  /** Asks for the fate of each request before it arrives. The function may use this server. */
  public void intercept(Function<Request, Fate> fates) {
    this.fates = fates;
  }

  /**
   * Tells of each request that has arrived, before any other does. The observer may take a
   * snapshot, but send no request.
   */
  public void afterEach(Consumer<Request> observer) {
    this.observer = observer;
  }

  /** What the server holds now, which is also what a client leaves that is killed now. */
  public synchronized Snapshot snapshot() {
    return new Snapshot(flow.copy());
  }

  /** Goes back to an earlier moment. */
  public synchronized void restore(Snapshot snapshot) {
    flow = snapshot.flow.copy();
  }

  /** Lets so many FlowFiles wait in a connection. */
  public synchronized void setQueued(String connection, int count) {
    component(connection).queued = count;
  }

  /** Sets the state that a processor or service has stored. */
  public synchronized void setStoredState(String component, Map<String, String> state) {
    component(component).state = Map.copyOf(state);
  }

  /** Sets how many FlowFiles went in and out in the last five minutes. */
  public synchronized void setCounts(String component, int in, int out) {
    component(component).flowFilesIn = in;
    component(component).flowFilesOut = out;
  }

  /** Adds a point to the status history, with metrics such as {@code outputCount}. */
  public synchronized void addStatusPoint(
      String component, Instant time, Map<String, Integer> metrics) {
    JsonNode point = Json.of("timestamp", time.toEpochMilli(), "statusMetrics", metrics);
    flow.points.merge(
        component(component).id,
        List.of(point),
        (old, added) -> Stream.concat(old.stream(), added.stream()).toList());
  }

  /** Has a component log at a level such as {@code ERROR}. */
  public synchronized void addBulletin(String component, String level, String message) {
    new Reports(flow).post(component(component), level, message);
  }

  /** The value that a property has for its component: unmasked, and with its parameters in it. */
  public synchronized Optional<String> valueInUse(String component, String property) {
    Component it = component(component);
    return Optional.ofNullable(flow.types.values(it).get(property))
        .map(value -> flow.resolved(it, value));
  }

  /** How often a component has been started or enabled. */
  public synchronized int starts(String component) {
    return component(component).starts;
  }

  /**
   * A line for each component in a group, sorted, with all that decides what it does: settings,
   * values in use, ends, queue, stored state and whether it runs. Names stand for ids, and places
   * on the canvas are left out, so that two ways to the same flow give the same lines.
   */
  public synchronized List<String> outline(String group) {
    return new Outline(flow).of(component(group));
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }

  private Component component(String idOrPath) {
    return flow.get(idOrPath.substring(idOrPath.lastIndexOf('/') + 1));
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      Request request =
          new Request(
              exchange.getRequestMethod(),
              exchange.getRequestURI().toString().replaceFirst("^.*?/nifi-api", ""),
              new String(exchange.getRequestBody().readAllBytes(), UTF_8));
      Reply reply =
          AGENT.equals(exchange.getRequestHeaders().getFirst("User-Agent"))
              ? answer(request)
              : underTest(request);
      if (reply.status() != 0) {
        byte[] body = reply.body().getBytes(UTF_8);
        exchange.sendResponseHeaders(reply.status(), body.length);
        exchange.getResponseBody().write(body);
      }
    }
  }

  private Reply underTest(Request request) {
    Fate fate = fates.apply(request);
    Reply reply = new Reply(fate.status(), "intercepted");
    synchronized (this) {
      requests.add(request);
      if (fate.arrives()) {
        Reply own = answer(request);
        observer.accept(request);
        reply = fate.equals(Fate.PASSED) ? own : reply;
      }
    }
    return reply;
  }

  private synchronized Reply answer(Request request) {
    try {
      return new Reply(200, api.answer(flow, request).toString());
    } catch (Refusal e) {
      return new Reply(e.status, String.valueOf(e.getMessage()));
    } catch (RuntimeException e) {
      // A 500 would be tried again until the client's time-out.
      return new Reply(400, Throwables.getStackTraceAsString(e));
    }
  }
}
