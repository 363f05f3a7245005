package io.flowstamp.deploy.internal.api;

import com.fasterxml.jackson.databind.JsonNode;
import io.flowstamp.deploy.internal.rest.Entities;
import io.flowstamp.deploy.internal.rest.RestJson;
import io.flowstamp.nifi.internal.definition.Sort;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A component as the server showed it in one answer, with its revision. */
public record Entity(ComponentRef ref, JsonNode json) {
  /** What refers to a service. */
  public record User(ComponentRef ref, String groupId, boolean active) {}

  private static final Set<String> ACTIVE = Set.of("RUNNING", "ENABLED", "ENABLING");

  /** The components of a sort that an answer lists, also those that the user may not view. */
  public static List<Entity> listed(Sort sort, JsonNode listing) {
    return listing.path(sort.list()).valueStream().map(it -> of(sort, it)).toList();
  }

  static Entity of(Sort sort, JsonNode json) {
    return new Entity(new ComponentRef(sort, RestJson.text(json, "id")), json);
  }

  /** Its id. */
  public String id() {
    return ref.id();
  }

  /** The version of its revision. */
  public long version() {
    return Entities.version(json);
  }

  /** Whether the user may view it. If not, only its id and revision are told. */
  public boolean isReadable() {
    return Entities.isReadable(json);
  }

  /** Its own fields. */
  public JsonNode component() {
    return json.path("component");
  }

  /** One of its own fields; empty if it has none. */
  public String text(String field) {
    return RestJson.text(component(), field);
  }

  /** Its name. */
  public String name() {
    return text("name");
  }

  /** The id of the group that holds it; empty for the top of the canvas. */
  public String groupId() {
    return text("parentGroupId");
  }

  /** Whether it is scheduled in one of these states, as NiFi spells them. */
  public boolean is(String... states) {
    return List.of(states)
        .contains(text(ref.is(Sort.GROUP) ? "statelessGroupScheduledState" : "state"));
  }

  /** Whether it runs or is enabled, or is on its way there. */
  public boolean isActive() {
    return is(ACTIVE.toArray(String[]::new));
  }

  /** Whether it is stopped or disabled, and its last thread has ended. */
  public boolean isAtRest() {
    return !isActive()
        && !is("DISABLING")
        && json.at("/status/aggregateSnapshot/activeThreadCount").asInt() == 0;
  }

  /** Whether NiFi has yet to tell if it is valid. */
  public boolean isValidating() {
    return text("validationStatus").equals("VALIDATING");
  }

  /** Why it is invalid, or what it logged while it failed to enable. */
  public List<String> reasons() {
    JsonNode told = json.has("runStatusDetails") ? json.path("runStatusDetails") : component();
    List<String> errors = RestJson.texts(told.path("validationErrors"));
    return errors.isEmpty() && is("ENABLING")
        ? json.path("bulletins").findValuesAsText("message").stream().distinct().toList()
        : errors;
  }

  /** Whether a processor or service has a value for a property; a secret is shown as a mask. */
  public boolean holds(String property) {
    return config().path("properties").hasNonNull(property);
  }

  /** Whether a property of a processor or service is at its default. */
  public boolean isAtDefault(String property) {
    return config()
        .path("properties")
        .path(property)
        .equals(config().path("descriptors").path(property).path("defaultValue"));
  }

  private JsonNode config() {
    return component().has("config") ? component().path("config") : component();
  }

  /** How many FlowFiles a connection holds. */
  public long queued() {
    return json.at("/status/aggregateSnapshot/flowFilesQueued").asLong();
  }

  /** The id of a connection's source. */
  public String from() {
    return RestJson.text(json, "sourceId");
  }

  /** The id of a connection's destination. */
  public String to() {
    return RestJson.text(json, "destinationId");
  }

  /**
   * The processors and services that use a service, also through others.
   *
   * @throws ServerException if the user may not view one of them
   */
  public List<User> users() {
    List<User> users = new ArrayList<>();
    addUsers(component(), users);
    return users;
  }

  private static void addUsers(JsonNode service, List<User> users) {
    for (JsonNode entity : service.path("referencingComponents")) {
      JsonNode user =
          Entities.component(
              entity,
              "a component that uses the service \"" + RestJson.text(service, "name") + "\"");
      Sort sort =
          RestJson.text(user, "referenceType").equals("Processor") ? Sort.PROCESSOR : Sort.SERVICE;
      users.add(
          new User(
              new ComponentRef(sort, RestJson.text(user, "id")),
              RestJson.text(user, "groupId"),
              ACTIVE.contains(RestJson.text(user, "state"))));
      addUsers(user, users);
    }
  }

  /** Never its values. */
  @Override
  public String toString() {
    return ref.toString();
  }
}
