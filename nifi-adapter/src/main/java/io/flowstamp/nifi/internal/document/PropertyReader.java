package io.flowstamp.nifi.internal.document;

import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Property;
import io.flowstamp.internal.rules.Spelling;
import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.nifi.internal.document.Syntax.Entry;
import io.flowstamp.nifi.internal.types.ComponentType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a component's properties, with what its file and its type tell of each. */
final class PropertyReader {
  private PropertyReader() {}

  static List<Property> read(Syntax syntax, Node config, @Nullable ComponentType type) {
    Map<String, Node> told = new LinkedHashMap<>();
    Node descriptors =
        config.get(syntax instanceof XmlSyntax ? "descriptors" : "propertyDescriptors");
    List<Entry> entries = syntax.entries(descriptors);
    entries.forEach(entry -> told.put(entry.key(), entry.value()));
    List<Property> properties = new ArrayList<>();
    for (Entry entry : syntax.entries(config.get("properties"))) {
      Node described = told.remove(entry.key());
      Node value = entry.value();
      Descriptor descriptor = fromFile(entry.key(), described == null ? Node.ABSENT : described);
      properties.add(
          new Property(
              descriptor, value.text, value.isAbsent() ? entry.holder().line : value.line));
    }
    told.forEach(
        (key, described) -> properties.add(new Property(fromFile(key, described), null, 0)));
    return type == null ? properties : withType(properties, type, entries);
  }

  private static Descriptor fromFile(String key, Node told) {
    String shown = told.text("displayName");
    String sensitive = told.text("sensitive");
    String expressions = told.text("supportsEl");
    String service = told.text("identifiesControllerService");
    boolean reference = !service.isEmpty() && !service.equals("false");
    Map<String, String> allowed = Map.of();
    if (!reference && !told.get("allowableValues").isAbsent()) {
      allowed = new LinkedHashMap<>();
      for (Node item : told.all("allowableValues")) {
        allowed.put(
            item.within("allowableValue").text("value"),
            item.within("allowableValue").text("displayName"));
      }
    }
    return new Descriptor(
        key,
        shown.isEmpty() ? key : shown,
        sensitive.isEmpty() ? Secrets.readsAsSecret(key) : sensitive.equals("true"),
        expressions.isEmpty()
            ? Descriptor.Expressions.UNKNOWN
            : expressions.equals("true")
                ? Descriptor.Expressions.EVALUATED
                : Descriptor.Expressions.NOT_EVALUATED,
        told.text("dynamic").equals("true"),
        reference,
        told.text("required").equals("true"),
        told.get("defaultValue").text,
        allowed);
  }

  private static List<Property> withType(
      List<Property> inFile, ComponentType type, List<Entry> told) {
    Map<String, Node> byKey = new HashMap<>();
    told.forEach(entry -> byKey.putIfAbsent(entry.key(), entry.value()));
    Map<String, Descriptor> omitted = new LinkedHashMap<>(type.properties());
    inFile.forEach(property -> omitted.remove(property.key()));
    List<Property> properties = new ArrayList<>();
    for (Property property : inFile) {
      Descriptor file = property.descriptor();
      Node described = byKey.getOrDefault(file.name(), Node.ABSENT);
      Descriptor declared = type.properties().get(file.name());
      declared = declared == null && !file.dynamic() ? renamed(file, omitted) : declared;
      Descriptor known;
      if (declared != null) {
        known =
            new Descriptor(
                file.name(),
                declared.displayName(),
                declared.sensitive() || described.text("sensitive").equals("true"),
                declared.expressions(),
                false,
                declared.serviceReference(),
                declared.required(),
                declared.defaultValue(),
                declared.allowableValues());
      } else {
        boolean dynamic = !described.text("dynamic").equals("false");
        known =
            dynamic && type.evaluatesDynamic()
                ? file.withDynamic(true).withExpressions(true)
                : file.withDynamic(dynamic);
      }
      properties.add(new Property(known, property.value(), property.line()));
    }
    omitted.values().forEach(declared -> properties.add(new Property(declared, null, 0)));
    return properties;
  }

  /** The property that a newer NiFi declares under another name, and migrates on upload. */
  private static @Nullable Descriptor renamed(Descriptor old, Map<String, Descriptor> omitted) {
    List<Property> candidates =
        omitted.values().stream().map(declared -> new Property(declared, null, 0)).toList();
    List<Property> fitting = Spelling.match(old.displayName(), candidates);
    return fitting.size() == 1 ? omitted.remove(fitting.get(0).key()) : null;
  }
}
