package io.flowstamp.nifi.internal.document;

import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.flowstamp.flow.Component;
import io.flowstamp.flow.Component.Role;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Group;
import io.flowstamp.flow.Property;
import io.flowstamp.flow.Setting;
import io.flowstamp.internal.lists.Copy;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.nifi.internal.document.Node.Entry;
import io.flowstamp.nifi.internal.document.Texts.Finder;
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
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The groups, components and parameter contexts of a document, each with its node. */
final class Outline {
  private static final Set<Setting> OF_PROCESSORS =
      Sets.union(
              EnumSet.range(Setting.RUN_SCHEDULE, Setting.BYPASS),
              EnumSet.of(Setting.AUTO_TERMINATE, Setting.RETRY))
          .copyInto(EnumSet.noneOf(Setting.class));
  private static final Set<Setting> OF_SERVICES =
      EnumSet.of(Setting.BULLETIN_LEVEL, Setting.ENABLED, Setting.PRESENT);
  private static final Set<Setting> OF_TASKS =
      EnumSet.of(Setting.RUN_SCHEDULE, Setting.SCHEDULING_STRATEGY, Setting.ENABLED);
  private static final Set<Setting> OF_CONNECTIONS =
      EnumSet.of(
          Setting.PRESENT,
          Setting.BACK_PRESSURE_COUNT,
          Setting.BACK_PRESSURE_SIZE,
          Setting.EXPIRATION,
          Setting.LOAD_BALANCE_STRATEGY,
          Setting.RELATIONSHIPS,
          Setting.PRIORITIZERS);
  private static final Set<Setting> WITHOUT_RELATIONSHIPS =
      Sets.difference(OF_CONNECTIONS, Set.of(Setting.RELATIONSHIPS));

  final Snapshot snapshot;
  final Format format;
  final NifiTarget target;
  final ContextIndex contexts;
  final Texts texts;
  final List<Group> groups = new ArrayList<>();

  /** The release that its first stock bundle names, or the empty text. */
  String release = "";

  private final String file;
  final List<Component> components = new ArrayList<>();
  private final IdentityHashMap<Object, Node> nodes = new IdentityHashMap<>();
  private final ParameterUses uses = new ParameterUses();

  Outline(String file, Snapshot snapshot, Descriptors descriptors) {
    this.file = file;
    this.snapshot = snapshot;
    this.format = snapshot.format();
    this.target = NifiTarget.of(descriptors);
    this.contexts = ContextIndex.of(snapshot);
    this.texts = new Texts(format);
  }

  /** Reads the components of the whole flow; {@code root} is the outermost node. */
  List<Component> read(Node root) {
    Map<String, Finder> ofContexts = new LinkedHashMap<>();
    Set<String> namesakes =
        new HashSet<>(
            Maps.filterValues(contexts.nodes, node -> !node.get("name").isOpen()).keySet());
    contexts.nodes.forEach(
        (name, node) ->
            ofContexts
                .computeIfAbsent(name, it -> texts.new Finder())
                .context(name, node, namesakes));
    Finder ofTop = texts.new Finder();
    group(snapshot.top(), snapshot.name(), null, true);
    beside();
    ofContexts.forEach(this::context);
    // What wraps the flow belongs to its top group.
    ofTop.name(snapshot.top(), "");
    ofTop.walk(snapshot.top(), "");
    texts.claim(snapshot.top());
    ofTop.walk(root, "");
    add(
        new Draft(snapshot.top(), Role.GROUP, Group.NONE, ofTop),
        snapshot.top().id(),
        snapshot.name(),
        List.of(),
        Set.of());
    return List.copyOf(components);
  }

  /** Reads the top as one processor or service, after the services that its descriptors offer. */
  List<Component> readAlone(Role role, boolean withSettings) {
    Set<String> offered = new HashSet<>();
    for (Entry told : format.descriptors(snapshot.top())) {
      for (Node choice :
          PropertyReader.isReference(told.value())
              ? told.value().all("allowableValues")
              : List.<Node>of()) {
        Node it = choice.get("allowableValue");
        if (offered.add(it.text("value"))) {
          add(
              draft(it, Role.OUTSIDE_SERVICE, Group.NONE),
              it.text("value"),
              it.text("displayName"),
              List.of(),
              Set.of());
        }
      }
    }
    Set<Setting> settings = standingAlone(role == Role.SERVICE ? OF_SERVICES : OF_PROCESSORS);
    extension(snapshot.top(), role, Group.NONE, withSettings ? settings : Set.of());
    return components;
  }

  /** Only a group can be without one of its components, or tell what is connected. */
  private static Set<Setting> standingAlone(Set<Setting> settings) {
    return Sets.filter(settings, it -> !it.isStructural() && !it.isList());
  }

  /** A component whose texts are still being found. */
  private record Draft(Node node, Role role, Group group, Finder texts, Copy copy) {
    Draft(Node node, Role role, Group group, Finder texts) {
      this(node, role, group, texts, node.copy());
    }
  }

  private Draft draft(Node node, Role role, Group group) {
    return new Draft(node, role, group, texts.new Finder());
  }

  private void group(Node node, String name, @Nullable Group parent, boolean outermost) {
    String context = contexts.boundTo(node);
    Group group =
        new Group(
            node.id(),
            name,
            parent,
            Strings.emptyToNull(context),
            contexts.visibleIn(context),
            node.copy().nameOr(name));
    groups.add(group);
    nodes.put(group, node);
    Set<String> fed = new HashSet<>();
    for (Node connection : outermost ? format.all(node, "connections") : List.<Node>of()) {
      if (!format.end(connection, "source").equals(format.end(connection, "destination"))) {
        fed.add(format.end(connection, "destination"));
      }
    }
    Map<String, End> ends = new HashMap<>();
    List<Node> processors = format.all(node, "processors");
    for (Node folded : processors) {
      whileUnfolded(
          folded,
          it -> {
            ends.put(it.id(), End.of(it));
            Role role = outermost && !fed.contains(it.id()) ? Role.INPUT : Role.PROCESSOR;
            extension(it, role, group, OF_PROCESSORS);
          });
    }
    services(format.all(node, "controllerServices"), group, OF_SERVICES);
    variables(node, group);
    List<Node> children = format.all(node, "processGroups");
    // A template made from one selected group has that group as its top.
    boolean wrapper = outermost && parent == null && processors.isEmpty() && children.size() == 1;
    children.forEach(child -> group(child, child.text("name"), group, wrapper));
    ports(node, group);
    format.all(node, "remoteProcessGroups").forEach(it -> remoteGroup(it, group));
    connections(node, group, ends);
    Draft own = draft(node, Role.GROUP, parent == null ? Group.NONE : parent);
    own.texts().reference(node.get(Format.CONTEXT));
    if (parent != null) {
      finish(own, name, List.of(), Set.of(Setting.PRESENT));
    }
  }

  private void services(List<Node> all, Group group, Set<Setting> settings) {
    all.forEach(
        folded -> whileUnfolded(folded, it -> extension(it, Role.SERVICE, group, settings)));
  }

  /** Has one component read, and keeps only its folded node. */
  private void whileUnfolded(Node folded, Consumer<Node> reader) {
    Node whole = folded.unfolded();
    reader.accept(whole);
    nodes.put(components.get(components.size() - 1), folded);
    texts.release(whole);
    texts.claim(folded);
  }

  private void extension(Node node, Role role, Group group, Set<Setting> settings) {
    Node bundle = node.get("bundle");
    if (release.isEmpty()
        && bundle.text("group").equals("org.apache.nifi")
        && bundle.text("version").startsWith(".", 1)) {
      release = bundle.text("version");
    }
    List<Property> properties = PropertyReader.read(node, format, target);
    Draft draft = draft(node, role, group);
    if (node.isOpen()) {
      draft.texts().keys(node, role);
    }
    finish(draft, node.text("name"), properties, settings);
  }

  private void variables(Node node, Group group) {
    List<Property> variables = new ArrayList<>();
    for (Entry entry : format.entries(node, Role.VARIABLES)) {
      Descriptor variable = Descriptor.named(entry.key()).withExpressions(false);
      variables.add(new Property(variable, entry.value().text, entry.value().line));
    }
    if (!variables.isEmpty()) {
      Draft draft = draft(node, Role.VARIABLES, group);
      draft.texts().keys(node, Role.VARIABLES);
      add(draft, group.id(), "", variables, Set.of());
    }
  }

  private void ports(Node node, Group group) {
    for (String list : Format.PORTS) {
      List<Node> ports = format.all(node, list);
      Set<String> namesakes = new HashSet<>(Lists.transform(ports, port -> port.text("name")));
      for (Node port : ports) {
        Draft draft = draft(port, Role.PORT, group);
        SteeringText name = draft.texts().name(port, group.id());
        if (name != null) {
          name.namesakes = namesakes;
        }
        finish(draft, port.text("name"), List.of(), Set.of(Setting.PRESENT));
      }
    }
  }

  private void remoteGroup(Node node, Group group) {
    String url = setting(node, Role.REMOTE_GROUP, Setting.URL);
    if (url.contains("${")) {
      texts.claim(node.get(format.name("targetUri")));
    }
    finish(
        draft(node, Role.REMOTE_GROUP, group),
        node.text("name").isEmpty() ? url : node.text("name"),
        List.of(),
        Set.of(Setting.URL));
  }

  /** What a connection without a name calls one of its ends: in the template, and as a copy. */
  private record End(String name, String shown) {
    static End of(Node node) {
      return new End(node.text("name"), node.copy().nameOr(node.text("name")));
    }
  }

  private void connections(Node node, Group group, Map<String, End> ends) {
    format
        .all(node, "funnels")
        .forEach(funnel -> ends.put(funnel.id(), new End("Funnel", "Funnel")));
    for (Node owner :
        Iterables.concat(
            format.all(node, "processGroups"),
            format.all(node, "remoteProcessGroups"),
            List.of(node))) {
      Format.PORTS.forEach(
          list -> format.all(owner, list).forEach(port -> ends.put(port.id(), End.of(port))));
    }
    for (Node connection : format.all(node, "connections")) {
      End from =
          ends.getOrDefault(format.end(connection, "source"), End.of(connection.get("source")));
      End to =
          ends.getOrDefault(
              format.end(connection, "destination"), End.of(connection.get("destination")));
      String name = connection.text("name");
      Copy copy = connection.copy();
      boolean ofEnds = name.isBlank() && !copy.items().isEmpty();
      Draft draft =
          new Draft(
              connection,
              Role.CONNECTION,
              group,
              texts.new Finder(),
              ofEnds ? new Copy(copy.items(), from.shown() + "->" + to.shown(), Map.of()) : copy);
      draft.texts().ends(connection, group.id());
      boolean routed =
          format.all(connection, "selectedRelationships").stream()
              .anyMatch(it -> !Strings.isNullOrEmpty(it.text));
      finish(
          draft,
          name.isBlank() ? from.name() + "->" + to.name() : name,
          List.of(),
          routed ? OF_CONNECTIONS : WITHOUT_RELATIONSHIPS);
    }
  }

  /** Reads what stands beside the top group, but for the contexts. */
  private void beside() {
    Node holder = snapshot.holder();
    services(holder.get("controllerServices").children, Group.NONE, standingAlone(OF_SERVICES));
    for (String list :
        List.of("reportingTasks", "parameterProviders", "flowAnalysisRules", "registries")) {
      // A flow definition only refers to its parameter providers, in a map.
      Node all = holder.get(list);
      for (Node it : all.array || all.element ? all.children : List.<Node>of()) {
        extension(
            it, Role.EXTENSION, Group.NONE, list.equals("reportingTasks") ? OF_TASKS : Set.of());
      }
    }
    for (Node service : holder.get("externalControllerServices").children) {
      Draft draft = draft(service, Role.OUTSIDE_SERVICE, Group.NONE);
      draft.texts().name(service, "");
      add(draft, service.name, service.text("name"), List.of(), Set.of());
    }
  }

  private void context(String name, Finder found) {
    Node node = Objects.requireNonNull(contexts.nodes.get(name));
    List<Property> parameters = new ArrayList<>();
    for (Entry entry : format.entries(node, Role.PARAMETERS)) {
      Descriptor known =
          parameter(entry.key()).withSensitive(entry.holder().text("sensitive").equals("true"));
      parameters.add(new Property(known, entry.value().text, entry.value().line));
    }
    contexts.parents(name).forEach(found::reference);
    found.keys(node, Role.PARAMETERS);
    found.walk(node, "");
    texts.claim(node);
    add(new Draft(node, Role.PARAMETERS, Group.NONE, found), name, name, parameters, Set.of());
  }

  /** What its uses tell of a parameter. */
  Descriptor parameter(String name) {
    return uses.describe(name);
  }

  /** Adds a component with all the texts that are left in its node. */
  private void finish(Draft draft, String name, List<Property> properties, Set<Setting> settings) {
    Node node = draft.node();
    draft.texts().name(node, draft.group().id());
    if (node.isOpen()) {
      settings.stream()
          .filter(it -> !it.isList())
          .forEach(it -> texts.claim(Format.holder(node, it).get(format.field(it, draft.role()))));
      draft.texts().walk(node, "");
      texts.claim(node);
    }
    add(draft, node.id(), name, properties, settings);
  }

  private void add(
      Draft draft, String id, String name, List<Property> properties, Set<Setting> settings) {
    Node node = draft.node();
    Map<Setting, String> values = new EnumMap<>(Setting.class);
    settings.forEach(setting -> values.put(setting, setting(node, draft.role(), setting)));
    String type = draft.role().hasType() ? format.text(node, "type") : "";
    Component component =
        new Component(
            draft.role(),
            id,
            type,
            name,
            draft.group(),
            properties,
            values,
            draft.texts().found,
            node.location(file),
            draft.copy());
    components.add(component);
    if (draft.role().hasType()) {
      uses.note(component.properties());
    }
    nodes.put(component, node);
  }

  private String setting(Node node, Role role, Setting setting) {
    // A placeholder in a list repeats the key of a property, and goes with that.
    String text =
        setting.isList() ? "" : Format.holder(node, setting).text(format.field(setting, role));
    return switch (setting) {
      case PRESENT -> "true";
      case ENABLED ->
          text.contains("${") ? text : String.valueOf(!text.equals(format.state(role, false)));
      case URL -> text.isEmpty() ? format.text(node, "targetUri") : text;
      default -> text;
    };
  }

  /** Where a component or group lies; the node of a processor may be folded. */
  Node node(Object componentOrGroup) {
    return Objects.requireNonNull(nodes.get(componentOrGroup), "the resolution is of another flow");
  }
}
