package io.flowstamp.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flowstamp.deploy.Component.Sort;
import io.flowstamp.feeds.StampedFlow;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.resolve.Change;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/** Changes a resolved flow where NiFi would otherwise take it and do the wrong thing. */
final class Fitting {
  /** Nothing, a mask, or another server's cipher: each would overwrite the real secret. */
  static final String NO_SECRET = "|\\*{8}|enc\\{\\p{XDigit}+}";

  private Fitting() {}

  /** Reads a resolved flow, so that it takes the given name and starts nothing by itself. */
  static Definition read(StampedFlow stamped, String name, Catalog catalog) {
    Set<Map.Entry<String, String>> secrets = new HashSet<>();
    for (Change change : stamped.changes()) {
      if (change.isSecret() && change.after() != null) {
        secrets.add(Map.entry(change.key(), change.after()));
      }
    }
    ObjectNode file =
        Json.read(stamped.bytes(), Kind.MALFORMED_INPUT, name, "expected a flow definition");
    Definition flow = new Definition(unwrap(file), catalog.descriptors(), secrets);
    // A flow.json refers to its services by their ids on its own server.
    Map<String, String> identifiers = new HashMap<>();
    flow.all(Sort.SERVICE).forEach(service -> identifiers.put(service.id(), service.identifier()));
    identifiers.remove("");
    redirect(flow, identifiers);
    flow.top().put("name", name).remove("position");
    for (Component component : flow.components()) {
      ObjectNode it = component.json();
      // These mean something only on the server that the flow came from.
      it.remove(List.of("instanceIdentifier", "versionedFlowCoordinates"));
      if (component.sort() == Sort.CONNECTION) {
        ends(component).forEach(end -> end.remove("instanceIdentifier"));
        it.remove("position");
      } else if (component.sort() == Sort.REMOTE_GROUP) {
        it.findParents("scheduledState").forEach(port -> halt((ObjectNode) port));
      } else if (component.sort() == Sort.SERVICE) {
        it.put("scheduledState", "DISABLED");
      }
      halt(it);
    }
    flow.extensions().forEach(component -> guardSecrets(component, catalog));
    return flow;
  }

  /** The flow definition in a Registry snapshot or a {@code flow.json}, without their extras. */
  private static ObjectNode unwrap(ObjectNode file) {
    JsonNode outer = within(file, "content", "flowSnapshot", "versionedFlowSnapshot");
    ObjectNode json = Json.object().set("flowContents", within(outer, "flowContents", "rootGroup"));
    for (String field :
        List.of("externalControllerServices", "parameterContexts", "parameterProviders")) {
      ObjectNode byKey = json.putObject(field);
      if (outer.path(field) instanceof ObjectNode given) {
        byKey.setAll(given);
      } else if (field.equals("parameterContexts")) {
        outer.path(field).forEach(context -> byKey.set(Json.text(context, "name"), context));
      }
    }
    return json;
  }

  private static JsonNode within(JsonNode outer, String... wrappers) {
    JsonNode inner = outer;
    for (String wrapper : wrappers) {
      inner = inner.path(wrapper).isObject() ? inner.get(wrapper) : inner;
    }
    return inner;
  }

  private static void redirect(Definition flow, Map<String, String> services) {
    for (Component user : flow.extensions()) {
      user.properties()
          .forEach((name, value) -> user.set(name, services.getOrDefault(value, value)));
    }
  }

  private static void halt(ObjectNode component) {
    if (Json.text(component, "scheduledState").equals("RUNNING")) {
      component.put("scheduledState", "ENABLED");
    }
  }

  private static void guardSecrets(Component component, Catalog catalog) {
    ObjectNode json = component.json();
    component
        .secrets()
        .forEach(
            (name, value) -> {
              if (component.hides(name, value) && value.matches(NO_SECRET)) {
                json.withObjectProperty("properties").remove(name);
              } else if (component.isUndescribed(name)
                  && !value.contains("#{")
                  && catalog.hidesDynamicProperties(component)) {
                ObjectNode descriptor =
                    json.withObjectProperty("propertyDescriptors").putObject(name);
                descriptor.put("name", name).put("sensitive", true);
              }
            });
  }

  /** The resolved secrets that would land in a dynamic property which this server shows. */
  static List<Problem> exposedSecrets(Definition flow) {
    List<Problem> problems = new ArrayList<>();
    for (Component component : flow.extensions()) {
      for (Map.Entry<String, String> property : component.properties().entrySet()) {
        if (component.type().isPresent()
            && component.resolvedSecrets().contains(property)
            && !component.hides(property.getKey(), property.getValue())) {
          String message =
              "the value is a secret, and the server does not say that it would hide this property;"
                  + " if it is no secret, list the property's name and the keys that it reads in flowstamp.not-secrets";
          problems.add(
              Problem.of(Kind.SECRET_LEAK, component.label() + " / " + property.getKey(), message));
        }
      }
    }
    return problems;
  }

  /** Gives each reference to an outside service the id of the one with that name. */
  static List<Problem> bindServices(Definition flow, List<String> path, Site site) {
    Set<String> inside =
        flow.all(Sort.SERVICE).stream().map(Component::identifier).collect(Collectors.toSet());
    List<Problem> problems = new ArrayList<>();
    ObjectNode bound = Json.object();
    for (Component user : flow.extensions()) {
      for (Map.Entry<String, String> property : user.properties().entrySet()) {
        String value = property.getValue();
        boolean reference =
            flow.outsideService(value).isPresent()
                || user.refersToService(property.getKey(), value);
        if (!reference || value.isEmpty() || inside.contains(value)) {
          continue;
        }
        String name = flow.outsideService(value).orElse(value);
        List<JsonNode> offered = site.servicesAbove(path);
        List<JsonNode> found =
            offered.stream()
                .filter(it -> Group.nameOf(it).equals(name) || Json.text(it, "id").equals(name))
                .toList();
        if (found.size() == 1) {
          String id = Json.text(found.get(0), "id");
          user.set(property.getKey(), id);
          bound.putObject(id).put("identifier", id).put("name", Group.nameOf(found.get(0)));
        } else if (!Json.text(user.json(), "scheduledState").equals("DISABLED")
            || user.sort() == Sort.SERVICE) {
          String message =
              found.isEmpty()
                  ? "no group above this one has a service \"%s\"; add it there%s"
                      .formatted(
                          name, Nearest.offer(name, offered.stream().map(Group::nameOf).toList()))
                  : "the groups above this one have %d services \"%s\"; rename all but one"
                      .formatted(found.size(), name);
          problems.add(
              Problem.of(Kind.DEPLOY_REFUSED, user.label() + " / " + property.getKey(), message));
        }
      }
    }
    flow.outsideServices().removeAll().setAll(bound);
    return problems;
  }

  /**
   * The flow with a new identifier for each component whose type has changed, and each connection
   * whose source has: under the old one, NiFi would keep the old type or source.
   */
  static Definition reidentify(Definition flow, Definition live) {
    Map<String, String> renamed = new HashMap<>();
    for (Component component : flow.extensions()) {
      reidentify(component, live, "/type", renamed);
    }
    redirect(flow, renamed);
    for (Component connection : flow.all(Sort.CONNECTION)) {
      for (ObjectNode end : ends(connection)) {
        end.put("id", renamed.getOrDefault(Json.text(end, "id"), Json.text(end, "id")));
      }
      if (!connection.json().at("/source/type").asText().startsWith("REMOTE")) {
        reidentify(connection, live, "/source/id", renamed);
      }
    }
    return flow.copy();
  }

  private static void reidentify(
      Component component, Definition live, String essence, Map<String, String> renamed) {
    JsonNode wanted = component.json().at(essence);
    String seed = component.identifier() + wanted.asText();
    String other = UUID.nameUUIDFromBytes(seed.getBytes(StandardCharsets.UTF_8)).toString();
    if (live.counterpart(component)
            .filter(old -> !old.json().at(essence).equals(wanted))
            .isPresent()
        || live.all(component.sort()).stream().anyMatch(old -> old.identifier().equals(other))) {
      renamed.put(component.identifier(), other);
      component.json().put("identifier", other);
    }
  }

  private static List<ObjectNode> ends(Component connection) {
    ObjectNode json = connection.json();
    return List.of(json.withObjectProperty("source"), json.withObjectProperty("destination"));
  }
}
