package io.flowstamp.nifi.internal.document;

import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Descriptor.Expressions;
import io.flowstamp.flow.Property;
import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.nifi.internal.document.Node.Entry;
import io.flowstamp.nifi.internal.types.ComponentType;
import io.flowstamp.nifi.internal.versions.NifiTarget;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads a component's properties, with what its file and its type tell of each. */
final class PropertyReader {
  private PropertyReader() {}

  static List<Property> read(Node config, String typeName, NifiTarget target) {
    Map<String, Node> told = new LinkedHashMap<>();
    config.get("descriptors").entries().forEach(entry -> told.put(entry.key(), entry.value()));
    config.get("propertyDescriptors").children.forEach(node -> told.put(node.name, node));
    List<Property> properties = new ArrayList<>();
    Set<String> unset = new LinkedHashSet<>(told.keySet());
    for (Entry entry : config.get("properties").entries()) {
      unset.remove(entry.key());
      Node value = entry.value();
      Descriptor descriptor = fromFile(entry.key(), told.getOrDefault(entry.key(), Node.ABSENT));
      properties.add(
          new Property(
              descriptor, value.text, value.isAbsent() ? entry.holder().line : value.line));
    }
    unset.forEach(
        key ->
            properties.add(
                new Property(fromFile(key, told.getOrDefault(key, Node.ABSENT)), null, 0)));
    ComponentType type = target.type(typeName).orElse(null);
    if (type != null) {
      Map<String, Descriptor> omitted = new LinkedHashMap<>(type.properties());
      properties.forEach(property -> omitted.remove(property.key()));
      properties.replaceAll(
          p -> {
            Descriptor file = p.descriptor();
            Descriptor declared = type.properties().get(p.key());
            if (declared == null && !file.dynamic()) {
              // A newer NiFi may declare it under another name, and migrates it on upload.
              declared =
                  target
                      .property(typeName, p.key())
                      .or(() -> target.property(typeName, file.displayName()))
                      .map(same -> omitted.remove(same.name()))
                      .orElse(null);
            }
            return new Property(
                withType(file, told.getOrDefault(p.key(), Node.ABSENT), declared, type),
                p.value(),
                p.line());
          });
      omitted.values().forEach(declared -> properties.add(new Property(declared, null, 0)));
    }
    return properties;
  }

  private static Descriptor fromFile(String key, Node told) {
    String shown = told.text("displayName");
    String sensitive = told.text("sensitive");
    String expressions = told.text("supportsEl");
    String service = told.text("identifiesControllerService");
    boolean reference = !service.isEmpty() && !service.equals("false");
    Map<String, String> allowed = new LinkedHashMap<>();
    for (Node item : reference ? List.<Node>of() : told.all("allowableValues")) {
      Node choice = item.within("allowableValue");
      allowed.put(choice.text("value"), choice.text("displayName"));
    }
    return new Descriptor(
        key,
        shown.isEmpty() ? key : shown,
        sensitive.isEmpty() ? Secrets.readsAsSecret(key) : sensitive.equals("true"),
        expressions.isEmpty()
            ? Expressions.UNKNOWN
            : expressions.equals("true") ? Expressions.EVALUATED : Expressions.NOT_EVALUATED,
        told.text("dynamic").equals("true"),
        reference,
        told.text("required").equals("true") && told.all("dependencies").isEmpty(),
        told.get("defaultValue").text,
        allowed);
  }

  private static Descriptor withType(
      Descriptor file, Node told, @Nullable Descriptor declared, ComponentType type) {
    if (declared == null) {
      boolean dynamic = !told.text("dynamic").equals("false");
      return (dynamic && type.evaluatesDynamic() ? file.withExpressions(true) : file)
          .withDynamic(dynamic);
    }
    return new Descriptor(
        file.name(),
        declared.displayName(),
        declared.sensitive() || told.text("sensitive").equals("true"),
        declared.expressions(),
        false,
        declared.serviceReference(),
        declared.required(),
        declared.defaultValue(),
        declared.allowableValues());
  }
}
