package io.flowstamp.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flowstamp.deploy.internal.rest.Entities;
import io.flowstamp.problem.FlowstampException;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** NiFi's REST API for callers that keep no revisions, and cannot tell whether a write took. */
record Rest(io.flowstamp.deploy.internal.rest.Rest api) {
  byte[] bytes(String path) {
    return api.bytes(path);
  }

  ObjectNode get(String path) {
    return api.get(path);
  }

  Optional<ObjectNode> find(String path) {
    return api.find(path);
  }

  ObjectNode post(String path, Object entity) {
    return api.post(path, entity, this::unknown);
  }

  ObjectNode put(String path, Object entity) {
    return api.put(path, entity);
  }

  ObjectNode create(String path, Object component) {
    return api.create(path, component, this::unknown);
  }

  void edit(String path, ObjectNode fields) {
    JsonNode entity = get(path);
    api.update(path, Entities.version(entity), fields.set("id", entity.path("id")));
  }

  void delete(String path) {
    api.delete(path, Entities.version(get(path)));
  }

  void complete(String requests, Supplier<Object> entity, String what) {
    api.complete(requests, entity.get(), what, () -> false);
  }

  boolean await(BooleanSupplier condition) {
    return api.await(condition);
  }

  FlowstampException timedOut(String doing) {
    return api.timedOut(doing);
  }

  private Optional<JsonNode> unknown() {
    throw timedOut("waiting for an answer");
  }
}
