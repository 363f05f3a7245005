package io.flowstamp.nifi.internal.convert;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import io.flowstamp.nifi.internal.document.Flow;
import io.flowstamp.nifi.internal.document.Node;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;

/**
 * Writes an XML template or {@code flow.xml} as a flow definition of NiFi 1. Components keep their
 * ids.
 */
final class Transcriber {
  /** What tells the state or the abilities of the exporting server, and is no part of the flow. */
  private static final Set<String> STATUS =
      Set.copyOf(
          Splitter.on(' ')
              .splitToList(
                  """
                  activeRemoteInputPortCount activeRemoteOutputPortCount activeRemotePortCount \
                  authorizationIssues availability availableRelationships connected \
                  controllerServiceApis customUiUrl defaultConcurrentTasks \
                  defaultSchedulingPeriod deprecated description descriptors destination \
                  disabledCount enabled executionNodeRestricted exists extensionMissing flowRefreshed \
                  groupId id inactiveRemoteInputPortCount inactiveRemoteOutputPortCount \
                  inactiveRemotePortCount inputPortCount inputRequirement invalidCount \
                  loadBalanceStatus maxEventDrivenThreadCount maxThreadCount \
                  maxTimerDrivenThreadCount \
                  multipleVersionsAvailable outputPortCount parent \
                  parentGroupId persistsState referencingComponents restricted runningCount \
                  position sensitiveDynamicPropertyNames \
                  source state stoppedCount supportsBatching supportsEventDriven \
                  supportsParallelProcessing targetRunning targetSecure timestamp transmitting \
                  type uri validationErrors validationStatus versionedComponentId"""));

  private final Flow flow;
  private final List<Problem> problems;
  private final PropertyDescriber describer;
  // Whatever is not asked for is reported, so that nothing is lost unnoticed.
  private final Set<Node> asked = new HashSet<>();

  private final Extensions extensions;
  private final Map<String, String> contextNames = new HashMap<>();
  private boolean template;

  Transcriber(Flow flow, Extensions extensions, List<Problem> problems) {
    this.flow = flow;
    this.extensions = extensions;
    this.problems = problems;
    this.describer = new PropertyDescriber(flow);
  }

  ObjectNode definition() {
    Node root = flow.index().root();
    template = root.get("rootGroup").isAbsent();
    ObjectNode definition = JsonNodeFactory.instance.objectNode();
    ObjectNode top = definition.putObject("flowContents");
    ObjectNode outside = definition.putObject("externalControllerServices");
    ObjectNode contexts = definition.putObject("parameterContexts");
    if (template) {
      String name = text(root, "name").isBlank() ? "Template" : root.text("name");
      top.put("identifier", UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).toString());
      top.put("name", name).put("comments", root.text("description"));
      component(find(root, "snippet").get(0), "PROCESS_GROUP", top);
    } else {
      server(root, top, contexts);
    }
    describer.link(outside, extensions);
    reportUnasked(root);
    return definition.put("flowEncodingVersion", "1.0");
  }

  private void server(Node root, ObjectNode top, ObjectNode contexts) {
    List<Node> all = find(root, "parameterContexts/parameterContext");
    all.forEach(context -> contextNames.put(context.text("id"), context.text("name")));
    for (Node context : all) {
      fields(context, "PARAMETER_CONTEXT", contexts.putObject(context.text("name")));
    }
    component(find(root, "rootGroup").get(0), "PROCESS_GROUP", top);
    // In NiFi 0.x all services stand beside the root group. Since 1.0 those serve reporting tasks.
    Set<String> values = new HashSet<>();
    top.findValues("properties").forEach(map -> map.forEach(value -> values.add(value.asText())));
    if (root.get("controllerServices").children().stream()
        .map(Node::id)
        .anyMatch(values::contains)) {
      for (Node service : find(root, "controllerServices/controllerService")) {
        component(
            service, "CONTROLLER_SERVICE", child(top.withArrayProperty("controllerServices"), top));
      }
    }
  }

  private static ObjectNode child(ArrayNode list, ObjectNode group) {
    return list.addObject().put("groupIdentifier", group.path("identifier").asText());
  }

  private void reportUnasked(Node parent) {
    for (Node child : parent.children()) {
      String text = Objects.toString(child.text(), "<>").strip();
      if (asked.contains(child) && !STATUS.contains(child.name())) {
        reportUnasked(child);
      } else if (!STATUS.contains(child.name()) && !text.isEmpty() && !text.equals("false")) {
        report(
            Kind.NOT_CARRIED_OVER,
            child,
            "a flow definition has no place for <" + child.name() + ">; it is left out");
      }
    }
  }

  private void component(Node from, String type, ObjectNode to) {
    fields(from, type, to);
    to.put("componentType", type);
    if (to.path("identifier").asText().isEmpty()) {
      report(Kind.MALFORMED_INPUT, from, "<" + from.name() + "> has no <id>");
    }
    switch (type) {
      case "INPUT_PORT", "OUTPUT_PORT" -> to.put("type", type);
      case "REMOTE_INPUT_PORT", "REMOTE_OUTPUT_PORT" ->
          to.set("remoteGroupId", to.get("groupIdentifier"));
      case "CONTROLLER_SERVICE" -> describer.describe(from, to);
      case "PROCESSOR" -> {
        describer.describe(from.within("config"), to);
        flagged(from, "autoTerminate", to.withArrayProperty("autoTerminatedRelationships"));
        flagged(from, "retry", to.withArrayProperty("retriedRelationships"));
      }
      case "PROCESS_GROUP" ->
          connect(find(from, "contents/connections|connections|connection"), to);
      default -> {}
    }
  }

  private void fields(Node from, String type, ObjectNode component) {
    for (XmlField field : XmlField.BY_TYPE.get(type)) {
      List<Node> found = find(from, template ? field.inTemplate() : field.inFlowXml());
      int slash = field.name().indexOf('/');
      ObjectNode to =
          slash < 0 ? component : component.withObjectProperty(field.name().substring(0, slash));
      String name = field.name().substring(slash + 1);
      if (field.form().equals("MAP")) {
        ObjectNode map = to.putObject(name);
        for (Node entry : found) {
          // A style of flow.xml holds its value itself.
          Node value =
              entry.name().equals("style")
                  ? entry
                  : find(entry, "value").stream().findFirst().orElse(entry.get("value"));
          map.put(text(entry, "key|name"), value.text());
        }
      } else if (field.form().endsWith("LIST") || XmlField.BY_TYPE.containsKey(field.form())) {
        list(found, field, to.putArray(name), component);
      } else {
        scalar(found.isEmpty() ? from.get("") : found.get(0), field, to, name);
      }
    }
  }

  private void list(List<Node> items, XmlField field, ArrayNode to, ObjectNode parent) {
    for (Node item : items) {
      switch (field.form()) {
        case "LIST" -> to.add(item.text());
        case "CONTEXT_LIST" -> to.add(contextNames.getOrDefault(item.text(), item.text()));
        case "BEND", "PARAMETER" -> fields(item, field.form(), to.addObject());
        default -> component(item, field.form(), child(to, parent));
      }
    }
    if (to.isEmpty() && field.absent() != null) {
      to.add(field.absent());
    }
  }

  private void scalar(Node from, XmlField field, ObjectNode to, String name) {
    String given = from.text();
    boolean text = field.form().equals("TEXT");
    String value =
        given == null || (given.isBlank() && !text) ? field.absent() : text ? given : given.trim();
    if (value == null) {
      return;
    }
    try {
      switch (value.contains("${") ? "TEXT" : field.form()) {
        case "WHOLE" -> to.put(name, Long.parseLong(value));
        case "MILLIS" -> to.put(name, Long.parseLong(value) / (template ? 1 : 1_000_000));
        case "CONTEXT" -> to.put(name, contextNames.getOrDefault(value, value));
        case "DECIMAL" -> to.put(name, new BigDecimal(value).doubleValue());
        case "FLAG" -> to.put(name, value.equals("true"));
        case "STATE" -> to.put(name, value.equals("DISABLED") ? value : "ENABLED");
        default -> to.put(name, value);
      }
    } catch (NumberFormatException e) {
      String number = field.form().equals("DECIMAL") ? "a number" : "a whole number";
      report(Kind.MALFORMED_INPUT, from, "<" + from.name() + "> must hold " + number);
    }
  }

  private void flagged(Node processor, String flag, ArrayNode names) {
    for (Node relationship : find(processor, "relationships")) {
      String name = text(relationship, "name");
      if (text(relationship, flag).trim().equals("true")
          && names.valueStream().noneMatch(listed -> listed.asText().equals(name))) {
        names.add(name);
      }
    }
  }

  private void connect(List<Node> connections, ObjectNode group) {
    Map<String, ObjectNode> ends = ends(group);
    ArrayNode all = group.withArrayProperty("connections");
    for (int i = 0; i < all.size(); i++) {
      for (String side : List.of("source", "destination")) {
        ObjectNode end = ends.get(key(all.get(i).path(side)));
        ((ObjectNode) all.get(i)).set(side, end);
        if (end == null) {
          String message =
              "this connection's "
                  + side
                  + " is not in the file; add that component to it, or remove the connection";
          problems.add(
              Problem.of(Kind.NOT_CARRIED_OVER, connections.get(i).location(flow.file()), message)
                  .as(Severity.ERROR));
        }
      }
    }
    all.removeIf(c -> !c.hasNonNull("source") || !c.hasNonNull("destination"));
  }

  /** What a connection in this group can start or end at. */
  private static Map<String, ObjectNode> ends(JsonNode group) {
    Map<String, ObjectNode> ends = new HashMap<>();
    addEnds(ends, group, "processors", "funnels", "inputPorts", "outputPorts");
    for (String children : List.of("processGroups", "remoteProcessGroups")) {
      group.path(children).forEach(child -> addEnds(ends, child, "inputPorts", "outputPorts"));
    }
    return ends;
  }

  private static void addEnds(Map<String, ObjectNode> ends, JsonNode group, String... lists) {
    String groupId = group.path("identifier").asText();
    for (String list : lists) {
      for (JsonNode component : group.path(list)) {
        String id = component.path("identifier").asText();
        String type = component.path("componentType").asText();
        ObjectNode end = JsonNodeFactory.instance.objectNode().put("id", id).put("type", type);
        end.put("groupId", groupId).put("name", component.path("name").asText("Funnel"));
        ends.put(key(end), end);
      }
    }
  }

  // Two remote groups with one target may hold ports with one id.
  private static String key(JsonNode end) {
    boolean remote = end.path("type").asText().startsWith("REMOTE_");
    return (remote ? end.path("groupId").asText() + "/" : "") + end.path("id").asText();
  }

  /** The elements at the first of some paths that has any. */
  private List<Node> find(Node from, String paths) {
    List<Node> first = List.of();
    for (String path : Splitter.on('|').split(paths)) {
      List<Node> found = List.of(from);
      for (String step : Splitter.on('/').split(path)) {
        found = found.stream().flatMap(parent -> parent.all(step).stream()).toList();
        asked.addAll(found);
      }
      first = first.isEmpty() ? found : first;
    }
    return first;
  }

  private String text(Node from, String child) {
    return find(from, child).stream()
        .map(found -> Objects.toString(found.text(), ""))
        .findFirst()
        .orElse("");
  }

  private void report(Kind kind, Node at, String message) {
    problems.add(Problem.of(kind, at.location(flow.file()), message));
  }
}
