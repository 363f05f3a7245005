package io.flowstamp.memory;

import static io.flowstamp.memory.Refusal.conflictIf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Creates, changes, moves and deletes single components. */
record Editor(Flow flow) {
  private static final List<String> QUEUE_SETTINGS =
      List.of(
          "name",
          "backPressureObjectThreshold",
          "backPressureDataSizeThreshold",
          "flowFileExpiration",
          "prioritizers");

  /** What may be changed while a component runs. */
  private static final Set<String> HARMLESS = Set.of("id", "position", "style", "state");

  Component create(Sort sort, String parent, JsonNode request) {
    JsonNode fields = request.path("component");
    Component it = new Component(sort, UUID.randomUUID().toString(), parent);
    if (sort.isConfigurable()) {
      it.type = Json.text(fields, "type");
      conflictIf(
          flow.types.of(it).isMissingNode(),
          "Type " + it.type + " is not known to this NiFi instance.");
      it.settings.put("name", it.type.replaceFirst(".*\\.", ""));
    } else if (sort.isPort()) {
      conflictIf(
          flow.children(flow.get(parent), sort)
              .anyMatch(port -> port.name().equals(Json.text(fields, "name"))),
          "A port with the same name already exists.");
    } else if (sort == Sort.CONTEXT) {
      Contexts.requireLegalNames(fields);
    } else if (sort == Sort.CONNECTION) {
      it.source = end(it, fields.path("source"), Sort.OUTPUT_PORT);
    }
    apply(it, fields);
    flow.put(it);
    it.raise(request.path("revision"));
    flow.note(it, sort == Sort.CONNECTION ? "Connect" : "Add", Json.object());
    return it;
  }

  Component update(Component it, JsonNode request) {
    it.requireRevision(request.path("revision"));
    JsonNode fields = request.path("component");
    if (it.sort == Sort.CONTEXT && !request.hasNonNull("id")) {
      throw new Refusal(400, "The ID of the Parameter Context must be specified");
    }
    if (it.sort == Sort.CONNECTION
        && QUEUE_SETTINGS.stream().anyMatch(fields::hasNonNull)
        && flow.find(it.destination)
            .filter(end -> end.active && end.sort != Sort.INPUT_PORT && end.sort != Sort.FUNNEL)
            .isPresent()) {
      throw new Refusal(
          400,
          "Cannot change the destination of connection because the current destination is running");
    }
    if (it.active && fields.findValue("properties") != null) {
      throw new Refusal(400, "Cannot modify configuration of " + it + " while it is running");
    }
    conflictIf(
        it.active
            && fields
                .propertyStream()
                .anyMatch(
                    field -> !HARMLESS.contains(field.getKey()) && !field.getValue().isNull()),
        it + " is not stopped or disabled");
    Map<String, @Nullable String> before = flow.types.values(it);
    String comments = Json.text(it.settings, "comments");
    String state = it.runState();
    apply(it, fields);
    if (it.sort == Sort.GROUP && !comments.equals(Json.text(it.settings, "comments"))) {
      noteValue(it, "Comments", comments, Json.text(it.settings, "comments"));
    }
    if (!state.equals(it.runState())) {
      flow.note(it, operation(state, it.runState()), Json.object());
    }
    flow.types
        .values(it)
        .forEach(
            (name, value) -> {
              if (!Objects.equals(value, before.get(name))) {
                boolean hidden = flow.types.isSensitive(it, name);
                noteValue(
                    it,
                    name,
                    hidden ? Entities.MASK : before.get(name),
                    hidden ? Entities.MASK : value);
              }
            });
    it.raise(request.path("revision"));
    return it;
  }

  private void noteValue(
      Component it, String name, @Nullable String before, @Nullable String after) {
    flow.note(it, "Configure", Json.of("name", name, "value", after, "previousValue", before));
  }

  /** What the history calls a change of state. */
  private static String operation(String from, String to) {
    return switch (to) {
      case "RUNNING" -> "Start";
      case "DISABLED" -> "Disable";
      default -> from.equals("RUNNING") ? "Stop" : "Enable";
    };
  }

  private void apply(Component it, JsonNode fields) {
    if (it.sort == Sort.CONTEXT) {
      new Contexts(flow).edit(it, fields);
      return;
    }
    if (it.sort == Sort.CONNECTION && fields.has("destination")) {
      String destination = end(it, fields.path("destination"), Sort.INPUT_PORT);
      conflictIf(
          flow.find(it.destination)
              .filter(old -> old.active && !old.id.equals(destination))
              .isPresent(),
          "Cannot change destination of Connection because the current destination is running");
      it.destination = destination;
    }
    if (it.sort == Sort.GROUP && fields.hasNonNull("parameterContext")) {
      bind(it, Json.text(fields.path("parameterContext"), "id"));
    }
    JsonNode config = it.sort == Sort.PROCESSOR ? fields.path("config") : fields;
    ObjectNode settings = Json.object();
    for (JsonNode part : List.of(fields, config)) {
      part.forEachEntry(
          (name, value) -> settings.set(Entities.NAMES.inverse().getOrDefault(name, name), value));
    }
    it.set(settings);
    if (it.sort == Sort.CONNECTION) {
      flow.endTerminationBy(it);
    }
    if (config.hasNonNull("sensitiveDynamicPropertyNames")) {
      it.sensitiveDynamic = Set.copyOf(Json.texts(config.path("sensitiveDynamicPropertyNames")));
    }
    config
        .path("properties")
        .forEachEntry(
            (name, value) -> {
              // A required property cannot be unset, even to get its default.
              if (!value.isNull() || !flow.types.property(it, name).has("required")) {
                flow.types.set(it, name, value.textValue());
              }
            });
    if (fields.hasNonNull("state")) {
      new Scheduler(flow).set(it, Json.text(fields, "state"));
    }
  }

  private void bind(Component group, String context) {
    boolean read =
        flow.below(group).stream()
            .filter(it -> it.active && it.parent.equals(group.id))
            .anyMatch(
                it ->
                    it.properties.values().stream()
                        .flatMap(Flow::references)
                        .findAny()
                        .isPresent());
    conflictIf(
        read && !context.equals(group.context),
        "Cannot change Parameter Context for "
            + group
            + " because a component that is running references a Parameter");
    group.context = context.isEmpty() ? "" : flow.get(Sort.CONTEXT, context).id;
  }

  /** An end lies in the connection's group, or is such a port of a group directly in it. */
  private String end(Component connection, JsonNode json, Sort port) {
    Component end = flow.get(Json.text(json, "id"));
    String canvas = end.sort == port ? flow.get(end.parent).parent : end.parent;
    conflictIf(
        !canvas.equals(connection.parent),
        "Cannot add Connection because "
            + end
            + " does not belong to the Process Group or a child of it");
    return end.id;
  }

  void delete(Component it, JsonNode revision) {
    it.requireRevision(revision);
    if (it.sort == Sort.CONTEXT) {
      new Contexts(flow).release(it);
    }
    conflictIf(
        flow.into(it).findAny().isPresent() || flow.crossing(it).findAny().isPresent(),
        "Cannot delete " + it + " because it is connected to another component");
    List<Component> gone =
        Stream.of(Stream.of(it), flow.from(it), flow.below(it).stream())
            .flatMap(part -> part)
            .toList();
    for (Component part : gone) {
      conflictIf(part.active, "Cannot delete " + part + " because it is running or enabled");
      conflictIf(part.queued > 0, "Queue not empty for " + part.id);
      conflictIf(
          Stream.of(part.source, part.destination)
              .flatMap(id -> flow.find(id).stream())
              .anyMatch(end -> end.active),
          "Source or destination of " + part + " is running");
    }
    gone.forEach(flow::remove);
    flow.note(it, it.sort == Sort.CONNECTION ? "Disconnect" : "Remove", Json.object());
  }

  /**
   * Moves what a snippet has selected, with all that runs and waits in it. NiFi does not look at
   * the connections of a group's ports, which are left dangling.
   */
  void move(JsonNode snippet, Component target) {
    Map<Component, JsonNode> selected = new LinkedHashMap<>();
    Sort.IN_GROUP.forEach(
        sort ->
            snippet
                .path(sort.list)
                .forEachEntry((id, revision) -> selected.put(flow.get(sort, id), revision)));
    selected.forEach(Component::requireRevision);
    conflictIf(
        selected.keySet().stream()
            .flatMap(it -> Stream.concat(flow.from(it), flow.into(it)))
            .anyMatch(connection -> !selected.containsKey(connection)),
        "One or more components within the snippet is connected to a component outside of the snippet.");
    selected.forEach(
        (it, revision) -> {
          it.parent = target.id;
          it.raise(revision);
        });
  }
}
