package io.flowstamp.nifi.internal.document;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import io.flowstamp.flow.Component;
import io.flowstamp.flow.Setting;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.document.Node.Entry;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The three vocabularies that NiFi writes flows in. Names are asked for as JSON has them. */
public enum Format {
  /** A flow definition, a snapshot, {@code flow.json}, or the objects of NiFi's API. */
  DEFINITION(Map.of()),
  /** An XML template, or the objects of NiFi's REST API. */
  TEMPLATE(Map.of("scheduledState", "state", "propertyDescriptors", "descriptors")),
  /** NiFi 1's {@code flow.xml}. */
  FLOW_XML(
      Splitter.on(' ')
          .withKeyValueSeparator('=')
          .split(
              """
          processors=processor processGroups=processGroup controllerServices=controllerService \
          connections=connection inputPorts=inputPort outputPorts=outputPort funnels=funnel labels=label \
          remoteProcessGroups=remoteProcessGroup parameters=parameter type=class \
          concurrentlySchedulableTaskCount=maxConcurrentTasks penaltyDuration=penalizationPeriod \
          yieldDuration=yieldPeriod backPressureObjectThreshold=maxWorkQueueSize \
          backPressureDataSizeThreshold=maxWorkQueueDataSize targetUris=urls targetUri=url \
          selectedRelationships=relationship autoTerminatedRelationships=autoTerminatedRelationship \
          retriedRelationships=retriedRelationship prioritizers=queuePrioritizerClass \
          parameterContextName=parameterContextId inheritedParameterContexts=inheritedParameterContextId"""));

  /** The field of a group that names its parameter context. */
  public static final String CONTEXT = "parameterContextName";

  /** The members and elements that are always read; others only if they hold a placeholder. */
  static final Set<String> WANTED =
      words(
          """
          content flowSnapshot versionedFlowSnapshot flowContents rootGroup snippet contents
          processGroups processors controllerServices externalControllerServices connections
          inputPorts outputPorts funnels remoteProcessGroups reportingTasks parameterProviders
          flowAnalysisRules registries source destination groupId variables parameterContexts
          parameterContextName inheritedParameterContexts parameters identifier instanceIdentifier
          id name type bundle group version config properties descriptors propertyDescriptors entry
          key value displayName sensitive dynamic supportsEl required dependencies defaultValue
          allowableValues allowableValue identifiesControllerService sensitiveDynamicPropertyNames
          schedulingPeriod schedulingStrategy concurrentlySchedulableTaskCount executionNode
          penaltyDuration yieldDuration bulletinLevel state scheduledState selectedRelationships
          autoTerminatedRelationships relationships autoTerminate backPressureObjectThreshold
          backPressureDataSizeThreshold flowFileExpiration loadBalanceStrategy targetUri targetUris
          property variable enabled parameterContext reportingTask parameterProvider flowRegistry
          sourceId sourceGroupId destinationId destinationGroupId destinationType
          retriedRelationships retry prioritizers
          """
              + String.join(" ", FLOW_XML.names.values()));

  /** Where a processor or a connection lists the keys of properties. */
  static final ImmutableList<String> ECHOES =
      ImmutableList.of(
          "selectedRelationships",
          "availableRelationships",
          "autoTerminatedRelationships",
          "retriedRelationships",
          "relationships",
          "sensitiveDynamicPropertyNames");

  /** Where a group lists its ports. */
  static final ImmutableList<String> PORTS = ImmutableList.of("inputPorts", "outputPorts");

  /** Where a group lists all that has an identifier. */
  public static final ImmutableList<String> ELEMENTS =
      ImmutableList.of(
          "processors",
          "controllerServices",
          "inputPorts",
          "outputPorts",
          "funnels",
          "labels",
          "connections",
          "processGroups",
          "remoteProcessGroups");

  /** What steers nothing: prose, a server's remarks, and the templates that a server stores. */
  static final Set<String> INERT =
      words(
          """
          comments comment description flowDescription label validationErrors
          referencingComponents template templates
          """);

  @SuppressWarnings("ImmutableEnumChecker") // No map is changed.
  private final Map<String, String> names;

  Format(Map<String, String> names) {
    this.names = names;
  }

  /** Its word for a member. */
  String name(String member) {
    return names.getOrDefault(member, member);
  }

  String text(Node node, String member) {
    return node.text(name(member));
  }

  /** What a group, context or connection lists under a name. */
  List<Node> all(Node node, String list) {
    return node.within("contents").all(name(list));
  }

  /** All that has an identifier directly within a group or a remote group. */
  List<Node> elements(Node group) {
    return ELEMENTS.stream().flatMap(list -> all(group, list).stream()).toList();
  }

  /** The child that holds a setting. */
  public String field(Setting setting, Component.Role role) {
    boolean flag = this == FLOW_XML && role == Component.Role.SERVICE && setting == Setting.ENABLED;
    return flag ? "enabled" : name(setting.field());
  }

  /** What has that child: a template keeps all settings but the state in a {@code config}. */
  static Node holder(Node component, Setting setting) {
    return setting == Setting.ENABLED ? component : component.within("config");
  }

  /** The word for a component that may run, or may not. */
  String state(Component.Role role, boolean enabled) {
    if (role == Component.Role.SERVICE) {
      return this == FLOW_XML ? String.valueOf(enabled) : enabled ? "ENABLED" : "DISABLED";
    }
    return !enabled ? "DISABLED" : this == DEFINITION ? "ENABLED" : "STOPPED";
  }

  /** Where the properties, variables or parameters of a component lie. */
  List<Entry> entries(Node node, Component.Role role) {
    if (role == Component.Role.PARAMETERS) {
      return named(all(node, "parameters"));
    } else if (role == Component.Role.VARIABLES) {
      return this == FLOW_XML ? named(node.all("variable")) : node.get("variables").entries();
    }
    return this == FLOW_XML
        ? named(node.all("property"))
        : node.within("config").get("properties").entries();
  }

  private static List<Entry> named(List<Node> holders) {
    return Lists.transform(holders, it -> new Entry(it.text("name"), it.get("value"), it));
  }

  /** What a component's file tells of each of its properties. */
  List<Entry> descriptors(Node component) {
    return component.within("config").get(name("propertyDescriptors")).entries();
  }

  /** The id of a connection's {@code source} or {@code destination}. */
  String end(Node connection, String side) {
    return this == FLOW_XML ? connection.text(side + "Id") : connection.get(side).id();
  }

  /** The id of the group that holds that end. */
  String endGroup(Node connection, String side) {
    return this == FLOW_XML
        ? connection.text(side + "GroupId")
        : connection.get(side).text("groupId");
  }

  static Set<String> words(String text) {
    return new HashSet<>(
        Splitter.on(CharMatcher.whitespace()).omitEmptyStrings().splitToList(text));
  }

  /** How a flow definition lists a service that it does not hold. */
  public static Tree outsideService(String identifier, String name) {
    return Tree.of(ImmutableMap.of("identifier", identifier, "name", name));
  }
}
