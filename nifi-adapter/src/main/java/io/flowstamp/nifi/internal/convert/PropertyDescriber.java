package io.flowstamp.nifi.internal.convert;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.nifi.internal.document.Flow;
import io.flowstamp.nifi.internal.document.Node;
import io.flowstamp.nifi.internal.types.ComponentType;
import io.flowstamp.nifi.internal.versions.NifiTarget;
import io.flowstamp.problem.Severity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Writes the descriptors of transcribed components, by which NiFi tells ids and secrets from text.
 */
final class PropertyDescriber {
  private static final String REFERENCE = "identifiesControllerService";

  private final Flow flow;
  private final List<ObjectNode> components = new ArrayList<>();
  private final Set<String> services = new HashSet<>();
  private final Map<String, String> serviceNames = new HashMap<>();

  PropertyDescriber(Flow flow) {
    this.flow = flow;
  }

  // Sensitivity is never guessed: NiFi refuses a sensitive dynamic property in most types.
  void describe(Node settings, ObjectNode component) {
    components.add(component);
    if (component.path("componentType").asText().equals("CONTROLLER_SERVICE")) {
      services.add(component.path("identifier").asText());
    }
    ObjectNode descriptors = component.putObject("propertyDescriptors");
    for (Node entry : settings.get("descriptors").all("entry")) {
      told(entry.get("value"), descriptor(descriptors, entry.text("key")));
    }
    component
        .get("properties")
        .forEachEntry(
            (key, value) -> {
              ObjectNode descriptor = descriptor(descriptors, key);
              if (Flow.isEncrypted(value.asText())) {
                descriptor.put("sensitive", true);
              }
            });
    for (Node hidden : settings.all("sensitiveDynamicPropertyNames")) {
      descriptor(descriptors, String.valueOf(hidden.text())).put("sensitive", true);
    }
    String type = component.path("type").asText();
    NifiTarget target = NifiTarget.of(flow.descriptors());
    Map<String, Descriptor> declared =
        target.type(type).map(ComponentType::properties).orElse(Map.of());
    descriptors.forEachEntry(
        (key, to) -> {
          Descriptor known = declared.isEmpty() ? null : declared.get(target.currentKey(type, key));
          if (known != null) {
            ((ObjectNode) to)
                .put("displayName", known.displayName())
                .put("sensitive", known.sensitive())
                .put(REFERENCE, known.serviceReference());
          }
        });
  }

  private static ObjectNode descriptor(ObjectNode descriptors, String key) {
    return descriptors.get(key) instanceof ObjectNode known
        ? known
        : descriptors.putObject(key).put("name", key).put("displayName", key).put(REFERENCE, false);
  }

  private void told(Node from, ObjectNode to) {
    from.all("displayName").forEach(name -> to.put("displayName", name.text()));
    for (String flag : List.of("sensitive", "dynamic")) {
      from.all(flag).forEach(given -> to.put(flag, from.text(flag).trim().equals("true")));
    }
    if (!from.text(REFERENCE).isBlank()) {
      to.put(REFERENCE, true);
      for (Node listed : from.all("allowableValues")) {
        Node service = listed.within("allowableValue");
        // NiFi shows the id of a service that the user may not read.
        if (!List.of("", service.text("value")).contains(service.text("displayName"))) {
          serviceNames.put(service.text("value"), service.text("displayName"));
        }
      }
    }
  }

  /** Once all are described: lists outside services, and reports references that lead nowhere. */
  void link(ObjectNode outside, Extensions extensions) {
    for (ObjectNode component : components) {
      Extension user = extensions.of(component);
      user.values().forEach((key, value) -> link(user, key, value, outside));
    }
  }

  private void link(Extension user, String key, String value, ObjectNode outside) {
    ObjectNode descriptor = descriptor(user.json.withObjectProperty("propertyDescriptors"), key);
    if (services.contains(value)) {
      descriptor.put(REFERENCE, true);
    } else if (serviceNames.containsKey(value)) {
      descriptor.put(REFERENCE, true);
      outside.putObject(value).put("identifier", value).put("name", serviceNames.get(value));
    } else if (descriptor.path(REFERENCE).asBoolean() && !value.isEmpty() && !value.contains("{")) {
      user.lose(
          Severity.WARNING,
          key,
          "refers to a service that the file neither holds nor names; set it with a rule");
    }
  }
}
