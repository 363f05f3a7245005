package io.flowstamp.memory;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The types that the server has, which {@code types.json} gives with a few properties each. */
final class Types {
  static final String RELEASE = "2.3.0";

  private static final Map<String, String> BUNDLE =
      Map.of("group", "org.apache.nifi", "artifact", "nifi-standard-nar", "version", RELEASE);

  private final Map<String, JsonNode> byName = new LinkedHashMap<>();

  Types() {
    Json.resource("types.json").forEach(it -> byName.put(Json.text(it, "type"), it));
  }

  static JsonNode bundle() {
    return Json.tree(BUNDLE);
  }

  /** The type of a component; missing for a ghost. */
  JsonNode of(Component component) {
    return byName.getOrDefault(component.type, MissingNode.getInstance());
  }

  /** The declared property; missing for a dynamic one. */
  JsonNode property(Component component, String name) {
    return of(component)
        .path("properties")
        .valueStream()
        .filter(it -> Json.text(it, "name").equals(name))
        .findFirst()
        .orElse(MissingNode.getInstance());
  }

  /** The declared properties, then the dynamic ones, with the values that are in effect. */
  Map<String, @Nullable String> values(Component component) {
    Map<String, @Nullable String> values = new LinkedHashMap<>();
    of(component)
        .path("properties")
        .forEach(it -> values.put(Json.text(it, "name"), it.path("defaultValue").textValue()));
    values.putAll(component.properties);
    return values;
  }

  boolean isSensitive(Component component, String name) {
    return of(component).isMissingNode()
        || component.sensitiveDynamic.contains(name)
        || property(component, name).path("sensitive").asBoolean();
  }

  boolean refersToService(Component component, String name) {
    return property(component, name).has("service");
  }

  /** What entities and downloads both tell of a property. */
  ObjectNode descriptor(Component component, String name) {
    JsonNode property = property(component, name);
    return Json.of("name", name, "displayName", property.path("displayName").asText(name))
        .put("sensitive", isSensitive(component, name))
        .put("dynamic", property.isMissingNode());
  }

  /** Sets a property, or with null unsets it. Some changes make a lister start afresh. */
  void set(Component component, String name, @Nullable String value) {
    String before = values(component).get(name);
    if (value == null || value.equals(property(component, name).path("defaultValue").textValue())) {
      component.properties.remove(name);
    } else {
      component.properties.put(name, value);
    }
    if (property(component, name).has("clearsState")
        && !Objects.equals(before, values(component).get(name))) {
      component.state = Map.of();
    }
  }

  /** The answer to {@code flow/processor-types} or {@code flow/controller-service-types}. */
  JsonNode listing(Sort sort) {
    return Json.of(
        sort == Sort.SERVICE ? "controllerServiceTypes" : "processorTypes",
        ofSort(sort).map(it -> Json.of("type", it.path("type"), "bundle", bundle())));
  }

  JsonNode manifest() {
    ObjectNode components = Json.object();
    for (Sort sort : List.of(Sort.PROCESSOR, Sort.SERVICE)) {
      components.set(sort.list, Json.tree(ofSort(sort).map(Types::described)));
    }
    JsonNode bundle = ((ObjectNode) bundle()).set("componentManifest", components);
    return Json.of("runtimeManifest", Json.of("version", RELEASE, "bundles", List.of(bundle)));
  }

  private Stream<JsonNode> ofSort(Sort sort) {
    return byName.values().stream().filter(it -> it.has("provides") == (sort == Sort.SERVICE));
  }

  private static JsonNode described(JsonNode type) {
    ObjectNode json =
        Json.of(
            "type", type.path("type"),
            "supportsDynamicProperties", type.has("dynamic"),
            "supportedRelationships",
                type.path("relationships").valueStream().map(it -> Json.of("name", it)));
    if (type.has("input")) {
      json.put("inputRequirement", "INPUT_" + Json.text(type, "input"));
    }
    if (type.has("stateful")) {
      json.set("stateful", Json.of("scopes", List.of("LOCAL")));
    }
    if (type.has("dynamic")) {
      json.putArray("dynamicProperties")
          .addObject()
          .put("expressionLanguageScope", "FLOWFILE_ATTRIBUTES");
    }
    ObjectNode descriptors = json.putObject("propertyDescriptors");
    for (JsonNode property : type.path("properties")) {
      ObjectNode it = property.deepCopy();
      it.retain("name", "displayName", "required", "sensitive", "defaultValue");
      it.put(
          "expressionLanguageScope", property.has("expressions") ? "FLOWFILE_ATTRIBUTES" : "NONE");
      property
          .path("choices")
          .forEach(choice -> it.withArrayProperty("allowableValues").add(Json.of("value", choice)));
      if (property.has("service")) {
        it.set("typeProvidedByValue", Json.of("type", property.path("service")));
      }
      descriptors.set(Json.text(property, "name"), it);
    }
    return json;
  }
}
