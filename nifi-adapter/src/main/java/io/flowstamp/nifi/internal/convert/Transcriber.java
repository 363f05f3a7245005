package io.flowstamp.nifi.internal.convert;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.primitives.Doubles;
import com.google.common.primitives.Longs;
import io.flowstamp.nifi.internal.document.Flow;
import io.flowstamp.nifi.internal.document.Node;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;

/** Writes an XML template as a flow definition of NiFi 1. Components keep their ids. */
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
                  disabledCount executionNodeRestricted exists extensionMissing flowRefreshed \
                  groupId id inactiveRemoteInputPortCount inactiveRemoteOutputPortCount \
                  inactiveRemotePortCount inputPortCount inputRequirement invalidCount \
                  loadBalanceStatus multipleVersionsAvailable outputPortCount parent \
                  parentGroupId persistsState referencingComponents restricted runningCount \
                  source state stoppedCount supportsBatching supportsEventDriven \
                  supportsParallelProcessing targetRunning targetSecure timestamp transmitting \
                  type uri validationErrors validationStatus versionedComponentId"""));

  private static final Set<String> UNPLACED =
      Set.of("CONNECTION", "CONTROLLER_SERVICE", "REMOTE_INPUT_PORT", "REMOTE_OUTPUT_PORT");

  private final Flow flow;
  private final List<Problem> problems;
  private final PropertyDescriber describer;
  // Whatever is not asked for is reported, so that nothing is lost unnoticed.
  private final Set<Node> asked = new HashSet<>();

  Transcriber(Flow flow, List<Problem> problems) {
    this.flow = flow;
    this.problems = problems;
    this.describer = new PropertyDescriber(flow);
  }

  ObjectNode definition() {
    Node template = flow.index().root();
    String name = text(template, "name", "").isBlank() ? "Template" : template.text("name");
    ObjectNode definition = JsonNodeFactory.instance.objectNode();
    ObjectNode top = definition.putObject("flowContents");
    top.put("identifier", UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).toString());
    top.put("componentType", "PROCESS_GROUP").put("name", name);
    top.put("comments", text(template, "description", ""));
    point(one(template, "position"), top.putObject("position"));
    top.putObject("variables");
    contents(one(template, "snippet"), top);
    describer.link(definition.putObject("externalControllerServices"), problems);
    definition.putObject("parameterContexts");
    reportUnasked(template);
    return definition.put("flowEncodingVersion", "1.0");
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

  private void contents(Node from, ObjectNode group) {
    each(from, group, "processGroups", "PROCESS_GROUP", this::group);
    each(from, group, "remoteProcessGroups", "REMOTE_PROCESS_GROUP", this::remoteGroup);
    each(from, group, "processors", "PROCESSOR", this::processor);
    each(from, group, "controllerServices", "CONTROLLER_SERVICE", this::service);
    each(from, group, "inputPorts", "INPUT_PORT", this::port);
    each(from, group, "outputPorts", "OUTPUT_PORT", this::port);
    each(from, group, "funnels", "FUNNEL", (e, to) -> {});
    each(from, group, "labels", "LABEL", this::label);
    Map<String, ObjectNode> ends = ends(group);
    each(from, group, "connections", "CONNECTION", (e, to) -> connection(e, to, ends));
    group.withArrayProperty("connections").removeIf(c -> !c.has("source") || !c.has("destination"));
  }

  private void each(
      Node from,
      ObjectNode parent,
      String list,
      String type,
      BiConsumer<Node, ObjectNode> details) {
    ArrayNode components = parent.putArray(list);
    for (Node element : all(from, list)) {
      String id = text(element, "id", "").trim();
      if (id.isEmpty()) {
        report(Kind.MALFORMED_INPUT, element, "<" + list + "> has no <id>");
      }
      ObjectNode to = components.addObject().put("identifier", id).put("componentType", type);
      to.set("groupIdentifier", parent.get("identifier"));
      copy(element, to, "name", "comments");
      if (!all(element, "position").isEmpty() || !UNPLACED.contains(type)) {
        point(one(element, "position"), to.putObject("position"));
      }
      details.accept(element, to);
    }
  }

  private void group(Node from, ObjectNode to) {
    to.put("flowFileConcurrency", text(from, "flowfileConcurrency", "UNBOUNDED"));
    to.put("flowFileOutboundPolicy", text(from, "flowfileOutboundPolicy", "STREAM_WHEN_AVAILABLE"));
    copy(from, to, "defaultFlowFileExpiration", "defaultBackPressureDataSizeThreshold");
    copy(from, to, "logFileSuffix");
    numbers(from, to, "defaultBackPressureObjectThreshold");
    map(from, to, "variables");
    contents(one(from, "contents"), to);
  }

  private void processor(Node from, ObjectNode to) {
    Node config = one(from, "config");
    extension(from, config, to);
    to.put("schedulingStrategy", "TIMER_DRIVEN").put("schedulingPeriod", "0 sec");
    to.put("executionNode", "ALL").put("penaltyDuration", "30 sec").put("yieldDuration", "1 sec");
    to.put("bulletinLevel", "WARN").put("runDurationMillis", 0);
    to.put("concurrentlySchedulableTaskCount", 1).put("retryCount", 10);
    to.put("backoffMechanism", "PENALIZE_FLOWFILE").put("maxBackoffPeriod", "10 mins");
    copy(config, to, "schedulingStrategy", "schedulingPeriod", "executionNode", "penaltyDuration");
    copy(config, to, "yieldDuration", "bulletinLevel", "backoffMechanism", "maxBackoffPeriod");
    copy(config, to, "comments", "annotationData");
    numbers(config, to, "runDurationMillis", "concurrentlySchedulableTaskCount", "retryCount");
    relationships(from, to, "autoTerminatedRelationships", "autoTerminate");
    relationships(from, to, "retriedRelationships", "retry");
    map(from, to, "style");
    state(from, to);
  }

  private void relationships(Node processor, ObjectNode to, String list, String flag) {
    Set<String> names = new LinkedHashSet<>();
    all(one(processor, "config"), list).forEach(name -> names.add(name.text()));
    for (Node relationship : all(processor, "relationships")) {
      String name = text(relationship, "name", "");
      if (is(relationship, flag, "true")) {
        names.add(name);
      }
    }
    names.forEach(to.putArray(list)::add);
  }

  private void service(Node from, ObjectNode to) {
    extension(from, from, to);
    copy(from, to, "annotationData", "bulletinLevel");
    to.put("scheduledState", "DISABLED").putArray("controllerServiceApis");
  }

  private void extension(Node from, Node settings, ObjectNode to) {
    to.put("type", text(from, "type", "").trim());
    // NiFi 0.x has no bundles. Given one that it lacks, NiFi takes its own bundle of the type.
    ObjectNode bundle = to.putObject("bundle").put("group", "default");
    bundle.put("artifact", "unknown").put("version", "unversioned");
    copy(one(from, "bundle"), bundle, "group", "artifact", "version");
    map(settings, to, "properties");
    describer.describe(settings, to);
  }

  private void port(Node from, ObjectNode to) {
    to.set("type", to.get("componentType"));
    to.put("allowRemoteAccess", is(from, "allowRemoteAccess", "true"));
    tasks(from, to);
  }

  private void remoteGroup(Node from, ObjectNode to) {
    String uris = text(from, "targetUris", text(from, "targetUri", ""));
    to.put("name", text(from, "name", uris)).put("targetUris", uris);
    to.put("communicationsTimeout", "30 sec").put("yieldDuration", "10 sec");
    to.put("transportProtocol", "RAW");
    copy(from, to, "targetUri", "communicationsTimeout", "yieldDuration", "transportProtocol");
    copy(from, to, "localNetworkInterface", "proxyHost", "proxyUser", "proxyPassword");
    numbers(from, to, "proxyPort");
    each(one(from, "contents"), to, "inputPorts", "REMOTE_INPUT_PORT", this::remotePort);
    each(one(from, "contents"), to, "outputPorts", "REMOTE_OUTPUT_PORT", this::remotePort);
  }

  private void remotePort(Node from, ObjectNode to) {
    // Before NiFi 1.5 a remote port had the id of its target.
    to.put("targetId", text(from, "targetId", text(from, "id", "")));
    to.set("remoteGroupId", to.get("groupIdentifier"));
    to.put("useCompression", is(from, "useCompression", "true"));
    ObjectNode batch = to.putObject("batchSize");
    numbers(one(from, "batchSettings"), batch, "count");
    copy(one(from, "batchSettings"), batch, "size", "duration");
    tasks(from, to);
  }

  private void label(Node from, ObjectNode to) {
    copy(from, to, "label");
    to.put("width", decimal(from, "width")).put("height", decimal(from, "height"));
    zIndex(from, to);
    map(from, to, "style");
  }

  private void connection(Node from, ObjectNode to, Map<String, ObjectNode> ends) {
    for (String side : List.of("source", "destination")) {
      Node end = one(from, side);
      ObjectNode found =
          ends.get(key(text(end, "type", ""), text(end, "groupId", ""), text(end, "id", "")));
      if (found == null) {
        report(
            Kind.NOT_CARRIED_OVER,
            from,
            "this connection's "
                + side
                + " is not in the template; connect it again after the import");
      } else {
        to.set(side, found);
      }
    }
    to.put("labelIndex", 0).put("flowFileExpiration", "0 sec");
    to.put("backPressureObjectThreshold", 10_000).put("backPressureDataSizeThreshold", "1 GB");
    numbers(from, to, "labelIndex", "backPressureObjectThreshold");
    copy(from, to, "flowFileExpiration", "backPressureDataSizeThreshold");
    copy(from, to, "loadBalanceStrategy", "loadBalanceCompression");
    to.put("partitioningAttribute", text(from, "loadBalancePartitionAttribute", ""));
    zIndex(from, to);
    for (String list : List.of("selectedRelationships", "prioritizers")) {
      all(from, list).stream().map(Node::text).forEach(to.putArray(list)::add);
    }
    // What leaves a port or a funnel takes the relationship without a name.
    if (to.path("selectedRelationships").isEmpty()) {
      to.withArrayProperty("selectedRelationships").add("");
    }
    ArrayNode bends = to.putArray("bends");
    all(from, "bends").forEach(bend -> point(bend, bends.addObject()));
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
        ends.put(key(type, groupId, id), end);
      }
    }
  }

  // Two remote groups with one target may hold ports with one id.
  private static String key(String type, String groupId, String id) {
    return type.startsWith("REMOTE_") ? groupId.trim() + "/" + id.trim() : id.trim();
  }

  private void tasks(Node port, ObjectNode to) {
    numbers(
        port, to.put("concurrentlySchedulableTaskCount", 1), "concurrentlySchedulableTaskCount");
    state(port, to);
  }

  private void state(Node from, ObjectNode to) {
    to.put("scheduledState", is(from, "state", "DISABLED") ? "DISABLED" : "ENABLED");
  }

  // Some releases name the element after its getter.
  private void zIndex(Node from, ObjectNode to) {
    to.put("zIndex", (long) (decimal(from, "zIndex") + decimal(from, "getzIndex")));
  }

  private void point(Node from, ObjectNode to) {
    to.put("x", decimal(from, "x")).put("y", decimal(from, "y"));
  }

  private void map(Node from, ObjectNode to, String name) {
    ObjectNode map = to.putObject(name);
    for (Node entry : all(one(from, name), "entry")) {
      map.put(text(entry, "key", ""), one(entry, "value").text());
    }
  }

  private void copy(Node from, ObjectNode to, String... names) {
    for (String name : names) {
      all(from, name).forEach(element -> to.put(name, element.text()));
    }
  }

  private void numbers(Node from, ObjectNode to, String... names) {
    for (String name : names) {
      String text = text(from, name, "").trim();
      Long number = Longs.tryParse(text);
      if (number != null) {
        to.put(name, number);
      } else if (text.contains("${")) {
        to.put(name, text);
      } else if (!text.isEmpty()) {
        report(Kind.MALFORMED_INPUT, one(from, name), "<" + name + "> must hold a whole number");
      }
    }
  }

  private double decimal(Node from, String name) {
    String text = text(from, name, "").trim();
    Double number = Doubles.tryParse(text.isEmpty() ? "0" : text);
    if (number == null || !Double.isFinite(number)) {
      report(Kind.MALFORMED_INPUT, one(from, name), "<" + name + "> must hold a number");
      return 0;
    }
    return number;
  }

  private List<Node> all(Node from, String name) {
    List<Node> found = from.all(name);
    asked.addAll(found);
    return found;
  }

  private Node one(Node from, String name) {
    return all(from, name).stream().findFirst().orElse(from.get(name));
  }

  private String text(Node from, String name, String absent) {
    return Objects.toString(one(from, name).text(), absent);
  }

  private boolean is(Node from, String name, String value) {
    return text(from, name, "").trim().equals(value);
  }

  private void report(Kind kind, Node at, String message) {
    problems.add(Problem.of(kind, at.location(flow.file()), message));
  }
}
