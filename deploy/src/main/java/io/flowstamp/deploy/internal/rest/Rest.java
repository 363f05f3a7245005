package io.flowstamp.deploy.internal.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Comparators;
import io.flowstamp.deploy.internal.rest.ServerException.Reason;
import io.flowstamp.internal.input.Addresses;
import io.flowstamp.problem.Kind;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * NiFi's REST API. Paths start below {@code /nifi-api/}. Failures that may pass are tried again, so
 * a {@link ServerException} is the last word. Safe for several threads.
 */
public final class Rest {
  /** Looks whether a write happened although its answer was lost. */
  @FunctionalInterface
  public interface Took {
    /** What the write left on the server, which then stands for its answer. */
    Optional<? extends JsonNode> find();
  }

  /** How long a write whose answer was lost may take to show, before it is sent again. */
  private static final Duration SETTLING = Duration.ofSeconds(3);

  private static final List<String> REVISIONS =
      List.of("revision", "revisionDTO", "processGroupRevision");

  private final Session session;
  private final Retries retries;
  private final Runnable beforeWrite;

  private Rest(Session session, Retries retries, Runnable beforeWrite) {
    this.session = session;
    this.retries = retries;
    this.beforeWrite = beforeWrite;
  }

  /** The API at this address. Nothing is sent yet. */
  public static Rest at(
      URI url, Tls tls, Proxies proxies, @Nullable Login login, Duration timeout) {
    if (login != null) {
      Login.requireConfidential(url);
    }
    Session session = new Session(new Transport(url, tls, proxies), login);
    return new Rest(session, new Retries(url, timeout, Clock.SYSTEM), () -> {});
  }

  /** Another server's API, through the same proxies. This login is for this server alone. */
  public Rest withoutLogin(URI other, Duration timeout) {
    return new Rest(
        session.withoutLogin(other), new Retries(other, timeout, retries.clock()), () -> {});
  }

  /** The same session, where each write is first put to the guard, which refuses by throwing. */
  Rest guarded(Runnable guard) {
    return new Rest(session, retries, guard);
  }

  /** The same session with a time-out no longer than this. */
  Rest within(Duration limit) {
    Duration shorter = Comparators.min(limit, retries.timeout());
    return new Rest(session, new Retries(retries.url(), shorter, retries.clock()), beforeWrite);
  }

  /** The same session, whose pauses pass in another time. */
  Rest timedBy(Clock clock) {
    return new Rest(session, new Retries(retries.url(), retries.timeout(), clock), beforeWrite);
  }

  Retries retries() {
    return retries;
  }

  /** Whether nobody on the network can read what is sent. */
  public boolean confidential() {
    return Addresses.isConfidential(retries.url());
  }

  /** Whether the server is there, which tells its failure from that of a single request. */
  public boolean answers() {
    try {
      within(SETTLING).get("flow/about");
      return true;
    } catch (ServerException e) {
      return false;
    }
  }

  /** Reads a document as it comes. */
  public byte[] bytes(String path) {
    return retries.run(() -> send("GET", path, ""));
  }

  /** Reads an object. */
  public ObjectNode get(String path) {
    return json(bytes(path));
  }

  /** Reads something that may have been deleted. */
  public Optional<ObjectNode> find(String path) {
    try {
      return Optional.of(get(path));
    } catch (ServerException e) {
      if (e.reason() == Reason.MISSING) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** Posts a question, which changes nothing. */
  public ObjectNode ask(String path, Object entity) {
    String body = RestJson.of(entity).toString();
    return json(retries.run(() -> send("POST", path, body)));
  }

  /** Sets a component, or its run status, to a state; doing so twice must do no harm. */
  public ObjectNode put(String path, Object entity) {
    String client = newClient();
    JsonNode body = as(client, entity);
    // A component's revision names the client that wrote last.
    Took took =
        () ->
            Optional.of(path.replaceFirst("/run-status$", ""))
                .filter(component -> body.has("revision"))
                .map(this::get)
                .filter(now -> now.at("/revision/clientId").asText().equals(client));
    return write("PUT", path, () -> body, took, true);
  }

  /** Puts something that must not happen twice. */
  public ObjectNode put(String path, Object entity, Took took) {
    return write("PUT", path, () -> as(newClient(), entity), took, false);
  }

  /**
   * Changes these fields of a component, if it still has this version. Never send back what was
   * read: it holds masks that would overwrite the secrets.
   */
  public ObjectNode update(String path, long version, ObjectNode component) {
    return put(path, Map.of("revision", Map.of("version", version), "component", component));
  }

  /** Posts something that must not happen twice. */
  public ObjectNode post(String path, Object entity, Took took) {
    return write("POST", path, () -> as(newClient(), entity), took, false);
  }

  /** Posts a command that does no harm twice. */
  public void command(String path) {
    write("POST", path, RestJson::object, Optional::empty, true);
  }

  /** Creates a component with these fields. */
  public ObjectNode create(String path, Object component, Took took) {
    return post(path, Map.of("revision", Map.of("version", 0), "component", component), took);
  }

  /** Deletes a component, if it still has this version. One that is gone needs no deleting. */
  public void delete(String path, long version) {
    Took gone = () -> find(path).isEmpty() ? Optional.of(RestJson.object()) : Optional.empty();
    try {
      write("DELETE", path + "?version=" + version, MissingNode::getInstance, gone, true);
    } catch (ServerException e) {
      if (e.reason() != Reason.MISSING) {
        throw e;
      }
    }
  }

  /**
   * Submits one of NiFi's background requests, and waits for its end. One that broke off half-way
   * may leave stopped what it had stopped, also if it then counts as done.
   *
   * @param what completes "NiFi could not"
   * @param took whether its work is done, for when NiFi's own word on that is lost
   * @return the finished request; a missing node if only {@code took} could tell
   */
  public JsonNode complete(String requests, Object entity, String what, BooleanSupplier took) {
    return new BackgroundRequest(this, what, took).complete(requests, entity);
  }

  /** Polls until the condition holds, and tells whether it did within the time-out. */
  public boolean await(BooleanSupplier condition) {
    return retries.await(retries.timeout(), condition);
  }

  /** Waits. */
  public void pause(Duration time) {
    retries.pause(time);
  }

  /** The failure to throw when {@link #await} was in vain. */
  public ServerException timedOut(String doing) {
    return retries.timedOut(doing);
  }

  /** Drops a background request, which cancels it if it is still at work. */
  void discard(String request) {
    retries.run(() -> send("DELETE", request, ""));
  }

  private ObjectNode write(
      String method, String path, Supplier<JsonNode> body, Took took, boolean repeatable) {
    Supplier<ObjectNode> attempt =
        () -> {
          beforeWrite.run();
          JsonNode entity = body.get();
          return json(send(method, path, entity.isMissingNode() ? "" : entity.toString()));
        };
    Duration settling = repeatable ? Duration.ZERO : Comparators.min(SETTLING, retries.timeout());
    return retries.run(new Write(attempt, took, retries, settling));
  }

  private byte[] send(String method, String path, String json) {
    return session.send(method, path, json, retries.timeout()).body();
  }

  /**
   * NiFi takes any version from the client that wrote last. So a revision is never sent in the name
   * that it was read with, which may be that of a person who has edited again since.
   */
  private static JsonNode as(String client, Object entity) {
    JsonNode copy = RestJson.of(entity);
    for (String field : REVISIONS) {
      if (copy.path(field) instanceof ObjectNode revision) {
        revision.retain("version").put("clientId", client);
      }
    }
    return copy;
  }

  private static String newClient() {
    return UUID.randomUUID().toString();
  }

  private ObjectNode json(byte[] body) {
    return RestJson.read(body, Kind.SERVER_FAILURE, retries.url().toString(), Answer.NOT_NIFI);
  }
}
