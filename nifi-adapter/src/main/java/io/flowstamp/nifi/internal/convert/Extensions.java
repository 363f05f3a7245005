package io.flowstamp.nifi.internal.convert;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import io.flowstamp.flow.Component;
import io.flowstamp.flow.Component.Role;
import io.flowstamp.flow.Group;
import io.flowstamp.nifi.internal.document.Flow;
import io.flowstamp.problem.Location;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Pairs the JSON that is being converted with the components of the user's file. */
final class Extensions {
  private final String file;
  private final Report report;
  // Ids recur in copies of a group, which are then asked for in the order of the file.
  private final ListMultimap<List<?>, Component> unpaired = LinkedListMultimap.create();
  private final IdentityHashMap<ObjectNode, Extension> paired = new IdentityHashMap<>();

  Extensions(Flow flow, Report report) {
    this.file = flow.file();
    this.report = report;
    for (Component component : flow.components()) {
      boolean typed = !component.type().isEmpty();
      unpaired.put(
          List.of(component.id().trim(), typed ? component.type().trim() : component.role()),
          component);
    }
  }

  /** The processors, services or other extensions in a list. */
  List<Extension> in(JsonNode list) {
    List<Extension> all = new ArrayList<>();
    for (JsonNode item : list) {
      if (item instanceof ObjectNode json) {
        all.add(of(json));
      }
    }
    return all;
  }

  Extension of(ObjectNode json) {
    String type = json.path("type").asText("").trim();
    return paired.computeIfAbsent(
        json,
        j ->
            find(
                j,
                json.path("identifier").asText(""),
                type,
                type.isEmpty() ? Role.REMOTE_GROUP : Role.SERVICE));
  }

  Extension context(ObjectNode json) {
    return paired.computeIfAbsent(json, j -> find(j, j.path("name").asText(), "", Role.PARAMETERS));
  }

  /** The variables of a group, as one component. */
  Extension variables(ObjectNode group) {
    return find(group, group.path("identifier").asText(""), "", Role.VARIABLES);
  }

  private Extension find(ObjectNode json, String id, String type, Role role) {
    List<Component> found = unpaired.get(List.of(id.trim(), type.isEmpty() ? role : type));
    Component written =
        found.isEmpty()
            ? new Component(
                role,
                id,
                type,
                json.path("name").asText(),
                Group.NONE,
                List.of(),
                Map.of(),
                Location.of(file))
            : found.remove(0);
    return new Extension(json, written, report);
  }
}
