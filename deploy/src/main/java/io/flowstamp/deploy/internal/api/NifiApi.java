package io.flowstamp.deploy.internal.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import io.flowstamp.deploy.internal.rest.Rest;
import io.flowstamp.deploy.internal.rest.RestJson;
import io.flowstamp.deploy.internal.rest.ServerException;
import io.flowstamp.deploy.internal.rest.ServerException.Reason;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.definition.Sort;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The requests that Flowstamp makes of NiFi. Each write knows how to tell whether it took although
 * its answer was lost, so none happens twice. Safe for several threads.
 */
public record NifiApi(Rest rest) {
  private static final int FEW = 8;

  /** One end of a connection. */
  public record End(ComponentRef component, String groupId) {
    private Map<String, String> fields() {
      return Map.of("id", component.id(), "groupId", groupId, "type", component.sort().name());
    }
  }

  /**
   * What a search found.
   *
   * @param groupId that of the group around it
   * @param text the fields that matched
   */
  public record Hit(ComponentRef ref, String groupId, String text) {}

  /** Reads a component. */
  public Entity get(ComponentRef ref) {
    return new Entity(ref, rest.get(ref.path()));
  }

  /** Reads a component that may be gone. */
  public Optional<Entity> find(ComponentRef ref) {
    return rest.find(ref.path()).map(it -> new Entity(ref, it));
  }

  /** The revision and the reasons of each of these that is still there; of processors in one go. */
  public Map<ComponentRef, Entity> details(Collection<ComponentRef> refs) {
    Map<ComponentRef, Entity> found = new HashMap<>();
    List<String> processors =
        refs.stream().filter(it -> it.is(Sort.PROCESSOR)).map(ComponentRef::id).toList();
    // A few are as quickly read one by one, and that needs no POST, which a gateway may forbid.
    if (processors.size() > FEW) {
      try {
        JsonNode answer =
            rest.ask("processors/run-status-details/queries", Map.of("processorIds", processors));
        for (JsonNode it : answer.path("runStatusDetails")) {
          ComponentRef ref =
              new ComponentRef(Sort.PROCESSOR, it.at("/runStatusDetails/id").asText());
          found.put(ref, new Entity(ref, it));
        }
      } catch (ServerException e) {
        if (e.reason() != Reason.MISSING && e.reason() != Reason.FORBIDDEN) {
          throw e;
        }
      }
    }
    for (ComponentRef ref : refs) {
      if (!found.containsKey(ref)) {
        find(ref).ifPresent(entity -> found.put(ref, entity));
      }
    }
    return found;
  }

  /** The components of one sort that stand directly in a group. */
  public List<Entity> list(String groupId, Sort sort) {
    String path = ComponentRef.group(groupId).path(sort);
    return Entity.listed(
        sort,
        rest.get(sort == Sort.SERVICE ? "flow/" + path + "?includeAncestorGroups=false" : path));
  }

  /** The component of this name that stands directly in a group. */
  public Optional<Entity> named(String groupId, Sort sort, String name) {
    return list(groupId, sort).stream().filter(it -> it.name().equals(name)).findFirst();
  }

  /** The processors of a group, at any depth. */
  public List<Entity> processors(String groupId) {
    return Entity.listed(
        Sort.PROCESSOR,
        rest.get(
            ComponentRef.group(groupId).path(Sort.PROCESSOR) + "?includeDescendantGroups=true"));
  }

  /** The services in and above a group, and perhaps those within it. */
  public List<Entity> services(String groupId, boolean within) {
    return Entity.listed(
        Sort.SERVICE,
        rest.get(
            "flow/%s?includeDescendantGroups=%s&includeReferencingComponents=false"
                .formatted(ComponentRef.group(groupId).path(Sort.SERVICE), within)));
  }

  /** All parameter contexts of the server. */
  public List<Entity> contexts() {
    return Entity.listed(Sort.PARAMETER_CONTEXT, rest.get("flow/parameter-contexts"));
  }

  /** A group as the canvas shows it, which needs no right to all that lies within. */
  public JsonNode canvas(String groupId) {
    return rest.get("flow/" + ComponentRef.group(groupId).path()).path("processGroupFlow");
  }

  /** A group as NiFi exports it. */
  public byte[] download(String groupId) {
    return rest.bytes(ComponentRef.group(groupId).path() + "/download");
  }

  /** What runs, waits and moves in a group and all within it. */
  public Activity activity(String groupId) {
    return Activity.of(
        rest.get("flow/" + ComponentRef.group(groupId).path() + "/status?recursive=true"));
  }

  /** The errors that components have logged lately and this user may read, oldest first. */
  public List<Bulletin> errors() {
    return Bulletin.errors(rest.get("flow/bulletin-board"));
  }

  /**
   * Whether a processor had put out data, or a group had moved any, in the five minutes before each
   * of the moments that NiFi remembers.
   */
  public NavigableMap<Instant, Boolean> dataHistory(ComponentRef ref) {
    List<String> metrics =
        ref.is(Sort.GROUP)
            ? List.of("inputCount", "bytesTransferred", "bytesWritten")
            : List.of("outputCount");
    NavigableMap<Instant, Boolean> points = new TreeMap<>();
    for (JsonNode point :
        rest.get("flow/" + ref.path() + "/status/history")
            .at("/statusHistory/aggregateSnapshots")) {
      points.put(
          Instant.ofEpochMilli(point.path("timestamp").asLong()),
          metrics.stream().anyMatch(it -> point.path("statusMetrics").path(it).asLong() > 0));
    }
    return points;
  }

  /** The last actions of all users, newest first. */
  public List<Action> history(int count) {
    return rest.get("flow/history?offset=0&sortColumn=timestamp&sortOrder=desc&count=" + count)
        .at("/history/actions")
        .valueStream()
        .map(Action::of)
        .sorted(Comparator.comparingLong(Action::id).reversed())
        .toList();
  }

  /** The groups or labels, anywhere on the server, that hold a text and this user may view. */
  public List<Hit> search(Sort sort, String text) {
    return rest.get("flow/search-results?q=" + URLEncoder.encode(text, UTF_8))
        .path("searchResultsDTO")
        .path(sort == Sort.GROUP ? "processGroupResults" : "labelResults")
        .valueStream()
        .map(
            it ->
                new Hit(
                    new ComponentRef(sort, RestJson.text(it, "id")),
                    RestJson.text(it, "groupId"),
                    String.join("\n", RestJson.texts(it.path("matches")))))
        .toList();
  }

  /** What a processor or service remembers. Reading that takes the right to change it. */
  public ComponentState state(ComponentRef ref) {
    return ComponentState.of(rest.find(ref.path() + "/state").orElseGet(RestJson::object));
  }

  /** Has a processor or service that is at rest forget all. */
  public void clearState(ComponentRef ref) {
    rest.command(ref.path() + "/state/clear-requests");
  }

  /** NiFi's reasons against these values, for a processor or service that is at rest. */
  public List<String> objections(ComponentRef ref, Map<String, @Nullable String> properties) {
    Map<String, Object> request =
        Map.of("componentId", ref.id(), "properties", properties, "attributes", Map.of());
    return rest.complete(
            ref.path() + "/config/verification-requests",
            Map.of("request", request),
            "try the new values",
            () -> false)
        .path("results")
        .valueStream()
        .filter(it -> RestJson.text(it, "outcome").equals("FAILED"))
        .filter(it -> RestJson.text(it, "verificationStepName").equals("Perform Validation"))
        .map(it -> RestJson.text(it, "explanation"))
        .toList();
  }

  /** Creates a group, port or service, whose name no other of its sort has in that group. */
  public Entity create(String groupId, Sort sort, Update fields) {
    String name = Objects.requireNonNull(fields.settings().get("name")).text();
    return create(groupId, sort, fields.component(sort), it -> it.name().equals(name));
  }

  /** Creates a label, which the test tells from all others in that group. */
  public Entity createLabel(String groupId, Update fields, Predicate<Entity> isIt) {
    return create(groupId, Sort.LABEL, fields.component(Sort.LABEL), isIt);
  }

  /** Connects two ports that are not connected yet. */
  public Entity connect(String groupId, String name, End from, End to) {
    return create(
        groupId,
        Sort.CONNECTION,
        Map.of("name", name, "source", from.fields(), "destination", to.fields()),
        it -> it.from().equals(from.component().id()) && it.to().equals(to.component().id()));
  }

  private Entity create(String groupId, Sort sort, Object component, Predicate<Entity> isIt) {
    return Entity.of(
        sort,
        rest.create(
            ComponentRef.group(groupId).path(sort),
            component,
            () -> list(groupId, sort).stream().filter(isIt).findFirst().map(Entity::json)));
  }

  /** Changes a component, if it still has this version. */
  public Entity update(ComponentRef ref, long version, Update fields) {
    return new Entity(
        ref, rest.update(ref.path(), version, fields.component(ref.sort()).put("id", ref.id())));
  }

  /** Starts, stops, enables or disables a component that has this version, or a stateless group. */
  public Entity schedule(ComponentRef ref, long version, String state) {
    if (ref.is(Sort.GROUP)) {
      rest.put("flow/" + ref.path(), Map.of("id", ref.id(), "state", state));
      return get(ref);
    }
    return new Entity(
        ref,
        rest.put(
            ref.path() + "/run-status",
            Map.of("revision", Map.of("version", version), "state", state)));
  }

  /** Ends the transmission of a port that leads to another server. */
  public void stopTransmitting(ComponentRef remoteGroup, ComponentRef port) {
    Entity remote = get(remoteGroup);
    boolean transmits =
        remote
            .component()
            .path("contents")
            .path(port.sort().list())
            .valueStream()
            .anyMatch(
                it ->
                    RestJson.text(it, "id").equals(port.id())
                        && it.path("transmitting").asBoolean());
    if (transmits) {
      rest.put(
          remoteGroup.path() + "/" + port.path() + "/run-status",
          Map.of("revision", Map.of("version", remote.version()), "state", "STOPPED"),
          Optional::empty);
    }
  }

  /** Sets variables of a group on NiFi 1; null removes one. */
  public void setVariables(String groupId, Map<String, ? extends @Nullable String> values) {
    ComponentRef group = ComponentRef.group(groupId);
    ObjectNode registry = RestJson.object().put("processGroupId", groupId);
    ArrayNode variables = registry.putArray("variables");
    values.forEach(
        (name, value) ->
            variables.addObject().putObject("variable").put("name", name).put("value", value));
    rest.put(
        group.path() + "/variable-registry",
        Map.of(
            "processGroupRevision",
            Map.of("version", get(group).version()),
            "variableRegistry",
            registry));
  }

  /** Deletes a component, whatever its revision. One that is gone needs no deleting. */
  public void delete(ComponentRef ref) {
    find(ref).ifPresent(it -> rest.delete(ref.path(), it.version()));
  }

  /** Moves groups, with all that runs and waits in them; each is given with its version. */
  public void move(Map<String, Long> versions, String from, String to) {
    Map<String, Object> selection =
        Map.of(
            "parentGroupId",
            from,
            "processGroups",
            Maps.transformValues(versions, it -> Map.of("version", it)));
    String id = rest.ask("snippets", Map.of("snippet", selection)).at("/snippet/id").asText();
    ComponentRef sample = ComponentRef.group(versions.keySet().iterator().next());
    rest.put(
        "snippets/" + id,
        Map.of("snippet", Map.of("id", id, "parentGroupId", to)),
        () -> find(sample).filter(it -> it.groupId().equals(to)).map(Entity::json));
  }

  /** Creates a group, whose name no other has there, from a flow definition. */
  public Entity upload(String groupId, String name, Tree snapshot, Map<String, Integer> position) {
    Map<String, Object> upload =
        Map.of(
            "groupName",
            name,
            "positionDTO",
            position,
            "revisionDTO",
            Map.of("version", 0),
            "flowSnapshot",
            Trees.node(snapshot));
    return Entity.of(
        Sort.GROUP,
        rest.post(
            ComponentRef.group(groupId).path(Sort.GROUP) + "/import",
            upload,
            () -> named(groupId, Sort.GROUP, name).map(Entity::json)));
  }

  /**
   * Gives a group other contents.
   *
   * @param took whether it has them, for when NiFi's own word on that is lost
   */
  public void replace(Entity group, Tree snapshot, BooleanSupplier took) {
    rest.complete(
        group.ref().path() + "/replace-requests",
        Map.of(
            "processGroupRevision", Map.of("version", group.version()),
            "versionedFlowSnapshot", Trees.node(snapshot)),
        "replace the group",
        took);
  }

  /** Creates a parameter context; the test tells it from one that another run has made. */
  public Entity createContext(ContextUpdate fields, String description, Predicate<Entity> isIt) {
    return Entity.of(
        Sort.PARAMETER_CONTEXT,
        rest.create(
            "parameter-contexts",
            fields.component().put("description", description),
            () -> contexts().stream().filter(isIt).findFirst().map(Entity::json)));
  }

  /** Changes a parameter context that has this version; the test tells whether it has been. */
  public void updateContext(String id, long version, ContextUpdate fields, Predicate<Entity> took) {
    ComponentRef ref = new ComponentRef(Sort.PARAMETER_CONTEXT, id);
    rest.complete(
        ref.path() + "/update-requests",
        Map.of(
            "id", id,
            "revision", Map.of("version", version),
            "component", fields.component().put("id", id)),
        "update parameter context \"" + fields.name() + "\"",
        () -> took.test(get(ref)));
  }
}
