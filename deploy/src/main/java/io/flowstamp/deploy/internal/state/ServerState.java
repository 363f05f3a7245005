package io.flowstamp.deploy.internal.state;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import io.flowstamp.deploy.internal.api.Activity;
import io.flowstamp.deploy.internal.api.Entity;
import io.flowstamp.deploy.internal.record.Entry;
import io.flowstamp.deploy.internal.record.FlowId;
import io.flowstamp.deploy.internal.record.Origin;
import io.flowstamp.deploy.internal.record.ParentRecord;
import io.flowstamp.deploy.internal.rest.RestJson;
import io.flowstamp.deploy.internal.state.LiveGroup.Wire;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** All that a plan needs to know of a server, as it was read at one time. Immutable. */
public final class ServerState {
  /**
   * A parameter context as the server has it.
   *
   * @param version that of its revision
   * @param boundGroups the ids of the groups that use it, anywhere on the server
   */
  public record Held(String id, long version, Context context, Set<String> boundGroups) {}

  private final Catalog catalog;
  private final Parent parent;
  private final LiveGroup top;
  private final Activity activity;
  private final Map<String, Service> services;
  private final Map<String, Held> held;
  private final boolean hidesContexts;
  private final Seal seal;
  private final Map<String, LiveGroup> groups;
  private final ListMultimap<List<String>, LiveGroup> byPath;
  private final ListMultimap<String, Service> byGroup;
  private final ListMultimap<String, Wire> wires;

  private ServerState(
      Catalog catalog,
      Parent parent,
      LiveGroup top,
      Activity activity,
      Map<String, Service> services,
      Map<String, Held> held,
      boolean hidesContexts) {
    this.catalog = catalog;
    this.parent = parent;
    this.top = top;
    this.activity = activity;
    this.services = services;
    this.held = held;
    this.hidesContexts = hidesContexts;
    this.seal = Seal.among(Maps.transformValues(held, Held::context));
    this.groups = Maps.uniqueIndex(top.tree().iterator(), LiveGroup::id);
    this.byPath = Multimaps.index(groups.values(), LiveGroup::path);
    this.wires =
        Multimaps.index(
            groups.values().stream().flatMap(it -> it.contents().wires().stream()).iterator(),
            Wire::from);
    // Those above the parent are listed under no id.
    this.byGroup =
        Multimaps.index(
            services.values(), it -> groups.containsKey(it.groupId()) ? it.groupId() : "");
  }

  /**
   * Puts the server's answers together.
   *
   * @param top the parent group
   * @param services the services below, in and above it
   * @param contexts all parameter contexts
   */
  public static ServerState of(
      Catalog catalog,
      Parent parent,
      LiveGroup top,
      Activity activity,
      List<Entity> services,
      List<Entity> contexts) {
    Map<String, Service> byId = Maps.uniqueIndex(Service.in(services), Service::id);
    Map<String, Held> byName = new HashMap<>();
    for (Entity entity : Iterables.filter(contexts, Entity::isReadable)) {
      Held context = held(entity, id -> Optional.ofNullable(byId.get(id)).map(Service::name));
      byName.put(context.context().name(), context);
    }
    return new ServerState(
        catalog, parent, top, activity, byId, byName, byName.size() < contexts.size());
  }

  /** Reads the entity of a context; the function names the service that has an id. */
  public static Held held(Entity entity, Function<String, Optional<String>> service) {
    JsonNode json = entity.component();
    Map<String, Parameter> parameters = new HashMap<>();
    for (JsonNode item : json.path("parameters")) {
      JsonNode it = item.path("parameter");
      String name = RestJson.text(it, "name");
      parameters.put(
          name,
          new Parameter(
              name,
              RestJson.textOrNull(it, "value"),
              it.path("sensitive").asBoolean(),
              RestJson.text(it, "description"),
              service.apply(RestJson.text(it, "value")).orElse(null)));
    }
    List<String> inherits =
        json.path("inheritedParameterContexts")
            .valueStream()
            .map(it -> it.at("/component/name").asText(RestJson.text(it, "id")))
            .toList();
    return new Held(
        entity.id(),
        entity.version(),
        new Context(
            RestJson.text(json, "name"), RestJson.text(json, "description"), inherits, parameters),
        json.path("boundProcessGroups")
            .valueStream()
            .map(it -> RestJson.text(it, "id"))
            .collect(toSet()));
  }

  /** The server's release and types. */
  public Catalog catalog() {
    return catalog;
  }

  /** Where the parent is, and its name. */
  public Parent parent() {
    return parent;
  }

  /** The parent group; an empty one without an id if it is yet to be made. */
  public LiveGroup top() {
    return top;
  }

  /** What earlier runs have deployed below the parent. */
  public ParentRecord record() {
    return top.record();
  }

  /** Whether something was deployed below this parent, and not below one within or around it. */
  public boolean isHere(Origin origin) {
    return origin.parent().equals(top.id());
  }

  /**
   * What the record holds of a group. One that was uploaded by a killed run is known by its
   * comments.
   */
  public Optional<Entry> entryOf(LiveGroup group) {
    return record()
        .ofGroup(group.id())
        .or(
            () ->
                group
                    .origin()
                    .filter(this::isHere)
                    .flatMap(it -> record().of(it.id()))
                    .map(it -> it.in(group.id())));
  }

  /** A flow or shared service as the server has it, by the record or else at its path. */
  public Optional<FlowDefinition> flow(FlowId id) {
    if (id.service()) {
      return Optional.of(serviceAlone(id.name())).filter(it -> !it.all(Sort.SERVICE).isEmpty());
    }
    return record()
        .of(id)
        .map(it -> groups.get(it.groupId()))
        .or(() -> at(id.path()).stream().filter(LiveGroup::isDeployed).findFirst())
        .filter(LiveGroup::isWhole)
        .map(LiveGroup::definition);
  }

  /** What runs, and what is queued. */
  public Activity activity() {
    return activity;
  }

  /** The parent and all the groups within it, by id, outer ones first. */
  public Map<String, LiveGroup> groups() {
    return groups;
  }

  /** The groups at a path below the parent; NiFi allows several of one name. */
  public List<LiveGroup> at(List<String> path) {
    return byPath.get(path);
  }

  /** The connections that leave the component with this id. */
  public List<Wire> wiresFrom(String id) {
    return wires.get(id);
  }

  /** The services below, in and above the parent that the user may view, by id. */
  public Map<String, Service> services() {
    return services;
  }

  /** The services that live in the parent itself. */
  public List<Service> ownServices() {
    return parent.exists() ? byGroup.get(top.id()) : List.of();
  }

  /** The parent as a flow that holds only its service of this name, if it has one. */
  public FlowDefinition serviceAlone(String name) {
    return Service.alone(
        name, top.id(), top.contents().context(), servicesAbove(List.of(name)), catalog);
  }

  /** The services that a group at this path can use but does not hold. */
  public List<Service> servicesAbove(List<String> path) {
    List<Service> found = new ArrayList<>(byGroup.get(""));
    for (int depth = parent.exists() ? 0 : 1; depth < path.size(); depth++) {
      at(path.subList(0, depth)).forEach(group -> found.addAll(byGroup.get(group.id())));
    }
    return found;
  }

  /** The parameter contexts that the user may view, by name. */
  public Map<String, Held> held() {
    return held;
  }

  /** The same, without what only a server knows of them. */
  public Map<String, Context> contexts() {
    return Maps.transformValues(held, Held::context);
  }

  /** Whether there are contexts that the user may not view, one of which may hold the key. */
  public boolean hidesContexts() {
    return hidesContexts;
  }

  /** What seals secrets for this server. */
  public Seal seal() {
    return seal;
  }
}
