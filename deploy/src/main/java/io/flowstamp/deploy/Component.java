package io.flowstamp.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.nifi.internal.types.ComponentType;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One part of a flow definition.
 *
 * @param key what NiFi matches it by: the identifiers of the nested groups, and its own
 * @param sort what it is
 * @param label its groups and name, for people
 * @param json its place in the definition, open to change
 * @param type what the server knows of a processor's or service's type
 * @param resolvedSecrets the keys and values in the whole flow that came from secret configuration
 */
record Component(
    String key,
    Sort sort,
    String label,
    ObjectNode json,
    Optional<ComponentType> type,
    Set<Map.Entry<String, String>> resolvedSecrets) {
  private static final Pattern PARAMETER = Pattern.compile("#\\{[^{}]+}");

  /** The sorts of component, with their names in JSON and in REST paths. */
  enum Sort {
    GROUP("processGroups", "process-groups", "group"),
    PROCESSOR("processors", "processors", "processor"),
    SERVICE("controllerServices", "controller-services", "service"),
    INPUT_PORT("inputPorts", "input-ports", "input port"),
    OUTPUT_PORT("outputPorts", "output-ports", "output port"),
    REMOTE_GROUP("remoteProcessGroups", "remote-process-groups", "remote group"),
    FUNNEL("funnels", "funnels", "funnel"),
    LABEL("labels", "labels", "label"),
    CONNECTION("connections", "connections", "connection");

    final String list;
    final String noun;
    final String resource;

    Sort(String list, String resource, String noun) {
      this.list = list;
      this.resource = resource;
      this.noun = noun;
    }

    String path(String id) {
      return resource + "/" + id;
    }

    /** How messages name a component of this sort, such as {@code PutFile "Archive"}. */
    String label(JsonNode component) {
      String type = Json.text(component, "type");
      String name = this == REMOTE_GROUP ? "" : Json.text(component, "name");
      return (type.contains(".") ? type.substring(type.lastIndexOf('.') + 1) : noun)
          + (name.isEmpty() ? "" : " \"" + name + "\"");
    }
  }

  String identifier() {
    return Json.text(json, "identifier");
  }

  /** Its id on the server; only a download has it. */
  String id() {
    return Json.text(json, "instanceIdentifier");
  }

  /** Its REST path; only a download has it. */
  String path() {
    return sort.path(id());
  }

  /** The mark in its comments. */
  Optional<Mark> mark() {
    return Mark.in(Json.text(json, "comments"));
  }

  /** Whether it has a type and properties. */
  boolean isExtension() {
    return sort == Sort.PROCESSOR || sort == Sort.SERVICE;
  }

  /** The properties that have a value. */
  Map<String, String> properties() {
    Map<String, String> properties = new LinkedHashMap<>();
    for (Map.Entry<String, JsonNode> property : json.path("properties").properties()) {
      if (!property.getValue().isNull()) {
        properties.put(property.getKey(), property.getValue().asText());
      }
    }
    return properties;
  }

  void set(String property, String value) {
    json.withObjectProperty("properties").put(property, value);
  }

  @Nullable String defaultValue(String property) {
    return descriptor(property).map(Descriptor::defaultValue).orElse(null);
  }

  private Optional<Descriptor> descriptor(String property) {
    return type.map(known -> known.properties().get(property));
  }

  boolean refersToService(String property, String value) {
    return !PARAMETER.matcher(value).matches()
        && (descriptor(property).filter(Descriptor::serviceReference).isPresent()
            || flag(property, "identifiesControllerService"));
  }

  /** Whether NiFi leaves this value out of downloads. */
  boolean hides(String property, String value) {
    return !PARAMETER.matcher(value).matches()
        && descriptor(property).map(Descriptor::sensitive).orElse(flag(property, "sensitive"));
  }

  /** What NiFi hides, what the resolver calls secret, and what only its name tells to be one. */
  Map<String, String> secrets() {
    Map<String, String> secrets = properties();
    secrets.entrySet().removeIf(it -> !isSecret(it.getKey(), it.getValue()));
    return secrets;
  }

  private boolean isSecret(String property, String value) {
    return hides(property, value)
        || resolvedSecrets.contains(Map.entry(property, value))
        || (isUndescribed(property)
            && Secrets.readsAsSecret(property)
            && !PARAMETER.matcher(value).matches());
  }

  boolean isUndescribed(String property) {
    return descriptor(property).isEmpty()
        && !json.path("propertyDescriptors").path(property).has("sensitive");
  }

  private boolean flag(String property, String name) {
    return json.path("propertyDescriptors").path(property).path(name).asBoolean();
  }
}
