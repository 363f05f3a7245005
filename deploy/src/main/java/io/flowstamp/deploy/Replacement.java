package io.flowstamp.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Sets;
import io.flowstamp.deploy.Component.Sort;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Replaces a group's contents with a flow, and does by single edits what NiFi's replace request
 * skips or spoils. Each edit is a REST path with the fields to put there.
 *
 * @param secretsDue whether the server may lack the flow's secrets
 */
record Replacement(Site site, Definition flow, boolean secretsDue) {
  private static final Pattern LISTER = Pattern.compile("\\.List[A-Z]\\w*$");

  /** What an unchanged component takes from the file: its layout, and its links to others. */
  private static final List<String> OF_THE_FILE =
      List.of(
          "position",
          "bends",
          "labelIndex",
          "width",
          "height",
          "groupIdentifier",
          "source",
          "destination");

  /** Refuses to remove a connection, given as its entity, that holds FlowFiles. */
  static Optional<Problem> mustBeEmpty(JsonNode connection, String label) {
    int queued = connection.at("/status/aggregateSnapshot/flowFilesQueued").asInt();
    String message =
        "the connection would be removed, but holds %d FlowFile(s); let it drain, or empty it"
            .formatted(queued);
    return Optional.of(Problem.of(Kind.DEPLOY_REFUSED, label, message))
        .filter(unused -> queued > 0);
  }

  /** The queues that would be lost. */
  List<Problem> obstacles(Definition live) {
    List<Problem> problems = new ArrayList<>();
    for (Component old : live.all(Sort.CONNECTION)) {
      if (flow.counterpart(old).isEmpty()) {
        mustBeEmpty(site.rest.get(old.path()), old.label()).ifPresent(problems::add);
      }
    }
    return problems;
  }

  /** Whether there are single edits, which NiFi takes only from a stopped group. */
  boolean needsPause(Definition live) {
    return !(unbindings(live).isEmpty()
        && listerEdits(live).isEmpty()
        && serviceMoves(live).isEmpty()
        && variableEdits(live).isEmpty());
  }

  void replace(Group group, Definition before, Mark mark) {
    unbindings(before).forEach(site.rest::edit);
    Map<String, ObjectNode> edited = listerEdits(before);
    edited.forEach(site.rest::edit);
    Definition live = edited.isEmpty() ? before : site.download(group);

    Definition snapshot = marked(mark);
    for (Component now : snapshot.components()) {
      // NiFi restarts what differs in any way, even by a default that the file omits.
      live.counterpart(now)
          .filter(old -> old.sort() != Sort.GROUP && old.sort() != Sort.REMOTE_GROUP)
          .filter(
              old ->
                  isSame(live, old, now) && (!owesSecrets(now) || edited.containsKey(old.path())))
          .ifPresent(
              old -> {
                now.json().retain(OF_THE_FILE);
                if (isForgetful(old)) {
                  now.json().remove("position");
                }
                old.json().forEachEntry(now.json()::putIfAbsent);
              });
    }
    site.rest.complete(
        group.path() + "/replace-requests",
        () ->
            Map.of(
                "processGroupRevision", site.rest.get(group.path()).path("revision"),
                "versionedFlowSnapshot", snapshot.json()),
        "replace the group");
  }

  /** A copy of the flow with this mark on its top group. */
  Definition marked(Mark mark) {
    Definition copy = flow.copy();
    copy.top().put("comments", mark.onto(Json.text(flow.top(), "comments")));
    return copy;
  }

  /** Finishes an upload or a replace, and returns the group as it then is. */
  Definition mend(Group group) {
    Definition live = site.download(group);
    Map<String, ObjectNode> moves = serviceMoves(live);
    Map<Component, List<?>> variables = variableEdits(live);
    moves.forEach(site.rest::edit);
    variables.forEach(
        (holder, values) ->
            site.rest.put(
                holder.path() + "/variable-registry",
                Map.of(
                    "processGroupRevision", site.rest.get(holder.path()).path("revision"),
                    "variableRegistry",
                        Map.of("processGroupId", holder.id(), "variables", values))));
    return moves.isEmpty() && variables.isEmpty() ? live : site.download(group);
  }

  /** A replace binds only an unbound group, and would add the new parameters to the old context. */
  private Map<String, ObjectNode> unbindings(Definition live) {
    Map<String, ObjectNode> edits = new LinkedHashMap<>();
    for (Component now : flow.all(Sort.GROUP)) {
      String wanted = Json.text(now.json(), "parameterContextName");
      live.counterpart(now)
          .filter(
              old -> !List.of("", wanted).contains(Json.text(old.json(), "parameterContextName")))
          .ifPresent(
              old -> edits.put(old.path(), Json.object().set("parameterContext", Json.object())));
    }
    return edits;
  }

  /** A replace never moves a property away from an outside service. */
  private Map<String, ObjectNode> serviceMoves(Definition live) {
    Map<String, ObjectNode> edits = new LinkedHashMap<>();
    for (Component now : flow.extensions()) {
      for (Component old : live.counterpart(now).stream().toList()) {
        now.properties()
            .forEach(
                (name, value) -> {
                  Optional<String> used =
                      live.outsideService(old.properties().getOrDefault(name, ""));
                  if (used.isPresent() && !used.equals(flow.outsideService(value))) {
                    config(old, edits)
                        .withObjectProperty("properties")
                        .put(name, served(live, value));
                  }
                });
      }
    }
    return edits;
  }

  /**
   * On NiFi 1 a replace sets every property of a changed or moved processor anew, at which ListFile
   * and its kin forget what they have listed.
   */
  private boolean isForgetful(Component component) {
    return site.catalog.isNifi1() && LISTER.matcher(Json.text(component.json(), "type")).find();
  }

  /** Edits of only what differs, which leave the replace nothing to do on forgetful processors. */
  private Map<String, ObjectNode> listerEdits(Definition live) {
    Map<String, ObjectNode> edits = new LinkedHashMap<>();
    for (Component now : flow.all(Sort.PROCESSOR)) {
      Component old = live.counterpart(now).orElse(null);
      if (old == null || !isForgetful(old) || (isSame(live, old, now) && !owesSecrets(now))) {
        continue;
      }
      // The REST API calls a processor's settings as flow definitions do, and ignores other fields.
      ObjectNode config = config(old, edits).setAll(now.json());
      config.remove(List.of("propertyDescriptors", "bundle"));
      config.put("comments", Json.text(now.json(), "comments"));
      edits.getOrDefault(old.path(), config).set("name", now.json().path("name"));
      ObjectNode properties = config.putObject("properties");
      Map<String, String> before = Settings.properties(live, old);
      Map<String, String> after = Settings.properties(flow, now);
      Set<String> names = new HashSet<>(Sets.union(before.keySet(), after.keySet()));
      names.removeIf(name -> Objects.equals(before.get(name), after.get(name)));
      for (String name : names) {
        String value = now.properties().get(name);
        properties.put(name, value == null ? now.defaultValue(name) : served(live, value));
      }
      now.secrets().forEach(properties::put);
    }
    return edits;
  }

  /** NiFi 1 changes no variable that exists, and adds none that a group further up has. */
  private Map<Component, List<?>> variableEdits(Definition live) {
    Map<Component, List<?>> edits = new LinkedHashMap<>();
    for (Component now : site.catalog.isNifi1() ? flow.all(Sort.GROUP) : List.<Component>of()) {
      for (Component old : live.counterpart(now).stream().toList()) {
        List<?> changed =
            now.json()
                .path("variables")
                .propertyStream()
                .filter(it -> !it.getValue().equals(old.json().path("variables").path(it.getKey())))
                .map(it -> Map.of("variable", Map.of("name", it.getKey(), "value", it.getValue())))
                .toList();
        if (!changed.isEmpty()) {
          edits.put(old, changed);
        }
      }
    }
    return edits;
  }

  private boolean isSame(Definition live, Component old, Component now) {
    return Settings.of(live, old).equals(Settings.of(flow, now))
        && old.json().path("bundle").equals(now.json().path("bundle"))
        && old.json().path("style").properties().equals(now.json().path("style").properties());
  }

  private boolean owesSecrets(Component component) {
    return secretsDue && !component.secrets().isEmpty();
  }

  /** Where an edit of this processor or service holds its properties. */
  private static ObjectNode config(Component component, Map<String, ObjectNode> edits) {
    ObjectNode edit = edits.computeIfAbsent(component.path(), unused -> Json.object());
    return component.sort() == Sort.PROCESSOR ? edit.withObjectProperty("config") : edit;
  }

  /** The value as an edit must give it, which names one of the flow's services by its id. */
  private static String served(Definition live, String value) {
    return live.all(Sort.SERVICE).stream()
        .filter(service -> service.identifier().equals(value))
        .map(Component::id)
        .findFirst()
        .orElse(value);
  }
}
