package io.flowstamp.deploy.internal.state;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Multimap;
import io.flowstamp.deploy.internal.rest.Entities;
import io.flowstamp.deploy.internal.rest.Rest;
import io.flowstamp.deploy.internal.rest.RestJson;
import io.flowstamp.deploy.internal.rest.ServerException;
import io.flowstamp.deploy.internal.rest.ServerException.Reason;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads a parent in four requests, however many feeds it holds. */
public record ServerReader(Rest rest, Catalog catalog) {
  /** Reads all below a parent. */
  public ServerState read(Parent parent) {
    CompletableFuture<List<JsonNode>> beside =
        CompletableFuture.supplyAsync(
            () ->
                List.of(
                    parent.exists() ? rest.get(Activity.request(parent.id())) : RestJson.object(),
                    services(parent.id(), parent.exists()),
                    rest.get("flow/parameter-contexts")));
    LiveGroup top = parent.exists() ? group(parent.id(), List.of()) : absent();
    try {
      List<JsonNode> answers = beside.join();
      return ServerState.of(catalog, parent, top, answers.get(0), answers.get(1), answers.get(2));
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  /** One group as NiFi exports it. */
  public FlowDefinition download(String groupId) {
    String path = Resource.group(groupId) + "/download";
    return FlowDefinition.parse(
        "the download of group " + groupId, rest.bytes(path), catalog.target().descriptors());
  }

  /** The shared service of this name, as {@link Service#alone} gives it. */
  public FlowDefinition service(String parentId, String name) {
    String context = contextOf(rest.get(Resource.group(parentId)).path("component"));
    return Service.alone(name, parentId, context, Service.in(services(parentId, false)), catalog);
  }

  /** The listing of the services in and above a group, and perhaps of those within it. */
  public JsonNode services(String groupId, boolean within) {
    return rest.get(
        "flow/%s/controller-services?includeDescendantGroups=%s&includeReferencingComponents=false"
            .formatted(Resource.group(groupId), within));
  }

  /** The ids of the groups, anywhere on the server, with a mark of this parent, by their feeds. */
  public Multimap<String, String> markedFor(Parent parent) {
    Multimap<String, String> places = ArrayListMultimap.create();
    JsonNode results = rest.get("flow/search-results?q=" + parent.id()).path("searchResultsDTO");
    for (JsonNode group : results.path("processGroupResults")) {
      Mark.in(String.join("\n", RestJson.texts(group.path("matches"))))
          .map(Mark::origin)
          .filter(origin -> origin.parent().equals(parent.id()))
          .ifPresent(origin -> places.put(origin.name(), RestJson.text(group, "id")));
    }
    return places;
  }

  private LiveGroup absent() {
    return new LiveGroup(
        "",
        List.of(),
        "",
        new LiveGroup.Contents(List.of(), List.of(), List.of(), 0, ""),
        () -> {
          throw new FlowstampException(Kind.DEPLOY_REFUSED, "", "the parent does not exist yet");
        });
  }

  /** NiFi gives a download whole or not at all, so one that cannot be had is read in pieces. */
  private LiveGroup group(String id, List<String> path) {
    try {
      FlowDefinition download = download(id);
      return LiveGroup.of(download, download.top(), path);
    } catch (FlowstampException e) {
      boolean forbidden = e instanceof ServerException it && it.reason() == Reason.FORBIDDEN;
      if (!forbidden && e.problems().get(0).kind() != Kind.LIMIT_EXCEEDED) {
        throw e;
      }
      return inPieces(id, path, e);
    }
  }

  private LiveGroup inPieces(String id, List<String> path, FlowstampException why) {
    JsonNode own = Entities.component(rest.get(Resource.group(id)), "the parent group");
    JsonNode flow = rest.get("flow/" + Resource.group(id)).at("/processGroupFlow/flow");
    Function<Sort, Stream<JsonNode>> readable =
        sort ->
            flow.path(sort.list())
                .valueStream()
                .filter(Entities::isReadable)
                .map(it -> it.path("component"));
    List<LiveGroup> groups =
        readable
            .apply(Sort.GROUP)
            .map(
                it ->
                    group(
                        RestJson.text(it, "id"), LiveGroup.below(path, RestJson.text(it, "name"))))
            .toList();
    List<LiveGroup.Port> ports = new ArrayList<>();
    for (Sort sort : List.of(Sort.INPUT_PORT, Sort.OUTPUT_PORT)) {
      readable
          .apply(sort)
          .forEach(
              it ->
                  ports.add(
                      new LiveGroup.Port(
                          sort, RestJson.text(it, "id"), RestJson.text(it, "name"))));
    }
    List<LiveGroup.Wire> wires =
        flow.path(Sort.CONNECTION.list()).valueStream().map(ServerReader::wire).toList();
    int hidden = flow.path(Sort.GROUP.list()).size() - groups.size();
    return new LiveGroup(
        id,
        path,
        RestJson.text(own, "comments"),
        new LiveGroup.Contents(groups, ports, wires, hidden, contextOf(own)),
        () -> {
          throw why;
        });
  }

  private static String contextOf(JsonNode group) {
    return group.at("/parameterContext/component/name").asText("");
  }

  /** Reads the entity of a connection. */
  public static LiveGroup.Wire wire(JsonNode entity) {
    return new LiveGroup.Wire(
        RestJson.text(entity, "id"),
        entity.at("/component/name").asText(),
        RestJson.text(entity, "sourceId"),
        RestJson.text(entity, "destinationId"));
  }
}
