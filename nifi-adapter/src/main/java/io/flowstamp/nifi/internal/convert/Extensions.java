package io.flowstamp.nifi.internal.convert;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.nifi.internal.types.ComponentType;
import io.flowstamp.nifi.internal.types.ComponentType.Bundle;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.nifi.parameter.ExpressionLanguageAgnosticParameterParser;
import org.jspecify.annotations.Nullable;

/** What a template's processors and services share: type, bundle, properties and descriptors. */
final class Extensions {
  private static final String REFERENCE = "identifiesControllerService";

  /** A property that has a value. */
  private record Property(String place, String value, ObjectNode descriptor) {}

  private final Descriptors target;
  private final List<Problem> problems;
  private final List<Property> properties = new ArrayList<>();
  private final Set<String> services = new HashSet<>();
  private final Map<String, String> serviceNames = new HashMap<>();

  Extensions(Descriptors target, List<Problem> problems) {
    this.target = target;
    this.problems = problems;
  }

  /** How problems name a processor or service. */
  static String place(String path, JsonNode component) {
    String type = component.path("type").asText();
    String name = component.path("name").asText();
    return path + " / " + type.substring(type.lastIndexOf('.') + 1) + " \"" + name + "\"";
  }

  /** Writes the type of a component, and the properties that its settings hold. */
  void describe(Element component, Element settings, ObjectNode to, String path) {
    String className = component.text("type", "").trim();
    Optional<ComponentType> type = target.type(className);
    to.put("type", className);
    if (component.name.equals("controllerServices")) {
      services.add(to.path("identifier").asText());
    }
    // NiFi 0.x has no bundles. Given one that it lacks, NiFi takes its own bundle of the type.
    Element given = component.one("bundle");
    Bundle bundle =
        type.map(ComponentType::bundle)
            .filter(known -> !known.version().isEmpty())
            .orElse(
                new Bundle(
                    given.text("group", "default"),
                    given.text("artifact", "unknown"),
                    given.text("version", "unversioned")));
    to.putObject("bundle")
        .put("group", bundle.group())
        .put("artifact", bundle.artifact())
        .put("version", bundle.version());

    ObjectNode values = to.putObject("properties");
    ObjectNode descriptors = to.putObject("propertyDescriptors");
    Map<String, Descriptor> declared = type.map(ComponentType::properties).orElse(Map.of());
    settings
        .entries("descriptors")
        .forEach((key, entry) -> told(entry.one("value"), descriptor(descriptors, key)));
    settings
        .entries("properties")
        .forEach(
            (key, entry) -> {
              String value = entry.text("value");
              ObjectNode descriptor = descriptor(descriptors, key);
              values.put(key, value);
              if (value != null && !value.isEmpty()) {
                properties.add(new Property(place(path, to) + " / " + key, value, descriptor));
              }
            });
    descriptors.forEachEntry((key, node) -> overlay(declared.get(key), (ObjectNode) node));
  }

  // Sensitivity is never guessed: NiFi refuses a sensitive dynamic property in most types.
  private static ObjectNode descriptor(ObjectNode descriptors, String key) {
    return descriptors.get(key) instanceof ObjectNode known
        ? known
        : descriptors.putObject(key).put("name", key).put("displayName", key).put(REFERENCE, false);
  }

  private void told(Element from, ObjectNode to) {
    from.all("displayName").forEach(name -> to.put("displayName", name.text()));
    from.all("sensitive").forEach(flag -> to.put("sensitive", from.is(flag.name, "true")));
    from.all("dynamic").forEach(flag -> to.put("dynamic", from.is(flag.name, "true")));
    if (!from.text(REFERENCE, "").isBlank()) {
      to.put(REFERENCE, true);
      for (Element listed : from.all("allowableValues")) {
        Element service = listed.all("allowableValue").stream().findFirst().orElse(listed);
        String id = service.text("value", "");
        String name = service.text("displayName", id);
        // NiFi shows the id of a service that the user may not read.
        if (!name.equals(id)) {
          serviceNames.put(id, name);
        }
      }
    }
  }

  private static void overlay(@Nullable Descriptor declared, ObjectNode to) {
    if (declared != null) {
      to.put("displayName", declared.displayName()).put("sensitive", declared.sensitive());
      to.put(REFERENCE, declared.serviceReference());
    }
  }

  /** Once all are described: lists outside services, and reports references that lead nowhere. */
  void link(ObjectNode outside) {
    for (Property property : properties) {
      String value = property.value();
      String name = serviceNames.get(value);
      if (services.contains(value)) {
        property.descriptor().put(REFERENCE, true);
      } else if (value.contains("#{")) {
        reportParameters(property);
      } else if (name != null) {
        property.descriptor().put(REFERENCE, true);
        outside.putObject(value).put("identifier", value).put("name", name);
      } else if (property.descriptor().path(REFERENCE).asBoolean() && !value.contains("${")) {
        report(
            property,
            "refers to a service that the template neither holds nor names; set it with a rule");
      }
    }
  }

  private void reportParameters(Property property) {
    var tokens = new ExpressionLanguageAgnosticParameterParser().parseTokens(property.value());
    if (!tokens.toReferenceList().isEmpty()) {
      report(
          property,
          "refers to a parameter, and a template holds no parameter context; add the parameter to"
              + " the group's context after the import, or escape the #{ if it is plain text");
    }
  }

  private void report(Property property, String message) {
    problems.add(Problem.of(Kind.NOT_CARRIED_OVER, property.place(), message));
  }
}
