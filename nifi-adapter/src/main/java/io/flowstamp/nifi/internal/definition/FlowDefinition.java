package io.flowstamp.nifi.internal.definition;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.graph.Traverser;
import io.flowstamp.flow.Component;
import io.flowstamp.flow.Component.Role;
import io.flowstamp.internal.tree.Json;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.nifi.internal.convert.FlowConverter;
import io.flowstamp.nifi.internal.document.Flow;
import io.flowstamp.nifi.internal.document.Format;
import io.flowstamp.nifi.internal.document.Node;
import io.flowstamp.nifi.internal.document.Snapshot;
import io.flowstamp.nifi.internal.versions.NifiTarget;
import io.flowstamp.problem.Location;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All of a flow, in the terms of NiFi's JSON whatever its file was. Immutable. */
public final class FlowDefinition {
  /** An identifier is unique at best within its group; null is what stands beside the top. */
  private record Address(@Nullable Element parent, String identifier) {}

  private final Tree snapshot;
  private final Descriptors descriptors;
  private final NifiTarget target;
  private final Set<String> serviceIds = new HashSet<>();
  private final List<Element> elements;
  private final Map<Element, Element> parents = new HashMap<>();
  private final ListMultimap<Address, Element> addresses = ArrayListMultimap.create();
  private final Supplier<ListMultimap<Optional<Element>, Element>> bySource =
      Suppliers.memoize(() -> Multimaps.index(all(Sort.CONNECTION), this::source));

  private FlowDefinition(Tree snapshot, List<Element> roots, Descriptors descriptors) {
    this.snapshot = snapshot;
    this.descriptors = descriptors;
    this.target = NifiTarget.of(descriptors);
    this.elements = roots.stream().flatMap(root -> root.tree().stream()).toList();
    for (Element element : elements) {
      element.children().forEach(child -> parents.put(child, element));
      addresses.put(new Address(parents.get(element), element.identifier()), element);
      // flow.json refers to services, and may refer to ends, by their ids on the server.
      addresses.put(new Address(parents.get(element), element.instanceId()), element);
      if (isService(element)) {
        Collections.addAll(serviceIds, element.identifier(), element.instanceId());
      }
    }
  }

  /** Reads the whole of a flow. The elements hold that flow's own components. */
  public static FlowDefinition of(Flow flow) {
    Snapshot found =
        Snapshot.of(flow.file(), (flow.isXml() ? FlowConverter.transcribe(flow) : flow).survey());
    Map<List<?>, Component> components = new HashMap<>();
    flow.components().stream()
        .filter(c -> c.role() != Role.VARIABLES)
        .forEach(c -> components.put(List.of(c.origin(), c.id()), c));
    Reader reader = new Reader(flow.file(), components);
    Tree whole = found.holder().tree();
    Tree top = found.holder().isAbsent() ? found.top().tree() : whole.get(found.top().name());
    whole = whole.with("rootGroup", Tree.ABSENT);
    List<Element> roots = new ArrayList<>(List.of(reader.element(Sort.GROUP, found.top(), top)));
    roots.addAll(reader.children(Sort.BESIDE_TOP, found.holder(), whole));
    return new FlowDefinition(whole.with("flowContents", top), roots, flow.descriptors());
  }

  /** Reads a file's content or a download, as {@link Flow#parse} does. */
  public static FlowDefinition parse(String file, byte[] bytes, Descriptors descriptors) {
    return of(Flow.parseWhole(file, bytes, descriptors));
  }

  private record Reader(String file, Map<List<?>, Component> components) {
    Element element(Sort sort, Node node, Tree json) {
      String unkeyed = sort == Sort.PARAMETER_CONTEXT ? node.text("name") : idOf(json);
      String id = sort == Sort.GROUP || node.name().isEmpty() ? unkeyed : node.name();
      Location where = node.location(file);
      return new Element(
          sort,
          id,
          json,
          where,
          components.get(List.of(where, id)),
          children(Sort.IN_GROUPS, node, json));
    }

    // From the tree, since the node of a large flow may still be folded.
    private static String idOf(Tree json) {
      return json.get(json.get("identifier").shape() == Tree.Shape.ABSENT ? "id" : "identifier")
          .text();
    }

    List<Element> children(List<Sort> sorts, Node node, Tree json) {
      List<Element> found = new ArrayList<>();
      for (Sort sort : sorts) {
        Tree list = json.get(sort.list());
        int position = 0;
        for (Node child : node.get(sort.list()).children()) {
          found.add(
              element(
                  sort,
                  child,
                  child.name().isEmpty() ? list.get(position++) : list.get(child.name())));
        }
      }
      return List.copyOf(found);
    }
  }

  /** The NiFi whose descriptors it was read with. */
  public NifiTarget target() {
    return target;
  }

  /** The top group. */
  public Element top() {
    return elements.get(0);
  }

  /** The top group and all within it, parents first; then the contexts and all else beside it. */
  public List<Element> elements() {
    return elements;
  }

  /** Those of one sort, at any depth. */
  public List<Element> all(Sort sort) {
    return elements.stream().filter(element -> element.sort() == sort).toList();
  }

  /** The group or remote group around an element; none for the top and what stands beside it. */
  public Optional<Element> parent(Element element) {
    return Optional.ofNullable(parents.get(element));
  }

  /** The groups around an element, nearest first. */
  public List<Element> ancestors(Element element) {
    List<Element> above = new ArrayList<>();
    for (Element group = parents.get(element); group != null; group = parents.get(group)) {
      above.add(group);
    }
    return above;
  }

  /** The connections that start at a step. */
  public List<Element> leaving(Element step) {
    return bySource.get().get(Optional.of(step));
  }

  /** Where a connection starts, if the flow has that. */
  public Optional<Element> source(Element connection) {
    return end(connection, connection.json().get("source"));
  }

  /** Where a connection ends, if the flow has that. */
  public Optional<Element> destination(Element connection) {
    return end(connection, connection.json().get("destination"));
  }

  // A port may be that of an inner group, which the end names, though not always rightly.
  private Optional<Element> end(Element connection, Tree end) {
    Element group = Objects.requireNonNull(parents.get(connection));
    String id = end.get("id").text();
    Element owner = at(group, end.get("groupId").text()).findFirst().orElse(group);
    return at(owner, id)
        .findFirst()
        .or(() -> at(group, id).findFirst())
        .or(() -> group.children().stream().flatMap(inner -> at(inner, id)).findFirst());
  }

  /** The service, external or not, that a value of this element's is the id of. */
  public Optional<Element> service(Element user, String value) {
    // Every value of a flow is asked about, and few are ids.
    if (!serviceIds.contains(value)) {
      return Optional.empty();
    }
    Element group = parents.get(user);
    return at(group, value)
        .filter(FlowDefinition::isService)
        .findFirst()
        .or(() -> group == null ? Optional.empty() : service(group, value));
  }

  private static boolean isService(Element element) {
    return element.sort() == Sort.SERVICE || element.sort() == Sort.EXTERNAL_SERVICE;
  }

  /** The parameter context of a group, then all that it inherits from, highest first. */
  public List<Element> contexts(Element group) {
    Traverser<Element> inheritance =
        Traverser.forGraph(
            context -> contexts(context.json().get("inheritedParameterContexts").items()));
    return ImmutableList.copyOf(
        inheritance.depthFirstPreOrder(contexts(List.of(group.json().get(Format.CONTEXT)))));
  }

  private List<Element> contexts(List<Tree> names) {
    return names.stream()
        .flatMap(name -> at(null, name.text()))
        .filter(it -> it.sort() == Sort.PARAMETER_CONTEXT)
        .toList();
  }

  /** The one that gives a parameter, among the {@link #contexts} of a group. */
  public static Optional<Element> contextOf(List<Element> contexts, String parameter) {
    return contexts.stream().filter(it -> it.parameter(parameter).isContainer()).findFirst();
  }

  private Stream<Element> at(@Nullable Element parent, String identifier) {
    return identifier.isEmpty()
        ? Stream.empty()
        : addresses.get(new Address(parent, identifier)).stream();
  }

  /** An element as messages name it, after the groups between it and the top. */
  public String label(Element element) {
    return label(element, FlowDefinition::shownName, false);
  }

  /** The copies of what is repeated all have one name in their template. */
  private static String shownName(Element element) {
    Component own = element.component();
    return own == null ? element.name() : own.copy().nameOr(element.name());
  }

  /**
   * The same with other names for the elements.
   *
   * @param bare whether a processor or service that has a name goes by that alone
   */
  public String label(Element element, Function<Element, String> names, boolean bare) {
    Function<Element, String> title =
        it -> it.text("name").isEmpty() ? it.kind() : it.kind() + " \"" + names.apply(it) + "\"";
    boolean named = bare && !element.type().isEmpty() && !element.name().isBlank();
    String label = (named ? names : title).apply(element);
    if (element.sort() == Sort.CONNECTION) {
      label +=
          " from "
              + source(element).map(title).orElse("nowhere")
              + " to "
              + destination(element).map(title).orElse("nowhere");
    }
    for (Element group : ancestors(element)) {
      label = parents.containsKey(group) ? names.apply(group) + " / " + label : label;
    }
    return label;
  }

  /**
   * One of its groups as NiFi would export it: with the contexts that it uses, and with the
   * services above it that it uses as external ones. The elements within it stay the same objects.
   */
  public FlowDefinition within(Element group) {
    Set<Element> inside = ImmutableSet.copyOf(group.tree());
    Set<Element> used = new LinkedHashSet<>();
    for (Element element : inside) {
      used.addAll(contexts(element));
      element
          .properties()
          .values()
          .forEach(
              value ->
                  service(element, value).filter(it -> !inside.contains(it)).ifPresent(used::add));
    }
    List<Element> roots = new ArrayList<>(List.of(group));
    Map<String, Tree> contexts = new LinkedHashMap<>();
    Map<String, Tree> services = new LinkedHashMap<>();
    for (Element it : used) {
      if (it.sort() == Sort.PARAMETER_CONTEXT) {
        contexts.put(it.identifier(), it.json());
        roots.add(it);
      } else {
        Tree named = Format.outsideService(it.identifier(), it.name());
        services.put(it.identifier(), named);
        roots.add(
            new Element(
                Sort.EXTERNAL_SERVICE, it.identifier(), named, it.location(), null, List.of()));
      }
    }
    Tree own = Tree.of(Map.of("flowEncodingVersion", "1.0")).with("flowContents", group.json());
    own = own.with(Sort.EXTERNAL_SERVICE.list(), Tree.of(services));
    own = own.with(Sort.PARAMETER_CONTEXT.list(), Tree.of(contexts));
    return new FlowDefinition(own, roots, descriptors);
  }

  /** The flow as NiFi imports it, with the top group under {@code flowContents}. */
  public Tree snapshot() {
    return snapshot;
  }

  /** An edited {@link #snapshot} as a flow of the same types. Its lines are those of no file. */
  public FlowDefinition with(Tree edited) {
    return with(Json.write(edited).getBytes(UTF_8));
  }

  /** Other content for its file, such as what was stamped from it, as a flow of the same types. */
  public FlowDefinition with(byte[] content) {
    return parse(top().location().file(), content, descriptors);
  }

  /**
   * A copy with the top group and all within it edited, children first. The function gets each
   * element and its JSON so far, and gives the new JSON, or {@link Tree#ABSENT} to leave it out.
   */
  public FlowDefinition edit(BiFunction<Element, Tree, Tree> editor) {
    return with(snapshot.with("flowContents", edited(top(), editor)));
  }

  private static Tree edited(Element element, BiFunction<Element, Tree, Tree> editor) {
    Tree json = element.json();
    for (var children : Multimaps.index(element.children(), Element::sort).asMap().entrySet()) {
      Stream<Tree> kept = children.getValue().stream().map(child -> edited(child, editor));
      json = json.with(children.getKey().list(), Tree.of(kept.filter(Tree::isContainer).toList()));
    }
    return editor.apply(element, json);
  }
}
