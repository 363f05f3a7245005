package io.flowstamp.nifi.internal.document;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.flowstamp.flow.Component;
import io.flowstamp.flow.Component.Role;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Group;
import io.flowstamp.flow.Property;
import io.flowstamp.flow.Setting;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.nifi.internal.document.Node.Entry;
import io.flowstamp.nifi.internal.versions.NifiTarget;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The groups, components and parameter contexts of a document, each with its node. */
final class Outline {
  /** The members and elements that are read; comments, styles and the like are passed over. */
  static final Set<String> WANTED =
      ImmutableSet.copyOf(
          Splitter.on(' ')
              .split(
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
          bulletinLevel state scheduledState dependencies"""));

  /** The object that holds the top group and the parameter contexts; absent for a bare group. */
  final Node snapshot;

  final Snapshot unwrapped;
  final List<Group> groups = new ArrayList<>();
  final Map<String, Node> contexts = new LinkedHashMap<>();

  /** The major version of the NiFi that wrote it, or 0. */
  int version;

  private boolean settable = true;
  private final String file;
  private final NifiTarget target;
  private final List<Component> components = new ArrayList<>();
  private final IdentityHashMap<Object, Node> nodes = new IdentityHashMap<>();
  private final Map<String, Set<String>> parameters = new HashMap<>();

  Outline(String file, Snapshot unwrapped, Descriptors descriptors) {
    this.file = file;
    this.unwrapped = unwrapped;
    this.snapshot = unwrapped.holder();
    this.target = NifiTarget.of(descriptors);
  }

  /** Reads the components of the whole flow. */
  List<Component> read() {
    version = unwrapped.top().element ? 1 : 0;
    snapshot
        .get("parameterContexts")
        .children
        .forEach(c -> contexts.put(c.name.isEmpty() ? c.text("name") : c.name, c));
    group(unwrapped.top(), unwrapped.name(), null, true);
    snapshot.all("controllerServices").forEach(it -> component(it, Role.SERVICE, Group.NONE));
    for (Node service : snapshot.get("externalControllerServices").children) {
      add(service, Role.OUTSIDE_SERVICE, service.name, service.text("name"), Group.NONE, List.of());
    }
    ParameterUses uses = new ParameterUses(List.copyOf(components));
    contexts.forEach(
        (name, node) -> add(node, Role.PARAMETERS, name, name, Group.NONE, uses.read(node)));
    return List.copyOf(components);
  }

  /** Reads the top as one processor or service, after the services that its descriptors offer. */
  List<Component> readAlone(Role role, boolean withSettings) {
    settable = withSettings;
    Set<String> offered = new HashSet<>();
    for (Node told : unwrapped.top().within("config").get("descriptors").children) {
      if (!List.of("", "false").contains(told.text("identifiesControllerService"))) {
        for (Node choice : told.all("allowableValues")) {
          Node it = choice.get("allowableValue");
          if (offered.add(it.text("value"))) {
            add(
                it,
                Role.OUTSIDE_SERVICE,
                it.text("value"),
                it.text("displayName"),
                Group.NONE,
                List.of());
          }
        }
      }
    }
    component(unwrapped.top(), role, Group.NONE);
    return components;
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
    nodes.put(group, node);
    Node contents = node.within("contents");
    Set<String> fed = new HashSet<>();
    for (Node connection : outermost ? contents.all("connections") : List.<Node>of()) {
      if (!connection.get("source").id().equals(connection.get("destination").id())) {
        fed.add(connection.get("destination").id());
      }
    }
    List<Node> processors = contents.all("processors");
    for (Node folded : processors) {
      Node p = folded.unfolded();
      component(p, outermost && !fed.contains(p.id()) ? Role.INPUT : Role.PROCESSOR, group);
      nodes.put(Iterables.getLast(components), folded);
    }
    contents.all("controllerServices").forEach(service -> component(service, Role.SERVICE, group));
    List<Property> variables = new ArrayList<>();
    for (Entry entry : node.get("variables").entries()) {
      Descriptor variable = Descriptor.named(entry.key()).withExpressions(false);
      variables.add(new Property(variable, entry.value().text, entry.value().line));
    }
    if (!variables.isEmpty()) {
      add(node, Role.VARIABLES, group.id(), "", group, variables);
    }
    List<Node> children = contents.all("processGroups");
    // A template made from one selected group has that group as its top.
    boolean wrapper = outermost && parent == null && processors.isEmpty() && children.size() == 1;
    children.forEach(child -> group(child, child.text("name"), group, wrapper));
  }

  private void component(Node node, Role role, Group group) {
    String release = node.get("bundle").text("version");
    if (version == 0
        && node.get("bundle").text("group").equals("org.apache.nifi")
        && release.startsWith(".", 1)) {
      version = release.charAt(0) < '2' ? 1 : 2;
    }
    List<Property> properties =
        PropertyReader.read(node.within("config"), node.text("type"), target);
    add(node, role, node.id(), node.text("name"), group, properties);
  }

  private void add(
      Node node, Role role, String id, String name, Group group, List<Property> values) {
    Map<Setting, String> settings = new EnumMap<>(Setting.class);
    for (Setting setting : EnumSet.range(Setting.RUN_SCHEDULE, Setting.ENABLED)) {
      boolean ofServices = setting == Setting.ENABLED || setting == Setting.BULLETIN_LEVEL;
      if (settable && (role.isProcessor() || (role == Role.SERVICE && ofServices))) {
        String field = field(node, setting);
        settings.put(
            setting,
            setting == Setting.ENABLED
                ? String.valueOf(!node.text(field).equals("DISABLED"))
                : node.within("config").text(field));
      }
    }
    Component component =
        new Component(
            role, id, node.text("type"), name, group, values, settings, node.location(file));
    components.add(component);
    nodes.put(component, node);
  }

  /** The name of the child that holds a setting of a component. */
  static String field(Node component, Setting setting) {
    return switch (setting) {
      case RUN_SCHEDULE -> "schedulingPeriod";
      case SCHEDULING_STRATEGY -> "schedulingStrategy";
      case CONCURRENT_TASKS -> "concurrentlySchedulableTaskCount";
      case EXECUTION_NODE -> "executionNode";
      case PENALTY_DURATION -> "penaltyDuration";
      case YIELD_DURATION -> "yieldDuration";
      case BULLETIN_LEVEL -> "bulletinLevel";
      case BACK_PRESSURE_COUNT -> "backPressureObjectThreshold";
      case BACK_PRESSURE_SIZE -> "backPressureDataSizeThreshold";
      case EXPIRATION -> "flowFileExpiration";
      case LOAD_BALANCE_STRATEGY -> "loadBalanceStrategy";
      case URL -> "targetUris";
      case PRESENT -> throw new IllegalArgumentException("no field says that a component is there");
      case ENABLED ->
          component.element || !component.get("state").isAbsent() ? "state" : "scheduledState";
    };
  }

  Node node(Object componentOrGroup) {
    return Objects.requireNonNull(nodes.get(componentOrGroup), "the resolution is of another flow")
        .unfolded();
  }

  /** Where the properties, variables or parameters of a component lie. */
  List<Entry> entries(Component component) {
    Node node = node(component);
    return switch (component.role()) {
      case PARAMETERS ->
          Lists.transform(
              node.all("parameters"), p -> new Entry(p.text("name"), p.get("value"), p));
      case VARIABLES -> node.get("variables").entries();
      default -> node.within("config").get("properties").entries();
    };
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
  List<String> lineage(String context) {
    List<String> names = new ArrayList<>(List.of(context));
    for (int i = 0; i < names.size(); i++) {
      for (Node parent :
          contexts.getOrDefault(names.get(i), Node.ABSENT).all("inheritedParameterContexts")) {
        if (parent.text != null && !names.contains(parent.text)) {
          names.add(parent.text);
        }
      }
    }
    return names;
  }
}
