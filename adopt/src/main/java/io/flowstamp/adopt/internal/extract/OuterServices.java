package io.flowstamp.adopt.internal.extract;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableMap;
import io.flowstamp.adopt.internal.text.Parameters;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.nifi.internal.document.Format;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Predicate;

/**
 * The controller services that copies use and that stand above them. A feed finds such a service by
 * its name, so equal ones become one, and different ones need different names.
 */
final class OuterServices {
  private static final String GROUP = "services";

  /** Each service with its canvas, in the order of use. */
  private final Map<Element, FlowDefinition> used = new LinkedHashMap<>();

  private final Map<Element, Object> contents = new HashMap<>();
  private final Map<Object, String> names = new LinkedHashMap<>();
  private final NamePool taken = new NamePool(List.of());

  private OuterServices() {}

  static OuterServices of(List<Copy> copies) {
    OuterServices services = new OuterServices();
    for (Copy copy : copies) {
      for (Element outer : copy.flow().all(Sort.EXTERNAL_SERVICE)) {
        copy.canvas()
            .service(copy.group(), outer.identifier())
            .ifPresent(it -> services.add(copy.canvas(), it));
      }
    }
    return services;
  }

  /** What the service is, whatever its identifier. */
  private Object add(FlowDefinition canvas, Element service) {
    if (used.putIfAbsent(service, canvas) != null) {
      return contents.getOrDefault(service, service.name());
    }
    Map<String, Object> properties = new TreeMap<>();
    service
        .properties()
        .forEach(
            (key, value) ->
                properties.put(
                    key, canvas.service(service, value).map(it -> add(canvas, it)).orElse(value)));
    Object content = List.of(service.name(), service.type(), properties);
    contents.put(service, content);
    names.computeIfAbsent(
        content,
        it -> {
          boolean known = service.sort() == Sort.SERVICE;
          return known ? taken.numbered(service.name()) : service.name();
        });
    return content;
  }

  private String name(Element service) {
    return names.getOrDefault(contents.get(service), service.name());
  }

  /** Each service that shares its name with another, and the name that it would get. */
  Map<Element, String> renamed() {
    Map<Element, String> renamed = new LinkedHashMap<>();
    used.keySet().stream()
        .filter(it -> !name(it).equals(it.name()))
        .forEach(it -> renamed.put(it, name(it)));
    return renamed;
  }

  /** The same copies, on canvases where the services have their new names. */
  List<Copy> rename(List<Copy> copies) {
    Map<Element, String> renamed = renamed();
    Map<FlowDefinition, FlowDefinition> canvases = new HashMap<>();
    renamed.keySet().stream()
        .map(used::get)
        .distinct()
        .forEach(
            canvas ->
                canvases.put(
                    canvas,
                    canvas.edit(
                        (it, json) ->
                            renamed.containsKey(it)
                                ? json.with("name", Tree.of(renamed.get(it)))
                                : json)));
    List<Copy> result = new ArrayList<>();
    for (Copy copy : copies) {
      FlowDefinition canvas = canvases.get(copy.canvas());
      result.add(
          canvas == null
              ? copy
              : Copy.of(
                  canvas, canvas.elements().get(copy.canvas().elements().indexOf(copy.group()))));
    }
    return result;
  }

  /** The names of those that the project will not hold, and that the server must have. */
  Set<String> left(Predicate<Element> owned) {
    Set<String> left = new LinkedHashSet<>();
    used.keySet().stream()
        .filter(it -> it.sort() != Sort.SERVICE || !owned.test(it))
        .forEach(it -> left.add(it.name()));
    used.keySet().stream()
        .filter(it -> it.sort() == Sort.SERVICE && owned.test(it))
        .forEach(it -> left.remove(it.name()));
    return left;
  }

  /** A flow of the services that the project is to hold, if there are any. */
  Optional<Copy> flow(Predicate<Element> owned) {
    Map<String, Element> held = new LinkedHashMap<>();
    used.keySet().stream()
        .filter(it -> it.sort() == Sort.SERVICE && owned.test(it))
        .forEach(it -> held.putIfAbsent(it.name(), it));
    if (held.isEmpty()) {
      return Optional.empty();
    }
    Map<String, String> ids = new HashMap<>();
    Set<String> usedIds = new HashSet<>();
    for (Element it : used.keySet()) {
      ids.computeIfAbsent(
          it.name(), name -> usedIds.add(it.identifier()) ? it.identifier() : idOf(name));
    }
    Map<String, Object> external = new LinkedHashMap<>();
    Map<String, Tree> contexts = new LinkedHashMap<>();
    Map<String, Tree> providers = new LinkedHashMap<>();
    Set<String> bound = new LinkedHashSet<>();
    Map<String, String> variables = new LinkedHashMap<>();
    List<Tree> services = new ArrayList<>();
    for (Element service : held.values()) {
      FlowDefinition canvas = Objects.requireNonNull(used.get(service));
      Map<String, Tree> properties = service.json().get("properties").fields();
      for (var property : service.properties().entrySet()) {
        Optional<String> other = canvas.service(service, property.getValue()).map(Element::name);
        other.ifPresent(name -> properties.put(property.getKey(), Tree.of(ids.get(name))));
        other
            .filter(name -> !held.containsKey(name))
            .ifPresent(
                name ->
                    external.put(
                        ids.get(name), Format.outsideService(String.valueOf(ids.get(name)), name)));
        if (property.getValue().contains("#{")) {
          List<Element> lineage = canvas.parent(service).map(canvas::contexts).orElse(List.of());
          lineage.stream().limit(1).forEach(it -> bound.add(it.name()));
          for (Element context : lineage) {
            contexts.putIfAbsent(context.name(), context.json());
            String id = context.text(Parameters.PROVIDER);
            Parameters.provider(canvas, id).ifPresent(it -> providers.put(id, it));
          }
        }
      }
      variables.putAll(Copy.variablesAbove(canvas, service, List.of(service)));
      services.add(
          service
              .json()
              .with("identifier", Tree.of(ids.get(service.name())))
              .with("groupIdentifier", Tree.of(idOf(GROUP)))
              .with("properties", Tree.of(properties)));
    }
    FlowDefinition first = Objects.requireNonNull(used.get(held.values().iterator().next()));
    Tree top = group(services, variables, bind(bound, contexts));
    FlowDefinition flow =
        first.with(
            Tree.of(
                ImmutableMap.of(
                    "flowContents",
                    top,
                    Sort.EXTERNAL_SERVICE.list(),
                    external,
                    Sort.PARAMETER_CONTEXT.list(),
                    contexts,
                    Parameters.PROVIDERS,
                    providers)));
    return Optional.of(Copy.of(flow, flow.top()));
  }

  /** A group has one context, so services from groups with different ones get one that has all. */
  private static Tree bind(Set<String> bound, Map<String, Tree> contexts) {
    if (bound.size() < 2) {
      return bound.isEmpty() ? Tree.ABSENT : Tree.of(bound.iterator().next());
    }
    String name = new NamePool(contexts.keySet()).numbered(GROUP);
    contexts.put(
        name,
        Tree.of(
            ImmutableMap.of(
                "name",
                name,
                "componentType",
                "PARAMETER_CONTEXT",
                "inheritedParameterContexts",
                bound,
                "parameters",
                List.of())));
    return Tree.of(name);
  }

  private static Tree group(List<Tree> services, Map<String, String> variables, Tree context) {
    return Tree.of(
            ImmutableMap.of(
                "identifier",
                idOf(GROUP),
                "name",
                GROUP,
                "componentType",
                "PROCESS_GROUP",
                Sort.PROCESSOR.list(),
                List.of(),
                Sort.SERVICE.list(),
                services))
        .with("variables", variables.isEmpty() ? Tree.ABSENT : Tree.of(variables))
        .with(Format.CONTEXT, context);
  }

  /** An identifier that is the same in every run. */
  static String idOf(String name) {
    return UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).toString();
  }
}
