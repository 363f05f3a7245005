package io.flowstamp.nifi.internal.convert;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import io.flowstamp.flow.Component;
import io.flowstamp.flow.Component.Role;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Group;
import io.flowstamp.flow.Property;
import io.flowstamp.nifi.internal.document.Flow;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import io.flowstamp.problem.Problem;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * A processor, service or other extension that is being converted.
 *
 * @param json what it is becoming
 * @param written what it is in the user's file
 */
record Extension(ObjectNode json, Component written) {
  /** Pairs the JSON of each of a flow's extensions, once, with what the flow says of it. */
  static Function<ObjectNode, Extension> finder(Flow flow) {
    // Ids recur in copies of a group, which are then asked for in the order of the file.
    ListMultimap<List<String>, Component> unpaired = LinkedListMultimap.create();
    flow.components().forEach(c -> unpaired.put(List.of(c.id().trim(), c.type().trim()), c));
    return json -> {
      String type = json.path("type").asText("").trim();
      List<Component> found =
          unpaired.get(List.of(json.path("identifier").asText("").trim(), type));
      return new Extension(
          json,
          found.isEmpty()
              ? new Component(
                  Role.SERVICE,
                  "",
                  type,
                  json.path("name").asText(),
                  Group.NONE,
                  List.of(),
                  Map.of(),
                  Location.of(flow.file()))
              : found.remove(0));
    };
  }

  String text(String field) {
    return json.path(field).asText("");
  }

  /** The properties that hold a text, in a map of the caller's own. */
  Map<String, String> values() {
    Map<String, String> values = new LinkedHashMap<>();
    json.path("properties")
        .forEachEntry((key, value) -> values.compute(key, (k, none) -> value.textValue()));
    return values;
  }

  Descriptor descriptor(String key) {
    return written.property(key).map(Property::descriptor).orElseGet(() -> Descriptor.named(key));
  }

  /** A problem of one of its properties or settings. */
  Problem problem(Kind kind, String key, String message) {
    int line = written.property(key).map(Property::line).orElse(0);
    return Problem.of(kind, written + " / " + key, message)
        .from(line == 0 ? written.origin() : Location.of(written.origin().file(), line));
  }
}
