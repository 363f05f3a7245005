package io.flowstamp.flowtest.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import io.flowstamp.deploy.internal.api.Activity;
import io.flowstamp.deploy.internal.api.Bulletin;
import io.flowstamp.deploy.internal.api.ComponentRef;
import io.flowstamp.deploy.internal.api.Entity;
import io.flowstamp.deploy.internal.api.NifiApi;
import io.flowstamp.deploy.internal.rest.Rest;
import io.flowstamp.deploy.internal.rest.RestJson;
import io.flowstamp.flowtest.internal.judge.Arrival;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** The requests that only tests make: of whole groups at once, and of the data in queues. */
record TestApi(NifiApi api) {
  private static final int BULLETINS = 20;

  private Rest rest() {
    return api.rest();
  }

  /** A group with all within it. */
  Reading read(String groupId) {
    return Reading.of(status(groupId));
  }

  /** Each group that stands in one, by name. */
  Map<String, Reading> readEach(String groupId) {
    return Maps.uniqueIndex(
        Activity.groupsIn(status(groupId)).map(Reading::of).toList(), Reading::name);
  }

  private JsonNode status(String groupId) {
    return rest()
        .get(canvas(groupId) + "/status?recursive=true")
        .at("/processGroupStatus/aggregateSnapshot");
  }

  /** Starts these processors and ports of a group, which nobody has touched since its upload. */
  void start(String groupId, List<ComponentRef> steps) {
    Map<String, Object> versions = new HashMap<>();
    steps.forEach(step -> versions.put(step.id(), Map.of("version", 0)));
    rest()
        .put(
            canvas(groupId),
            Map.of("id", groupId, "state", "RUNNING", "components", versions),
            () -> api.find(steps.get(0)).filter(it -> it.version() > 0).map(Entity::json));
  }

  /** Stops all processors and ports of a group. */
  void stop(String groupId) {
    rest().put(canvas(groupId), Map.of("id", groupId, "state", "STOPPED"));
  }

  /** Ends the threads that a stopped processor still has. */
  void terminate(ComponentRef processor) {
    rest().delete(processor.path() + "/threads", 0);
  }

  /** The services in and within a group, and none above it. */
  List<Entity> services(String groupId) {
    String scope =
        "?includeAncestorGroups=false&includeDescendantGroups=true"
            + "&includeReferencingComponents=false";
    return Entity.listed(
        Sort.SERVICE, rest().get(canvas(groupId) + "/controller-services" + scope));
  }

  /** Enables or disables those. */
  void switchServices(String groupId, boolean on) {
    rest()
        .put(
            canvas(groupId) + "/controller-services",
            Map.of("id", groupId, "state", on ? "ENABLED" : "DISABLED"));
  }

  /** Drops every FlowFile within a group. */
  void empty(String groupId) {
    finished(
        ComponentRef.group(groupId).path() + "/empty-all-connections-requests",
        "dropRequest",
        "dropping the FlowFiles of a test");
  }

  /** The first hundred FlowFiles of a connection. */
  List<Arrival> flowFiles(String connectionId) {
    String queue = "flowfile-queues/" + connectionId;
    return finished(queue + "/listing-requests", "listingRequest", "listing a queue")
        .path("flowFileSummaries")
        .valueStream()
        .map(summary -> arrival(queue, summary))
        .toList();
  }

  private Arrival arrival(String queue, JsonNode summary) {
    String path = queue + "/flowfiles/" + RestJson.text(summary, "uuid");
    String node = RestJson.text(summary, "clusterNodeId");
    String on = node.isEmpty() ? "" : "?clusterNodeId=" + node;
    long size = summary.path("size").asLong();
    return new Arrival(
        size,
        Suppliers.memoize(
            () -> {
              Map<String, String> attributes = new HashMap<>();
              rest()
                  .get(path + on)
                  .at("/flowFile/attributes")
                  .forEachEntry((name, value) -> attributes.put(name, value.asText()));
              return attributes;
            }),
        Suppliers.memoize(() -> size == 0 ? new byte[0] : rest().bytes(path + "/content" + on)));
  }

  /** Such a request may be made twice, and goes with its group, so it is not deleted. */
  private JsonNode finished(String requests, String field, String doing) {
    ObjectNode state = rest().ask(requests, Map.of()).withObjectProperty(field);
    String request = requests + "/" + RestJson.text(state, "id");
    BooleanSupplier over =
        () ->
            state.path("finished").asBoolean()
                || state
                    .setAll(rest().get(request).withObjectProperty(field))
                    .path("finished")
                    .asBoolean();
    if (!rest().await(over)) {
      throw rest().timedOut(doing);
    } else if (state.hasNonNull("failureReason")) {
      throw new FlowstampException(
          Kind.SERVER_FAILURE, doing, RestJson.text(state, "failureReason"));
    }
    return state;
  }

  /** The last warnings and errors from these groups, each after the name of its component. */
  List<String> bulletins(List<String> groupIds) {
    String groups = URLEncoder.encode(String.join("|", groupIds), UTF_8);
    return rest()
        .get("flow/bulletin-board?limit=" + BULLETINS + "&groupId=" + groups)
        .at("/bulletinBoard/bulletins")
        .valueStream()
        .filter(it -> it.has("bulletin"))
        .map(it -> it.path("bulletin"))
        .map(
            it ->
                RestJson.text(it, "sourceName")
                    + ": "
                    + Bulletin.withoutSource(RestJson.text(it, "message")))
        .toList();
  }

  private static String canvas(String groupId) {
    return "flow/" + ComponentRef.group(groupId).path();
  }
}
