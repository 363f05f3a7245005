package io.flowstamp.deploy.internal.state;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimap;
import io.flowstamp.deploy.internal.api.Activity;
import io.flowstamp.deploy.internal.api.ComponentRef;
import io.flowstamp.deploy.internal.api.Entity;
import io.flowstamp.deploy.internal.api.Meanwhile;
import io.flowstamp.deploy.internal.api.NifiApi;
import io.flowstamp.deploy.internal.record.FlowId;
import io.flowstamp.deploy.internal.record.Marks;
import io.flowstamp.deploy.internal.record.Marks.Mark;
import io.flowstamp.deploy.internal.record.ParentRecord;
import io.flowstamp.deploy.internal.record.ParentRecord.Label;
import io.flowstamp.deploy.internal.rest.Entities;
import io.flowstamp.deploy.internal.rest.RestJson;
import io.flowstamp.deploy.internal.rest.ServerException;
import io.flowstamp.deploy.internal.rest.ServerException.Reason;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Reads a parent in four requests, however many feeds it holds.
 *
 * @param types waits for the server's types, which only the answers need
 */
public record ServerReader(NifiApi api, Supplier<Catalog> types) {
  /** The server's release and types. */
  public Catalog catalog() {
    return types.get();
  }

  /** Reads all below a parent. */
  public ServerState read(Parent parent) {
    Supplier<Activity> activity =
        Meanwhile.start(() -> parent.exists() ? api.activity(parent.id()) : Activity.NONE);
    Supplier<List<Entity>> services =
        Meanwhile.start(() -> api.services(parent.id(), parent.exists()));
    Supplier<List<Entity>> contexts = Meanwhile.start(api::contexts);
    LiveGroup top = parent.exists() ? top(parent.id()) : absent();
    return ServerState.of(catalog(), parent, top, activity.get(), services.get(), contexts.get());
  }

  /** A parent with the groups below it. */
  public LiveGroup top(String parentId) {
    return group(parentId, List.of(), Records.NONE);
  }

  /** One group as NiFi exports it. */
  public FlowDefinition download(String groupId) {
    return FlowDefinition.parse(
        "the download of group " + groupId,
        api.download(groupId),
        catalog().target().descriptors());
  }

  /** The shared service of this name, as {@link Service#alone} gives it. */
  public FlowDefinition service(String parentId, String name) {
    String context = contextOf(api.get(ComponentRef.group(parentId)).component());
    return Service.alone(
        name, parentId, context, Service.in(api.services(parentId, false)), catalog());
  }

  /** The records of all parents on the server, as far as this user may view them. */
  public List<ParentRecord> records() {
    ListMultimap<String, Label> labels = ArrayListMultimap.create();
    for (NifiApi.Hit hit : api.search(Sort.LABEL, ParentRecord.WORD)) {
      api.find(hit.ref()).ifPresent(it -> labels.put(hit.groupId(), Label.of(it)));
    }
    return labels.keySet().stream()
        .sorted()
        .flatMap(parent -> readable(parent, labels.get(parent)))
        .toList();
  }

  /** Another team's later release is no reason to refuse this run. */
  private static Stream<ParentRecord> readable(String parent, List<Label> labels) {
    try {
      return Stream.of(ParentRecord.in(parent, labels));
    } catch (FlowstampException later) {
      return Stream.empty();
    }
  }

  /**
   * The ids of the groups, anywhere on the server, whose comments name this parent, by their flows.
   */
  public Multimap<FlowId, String> markedFor(Parent parent) {
    Multimap<FlowId, String> places = ArrayListMultimap.create();
    for (NifiApi.Hit hit : api.search(Sort.GROUP, parent.id())) {
      Marks.own(hit.text())
          .flatMap(Mark::origin)
          .filter(origin -> origin.parent().equals(parent.id()))
          .ifPresent(origin -> places.put(origin.id(), hit.ref().id()));
    }
    return places;
  }

  private LiveGroup absent() {
    return new LiveGroup(
        "",
        List.of(),
        "",
        new LiveGroup.Contents(List.of(), List.of(), List.of(), 0, ""),
        Records.NONE,
        () -> {
          throw new FlowstampException(Kind.DEPLOY_REFUSED, "", "the parent does not exist yet");
        });
  }

  /** NiFi gives a download whole or not at all, so one that cannot be had is read in pieces. */
  private LiveGroup group(String id, List<String> path, Records above) {
    try {
      FlowDefinition download = download(id);
      return LiveGroup.of(download, download.top(), path, above);
    } catch (FlowstampException e) {
      boolean forbidden = e instanceof ServerException it && it.reason() == Reason.FORBIDDEN;
      if (!forbidden && e.problems().get(0).kind() != Kind.LIMIT_EXCEEDED) {
        throw e;
      }
      return inPieces(id, path, above, e);
    }
  }

  private LiveGroup inPieces(String id, List<String> path, Records above, FlowstampException why) {
    JsonNode own = Entities.component(api.get(ComponentRef.group(id)).json(), "the parent group");
    JsonNode flow = api.canvas(id).path("flow");
    Function<Sort, Stream<Entity>> readable =
        sort -> Entity.listed(sort, flow).stream().filter(Entity::isReadable);
    Records records = above.and(id, readable.apply(Sort.LABEL).map(Label::of).toList());
    if (path.isEmpty() && records.of(id).label().isEmpty()) {
      Entity.listed(Sort.LABEL, flow)
          .forEach(
              it ->
                  Entities.component(
                      it.json(), "a label of the parent, which may hold Flowstamp's record"));
    }
    List<LiveGroup> groups =
        readable
            .apply(Sort.GROUP)
            .filter(it -> !it.name().startsWith(LiveGroup.TEST))
            .map(it -> group(it.id(), LiveGroup.below(path, it.name()), records))
            .toList();
    List<LiveGroup.Port> ports =
        Stream.of(Sort.INPUT_PORT, Sort.OUTPUT_PORT)
            .flatMap(readable)
            .map(it -> new LiveGroup.Port(it.ref().sort(), it.id(), it.name()))
            .toList();
    List<LiveGroup.Wire> wires =
        Entity.listed(Sort.CONNECTION, flow).stream().map(LiveGroup.Wire::of).toList();
    int hidden = flow.path(Sort.GROUP.list()).size() - (int) readable.apply(Sort.GROUP).count();
    return new LiveGroup(
        id,
        path,
        RestJson.text(own, "comments"),
        new LiveGroup.Contents(groups, ports, wires, hidden, contextOf(own)),
        records,
        () -> {
          throw why;
        });
  }

  private static String contextOf(JsonNode group) {
    return group.at("/parameterContext/component/name").asText("");
  }
}
