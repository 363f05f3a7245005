package io.flowstamp.deploy;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The parameter contexts on the server, which NiFi tells apart by name alone. */
final class ServerContexts {
  private static final String PATH = "parameter-contexts";

  private final Rest rest;
  // The listing is large, so a run that changes nothing never asks for it.
  private @Nullable Map<String, String> ids;

  ServerContexts(Rest rest) {
    this.rest = rest;
  }

  /** The context's entity as it is now, if it was there when the server was last asked. */
  Optional<JsonNode> find(String name) {
    return Optional.ofNullable(ids().get(name)).map(id -> rest.get(PATH + "/" + id));
  }

  /** Whether the context exists by now, perhaps through an upload of this run. */
  boolean exists(String name) {
    if (!ids().containsKey(name)) {
      ids = null;
    }
    return ids().containsKey(name);
  }

  void create(String name, String description, List<ObjectNode> parameters, List<String> inherits) {
    ObjectNode context = context(parameters, inherits).put("name", name);
    ids().put(name, Json.text(rest.create(PATH, context.put("description", description)), "id"));
  }

  /** Sets these parameters, and deletes those with only a name. NiFi restarts what uses them. */
  void update(String name, List<ObjectNode> parameters, List<String> inherits) {
    String id = requireNonNull(ids().get(name));
    ObjectNode context = context(parameters, inherits).put("id", id);
    rest.complete(
        PATH + "/" + id + "/update-requests",
        () ->
            Map.of(
                "id",
                id,
                "revision",
                rest.get(PATH + "/" + id).path("revision"),
                "component",
                context),
        "update parameter context \"" + name + "\"");
  }

  private ObjectNode context(List<ObjectNode> parameters, List<String> inherits) {
    ObjectNode context = Json.object();
    context.set(
        "parameters", Json.of(parameters.stream().map(it -> Map.of("parameter", it)).toList()));
    // NiFi removes each inherited context that a request leaves out.
    var inherited = context.putArray("inheritedParameterContexts");
    for (String name : inherits) {
      String id = ids().get(name);
      inherited.addObject().put("id", id).putObject("component").put("id", id).put("name", name);
    }
    return context;
  }

  private Map<String, String> ids() {
    if (ids == null) {
      Map<String, String> listed = new HashMap<>();
      for (JsonNode entity : rest.get("flow/" + PATH).path("parameterContexts")) {
        listed.put(entity.at("/component/name").asText(), Json.text(entity, "id"));
      }
      ids = listed;
    }
    return ids;
  }
}
