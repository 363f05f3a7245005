package io.flowstamp.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flowstamp.deploy.Component.Sort;
import io.flowstamp.nifi.descriptors.Descriptors;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A flow definition, resolved here or downloaded, as a tree that is open to change. */
final class Definition {
  private final ObjectNode json;
  private final Descriptors descriptors;
  private final Set<Map.Entry<String, String>> resolvedSecrets;
  private final Map<String, Component> components = new LinkedHashMap<>();

  Definition(
      ObjectNode json, Descriptors descriptors, Set<Map.Entry<String, String>> resolvedSecrets) {
    this.resolvedSecrets = resolvedSecrets;
    this.json = json;
    this.descriptors = descriptors;
    components.put(
        "", new Component("", Sort.GROUP, "the group", top(), Optional.empty(), Set.of()));
    index(top(), "", "", new HashMap<>());
  }

  private void index(JsonNode group, String keys, String names, Map<String, String> labels) {
    // Connections come last, so the labels of their ends are known by then.
    for (Sort sort : Sort.values()) {
      for (JsonNode child : group.path(sort.list)) {
        String identifier = Json.text(child, "identifier");
        String key = keys + "/" + identifier;
        String label = sort.label(child);
        labels.put(identifier, label);
        if (sort == Sort.CONNECTION) {
          label +=
              " from %s to %s"
                  .formatted(
                      labels.getOrDefault(child.at("/source/id").asText(), "a remote port"),
                      labels.getOrDefault(child.at("/destination/id").asText(), "a remote port"));
        }
        var type = descriptors.type(Json.text(child, "type"));
        components.put(
            key,
            new Component(key, sort, names + label, (ObjectNode) child, type, resolvedSecrets));
        if (sort == Sort.GROUP) {
          index(child, key, names + Json.text(child, "name") + " / ", labels);
        }
      }
    }
  }

  /** A copy, whose keys follow any identifiers that were changed. */
  Definition copy() {
    return new Definition(json.deepCopy(), descriptors, resolvedSecrets);
  }

  ObjectNode json() {
    return json;
  }

  ObjectNode top() {
    return json.withObjectProperty("flowContents");
  }

  /** The parameter contexts, by name. */
  ObjectNode contexts() {
    return json.withObjectProperty("parameterContexts");
  }

  /** The services that the flow uses but does not hold, by the id that its properties give. */
  ObjectNode outsideServices() {
    return json.withObjectProperty("externalControllerServices");
  }

  /** The name of the outside service with this id. */
  Optional<String> outsideService(String id) {
    return Optional.ofNullable(Json.textOrNull(outsideServices().path(id), "name"));
  }

  /** Everything in the flow at any depth, its top group first. */
  List<Component> components() {
    return List.copyOf(components.values());
  }

  List<Component> all(Sort sort) {
    return components.values().stream().filter(it -> it.sort() == sort).toList();
  }

  /** The processors and services. */
  List<Component> extensions() {
    return components.values().stream().filter(Component::isExtension).toList();
  }

  /** The secret values of properties and parameters. */
  Stream<String> secrets() {
    return Stream.concat(
            extensions().stream().flatMap(it -> it.secrets().values().stream()),
            contexts()
                .valueStream()
                .flatMap(context -> context.path("parameters").valueStream())
                .filter(parameter -> parameter.path("sensitive").asBoolean())
                .map(parameter -> Json.text(parameter, "value")))
        .filter(secret -> !secret.isEmpty());
  }

  /** The mark in the top group's comments. */
  Optional<Mark> mark() {
    return components().get(0).mark();
  }

  /** What NiFi would take for the same component as one of another definition. */
  Optional<Component> counterpart(Component other) {
    return Optional.ofNullable(components.get(other.key()));
  }

  /** The names of the top group's ports of one sort. */
  List<String> ports(Sort sort) {
    return top().path(sort.list).valueStream().map(port -> Json.text(port, "name")).toList();
  }
}
