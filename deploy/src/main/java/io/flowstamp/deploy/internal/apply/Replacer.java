package io.flowstamp.deploy.internal.apply;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Table;
import io.flowstamp.deploy.internal.plan.Drift;
import io.flowstamp.deploy.internal.plan.FlowPlan;
import io.flowstamp.deploy.internal.plan.Step.Edit;
import io.flowstamp.deploy.internal.rest.Rest;
import io.flowstamp.deploy.internal.rest.RestJson;
import io.flowstamp.deploy.internal.state.Resource;
import io.flowstamp.deploy.internal.state.Trees;
import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Sends NiFi's replace request without undoing an edit. Only the group's own revision guards that
 * request, and an edit within the group does not raise it.
 */
record Replacer(ExecutionContext tools, MarkKeeper ledger, FlowPlan plan) {
  private static final String HISTORY =
      "flow/history?offset=0&sortColumn=timestamp&sortOrder=desc&count=";
  private static final int MOST_ACTIONS = 200;

  /** What NiFi's history calls the sorts of component. */
  private static final Map<String, Sort> RECORDED =
      Map.ofEntries(
          Map.entry("Processor", Sort.PROCESSOR),
          Map.entry("ControllerService", Sort.SERVICE),
          Map.entry("Connection", Sort.CONNECTION),
          Map.entry("InputPort", Sort.INPUT_PORT),
          Map.entry("OutputPort", Sort.OUTPUT_PORT),
          Map.entry("Funnel", Sort.FUNNEL),
          Map.entry("RemoteProcessGroup", Sort.REMOTE_GROUP));

  /** Replaces the contents of a group that is still as planned for, and gives it as it then is. */
  FlowDefinition replace(FlowDefinition planned, Tree snapshot, Consumer<Problem> problems) {
    Rest rest = tools.rest();
    String id = ledger.groupId();
    long known = actions(1).mapToLong(it -> it.path("id").asLong()).max().orElse(0);
    JsonNode entity = rest.get(Resource.group(id));
    FlowDefinition before = tools.reader().download(id);
    if (!Drift.isUntouched(planned, before)) {
      throw new Outdated("the group");
    }
    Tree top =
        snapshot
            .get("flowContents")
            .with("name", Tree.of(before.top().name()))
            .with("comments", Tree.of(before.top().text("comments")));
    try {
      rest.complete(
          Resource.group(id) + "/replace-requests",
          Map.of(
              "processGroupRevision",
              entity.path("revision"),
              "versionedFlowSnapshot",
              Trees.node(snapshot.with("flowContents", top))),
          "replace the group",
          () -> !Drift.isUntouched(before, tools.reader().download(id)));
    } finally {
      tools.revisions().forget(Resource.group(id));
    }
    tools.revisions().renew(rest, List.of(plan));
    FlowDefinition after = tools.reader().download(id);
    plan.steps(Edit.class).forEach(it -> requireAsPlanned(it, before, after));
    List<JsonNode> meanwhile =
        actions(MOST_ACTIONS)
            .filter(it -> it.path("id").asLong() > known)
            .sorted(Comparator.comparingLong(it -> it.path("id").asLong()))
            .toList();
    lostAdditions(meanwhile).forEach(problems);
    Table<String, String, JsonNode> edits = HashBasedTable.create();
    meanwhile.stream()
        .filter(it -> did(it, "Configure"))
        .forEach(
            it ->
                edits.put(
                    RestJson.text(it, "sourceId"),
                    it.at("/action/actionDetails/name").asText(),
                    it.at("/action/actionDetails")));
    for (Element element : Iterables.concat(after.all(Sort.PROCESSOR), after.all(Sort.SERVICE))) {
      edits
          .row(element.instanceId())
          .forEach((name, edit) -> restore(after, element, name, edit).ifPresent(problems));
    }
    return after;
  }

  private static boolean did(JsonNode action, String... operations) {
    return Set.of(operations).contains(action.at("/action/operation").asText());
  }

  /** What people added just before the replace. Only a replace removes a component unrecorded. */
  private Stream<Problem> lostAdditions(List<JsonNode> actions) {
    Map<String, JsonNode> added = new LinkedHashMap<>();
    for (JsonNode it : actions) {
      Sort sort = RECORDED.get(it.at("/action/sourceType").asText());
      if (sort != null && did(it, "Add", "Connect")) {
        added.put(Resource.of(sort, RestJson.text(it, "sourceId")), it.path("action"));
      } else if (sort != null && did(it, "Remove", "Disconnect")) {
        added.remove(Resource.of(sort, RestJson.text(it, "sourceId")));
      }
    }
    String message =
        "%s added it by hand just as NiFi replaced this group, and it is gone; add it again";
    return Maps.filterKeys(added, path -> tools.rest().find(path).isEmpty()).values().stream()
        .map(
            it ->
                Problem.of(
                    Kind.DEPLOY_REFUSED,
                    RestJson.text(it, "sourceType")
                        + " \""
                        + RestJson.text(it, "sourceName")
                        + "\"",
                    message.formatted(RestJson.text(it, "userIdentity"))));
  }

  /** The renewed revisions would let an edit through that came right after the replace. */
  private static void requireAsPlanned(Edit edit, FlowDefinition before, FlowDefinition after) {
    Function<FlowDefinition, List<String>> values =
        flow ->
            flow.elements().stream()
                .filter(it -> it.instanceId().equals(edit.id()) && it.sort() != Sort.GROUP)
                .flatMap(
                    it ->
                        Stream.concat(
                            edit.properties().keySet().stream()
                                .filter(key -> !it.descriptor(key).serviceReference())
                                .map(key -> it.json().get("properties").get(key)),
                            edit.settings().keySet().stream()
                                .filter(field -> !field.endsWith("Relationships"))
                                .map(it.json()::get)))
                .map(Tree::render)
                .toList();
    if (!values.apply(before).equals(values.apply(after))) {
      throw new Outdated("a component");
    }
  }

  private Stream<JsonNode> actions(int count) {
    return tools.rest().get(HISTORY + count).at("/history/actions").valueStream();
  }

  /**
   * Makes again an edit that fell between the last look and the replace, or tells why it cannot.
   */
  private Optional<Problem> restore(
      FlowDefinition flow, Element element, String name, JsonNode edit) {
    String value = RestJson.textOrNull(edit, "value");
    String held = element.properties().get(name);
    // A replace leaves secrets alone.
    if (Secrets.MASK.equals(value) || Objects.equals(value, held)) {
      return Optional.empty();
    }
    if (element.json().get("propertyDescriptors").get(name).isNothing() && !isNewProperty(edit)) {
      String message =
          "its %s was set to \"%s\" by hand while NiFi replaced the group, which may have undone that; check it";
      return Optional.of(
          Problem.of(
              Kind.DEPLOY_REFUSED,
              flow.label(element),
              message.formatted(name, Secrets.shown(name, value))));
    }
    String path = Resource.of(element);
    tools.revisions().forget(path);
    ledger.pause(tools.switches().running(path));
    Set<String> hidden =
        Maps.filterValues(
                element.json().get("propertyDescriptors").fields(),
                it -> it.get("sensitive").is(true) && it.get("dynamic").is(true))
            .keySet();
    Edit again =
        new Edit(
            element.sort(),
            element.instanceId(),
            Map.of(),
            Collections.singletonMap(name, value),
            Set.of(),
            hidden,
            List.of());
    tools.editor().send(again, UnaryOperator.identity(), UnaryOperator.identity());
    if (plan.steps(Edit.class).stream()
        .anyMatch(it -> it.path().equals(path) && it.properties().containsKey(name))) {
      throw new Outdated(flow.label(element));
    }
    return Optional.empty();
  }

  /** The history names settings as it does properties, and a few of those start out as nothing. */
  private static boolean isNewProperty(JsonNode edit) {
    return !edit.hasNonNull("previousValue")
        && !Set.of("Comments", "Annotation Data").contains(RestJson.text(edit, "name"))
        && !RestJson.text(edit, "name").endsWith("Relationships");
  }
}
