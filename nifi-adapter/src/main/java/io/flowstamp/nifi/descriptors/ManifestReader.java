package io.flowstamp.nifi.descriptors;

import com.google.common.primitives.Ints;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Descriptor.Expressions;
import io.flowstamp.nifi.internal.types.ComponentType;
import io.flowstamp.nifi.internal.types.ComponentType.Bundle;
import io.flowstamp.nifi.internal.types.ComponentType.Trait;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;

/**
 * Reads a NAR's extension manifest or a server's runtime manifest. They have the same shape, but
 * for a few names: where a case has two labels, the first is the XML's and the second the JSON's.
 */
final class ManifestReader {
  private final Cursor in;
  private final Map<String, ComponentType> types = new LinkedHashMap<>();
  private OptionalInt major = OptionalInt.empty();

  private ManifestReader(Cursor in) {
    this.in = in;
  }

  /** Empty if the content is no manifest. The bundle stands in where the manifest names none. */
  static Descriptors read(String file, byte[] content, Bundle bundle) {
    Cursor in = Cursor.open(file, content);
    if (in == null) {
      return Descriptors.none();
    }
    ManifestReader reader = new ManifestReader(in);
    reader.manifest(bundle);
    return new Descriptors(reader.types, reader.major);
  }

  /** The manifest of one bundle, or of a server with its bundles. */
  private void manifest(Bundle given) {
    String group = given.group();
    String artifact = given.artifact();
    String version = given.version();
    boolean server = false;
    List<ComponentType> found = new ArrayList<>();
    while (in.next()) {
      switch (in.name()) {
        case "groupId", "group" -> group = text();
        case "artifactId", "artifact" -> artifact = text();
        case "version" -> version = text();
        case "extensions" -> types(found);
        case "componentManifest" -> {
          while (in.next()) {
            types(found);
          }
        }
        case "runtimeManifest" -> manifest(given);
        case "bundles" -> {
          server = true;
          while (in.next()) {
            manifest(given);
          }
        }
        default -> in.skip();
      }
    }
    Bundle bundle = new Bundle(group, artifact, version);
    for (ComponentType type : found) {
      types.put(
          type.name(),
          new ComponentType(
              type.name(), bundle, type.properties(), type.relationships(), type.traits()));
    }
    Integer number = Ints.tryParse(version.substring(0, Math.max(0, version.indexOf('.'))));
    if (number != null && (server || group.equals("org.apache.nifi"))) {
      major = OptionalInt.of(number);
    }
  }

  private void types(List<ComponentType> found) {
    while (in.next()) {
      Map<String, Descriptor> properties = new LinkedHashMap<>();
      String name = "";
      String type = "";
      Set<String> relationships = new LinkedHashSet<>();
      Set<Trait> traits = EnumSet.noneOf(Trait.class);
      while (in.next()) {
        switch (in.name()) {
          case "name" -> name = text();
          case "type" -> type = text();
          case "properties", "propertyDescriptors" -> {
            while (in.next()) {
              Descriptor property = property();
              properties.put(property.name(), property);
            }
          }
          case "dynamicProperties" -> dynamic(traits);
          case "stateful" -> traits.addAll(hasChildren() ? Set.of(Trait.STATEFUL) : Set.of());
          case "supportsDynamicProperties" ->
              traits.addAll(flag() ? Set.of(Trait.TAKES_DYNAMIC) : Set.of());
          case "supportsSensitiveDynamicProperties" ->
              traits.addAll(flag() ? Set.of(Trait.SENSITIVE_DYNAMIC) : Set.of());
          case "relationships", "supportedRelationships" -> {
            while (in.next()) {
              relationships.add(property().name());
            }
          }
          default -> in.skip();
        }
      }
      // In XML, "type" only tells processors from services.
      String className = name.isEmpty() ? type : name;
      if (!className.isEmpty()) {
        found.add(new ComponentType(className, Bundle.UNKNOWN, properties, relationships, traits));
      }
    }
  }

  private void dynamic(Set<Trait> traits) {
    int kinds = 0;
    int evaluated = 0;
    for (; in.next(); kinds++) {
      evaluated += property().expressions() == Expressions.EVALUATED ? 1 : 0;
    }
    if (kinds > 0) {
      traits.add(Trait.TAKES_DYNAMIC);
    }
    if (kinds > 0 && evaluated == kinds) {
      traits.add(Trait.EVALUATES_DYNAMIC);
    }
  }

  private Descriptor property() {
    String name = "";
    String displayName = "";
    String defaultValue = null;
    boolean sensitive = false;
    boolean evaluated = false;
    boolean required = false;
    boolean conditional = false;
    boolean service = false;
    Map<String, String> allowable = new LinkedHashMap<>();
    while (in.next()) {
      switch (in.name()) {
        case "name" -> name = text();
        case "displayName" -> displayName = text();
        case "defaultValue" -> defaultValue = in.text();
        case "sensitive" -> sensitive = flag();
        case "required" -> required = flag();
        case "expressionLanguageSupported" -> evaluated |= flag();
        case "expressionLanguageScope" -> evaluated |= !List.of("NONE", "").contains(text());
        case "dependencies" -> conditional = hasChildren();
        case "controllerServiceDefinition", "typeProvidedByValue" -> service = hasChildren();
        case "allowableValues" -> {
          while (in.next()) {
            allowableValue(allowable);
          }
        }
        default -> in.skip();
      }
    }
    return Descriptor.named(name)
        .displayedAs(displayName.isEmpty() ? name : displayName)
        .withSensitive(sensitive)
        .withExpressions(evaluated)
        .withServiceReference(service)
        .constrained(required && !conditional, defaultValue, service ? Map.of() : allowable);
  }

  private void allowableValue(Map<String, String> allowable) {
    String value = "";
    String displayName = "";
    while (in.next()) {
      switch (in.name()) {
        case "value" -> value = text();
        case "displayName" -> displayName = text();
        default -> in.skip();
      }
    }
    allowable.put(value, displayName.isEmpty() ? value : displayName);
  }

  private boolean hasChildren() {
    boolean any = false;
    while (in.next()) {
      any = true;
      in.skip();
    }
    return any;
  }

  private boolean flag() {
    return Boolean.parseBoolean(in.text());
  }

  private String text() {
    return Objects.toString(in.text(), "");
  }
}
