package io.flowstamp.adopt.internal.extract;

import io.flowstamp.adopt.internal.edit.FlowEditor;
import io.flowstamp.adopt.internal.extract.Slot.Part;
import io.flowstamp.adopt.internal.text.Parameters;
import io.flowstamp.flow.Setting;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.Export;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.nifi.internal.document.Flow;
import io.flowstamp.nifi.internal.document.Format;
import io.flowstamp.problem.Kind;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The first copy of a lineup, as it is turned into a template. */
final class TemplateJson {
  private static final List<String> RELATIONSHIPS =
      List.of(Setting.AUTO_TERMINATE.field(), Setting.RETRY.field());

  private final Lineup lineup;
  private final Prose prose;
  private final FlowEditor editor;
  private final Map<Element, Map<String, String>> renamedKeys = new HashMap<>();
  private final Map<String, String> contextNames = new HashMap<>();

  TemplateJson(Lineup lineup, Prose prose) {
    this.lineup = lineup;
    this.prose = prose;
    this.editor = new FlowEditor(lineup.model());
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
      editor.set(element, slot.key(), Tree.of(text));
      if (element.sort() == Sort.PARAMETER_CONTEXT && slot.isName()) {
        contextNames.put(element.name(), String.valueOf(text));
      }
    }
  }

  /** The name of an element in the template so far. */
  String nameOf(Element element) {
    return editor.json(element).get("name").text();
  }

  void rename(Element element, String name) {
    editor.set(element, "name", Tree.of(name));
  }

  /** Gives an element the list that another has. */
  void adopt(Element element, Setting list, Element other) {
    editor.set(element, list.field(), other.json().get(list.field()));
  }

  /** Leaves a property or parameter to the rules that add it. */
  void remove(Slot slot) {
    put(slot, Tree.ABSENT);
  }

  private void put(Slot slot, Tree value) {
    Element element = slot.element();
    if (value.isNothing() && !element.keys().contains(slot.key())) {
      return;
    }
    if (!slot.isParameter()) {
      editor.setProperty(element, slot.key(), value, descriptor(slot));
    } else if (value.shape() == Tree.Shape.ABSENT) {
      editor.setParameter(element, slot.key(), value);
    } else {
      Tree parameter =
          lineup.contexts().getOrDefault(element, List.of(element)).stream()
              .map(context -> context.parameter(slot.key()))
              .filter(Tree::isContainer)
              .findFirst()
              .orElseThrow();
      editor.setParameter(
          element,
          slot.key(),
          Parameters.unmarked(parameter).with("value", value.isNothing() ? Tree.ABSENT : value));
    }
  }

  /** NiFi learns only from a descriptor that a value is a secret, or the id of a service. */
  private Tree descriptor(Slot slot) {
    Tree found = slot.element().json().get("propertyDescriptors").get(slot.key());
    for (int i = 0; slot.differs() && i < lineup.size() && found.isNothing(); i++) {
      Element own = lineup.rows().get(i).pairing().after(slot.element()).orElse(slot.element());
      found = own.json().get("propertyDescriptors").get(slot.key());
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

  /** The whole flow definition. */
  Tree write() {
    FlowDefinition model = lineup.model();
    model.top().tree().forEach(element -> editor.change(element, json -> element(element, json)));
    model.all(Sort.CONNECTION).forEach(it -> editor.change(it, json -> connection(it, json)));
    model.all(Sort.LABEL).stream().filter(it -> !prose.keeps(it)).forEach(editor::remove);
    editor.set(model.top(), "groupIdentifier", Tree.ABSENT);
    addContexts();
    addExternalServices();
    Remainder.beside(lineup.copies().get(0).canvas()).forEach(editor::setBeside);
    return editor.forGit(Kind.NOT_EXTRACTED, List.of());
  }

  private void addContexts() {
    List<Element> own = lineup.model().all(Sort.PARAMETER_CONTEXT);
    for (Element context : lineup.contexts().isEmpty() ? Slots.contextsToChoose(lineup) : own) {
      editor.change(
          context,
          json ->
              renamed(
                  prose.masked(Export.portable(context.sort(), json)),
                  "inheritedParameterContexts",
                  contextNames));
      if (!own.contains(context)) {
        editor.addBeside(context.sort().list(), context.name(), editor.json(context));
      }
    }
    for (Copy copy : lineup.copies()) {
      for (Element context : copy.flow().all(Sort.PARAMETER_CONTEXT)) {
        String id = context.text(Parameters.PROVIDER);
        Parameters.provider(copy.canvas(), id)
            .ifPresent(provider -> editor.addBeside(Parameters.PROVIDERS, id, provider));
      }
    }
  }

  private void addExternalServices() {
    Map<String, String> ids = lineup.outsideServices();
    lineup.model().all(Sort.EXTERNAL_SERVICE).forEach(it -> ids.remove(it.name()));
    ids.forEach(
        (name, id) ->
            editor.addBeside(Sort.EXTERNAL_SERVICE.list(), id, Format.outsideService(id, name)));
  }

  private Tree element(Element element, Tree edited) {
    Tree json = Export.portable(element.sort(), edited);
    if (!element.text(Prose.FIELD).isEmpty() || !prose.commentOn(element).isEmpty()) {
      json = json.with(Prose.FIELD, Tree.of(prose.commentOn(element)));
    }
    // It repeats the first of those, as the first copy has it.
    json = json.get("targetUris").isNothing() ? json : json.with("targetUri", Tree.ABSENT);
    String context = contextNames.get(json.get(Format.CONTEXT).text());
    json = context == null ? json : json.with(Format.CONTEXT, Tree.of(context));
    return withKeysRenamed(element, prose.masked(json));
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
              .filter(it -> !editor.json(it).get("name").text().equals(plain.get("name").text()))
              .isPresent();
      result = result.with(end, stale ? plain.with("name", Tree.ABSENT) : plain);
    }
    Map<String, String> routes =
        lineup.model().source(connection).map(renamedKeys::get).orElse(Map.of());
    return renamed(result, Setting.RELATIONSHIPS.field(), routes);
  }

  private Tree withKeysRenamed(Element element, Tree json) {
    Map<String, String> keys = renamedKeys.get(element);
    if (keys == null) {
      return json;
    }
    Map<String, Tree> properties = new LinkedHashMap<>();
    json.get(element.propertiesField())
        .forEachField((key, value) -> properties.put(keys.getOrDefault(key, key), value));
    Map<String, Tree> descriptors = json.get("propertyDescriptors").fields();
    descriptors.keySet().removeAll(keys.keySet());
    Tree result =
        json.with(element.propertiesField(), Tree.of(properties))
            .with(
                "propertyDescriptors",
                element.sort() == Sort.GROUP ? Tree.ABSENT : Tree.of(descriptors));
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
