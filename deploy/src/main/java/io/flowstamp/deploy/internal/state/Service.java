package io.flowstamp.deploy.internal.state;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flowstamp.deploy.internal.api.ComponentRef;
import io.flowstamp.deploy.internal.api.Entity;
import io.flowstamp.deploy.internal.api.Trees;
import io.flowstamp.deploy.internal.rest.RestJson;
import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.nifi.internal.document.Format;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A controller service below, in or above the parent.
 *
 * @param entity what the server tells of it
 */
public record Service(Entity entity) {
  private static final List<String> EXPORTED =
      List.of("name", "type", "bundle", "comments", "annotationData", "bulletinLevel");

  /** The services of a listing that the user may view. */
  public static List<Service> in(List<Entity> listing) {
    return listing.stream().filter(Entity::isReadable).map(Service::new).toList();
  }

  /**
   * The parent as a flow that holds only its services of one name. A download of the parent would
   * hold every feed, and need the right to view them all.
   *
   * @param context the name of the parent's parameter context
   * @param reachable the services in and above the parent
   */
  public static FlowDefinition alone(
      String name, String parentId, String context, List<Service> reachable, Catalog catalog) {
    List<Tree> own = new ArrayList<>();
    Map<String, String> others = new HashMap<>();
    for (Service service : reachable) {
      if (service.name().equals(name) && service.groupId().equals(parentId)) {
        own.add(service.exported());
      } else {
        others.put(service.id(), service.name());
      }
    }
    byte[] json = Trees.bytes(snapshot(parentId, context, own, others));
    return FlowDefinition.parse("the service " + name, json, catalog.target().descriptors());
  }

  /** A flow of services, in which the others, given by id with their names, are external. */
  public static Tree snapshot(
      String groupId, String context, List<Tree> services, Map<String, String> others) {
    Map<String, Object> top =
        Map.of(
            "identifier",
            "services",
            "instanceIdentifier",
            groupId,
            Format.CONTEXT,
            context,
            "controllerServices",
            services);
    return Tree.of(
        Map.of("flowContents", top, Sort.EXTERNAL_SERVICE.list(), Trees.external(others)));
  }

  /** Its id on the server. */
  public String id() {
    return entity.id();
  }

  /** How requests name it. */
  public ComponentRef ref() {
    return entity.ref();
  }

  /** Its name. */
  public String name() {
    return entity.name();
  }

  /** The id of the group that holds it. */
  public String groupId() {
    return entity.groupId();
  }

  /** Whether it is enabled, and not merely on its way there. */
  public boolean isEnabled() {
    return entity.is("ENABLED");
  }

  /** Whether it was disabled, or never enabled; one that fails to enable is not. */
  public boolean isDisabled() {
    return entity.is("DISABLED", "DISABLING");
  }

  /** Whether NiFi has yet to tell if it is valid. */
  public boolean isValidating() {
    return entity.isValidating();
  }

  /** Why it is invalid, or what it logged while it failed to enable. */
  public List<String> reasons() {
    return entity.reasons();
  }

  /** Its own fields. */
  public JsonNode component() {
    return entity.component();
  }

  /** The service as a download would have it, but with its id for its identifier. */
  private Tree exported() {
    JsonNode component = component();
    ObjectNode json = RestJson.object().put("identifier", id()).put("instanceIdentifier", id());
    EXPORTED.forEach(field -> json.set(field, component.get(field)));
    ObjectNode properties = json.putObject("properties");
    ObjectNode descriptors = json.putObject("propertyDescriptors");
    for (Map.Entry<String, JsonNode> property : component.path("properties").properties()) {
      String key = property.getKey();
      boolean sensitive = component.path("descriptors").path(key).path("sensitive").asBoolean();
      descriptors.putObject(key).put("name", key).put("sensitive", sensitive);
      if (!sensitive || !property.getValue().asText().equals(Secrets.MASK)) {
        properties.set(key, property.getValue());
      }
    }
    return Trees.of(json);
  }

  @Override
  public String toString() {
    return name();
  }
}
