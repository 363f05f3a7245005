package io.flowstamp.adopt.internal.extract;

import com.google.common.collect.ImmutableMap;
import io.flowstamp.adopt.internal.extract.Slot.Part;
import io.flowstamp.adopt.internal.text.Parameters;
import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.Export;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.nifi.internal.document.Flow;
import io.flowstamp.nifi.internal.document.Format;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The first copy of a lineup, as it is turned into a template. */
final class TemplateJson {
  private static final List<String> RELATIONSHIPS =
      List.of("autoTerminatedRelationships", "retriedRelationships");

  private final Lineup lineup;
  private final Prose prose;
  private final Map<Element, Tree> edited = new HashMap<>();
  private final Map<Element, Map<String, String>> renamedKeys = new HashMap<>();
  private final Map<String, String> contextNames = new HashMap<>();

  TemplateJson(Lineup lineup, Prose prose) {
    this.lineup = lineup;
    this.prose = prose;
  }

  private Tree json(Element element) {
    return edited.getOrDefault(element, element.json());
  }

  /** Gives a slot its text in the template. */
  void set(Slot slot, @Nullable String text) {
    Element element = slot.element();
    if (slot.part() == Part.KEY) {
      renamedKeys
          .computeIfAbsent(element, it -> new HashMap<>())
          .put(slot.key(), String.valueOf(text));
    } else if (slot.part() != Part.SETTING) {
      put(slot, Tree.of(text));
    } else if (!element.text(slot.key()).equals(text)) {
      edited.put(element, json(element).with(slot.key(), Tree.of(text)));
      if (element.sort() == Sort.PARAMETER_CONTEXT) {
        contextNames.put(element.name(), String.valueOf(text));
      }
    }
  }

  /** Leaves a property or parameter to the rules that add it. */
  void remove(Slot slot) {
    put(slot, Tree.ABSENT);
  }

  private void put(Slot slot, Tree value) {
    Element element = slot.element();
    Tree json = json(element);
    if (value.isNothing() && !element.keys().contains(slot.key())) {
      return;
    } else if (slot.isParameter()) {
      edited.put(element, json.with("parameters", parameters(slot, json.get("parameters"), value)));
      return;
    }
    String map = element.propertiesField();
    json = json.with(map, json.get(map).with(slot.key(), value));
    Tree descriptors = json.get("propertyDescriptors");
    Tree descriptor = value.shape() == Tree.Shape.ABSENT ? value : descriptor(slot);
    if (element.sort() != Sort.GROUP && (descriptor.isContainer() || descriptors.isContainer())) {
      json = json.with("propertyDescriptors", descriptors.with(slot.key(), descriptor));
    }
    edited.put(element, json);
  }

  /** NiFi learns only from a descriptor that a value is a secret, or the id of a service. */
  private Tree descriptor(Slot slot) {
    Tree found = Tree.ABSENT;
    for (int i = 0; i < (slot.differs() ? lineup.size() : 1) && found.isNothing(); i++) {
      found =
          lineup.counterpart(slot.element(), i).json().get("propertyDescriptors").get(slot.key());
    }
    if (slot.part() == Part.SERVICE) {
      return found
          .with("name", Tree.of(slot.key()))
          .with("identifiesControllerService", Tree.of(true));
    }
    boolean encrypted =
        Flow.isEncrypted(slot.element().json().get("properties").get(slot.key()).text());
    return encrypted
        ? found.with("name", Tree.of(slot.key())).with("sensitive", Tree.of(true))
        : found;
  }

  private Tree parameters(Slot slot, Tree list, Tree value) {
    Map<String, Tree> named = new LinkedHashMap<>();
    list.items().forEach(it -> named.put(it.get("name").text(), it));
    for (Element other : lineup.contexts().getOrDefault(slot.element(), List.of())) {
      if (!other.parameter(slot.key()).isNothing()) {
        named.putIfAbsent(slot.key(), other.parameter(slot.key()));
      }
    }
    named.computeIfPresent(
        slot.key(),
        (name, parameter) -> {
          return value.shape() == Tree.Shape.ABSENT
              ? null
              : Parameters.unmarked(parameter)
                  .with("value", value.isNothing() ? Tree.ABSENT : value);
        });
    return Tree.of(named.values());
  }

  /** The whole flow definition. */
  Tree write() {
    Map<String, Tree> contexts = new LinkedHashMap<>();
    Collection<Element> used =
        lineup.contexts().isEmpty()
            ? Slots.contextsToChoose(lineup)
            : lineup.model().all(Sort.PARAMETER_CONTEXT);
    for (Element context : used) {
      Tree json = Export.portable(context.sort(), json(context));
      contexts.put(
          json.get("name").text(), renamed(json, "inheritedParameterContexts", contextNames));
    }
    return Tree.of(
        ImmutableMap.of(
            "flowContents",
            element(lineup.model().top()).with("groupIdentifier", Tree.ABSENT),
            Sort.EXTERNAL_SERVICE.list(),
            externalServices(),
            Sort.PARAMETER_CONTEXT.list(),
            contexts,
            "flowEncodingVersion",
            "1.0"));
  }

  /** Those of all copies, since a field may name any of them. */
  private Map<String, Object> externalServices() {
    Map<String, Object> services = new LinkedHashMap<>();
    List<String> names = new ArrayList<>();
    for (Copy copy : lineup.copies()) {
      for (Element service : copy.flow().all(Sort.EXTERNAL_SERVICE)) {
        String name = service.name();
        if (!names.contains(name) || copy.flow().equals(lineup.model())) {
          String id =
              services.containsKey(service.identifier())
                  ? OuterServices.idOf(name)
                  : service.identifier();
          services.put(id, ImmutableMap.of("identifier", id, "name", name));
          names.add(name);
        }
      }
    }
    return services;
  }

  private Tree element(Element element) {
    Tree json = Export.portable(element.sort(), json(element));
    if (!element.text(Prose.FIELD).isEmpty() || !prose.commentOn(element).isEmpty()) {
      json = json.with(Prose.FIELD, Tree.of(Secrets.masked(prose.commentOn(element))));
    }
    if (element.sort() == Sort.LABEL) {
      return json.with("label", Tree.of(Secrets.masked(element.name())));
    }
    String context = contextNames.get(json.get(Format.CONTEXT).text());
    json = context == null ? json : json.with(Format.CONTEXT, Tree.of(context));
    for (Sort sort : element.children().stream().map(Element::sort).distinct().toList()) {
      List<Tree> children =
          element.children(sort).stream()
              .filter(child -> sort != Sort.LABEL || prose.keeps(child))
              .map(this::element)
              .toList();
      json = json.with(sort.list(), Tree.of(children));
    }
    return element.sort() == Sort.CONNECTION
        ? connection(element, json)
        : withKeysRenamed(element, json);
  }

  /**
   * The ends repeat the name and comments of the first copy's components, and nothing reads them.
   */
  private Tree connection(Element connection, Tree json) {
    Tree result = json;
    for (String end : List.of("source", "destination")) {
      Tree plain = json.get(end).with("comments", Tree.ABSENT);
      boolean stale =
          (end.equals("source")
                  ? lineup.model().source(connection)
                  : lineup.model().destination(connection))
              .filter(it -> !json(it).get("name").text().equals(plain.get("name").text()))
              .isPresent();
      result = result.with(end, stale ? plain.with("name", Tree.ABSENT) : plain);
    }
    Map<String, String> routes =
        lineup.model().source(connection).map(renamedKeys::get).orElse(Map.of());
    return renamed(result, "selectedRelationships", routes);
  }

  private Tree withKeysRenamed(Element element, Tree json) {
    Map<String, String> keys = renamedKeys.get(element);
    if (keys == null) {
      return json;
    }
    Map<String, Tree> properties = new LinkedHashMap<>();
    json.get("properties")
        .forEachField((key, value) -> properties.put(keys.getOrDefault(key, key), value));
    Map<String, Tree> descriptors = json.get("propertyDescriptors").fields();
    descriptors.keySet().removeAll(keys.keySet());
    Tree result =
        json.with("properties", Tree.of(properties))
            .with("propertyDescriptors", Tree.of(descriptors));
    for (String list : RELATIONSHIPS) {
      result = renamed(result, list, keys);
    }
    return result;
  }

  private static Tree renamed(Tree json, String list, Map<String, String> names) {
    List<String> items = json.get(list).items().stream().map(Tree::text).toList();
    return items.stream().noneMatch(names::containsKey)
        ? json
        : json.with(list, Tree.of(items.stream().map(it -> names.getOrDefault(it, it)).toList()));
  }
}
