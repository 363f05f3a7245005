package io.flowstamp.deploy.internal.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flowstamp.deploy.internal.rest.RestJson;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds a small flow definition. A component's identifier is its name after the export's prefix.
 */
final class Draft {
  private static final String STANDARD = "org.apache.nifi.processors.standard.";

  final ObjectNode json = RestJson.object();
  final ObjectNode top = json.putObject("flowContents");
  private final String export;

  Draft(String export) {
    this.export = export;
    top.put("identifier", export + "top").put("name", "Load");
    json.putObject("parameterContexts");
  }

  /** ListFile into PutFile. */
  static Draft listing(String export) {
    Draft draft = new Draft(export);
    draft.processor("List", "ListFile", "Input Directory", "/in/${metadata.folder:-all}");
    draft.processor("Store", "PutFile", "Directory", "/out");
    draft.connect("List", "Store");
    return draft;
  }

  ObjectNode processor(String name, String type, String... properties) {
    return typed(add("processors", name), STANDARD + type, properties)
        .put("schedulingPeriod", "1 sec")
        .put("schedulingStrategy", "TIMER_DRIVEN");
  }

  ObjectNode pool(String name, String... properties) {
    return typed(
        add("controllerServices", name), "org.apache.nifi.dbcp.DBCPConnectionPool", properties);
  }

  ObjectNode connect(String from, String to) {
    ObjectNode connection = add("connections", from + "-" + to).put("name", "");
    connection.putObject("source").put("id", export + from);
    connection.putObject("destination").put("id", export + to);
    connection.putArray("selectedRelationships").add("success");
    return connection;
  }

  ObjectNode parameter(String context, String name, @Nullable String value) {
    top.put("parameterContextName", context);
    return json.withObjectProperty("parameterContexts")
        .withObjectProperty(context)
        .put("name", context)
        .withArrayProperty("parameters")
        .addObject()
        .put("name", name)
        .put("value", value)
        .put("sensitive", false);
  }

  ObjectNode add(String list, String name) {
    ObjectNode component = top.withArrayProperty(list).addObject();
    component.putObject("position").put("x", 0).put("y", 0);
    return component.put("identifier", export + name).put("name", name);
  }

  /** The component of this name within a group. */
  static ObjectNode named(JsonNode group, String name) {
    return (ObjectNode)
        group.findParents("identifier").stream()
            .flatMap(
                it -> Stream.concat(Stream.of(it), it.valueStream().flatMap(JsonNode::valueStream)))
            .filter(it -> it.has("identifier") && it.path("name").asText().equals(name))
            .findFirst()
            .orElseThrow();
  }

  Draft set(String component, String property, String value) {
    named(top, component).withObjectProperty("properties").put(property, value);
    return this;
  }

  private static ObjectNode typed(ObjectNode component, String type, String... properties) {
    component
        .putObject("bundle")
        .put("group", "org.apache.nifi")
        .put("artifact", "nar")
        .put("version", "2.3.0");
    ObjectNode values = component.put("type", type).putObject("properties");
    for (int i = 0; i < properties.length; i += 2) {
      values.put(properties[i], properties[i + 1]);
    }
    return component;
  }
}
