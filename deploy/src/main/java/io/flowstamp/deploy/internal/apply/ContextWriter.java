package io.flowstamp.deploy.internal.apply;

import io.flowstamp.deploy.internal.api.ComponentRef;
import io.flowstamp.deploy.internal.api.ContextUpdate;
import io.flowstamp.deploy.internal.api.Entity;
import io.flowstamp.deploy.internal.api.NifiApi;
import io.flowstamp.deploy.internal.parameters.ContextChange;
import io.flowstamp.deploy.internal.plan.Step.PointParameters;
import io.flowstamp.deploy.internal.rest.ServerException;
import io.flowstamp.deploy.internal.state.Context;
import io.flowstamp.deploy.internal.state.Parameter;
import io.flowstamp.deploy.internal.state.Seal;
import io.flowstamp.deploy.internal.state.ServerState;
import io.flowstamp.deploy.internal.state.ServerState.Held;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Creates, changes and deletes parameter contexts, each at most once in a run. */
final class ContextWriter {

  private final NifiApi api;
  private final ServerState state;
  private final Map<String, String> ids = new HashMap<>();
  private final Set<String> done = ConcurrentHashMap.newKeySet();
  private @Nullable FlowstampException keyFailure;

  ContextWriter(NifiApi api, ServerState state) {
    this.api = api;
    this.state = state;
  }

  /** Stores the key that the run's seals are made with. */
  synchronized void saveKey() {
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

  /**
   * Deletes those of these contexts that nothing is bound to, each before those that it inherits
   * from.
   */
  void delete(Collection<ComponentRef> contexts) {
    List<Held> left =
        new ArrayList<>(
            contexts.stream()
                .flatMap(it -> api.find(it).stream())
                .map(ContextWriter::contextOf)
                .filter(it -> it.boundGroups().isEmpty())
                .toList());
    while (!left.isEmpty()) {
      Held next =
          left.stream()
              .filter(
                  it ->
                      left.stream()
                          .noneMatch(
                              heir -> heir.context().inherits().contains(it.context().name())))
              .findFirst()
              .orElse(left.get(0));
      api.delete(new ComponentRef(Sort.PARAMETER_CONTEXT, next.id()));
      left.remove(next);
    }
  }

  /** The id of a context, which an upload of this run may have created. */
  String id(String name) {
    Held held = state.held().get(name);
    return held != null
        ? held.id()
        : ids.computeIfAbsent(
            name, it -> listed(it).orElseThrow(() -> new Outdated(Context.label(it))).id());
  }

  private Held read(String name) {
    return contextOf(api.get(new ComponentRef(Sort.PARAMETER_CONTEXT, id(name))));
  }

  private static Held contextOf(Entity entity) {
    return ServerState.held(entity, id -> Optional.empty());
  }

  private Optional<Entity> listed(String name) {
    return api.contexts().stream().filter(it -> it.name().equals(name)).findFirst();
  }

  private void create(Context context) {
    List<Parameter> parameters = List.copyOf(context.parameters().values());
    try {
      Entity made =
          api.createContext(
              fields(context, parameters, List.of()),
              context.description(),
              it -> it.name().equals(context.name()) && holds(it, context, parameters, List.of()));
      ids.put(context.name(), made.id());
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
    api.updateContext(
        id, version, fields(context, set, removed), it -> holds(it, context, set, removed));
  }

  /** A parameter's mark is in its description, and so tells of a secret too. */
  private static boolean holds(
      Entity entity, Context wanted, List<Parameter> set, List<String> removed) {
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

  private ContextUpdate fields(Context context, List<Parameter> set, List<String> removed) {
    Map<String, String> inherits = new LinkedHashMap<>();
    context.inherits().forEach(name -> inherits.put(id(name), name));
    return new ContextUpdate(
        context.name(), inherits, set.stream().map(Parameter::fields).toList(), removed);
  }
}
