package io.flowstamp.nifi.internal.convert;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flowstamp.nifi.internal.document.Format;
import io.flowstamp.nifi.internal.expression.ParameterUse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.nifi.attribute.expression.language.Query;

/** Turns the variables of a flow's groups into parameter contexts that inherit as groups nest. */
final class VariableContexts {
  /**
   * The variables that a group sees.
   *
   * @param parameters the parameter for each variable
   * @param context the context that gives them
   * @param original the context that the group had, or empty
   */
  record Scope(Map<String, String> parameters, String context, String original) {
    static final Scope NONE = new Scope(Map.of(), "", "");

    boolean isFirstContext() {
      return original.isEmpty() && !context.isEmpty();
    }
  }

  /** A parameter that the flow had, with a value. */
  record Parameter(Extension context, ObjectNode json) {
    String name() {
      return json.path("name").asText();
    }

    String value() {
      return json.path("value").asText();
    }

    void set(ChangeSort step, String value) {
      context.changed(step, name(), value(), value);
      json.put("value", value);
    }
  }

  private final ObjectNode flow;
  private final Set<String> contextNames = new HashSet<>();
  private final Set<String> parameterNames = new HashSet<>();
  private final Set<String> propertyNames = new HashSet<>();
  private final Map<String, String> parameterOf = new HashMap<>();

  private final List<Parameter> given = new ArrayList<>();
  private final Extensions extensions;

  private VariableContexts(ObjectNode flow, Extensions extensions) {
    this.flow = flow;
    this.extensions = extensions;
  }

  static VariableContexts of(ObjectNode flow, JsonNode top, Extensions extensions) {
    VariableContexts contexts = new VariableContexts(flow, extensions);
    contexts.noteNames(top);
    return contexts;
  }

  private void noteNames(JsonNode top) {
    for (JsonNode json : flow.path("parameterContexts")) {
      Extension context = extensions.context((ObjectNode) json);
      contextNames.add(context.text("name"));
      for (JsonNode parameter : json.path("parameters")) {
        parameterNames.add(parameter.path("name").asText());
        if (parameter.path("value").isTextual()) {
          given.add(new Parameter(context, (ObjectNode) parameter));
        }
      }
    }
    for (JsonNode properties : top.findValues("properties")) {
      properties.forEachEntry(
          (key, value) -> {
            propertyNames.add(key);
            parameterNames.addAll(ParameterUse.namesIn(value.asText()));
          });
    }
  }

  List<Parameter> parameters() {
    return given;
  }

  /** The parameters, of any context, that have a name which a value refers to. */
  List<Parameter> usedIn(String value) {
    List<String> names = ParameterUse.namesIn(value);
    return names.isEmpty()
        ? List.of()
        : given.stream().filter(p -> names.contains(p.name())).toList();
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
    String original = group.path(Format.CONTEXT).asText("");
    boolean anotherContext = !original.isEmpty() && !original.equals(outer.original());
    if (own.isEmpty() && original.equals(outer.original())) {
      group.put(Format.CONTEXT, outer.context());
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
    Extension variables = extensions.variables(group);
    own.forEach(
        (variable, value) -> {
          String parameter = parameterOf.computeIfAbsent(variable, this::newParameter);
          seen.put(variable, parameter);
          variables.note(
              ChangeSort.VARIABLE,
              variable,
              variable,
              "the parameter " + parameter + " of \"" + context.get("name").asText() + '"');
          parameters
              .addObject()
              .put("name", parameter)
              .put("description", "The variable " + variable)
              .put("sensitive", false)
              .put("value", value);
        });
    group.put(Format.CONTEXT, name);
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
