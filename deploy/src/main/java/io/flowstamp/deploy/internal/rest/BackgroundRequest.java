package io.flowstamp.deploy.internal.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.flowstamp.deploy.internal.rest.ServerException.Reason;
import io.flowstamp.deploy.internal.rest.Setback.Outlook;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** One of NiFi's asynchronous requests, from its submission to its removal. */
final class BackgroundRequest {
  private static final Duration TIDYING = Duration.ofSeconds(5);

  private final Rest rest;
  private final String what;
  private final BooleanSupplier took;
  private JsonNode request = MissingNode.getInstance();

  BackgroundRequest(Rest rest, String what, BooleanSupplier took) {
    this.rest = rest;
    this.what = what;
    this.took = took;
  }

  JsonNode complete(String requests, Object entity) {
    return rest.retries().run(() -> attempt(requests, entity));
  }

  private JsonNode attempt(String requests, Object entity) {
    submit(requests, entity);
    String failed = RestJson.text(request, "failureReason");
    // The node that knew of the request has restarted, or an ingress has moved us to another.
    if (request.isMissingNode()) {
      return doneOr(
          Outlook.DOUBTFUL,
          failure(
              Reason.UNAVAILABLE,
              "it kept losing track of the request; if it is a cluster, have the proxy before it"
                  + " keep each client on one node"));
    }
    if (Answer.tellsOfRegrouping(failed)) {
      return doneOr(Outlook.PASSING, failure(Reason.CONFLICT, failed));
    }
    if (!failed.isEmpty()) {
      throw failure(Answer.tellsOfStaleRevision(failed) ? Reason.STALE : Reason.REJECTED, failed);
    }
    return request;
  }

  private JsonNode doneOr(Outlook outlook, ServerException failure) {
    if (took.getAsBoolean()) {
      return MissingNode.getInstance();
    }
    throw new Setback(outlook, false, Duration.ZERO, failure);
  }

  /** Leaves the finished request, or a missing one if NiFi's word on it is lost. */
  private void submit(String requests, Object entity) {
    Rest.Took done = () -> took.getAsBoolean() ? Optional.of(RestJson.object()) : Optional.empty();
    request = rest.post(requests, entity, done).path("request");
    if (request.isMissingNode()) {
      return;
    }
    // Only the path is taken: behind a proxy, NiFi may not know its own address.
    String path = RestJson.text(request, "uri").replaceFirst(".*/nifi-api/", "");
    boolean ended = rest.await(() -> poll(path));
    if (!request.isMissingNode()) {
      discard(path);
    }
    if (!ended) {
      throw rest.timedOut("waiting for NiFi to " + what);
    }
  }

  private boolean poll(String path) {
    request =
        rest.find(path).map(entity -> entity.path("request")).orElse(MissingNode.getInstance());
    return request.isMissingNode() || request.path("complete").asBoolean();
  }

  private void discard(String path) {
    try {
      rest.within(TIDYING).discard(path);
    } catch (ServerException ignored) {
      // The outcome is known, and NiFi drops old requests by itself.
    }
  }

  private ServerException failure(Reason reason, String why) {
    return new ServerException(
        reason, rest.retries().url(), "NiFi could not " + what + ": " + why, why);
  }
}
