package io.flowstamp.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A parameter context, from a flow definition or from the server. */
record Context(String name, List<String> inherits, Map<String, Parameter> parameters) {
  /** A parameter. The server gives a mask or nothing for a sensitive value. */
  record Parameter(String name, @Nullable String value, boolean sensitive, String description) {
    /** Present if Flowstamp set the value. */
    Optional<Mark> mark() {
      return Mark.in(description);
    }

    /** Whether Flowstamp set the value, and, as far as NiFi shows, nobody has changed it since. */
    boolean asDeployed() {
      return mark()
          .filter(mark -> sensitive || (value != null && mark.given().equals(Mark.digest(value))))
          .isPresent();
    }

    ObjectNode json() {
      return Json.object()
          .put("name", name)
          .put("value", value)
          .put("valueRemoved", value == null)
          .put("sensitive", sensitive)
          .put("description", description);
    }

    @Override
    public String toString() {
      return name;
    }
  }

  /** Reads a context of a flow definition. */
  static Context defined(String name, JsonNode json) {
    List<JsonNode> parameters = json.path("parameters").valueStream().toList();
    return of(name, Json.texts(json.path("inheritedParameterContexts")), parameters);
  }

  /** Reads a context's entity. */
  static Context served(JsonNode entity) {
    JsonNode json = entity.path("component");
    return of(
        Json.text(json, "name"),
        json.path("inheritedParameterContexts")
            .valueStream()
            .map(inherited -> inherited.at("/component/name").asText())
            .toList(),
        json.path("parameters").valueStream().map(it -> it.path("parameter")).toList());
  }

  private static Context of(String name, List<String> inherits, List<JsonNode> listed) {
    Map<String, Parameter> parameters = new TreeMap<>();
    for (JsonNode json : listed) {
      // A parameter provider's values are its own to set.
      if (!json.path("provided").asBoolean()) {
        String key = Json.text(json, "name");
        parameters.put(
            key,
            new Parameter(
                key,
                Json.textOrNull(json, "value"),
                json.path("sensitive").asBoolean(),
                Json.text(json, "description")));
      }
    }
    return new Context(name, inherits, parameters);
  }

  String label() {
    return "parameter context \"" + name + "\"";
  }
}
