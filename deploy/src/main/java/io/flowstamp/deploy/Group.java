package io.flowstamp.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import io.flowstamp.deploy.Component.Sort;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A process group on the server. Its contents are read once, and follow what this run adds. */
final class Group {
  private static final int COLUMNS = 6;

  private final Rest rest;
  private final JsonNode entity;
  private final Map<String, Group> children = new HashMap<>();
  private @Nullable ObjectNode contents;

  Group(Rest rest, JsonNode entity) {
    this.rest = rest;
    this.entity = entity;
  }

  static Group withId(Rest rest, String id) {
    return new Group(rest, rest.get(Sort.GROUP.path(id)));
  }

  /** The group with this id, or at this path of names from the top of the canvas. */
  static Group at(Rest rest, String where) {
    if (where.matches("root|\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}")) {
      return withId(rest, where);
    }
    Group root = withId(rest, "root");
    Group group = root;
    for (String name : Splitter.on('/').omitEmptyStrings().split(where)) {
      Optional<Group> child = group.child(name);
      if (child.isPresent()) {
        group = child.get();
      } else if (!group.equals(root) || !name.equals(root.name())) {
        List<String> names = group.children().stream().map(Group::name).toList();
        throw group.refusal("has no group \"" + name + "\"" + Nearest.offer(name, names));
      }
    }
    return group;
  }

  JsonNode entity() {
    return entity;
  }

  String id() {
    return Json.text(entity, "id");
  }

  String path() {
    return Sort.GROUP.path(id());
  }

  String name() {
    return nameOf(entity);
  }

  /** Present if it was a deployed flow when it was read. */
  Optional<Mark> mark() {
    return Mark.in(entity.at("/component/comments").asText(""));
  }

  /** The names of the groups from the top of the canvas, which is left out, down to this one. */
  List<String> names() {
    String parent = entity.at("/component/parentGroupId").asText("");
    List<String> names = new ArrayList<>();
    if (!parent.isEmpty()) {
      names.addAll(withId(rest, parent).names());
      names.add(name());
    }
    return names;
  }

  /** The entities directly in it. */
  List<JsonNode> entities(Sort sort) {
    return contents().path(sort.list).valueStream().toList();
  }

  List<JsonNode> entities(Sort sort, Predicate<JsonNode> wanted) {
    return entities(sort).stream().filter(wanted).toList();
  }

  /** The entity with this name, which must be the only one. */
  Optional<JsonNode> named(Sort sort, String name) {
    List<JsonNode> found = entities(sort, it -> nameOf(it).equals(name));
    if (found.size() > 1) {
      throw refusal(
          "holds %d %ss named \"%s\"; rename or remove all but one"
              .formatted(found.size(), sort.noun, name));
    }
    return found.stream().findFirst();
  }

  List<Group> children() {
    return entities(Sort.GROUP).stream().map(this::asChild).toList();
  }

  Optional<Group> child(String name) {
    return named(Sort.GROUP, name).map(this::asChild);
  }

  /** The child with this name, made if need be. */
  Group folder(String name) {
    return asChild(provide(Sort.GROUP, name));
  }

  /** The entity with this name, made if need be. */
  JsonNode provide(Sort sort, String name) {
    return named(sort, name)
        .orElseGet(() -> add(sort, Map.of("name", name, "position", freePosition(sort))));
  }

  JsonNode add(Sort sort, Map<String, ?> component) {
    return added(sort, rest.create(path() + "/" + sort.resource, component));
  }

  Group upload(String name, Definition flow) {
    Map<String, Object> upload =
        Map.of(
            "groupName", name,
            "positionDTO", freePosition(Sort.GROUP),
            "revisionDTO", Map.of("version", 0),
            "flowSnapshot", flow.json());
    ObjectNode created = rest.post(path() + "/process-groups/import", upload);
    created.withObjectProperty("component").remove("contents");
    return asChild(added(Sort.GROUP, created));
  }

  /** Reads the contents again next time. */
  void forget() {
    contents = null;
  }

  FlowstampException refusal(String message) {
    return new FlowstampException(Kind.DEPLOY_REFUSED, "group \"" + name() + "\"", message);
  }

  private JsonNode added(Sort sort, JsonNode created) {
    if (contents != null) {
      contents.withArrayProperty(sort.list).add(created);
    }
    return created;
  }

  /** Groups fill a grid, and ports a row above it. */
  private Map<String, Integer> freePosition(Sort sort) {
    int count = entities(sort).size();
    return sort == Sort.GROUP
        ? Map.of("x", count % COLUMNS * 450, "y", count / COLUMNS * 250)
        : Map.of("x", count * 450, "y", -250);
  }

  private Group asChild(JsonNode child) {
    return children.computeIfAbsent(Json.text(child, "id"), unused -> new Group(rest, child));
  }

  private ObjectNode contents() {
    if (contents == null) {
      contents = rest.get("flow/" + path()).withObject("/processGroupFlow/flow");
    }
    return contents;
  }

  static String nameOf(JsonNode entity) {
    return entity.at("/component/name").asText();
  }
}
