package io.flowstamp.deploy.internal.apply;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import io.flowstamp.deploy.internal.plan.Step.Edit;
import io.flowstamp.deploy.internal.rest.Entities;
import io.flowstamp.deploy.internal.rest.Rest;
import io.flowstamp.deploy.internal.rest.RestJson;
import io.flowstamp.deploy.internal.rest.ServerException;
import io.flowstamp.deploy.internal.rest.ServerException.Reason;
import io.flowstamp.deploy.internal.state.Resource;
import io.flowstamp.deploy.internal.state.Trees;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.nifi.internal.document.Format;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Changes single components. A request holds only what changes, since NiFi keeps the rest. */
final class ComponentEditor {
  /** Where the REST API has other names than a flow definition. */
  private static final Map<String, String> NAMES =
      Map.of(
          "flowFileConcurrency", "flowfileConcurrency",
          "flowFileOutboundPolicy", "flowfileOutboundPolicy",
          "partitioningAttribute", "loadBalancePartitionAttribute");

  /** What a processor has beside its {@code config}. */
  private static final Set<String> OUTER = Set.of("name", "type", "bundle");

  private static final int TRIES = 5;

  private final Rest rest;
  private final Revisions revisions;
  private final ContextWriter contexts;
  private final Map<String, JsonNode> groups = new ConcurrentHashMap<>();

  ComponentEditor(Rest rest, Revisions revisions, ContextWriter contexts) {
    this.rest = rest;
    this.revisions = revisions;
    this.contexts = contexts;
  }

  /**
   * Sends an edit, with the revision that the plan saw.
   *
   * @param service gives the id of the flow's service that has an identifier
   * @param marked puts the group's mark on new comments
   */
  void send(Edit edit, UnaryOperator<String> service, UnaryOperator<String> marked) {
    ObjectNode component = component(edit, service, marked).put("id", edit.id());
    if (edit.sort() == Sort.GROUP && revisions.of(edit.path()).isEmpty()) {
      group(edit.id(), now -> component);
    } else if (!edit.settings().isEmpty() || edit.sort() != Sort.GROUP) {
      long version =
          revisions.of(edit.path()).orElseGet(() -> Entities.version(rest.get(edit.path())));
      revisions.follow(edit.path(), version, rest.update(edit.path(), version, component));
    }
    if (edit.sort() == Sort.GROUP && !edit.properties().isEmpty()) {
      variables(edit.id(), edit.properties());
    }
  }

  /** Creates a service in a group. */
  void create(String groupId, Edit fields) {
    ObjectNode component = component(fields, UnaryOperator.identity(), UnaryOperator.identity());
    String name = RestJson.text(component, "name");
    rest.create(
        Resource.within(groupId, Sort.SERVICE),
        component,
        () ->
            rest.get(
                    "flow/"
                        + Resource.within(groupId, Sort.SERVICE)
                        + "?includeAncestorGroups=false")
                .path(Sort.SERVICE.list())
                .valueStream()
                .filter(it -> it.at("/component/name").asText().equals(name))
                .findFirst());
  }

  private ObjectNode component(
      Edit edit, UnaryOperator<String> service, UnaryOperator<String> marked) {
    ObjectNode component = RestJson.object();
    ObjectNode config = edit.sort() == Sort.PROCESSOR ? component.putObject("config") : component;
    edit.settings()
        .forEach(
            (field, value) -> {
              switch (field) {
                case "scheduledState" ->
                    component.put(
                        "state", value.text().equals("DISABLED") ? "DISABLED" : "STOPPED");
                case Format.CONTEXT ->
                    component
                        .putObject("parameterContext")
                        .put("id", value.text().isEmpty() ? null : contexts.id(value.text()));
                case "comments" -> config.put(field, marked.apply(value.text()));
                default ->
                    (OUTER.contains(field) ? component : config)
                        .set(NAMES.getOrDefault(field, field), Trees.node(value));
              }
            });
    if (edit.sort() != Sort.GROUP && !edit.properties().isEmpty()) {
      config.set("properties", RestJson.of(properties(edit, service)));
      config.set("sensitiveDynamicPropertyNames", RestJson.of(edit.hidden()));
    }
    return component;
  }

  /** An edit's properties as the REST API takes them, which knows services only by their ids. */
  static Map<String, @Nullable String> properties(Edit edit, UnaryOperator<String> service) {
    return Maps.transformEntries(
        edit.properties(),
        (key, value) ->
            value != null && edit.services().contains(key) ? service.apply(value) : value);
  }

  /** Sets variables of a group on NiFi 1; null removes one. */
  void variables(String groupId, Map<String, ? extends @Nullable String> values) {
    String path = Resource.group(groupId);
    ObjectNode registry = RestJson.object().put("processGroupId", groupId);
    ArrayNode variables = registry.putArray("variables");
    values.forEach(
        (name, value) ->
            variables.addObject().putObject("variable").put("name", name).put("value", value));
    rest.put(
        path + "/variable-registry",
        Map.of(
            "processGroupRevision", rest.get(path).path("revision"), "variableRegistry", registry));
    revisions.forget(path);
  }

  /** Sets how a component looks, which loses nothing of what people may have edited meanwhile. */
  void arrange(String path, Map<String, Tree> layout) {
    ObjectNode component = RestJson.object().put("id", Resource.id(path));
    // The REST API spells one of these in its own way.
    layout.forEach(
        (field, value) ->
            component.set(field.equals("zIndex") ? "getzIndex" : field, Trees.node(value)));
    rest.find(path).ifPresent(entity -> rest.update(path, Entities.version(entity), component));
  }

  /** Rewrites a group's comments, as they are at that moment. */
  void comment(String groupId, UnaryOperator<String> rewrite) {
    group(
        groupId,
        now -> RestJson.object().put("comments", rewrite.apply(RestJson.text(now, "comments"))));
  }

  /** Sets the fields of a group that the function makes of its present ones. */
  void group(String id, Function<JsonNode, ObjectNode> fields) {
    String path = Resource.group(id);
    for (int tries = 1; ; tries++) {
      // NiFi's last answer spares a request, and its revision tells if it is out of date.
      JsonNode entity = Optional.ofNullable(groups.remove(id)).orElseGet(() -> rest.get(path));
      long version = Entities.version(entity);
      try {
        JsonNode answer =
            rest.update(
                path, version, fields.apply(Entities.component(entity, "the group")).put("id", id));
        revisions.follow(path, version, answer);
        groups.put(id, answer);
        return;
      } catch (ServerException e) {
        if (e.reason() != Reason.STALE || tries == TRIES) {
          throw e;
        }
      }
    }
  }

  /** Lets go of what was kept for a group. */
  void done(String groupId) {
    groups.remove(groupId);
  }
}
