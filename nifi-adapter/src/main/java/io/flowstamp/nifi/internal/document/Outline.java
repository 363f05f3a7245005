package io.flowstamp.nifi.internal.document;

import com.google.common.base.Splitter;
import io.flowstamp.flow.Component;
import io.flowstamp.flow.Component.Role;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Group;
import io.flowstamp.flow.Property;
import io.flowstamp.flow.Setting;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.nifi.internal.document.Syntax.Entry;
import io.flowstamp.problem.Location;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The groups, components and parameter contexts of a document, each with its node. */
final class Outline {
  /** The members and elements that are read; comments, styles and the like are passed over. */
  static final Set<String> WANTED =
      new HashSet<>(
          Splitter.on(' ')
              .splitToList(
                  """
          content flowSnapshot versionedFlowSnapshot flowContents rootGroup snippet \
          contents processGroups processors controllerServices \
          externalControllerServices connections source destination variables \
          parameterContexts parameterContextName inheritedParameterContexts parameters \
          identifier id name type bundle group version config properties descriptors \
          propertyDescriptors entry key value displayName sensitive dynamic supportsEl \
          required defaultValue allowableValues allowableValue \
          identifiesControllerService schedulingPeriod schedulingStrategy \
          concurrentlySchedulableTaskCount executionNode penaltyDuration yieldDuration \
          bulletinLevel state scheduledState"""));

  private static final Set<Setting> OF_PROCESSORS = EnumSet.allOf(Setting.class);
  private static final Set<Setting> OF_SERVICES =
      EnumSet.of(Setting.BULLETIN_LEVEL, Setting.ENABLED);

  final Syntax syntax;

  /** The object that holds the top group and the parameter contexts; absent for a bare group. */
  final Node snapshot;

  final String name;
  final List<Component> components = new ArrayList<>();
  final IdentityHashMap<Component, Node> nodes = new IdentityHashMap<>();
  final List<Group> groups = new ArrayList<>();
  final IdentityHashMap<Group, Node> groupNodes = new IdentityHashMap<>();
  final Map<String, Node> contexts = new LinkedHashMap<>();

  /** The major version of the NiFi that wrote it, or 0. */
  int version;

  private final String file;
  private final Descriptors descriptors;
  private final Map<String, Set<String>> parameters = new HashMap<>();

  Outline(String file, Syntax syntax, Descriptors descriptors) {
    this.file = file;
    this.syntax = syntax;
    this.descriptors = descriptors;
    Snapshot unwrapped = Snapshot.of(file, syntax);
    snapshot = unwrapped.holder();
    name = unwrapped.name();
    version = syntax instanceof XmlSyntax ? 1 : 0;
    snapshot
        .get("parameterContexts")
        .children
        .forEach(c -> contexts.put(c.name.isEmpty() ? c.text("name") : c.name, c));
    group(unwrapped.top(), name, null, true);
    snapshot
        .all("controllerServices")
        .forEach(service -> component(service, Role.SERVICE, Group.NONE));
    for (Node service : snapshot.get("externalControllerServices").children) {
      add(
          service,
          new Component(
              Role.OUTSIDE_SERVICE,
              service.name,
              "",
              service.text("name"),
              Group.NONE,
              List.of(),
              Map.of(),
              origin(service)));
    }
    parameterContexts();
  }

  private void group(Node node, String groupName, @Nullable Group parent, boolean outermost) {
    String context = node.text("parameterContextName");
    Group group =
        new Group(
            node.id(),
            groupName,
            parent,
            context.isEmpty() ? null : context,
            parameters.computeIfAbsent(context, this::visibleIn));
    groups.add(group);
    groupNodes.put(group, node);
    Node contents = node.within("contents");
    Set<String> fed = new HashSet<>();
    for (Node connection : outermost ? contents.all("connections") : List.<Node>of()) {
      if (!connection.get("source").id().equals(connection.get("destination").id())) {
        fed.add(connection.get("destination").id());
      }
    }
    List<Node> processors = contents.all("processors");
    processors.forEach(
        p -> component(p, outermost && !fed.contains(p.id()) ? Role.INPUT : Role.PROCESSOR, group));
    contents.all("controllerServices").forEach(service -> component(service, Role.SERVICE, group));
    List<Property> variables = new ArrayList<>();
    for (Entry entry : syntax.entries(node.get("variables"))) {
      Descriptor variable = Descriptor.named(entry.key()).withExpressions(false);
      variables.add(new Property(variable, entry.value().text, entry.value().line));
    }
    if (!variables.isEmpty()) {
      add(
          node,
          new Component(
              Role.VARIABLES, group.id(), "", "", group, variables, Map.of(), origin(node)));
    }
    List<Node> children = contents.all("processGroups");
    // A template made from one selected group has that group as its top.
    boolean wrapper = outermost && parent == null && processors.isEmpty() && children.size() == 1;
    children.forEach(child -> group(child, child.text("name"), group, wrapper));
  }

  private void component(Node node, Role role, Group group) {
    Node config = node.within("config");
    Map<Setting, String> settings = new EnumMap<>(Setting.class);
    for (Setting setting : role == Role.SERVICE ? OF_SERVICES : OF_PROCESSORS) {
      String field = syntax.field(setting);
      settings.put(
          setting,
          setting == Setting.ENABLED
              ? String.valueOf(!node.text(field).equals("DISABLED"))
              : config.text(field));
    }
    String release = node.get("bundle").text("version");
    if (version == 0
        && node.get("bundle").text("group").equals("org.apache.nifi")
        && release.startsWith(".", 1)) {
      version = release.charAt(0) < '2' ? 1 : 2;
    }
    String type = node.text("type");
    List<Property> properties =
        PropertyReader.read(syntax, config, descriptors.type(type).orElse(null));
    add(
        node,
        new Component(
            role, node.id(), type, node.text("name"), group, properties, settings, origin(node)));
  }

  private void parameterContexts() {
    ParameterUses uses = null;
    for (Map.Entry<String, Node> context : contexts.entrySet()) {
      List<Property> properties = new ArrayList<>();
      for (Node parameter : context.getValue().all("parameters")) {
        Node value = parameter.get("value");
        Descriptor descriptor =
            Descriptor.named(parameter.text("name"))
                .withSensitive(parameter.text("sensitive").equals("true"));
        if (value.text != null && value.text.contains("${")) {
          uses = uses == null ? new ParameterUses(components) : uses;
          descriptor = uses.describe(descriptor);
        }
        properties.add(new Property(descriptor, value.text, value.line));
      }
      String contextName = context.getKey();
      add(
          context.getValue(),
          new Component(
              Role.PARAMETERS,
              contextName,
              "",
              contextName,
              Group.NONE,
              properties,
              Map.of(),
              origin(context.getValue())));
    }
  }

  private Set<String> visibleIn(String context) {
    Set<String> names = new HashSet<>();
    for (String inherited : lineage(context)) {
      for (Node parameter : contexts.getOrDefault(inherited, Node.ABSENT).all("parameters")) {
        // Exports omit the values of sensitive and provided parameters, which the server has.
        if (parameter.get("value").text != null || parameter.text("sensitive").equals("true")) {
          names.add(parameter.text("name"));
        }
      }
    }
    return Set.copyOf(names);
  }

  /** A context and all that it inherits from. */
  Set<String> lineage(String context) {
    Set<String> seen = new HashSet<>();
    Deque<String> pending = new ArrayDeque<>(List.of(context));
    while (!pending.isEmpty()) {
      String next = pending.pop();
      if (seen.add(next)) {
        contexts
            .getOrDefault(next, Node.ABSENT)
            .all("inheritedParameterContexts")
            .forEach(n -> pending.add(String.valueOf(n.text)));
      }
    }
    return seen;
  }

  private void add(Node node, Component component) {
    components.add(component);
    nodes.put(component, node);
  }

  private Location origin(Node node) {
    return node.location(file);
  }
}
