package io.flowstamp.nifi.internal.convert;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.nifi.attribute.expression.language.Query;

/** Turns the variables of a flow's groups into parameter contexts that inherit as groups nest. */
final class Contexts {
  private static final Pattern PARAMETER = Pattern.compile("#\\{'?([\\w .-]+)");

  /**
   * The variables that a group sees.
   *
   * @param parameters the parameter for each variable
   * @param context the context that gives them
   * @param original the context that the group had, or empty
   */
  record Scope(Map<String, String> parameters, String context, String original) {
    static final Scope NONE = new Scope(Map.of(), "", "");

    boolean wasBound() {
      return !original.isEmpty();
    }
  }

  private final ObjectNode flow;
  private final Set<String> contextNames = new HashSet<>();
  private final Set<String> parameterNames = new HashSet<>();
  private final Set<String> propertyNames = new HashSet<>();
  private final Map<String, String> parameterOf = new HashMap<>();

  Contexts(ObjectNode flow, JsonNode top) {
    this.flow = flow;
    for (JsonNode context : flow.path("parameterContexts")) {
      contextNames.add(context.path("name").asText());
      context.path("parameters").forEach(p -> parameterNames.add(p.path("name").asText()));
    }
    for (JsonNode properties : top.findValues("properties")) {
      properties.forEachEntry(
          (key, value) -> {
            propertyNames.add(key);
            PARAMETER
                .matcher(value.asText())
                .results()
                .forEach(p -> parameterNames.add(p.group(1)));
          });
    }
  }

  /** Whether some component has a property of this name, as one that sets an attribute does. */
  boolean isPropertyName(String name) {
    return propertyNames.contains(name);
  }

  /** Moves the group's variables to a context, and binds the group to one that has all it sees. */
  Scope bind(ObjectNode group, String path, Scope outer) {
    Map<String, String> own = new TreeMap<>();
    if (group.get("variables") instanceof ObjectNode variables) {
      variables.removeNulls().forEachEntry((name, value) -> own.put(name, value.asText()));
      variables.removeAll();
    }
    if (own.isEmpty() && outer.parameters().isEmpty()) {
      return Scope.NONE;
    }
    String original = group.path("parameterContextName").asText("");
    boolean anotherContext = !original.isEmpty() && !original.equals(outer.original());
    if (own.isEmpty() && original.equals(outer.original())) {
      group.put("parameterContextName", outer.context());
      return outer;
    }
    String name = path + " variables";
    for (int n = 2; !contextNames.add(name); n++) {
      name = path + " variables " + n;
    }
    ObjectNode context = add(name);
    ArrayNode inherited = context.putArray("inheritedParameterContexts");
    if (anotherContext) {
      inherited.add(original);
    }
    if (!outer.context().isEmpty()) {
      inherited.add(outer.context());
    }
    Map<String, String> seen = new HashMap<>(outer.parameters());
    ArrayNode parameters = context.putArray("parameters");
    own.forEach(
        (variable, value) -> {
          String parameter = parameterOf.computeIfAbsent(variable, this::newParameter);
          seen.put(variable, parameter);
          parameters
              .addObject()
              .put("name", parameter)
              .put("description", "The variable " + variable)
              .put("sensitive", false)
              .put("value", value);
        });
    group.put("parameterContextName", name);
    return new Scope(seen, name, original);
  }

  private ObjectNode add(String name) {
    ObjectNode context =
        flow.objectNode().put("name", name).put("componentType", "PARAMETER_CONTEXT");
    JsonNode all = flow.path("parameterContexts");
    if (all instanceof ObjectNode byName) {
      byName.set(name, context);
    } else if (all instanceof ArrayNode list) {
      // A server's flow.json lists its contexts, each with an id.
      String id = UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).toString();
      list.add(context.put("identifier", id).put("instanceIdentifier", id));
    } else {
      flow.putObject("parameterContexts").set(name, context);
    }
    return context;
  }

  /** An unused name that needs no quotes, so that it can stand inside any quoted argument. */
  private String newParameter(String variable) {
    String name = variable.replaceAll("[^\\w.-]", "_");
    if (!Query.isValidExpression("${#{" + name + "}}")) {
      name = "_" + name;
    }
    while (!parameterNames.add(name)) {
      name += "_";
    }
    return name;
  }
}
