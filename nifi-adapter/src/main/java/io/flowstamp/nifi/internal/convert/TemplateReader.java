package io.flowstamp.nifi.internal.convert;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.primitives.Doubles;
import com.google.common.primitives.Longs;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;

/** Writes an XML template as a flow definition of NiFi 1. Components keep their ids. */
final class TemplateReader {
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

  private final Extensions extensions;
  private final List<Problem> problems;
  private final List<Problem> malformed = new ArrayList<>();
  private final String file;

  TemplateReader(String file, Descriptors target, List<Problem> problems) {
    this.file = file;
    this.extensions = new Extensions(target, problems);
    this.problems = problems;
  }

  ObjectNode definition(byte[] xml) {
    Element template = Element.parse(file, xml);
    if (!template.name.equals("template") || template.all("snippet").isEmpty()) {
      throw new FlowstampException(
          Kind.MALFORMED_INPUT, file, "not a NiFi template: expected <template> with a <snippet>");
    }
    String name =
        template.text("name", "").isBlank() ? "TemplateReader" : template.text("name", "");
    ObjectNode definition = JsonNodeFactory.instance.objectNode();
    ObjectNode top = definition.putObject("flowContents");
    top.put("identifier", UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).toString());
    top.put("componentType", "PROCESS_GROUP").put("name", name);
    top.put("comments", template.text("description", ""));
    point(template.one("position"), top.putObject("position"));
    top.putObject("variables");
    contents(template.one("snippet"), top, name);
    if (!malformed.isEmpty()) {
      throw new FlowstampException(malformed);
    }
    extensions.link(definition.putObject("externalControllerServices"));
    definition.putObject("parameterContexts");
    template.unasked(
        STATUS,
        lost ->
            problems.add(
                Problem.of(
                    Kind.NOT_CARRIED_OVER,
                    "line " + lost.line,
                    "a flow definition has no place for <" + lost.name + ">; it is left out")));
    return definition.put("flowEncodingVersion", "1.0");
  }

  private void contents(Element from, ObjectNode group, String path) {
    each(from, group, "processGroups", "PROCESS_GROUP", (e, to) -> group(e, to, path));
    each(from, group, "remoteProcessGroups", "REMOTE_PROCESS_GROUP", this::remoteGroup);
    each(from, group, "processors", "PROCESSOR", (e, to) -> processor(e, to, path));
    each(from, group, "controllerServices", "CONTROLLER_SERVICE", (e, to) -> service(e, to, path));
    each(from, group, "inputPorts", "INPUT_PORT", this::port);
    each(from, group, "outputPorts", "OUTPUT_PORT", this::port);
    each(from, group, "funnels", "FUNNEL", (e, to) -> {});
    each(from, group, "labels", "LABEL", this::label);
    Map<String, ObjectNode> ends = ends(group);
    each(from, group, "connections", "CONNECTION", (e, to) -> connection(e, to, ends, path));
    group.withArrayProperty("connections").removeIf(c -> !c.has("source") || !c.has("destination"));
  }

  private void each(
      Element from,
      ObjectNode parent,
      String list,
      String type,
      BiConsumer<Element, ObjectNode> details) {
    ArrayNode components = parent.putArray(list);
    for (Element element : from.all(list)) {
      String id = element.text("id", "").trim();
      if (id.isEmpty()) {
        malformed(element, "<" + list + "> has no <id>");
      }
      ObjectNode to = components.addObject().put("identifier", id).put("componentType", type);
      to.set("groupIdentifier", parent.get("identifier"));
      copy(element, to, "name", "comments");
      if (!element.all("position").isEmpty() || !UNPLACED.contains(type)) {
        point(element.one("position"), to.putObject("position"));
      }
      details.accept(element, to);
    }
  }

  private void group(Element from, ObjectNode to, String path) {
    to.put("flowFileConcurrency", from.text("flowfileConcurrency", "UNBOUNDED"));
    to.put("flowFileOutboundPolicy", from.text("flowfileOutboundPolicy", "STREAM_WHEN_AVAILABLE"));
    copy(from, to, "defaultFlowFileExpiration", "defaultBackPressureDataSizeThreshold");
    copy(from, to, "logFileSuffix");
    numbers(from, to, "defaultBackPressureObjectThreshold");
    map(from, to, "variables");
    contents(from.one("contents"), to, path + " / " + from.text("name", ""));
  }

  private void processor(Element from, ObjectNode to, String path) {
    Element config = from.one("config");
    extensions.describe(from, config, to, path);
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

  private static void relationships(Element processor, ObjectNode to, String list, String flag) {
    Set<String> names = new LinkedHashSet<>();
    processor.one("config").all(list).forEach(name -> names.add(name.text()));
    for (Element relationship : processor.all("relationships")) {
      String name = relationship.text("name", "");
      if (relationship.is(flag, "true")) {
        names.add(name);
      }
    }
    names.forEach(to.putArray(list)::add);
  }

  private void service(Element from, ObjectNode to, String path) {
    extensions.describe(from, from, to, path);
    copy(from, to, "annotationData", "bulletinLevel");
    to.put("scheduledState", "DISABLED").putArray("controllerServiceApis");
  }

  private void port(Element from, ObjectNode to) {
    to.set("type", to.get("componentType"));
    to.put("allowRemoteAccess", from.is("allowRemoteAccess", "true"));
    tasks(from, to);
  }

  private void remoteGroup(Element from, ObjectNode to) {
    String uris = from.text("targetUris", from.text("targetUri", ""));
    to.put("name", from.text("name", uris)).put("targetUris", uris);
    to.put("communicationsTimeout", "30 sec").put("yieldDuration", "10 sec");
    to.put("transportProtocol", "RAW");
    copy(from, to, "targetUri", "communicationsTimeout", "yieldDuration", "transportProtocol");
    copy(from, to, "localNetworkInterface", "proxyHost", "proxyUser", "proxyPassword");
    numbers(from, to, "proxyPort");
    each(from.one("contents"), to, "inputPorts", "REMOTE_INPUT_PORT", this::remotePort);
    each(from.one("contents"), to, "outputPorts", "REMOTE_OUTPUT_PORT", this::remotePort);
  }

  private void remotePort(Element from, ObjectNode to) {
    // Before NiFi 1.5 a remote port had the id of its target.
    to.put("targetId", from.text("targetId", from.text("id", "")));
    to.set("remoteGroupId", to.get("groupIdentifier"));
    to.put("useCompression", from.is("useCompression", "true"));
    ObjectNode batch = to.putObject("batchSize");
    numbers(from.one("batchSettings"), batch, "count");
    copy(from.one("batchSettings"), batch, "size", "duration");
    tasks(from, to);
  }

  private void label(Element from, ObjectNode to) {
    copy(from, to, "label");
    to.put("width", decimal(from.one("width"))).put("height", decimal(from.one("height")));
    zIndex(from, to);
    map(from, to, "style");
  }

  private void connection(Element from, ObjectNode to, Map<String, ObjectNode> ends, String path) {
    for (String side : List.of("source", "destination")) {
      Element end = from.one(side);
      ObjectNode found =
          ends.get(key(end.text("type", ""), end.text("groupId", ""), end.text("id", "")));
      if (found == null) {
        problems.add(
            Problem.of(
                Kind.NOT_CARRIED_OVER,
                path + " / connection at line " + from.line,
                "its " + side + " is not in the template; connect it again after the import"));
      } else {
        to.set(side, found);
      }
    }
    to.put("labelIndex", 0).put("flowFileExpiration", "0 sec");
    to.put("backPressureObjectThreshold", 10_000).put("backPressureDataSizeThreshold", "1 GB");
    numbers(from, to, "labelIndex", "backPressureObjectThreshold");
    copy(from, to, "flowFileExpiration", "backPressureDataSizeThreshold");
    copy(from, to, "loadBalanceStrategy", "loadBalanceCompression");
    to.put("partitioningAttribute", from.text("loadBalancePartitionAttribute", ""));
    zIndex(from, to);
    for (String list : List.of("selectedRelationships", "prioritizers")) {
      from.all(list).stream().map(Element::text).forEach(to.putArray(list)::add);
    }
    // What leaves a port or a funnel takes the relationship without a name.
    if (to.path("selectedRelationships").isEmpty()) {
      to.withArrayProperty("selectedRelationships").add("");
    }
    ArrayNode bends = to.putArray("bends");
    from.all("bends").forEach(bend -> point(bend, bends.addObject()));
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

  private void tasks(Element port, ObjectNode to) {
    numbers(
        port, to.put("concurrentlySchedulableTaskCount", 1), "concurrentlySchedulableTaskCount");
    state(port, to);
  }

  private static void state(Element from, ObjectNode to) {
    to.put("scheduledState", from.is("state", "DISABLED") ? "DISABLED" : "ENABLED");
  }

  // Some releases name the element after its getter.
  private void zIndex(Element from, ObjectNode to) {
    to.put("zIndex", (long) (decimal(from.one("zIndex")) + decimal(from.one("getzIndex"))));
  }

  private void point(Element from, ObjectNode to) {
    to.put("x", decimal(from.one("x"))).put("y", decimal(from.one("y")));
  }

  private static void map(Element from, ObjectNode to, String name) {
    ObjectNode map = to.putObject(name);
    from.entries(name).forEach((key, entry) -> map.put(key, entry.text("value")));
  }

  private static void copy(Element from, ObjectNode to, String... names) {
    for (String name : names) {
      from.all(name).forEach(element -> to.put(name, element.text()));
    }
  }

  private void numbers(Element from, ObjectNode to, String... names) {
    for (String name : names) {
      Element element = from.one(name);
      Long number = Longs.tryParse(element.text().trim());
      if (number != null) {
        to.put(name, number);
      } else if (!element.text().isBlank()) {
        malformed(element, "<" + name + "> must hold a whole number");
      }
    }
  }

  private double decimal(Element element) {
    Double number =
        element.text().isBlank() ? Double.valueOf(0) : Doubles.tryParse(element.text().trim());
    if (number == null || !Double.isFinite(number)) {
      malformed(element, "<" + element.name + "> must hold a number");
      return 0;
    }
    return number;
  }

  private void malformed(Element at, String message) {
    malformed.add(Problem.of(Kind.MALFORMED_INPUT, file + ":" + at.line, message));
  }
}
