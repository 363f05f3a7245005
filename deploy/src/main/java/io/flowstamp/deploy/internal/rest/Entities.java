package io.flowstamp.deploy.internal.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** NiFi's envelope around a component: its id, its revision and, for those who may read, itself. */
public final class Entities {
  private Entities() {}

  /** Whether the user may read the component. Listings hold the others too, with only an id. */
  public static boolean isReadable(JsonNode entity) {
    return entity.path("component").isObject();
  }

  /**
   * The component of an entity.
   *
   * @param what names it in the message, such as {@code a group in "sales"}
   * @throws ServerException if the user may not read it
   */
  public static ObjectNode component(JsonNode entity, String what) {
    if (entity.path("component") instanceof ObjectNode component) {
      return component;
    }
    throw new ServerException(
        ServerException.Reason.FORBIDDEN,
        what,
        "this user may not view it (id %s); add that permission to NiFi's policies"
            .formatted(RestJson.text(entity, "id")));
  }

  /** The version of the entity's revision. */
  public static long version(JsonNode entity) {
    return entity.at("/revision/version").asLong();
  }
}
