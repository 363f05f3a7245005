package io.flowstamp.deploy.internal.apply;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flowstamp.deploy.internal.plan.ContextChange;
import io.flowstamp.deploy.internal.plan.Step.PointParameters;
import io.flowstamp.deploy.internal.rest.Rest;
import io.flowstamp.deploy.internal.rest.RestJson;
import io.flowstamp.deploy.internal.rest.ServerException;
import io.flowstamp.deploy.internal.state.Context;
import io.flowstamp.deploy.internal.state.Parameter;
import io.flowstamp.deploy.internal.state.Resource;
import io.flowstamp.deploy.internal.state.Seal;
import io.flowstamp.deploy.internal.state.ServerState;
import io.flowstamp.deploy.internal.state.ServerState.Held;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Creates, changes and deletes parameter contexts, each at most once in a run. */
final class ContextWriter {
  private static final String ALL = "parameter-contexts";

  private final Rest rest;
  private final ServerState state;
  private final Map<String, String> ids = new HashMap<>();
  private final Set<String> done = new HashSet<>();
  private @Nullable FlowstampException keyFailure;

  ContextWriter(Rest rest, ServerState state) {
    this.rest = rest;
    this.state = state;
  }

  /** Stores the key that the run's seals are made with. */
  void saveKey() {
    if (done.add(Seal.CONTEXT)) {
      try {
        create(state.seal().context());
      } catch (FlowstampException e) {
        keyFailure = e;
        if (e instanceof Outdated && listed(Seal.CONTEXT).isEmpty()) {
          keyFailure =
              new FlowstampException(
                  Kind.DEPLOY_REFUSED,
                  Context.label(Seal.CONTEXT),
                  "this user may not view it, so nothing can tell which secrets have changed; add that permission to NiFi's policies");
        }
      }
    }
    if (keyFailure != null) {
      throw keyFailure;
    }
  }

  /** Takes note of the contexts that an upload has created. */
  void uploaded(Set<String> names) {
    done.addAll(names);
  }

  /** Sets values, inheritance and name, if the context still is as the plan saw it. */
  void set(ContextChange change) {
    Held held = change.held();
    if (done.contains(change.name()) || !change.sets()) {
      return;
    }
    if (held == null) {
      create(change.wanted());
    } else {
      update(held.id(), held.version(), change.wanted(), change.set(), List.of());
      ids.put(change.name(), held.id());
    }
    done.add(change.name());
  }

  void drop(ContextChange change) {
    Held now = read(change.name());
    List<String> stale =
        change.stale().stream()
            .map(Parameter::name)
            .filter(now.context().parameters()::containsKey)
            .toList();
    if (!stale.isEmpty()) {
      update(now.id(), now.version(), now.context(), List.of(), stale);
    }
  }

  /** Gives parameters the ids of their services, which the function knows by name. */
  void point(PointParameters step, Function<String, Optional<String>> inside) {
    Held now = read(step.context());
    List<Parameter> set = new ArrayList<>();
    for (Parameter it : step.parameters()) {
      String service = Objects.requireNonNull(it.service());
      Parameter old = now.context().parameters().get(it.name());
      inside
          .apply(service)
          .or(() -> Optional.ofNullable(step.outside().get(service)))
          .filter(id -> old == null || !id.equals(old.value()))
          .ifPresent(id -> set.add(new Parameter(it.name(), id, false, it.description(), service)));
    }
    if (!set.isEmpty()) {
      update(now.id(), now.version(), now.context(), set, List.of());
    }
  }

  void delete(String name) {
    Canvas.delete(rest, Resource.of(Sort.PARAMETER_CONTEXT, id(name)));
  }

  /** The id of a context, which an upload of this run may have created. */
  String id(String name) {
    Held held = state.held().get(name);
    return held != null
        ? held.id()
        : ids.computeIfAbsent(
            name,
            it ->
                RestJson.text(listed(it).orElseThrow(() -> new Outdated(Context.label(it))), "id"));
  }

  private Held read(String name) {
    return contextOf(rest.get(Resource.of(Sort.PARAMETER_CONTEXT, id(name))));
  }

  private static Held contextOf(JsonNode entity) {
    return ServerState.held(entity, id -> Optional.empty());
  }

  private Optional<JsonNode> listed(String name) {
    return rest.get("flow/" + ALL)
        .path("parameterContexts")
        .valueStream()
        .filter(it -> it.at("/component/name").asText().equals(name))
        .findFirst();
  }

  private void create(Context context) {
    List<Parameter> parameters = List.copyOf(context.parameters().values());
    ObjectNode component =
        component(context, parameters, List.of()).put("description", context.description());
    try {
      JsonNode made =
          rest.create(
              ALL,
              component,
              () -> listed(context.name()).filter(it -> holds(it, context, parameters, List.of())));
      ids.put(context.name(), RestJson.text(made, "id"));
    } catch (ServerException e) {
      // Runs under other parents are not kept out, and NiFi has one name space for them all.
      if (e.said().contains("already exists")) {
        throw new Outdated(e.problems());
      }
      throw e;
    }
  }

  private void update(
      String id, long version, Context context, List<Parameter> set, List<String> removed) {
    String path = Resource.of(Sort.PARAMETER_CONTEXT, id);
    rest.complete(
        path + "/update-requests",
        Map.of(
            "id",
            id,
            "revision",
            Map.of("version", version),
            "component",
            component(context, set, removed).put("id", id)),
        "update " + Context.label(context.name()),
        () -> holds(rest.get(path), context, set, removed));
  }

  /** A parameter's mark is in its description, and so tells of a secret too. */
  private static boolean holds(
      JsonNode entity, Context wanted, List<Parameter> set, List<String> removed) {
    Context now = contextOf(entity).context();
    return now.name().equals(wanted.name())
        && now.inherits().equals(wanted.inherits())
        && removed.stream().noneMatch(now.parameters()::containsKey)
        && set.stream()
            .allMatch(
                it -> {
                  Parameter held = now.parameters().get(it.name());
                  return held != null
                      && held.description().equals(it.description())
                      && (it.sensitive() || Objects.equals(held.value(), it.value()));
                });
  }

  private ObjectNode component(Context context, List<Parameter> set, List<String> removed) {
    ObjectNode component = RestJson.object().put("name", context.name());
    ArrayNode parameters = component.putArray("parameters");
    for (Parameter it : set) {
      parameters
          .addObject()
          .putObject("parameter")
          .put("valueRemoved", it.value() == null)
          .setAll((ObjectNode) RestJson.of(it.fields()));
    }
    // A parameter with only a name is deleted.
    removed.forEach(name -> parameters.addObject().putObject("parameter").put("name", name));
    // NiFi removes each inherited context that a request leaves out.
    ArrayNode inherited = component.putArray("inheritedParameterContexts");
    for (String name : context.inherits()) {
      inherited
          .addObject()
          .put("id", id(name))
          .putObject("component")
          .put("id", id(name))
          .put("name", name);
    }
    return component;
  }
}
