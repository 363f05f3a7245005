package io.flowstamp.deploy.internal.apply;

import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Maps;
import io.flowstamp.deploy.internal.api.ComponentRef;
import io.flowstamp.deploy.internal.api.NifiApi;
import io.flowstamp.deploy.internal.plan.Step.Upload;
import io.flowstamp.deploy.internal.rest.ServerException;
import io.flowstamp.deploy.internal.rest.ServerException.Reason;
import io.flowstamp.deploy.internal.state.LiveGroup;
import io.flowstamp.deploy.internal.state.ServerReader;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Supplier;

/** Creates the groups of new flows. NiFi takes many in one upload in two thirds of the time. */
record Uploader(NifiApi api, ServerReader reader, Canvas canvas, ContextWriter contexts) {
  /** Creates one group, and gives it as it then is. */
  FlowDefinition one(Upload upload) {
    String folder = canvas.folder(LiveGroup.above(upload.path()));
    String id =
        send(folder, LiveGroup.last(upload.path()), upload.snapshot(), canvas.nextPosition(folder));
    contexts.uploaded(upload.contexts());
    return reader.download(id);
  }

  /**
   * Gives groups their places in one category.
   *
   * @return creates them on any thread, and gives them in order; none if they have to be uploaded
   *     one by one
   */
  Supplier<List<FlowDefinition>> many(List<Upload> uploads) {
    String folder = canvas.folder(LiveGroup.above(uploads.get(0).path()));
    Tree snapshot = together(uploads, folder);
    return () -> create(uploads, folder, snapshot);
  }

  /** An upload makes a single group, so they arrive in one that is then emptied and deleted. */
  private List<FlowDefinition> create(List<Upload> uploads, String folder, Tree snapshot) {
    String name = "flowstamp upload " + UUID.randomUUID();
    String staging = "";
    List<FlowDefinition> groups = List.of();
    try {
      staging = send(folder, name, snapshot, Map.of("x", 0, "y", -500));
      FlowDefinition all = reader.download(staging);
      Map<String, Element> byName = Maps.uniqueIndex(all.top().children(Sort.GROUP), Element::name);
      if (byName.size() == uploads.size()) {
        api.move(
            byName.values().stream().collect(toMap(Element::instanceId, it -> 0L)),
            staging,
            folder);
        uploads.forEach(it -> contexts.uploaded(it.contexts()));
        groups =
            uploads.stream()
                .map(
                    it -> all.within(Objects.requireNonNull(byName.get(LiveGroup.last(it.path())))))
                .toList();
      }
    } catch (ServerException e) {
      // A move that got no answer may have happened, and single uploads would then double the
      // feeds.
      if (e.endsRun()
          || (e.reason() == Reason.UNAVAILABLE && (!staging.isEmpty() || !api.rest().answers()))) {
        throw e;
      }
    }
    if (!staging.isEmpty()) {
      api.delete(ComponentRef.group(staging));
    }
    return groups;
  }

  private Tree together(List<Upload> uploads, String folder) {
    List<Tree> groups = new ArrayList<>();
    Map<String, Map<String, Tree>> beside = new HashMap<>();
    for (Upload upload : uploads) {
      Map<String, Tree> parts = upload.snapshot().fields();
      groups.add(
          Objects.requireNonNull(parts.remove("flowContents"))
              .with("position", Tree.of(canvas.nextPosition(folder))));
      parts.forEach(
          (list, items) ->
              beside.computeIfAbsent(list, it -> new HashMap<>()).putAll(items.fields()));
    }
    Map<String, Object> top =
        Map.of(
            "identifier",
            "staging",
            "comments",
            LiveGroup.STAGING,
            "variables",
            Map.of(),
            Sort.GROUP.list(),
            groups);
    return Tree.of(beside).with("flowContents", Tree.of(top));
  }

  private String send(String folder, String name, Tree snapshot, Map<String, Integer> position) {
    try {
      return api.upload(folder, name, snapshot, position).id();
    } catch (ServerException e) {
      // An upload that fails half way leaves its group behind, comments and all.
      if (!e.endsRun() && e.reason() != Reason.UNAVAILABLE) {
        String comments = snapshot.get("flowContents").get("comments").text();
        api.named(folder, Sort.GROUP, name)
            .filter(it -> it.text("comments").equals(comments))
            .ifPresent(it -> api.delete(it.ref()));
      }
      throw e;
    }
  }
}
