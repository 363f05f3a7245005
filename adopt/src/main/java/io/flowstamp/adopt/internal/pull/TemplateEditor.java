package io.flowstamp.adopt.internal.pull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Sets;
import io.flowstamp.adopt.internal.text.Parameters;
import io.flowstamp.deploy.internal.state.Mark;
import io.flowstamp.internal.nifitext.NifiText;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.ElementSettings;
import io.flowstamp.nifi.internal.definition.Export;
import io.flowstamp.nifi.internal.definition.FlowDiff.Moved;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.nifi.internal.document.Format;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes edits of the canvas in the definition of the template. */
final class TemplateEditor {
  private static final String IDENTIFIER = "identifier";

  private final Counterparts way;
  private final Map<Element, Tree> edited = new HashMap<>();
  private final Set<Element> removed = new HashSet<>();
  private final ListMultimap<Element, Element> added = ArrayListMultimap.create();
  private final Map<String, Tree> externalServices;
  private final Map<String, Tree> newContexts = new LinkedHashMap<>();

  private TemplateEditor(Counterparts way) {
    this.way = way;
    this.externalServices = way.template().snapshot().get(Sort.EXTERNAL_SERVICE.list()).fields();
  }

  /** The template's snapshot with these edits, each of which has its counterpart there. */
  static Tree apply(Counterparts way, List<CanvasEdit> edits, List<Moved> moved) {
    TemplateEditor editor = new TemplateEditor(way);
    edits.forEach(editor::apply);
    moved.forEach(editor::move);
    return editor.snapshot();
  }

  private void apply(CanvasEdit edit) {
    Element live = edit.live();
    switch (edit.act()) {
      // What stands in a new group comes with that.
      case CREATED ->
          way.live().parent(live).flatMap(way::ofLive).ifPresent(it -> added.put(it, live));
      case DELETED -> way.ofStamped(edit.stamped()).ifPresent(removed::add);
      case REROUTED -> change(edit, json -> withEnds(live, json));
      case SETTING -> change(edit, json -> json.with(edit.key(), setting(live, edit.key())));
      case PROPERTY -> change(edit, json -> withProperty(edit, json));
      case PARAMETER -> change(edit, json -> withParameter(edit, json));
    }
  }

  private void change(CanvasEdit edit, UnaryOperator<Tree> change) {
    Element element = way.ofStamped(edit.stamped()).orElseThrow();
    edited.put(element, change.apply(edited.getOrDefault(element, element.json())));
  }

  private void move(Moved moved) {
    way.ofStamped(moved.element())
        .ifPresent(
            element -> {
              Tree json = edited.getOrDefault(element, element.json());
              Map<String, String> was = ElementSettings.layout(moved.element());
              Map<String, String> is = ElementSettings.layout(moved.before());
              for (String field : Sets.union(was.keySet(), is.keySet())) {
                if (!Objects.equals(was.get(field), is.get(field))) {
                  json = json.with(field, moved.before().json().get(field));
                }
              }
              edited.put(element, json);
            });
  }

  private Tree setting(Element live, String field) {
    Tree value = Export.portable(live.sort(), live.json()).get(field);
    if (field.equals("comments")) {
      return Tree.of(Mark.without(value.text()));
    } else if (field.equals(Format.CONTEXT)) {
      return context(live);
    }
    boolean prose = field.equals("label") || value.shape() != Tree.Shape.TEXT;
    return prose ? value : Tree.of(NifiText.asTemplate(value.text()));
  }

  /** The first of a group's contexts that the template has; a context that is new comes along. */
  private Tree context(Element group) {
    List<Element> lineage = way.live().contexts(group);
    for (Element context : lineage) {
      Optional<Element> known = way.ofLive(context);
      if (known.isPresent()) {
        return Tree.of(known.get().name());
      } else if (way.deployed().after(context).isEmpty()) {
        lineage.stream()
            .filter(it -> way.ofLive(it).isEmpty())
            .forEach(it -> newContexts.put(it.name(), newContext(it)));
        return Tree.of(context.name());
      }
    }
    return Tree.ABSENT;
  }

  private static Tree newContext(Element live) {
    List<Tree> parameters =
        live.json().get("parameters").items().stream().map(TemplateEditor::parameter).toList();
    return Export.portable(live.sort(), live.json()).with("parameters", Tree.of(parameters));
  }

  private static Tree parameter(Tree live) {
    Tree value = live.get("value");
    return Parameters.unmarked(live)
        .with(
            "value", value.isNothing() ? Tree.ABSENT : Tree.of(NifiText.asTemplate(value.text())));
  }

  private static Tree withParameter(CanvasEdit edit, Tree context) {
    Tree live = parameter(edit.live().parameter(edit.key()));
    Map<String, Tree> all = new LinkedHashMap<>();
    context.get("parameters").items().forEach(it -> all.put(it.get("name").text(), it));
    all.merge(edit.key(), live, (old, now) -> old.with("value", now.get("value")));
    if (edit.live().parameter(edit.key()).isNothing()) {
      all.remove(edit.key());
    }
    return context.with("parameters", Tree.of(all.values()));
  }

  private Tree withProperty(CanvasEdit edit, Tree json) {
    Element live = edit.live();
    String map = live.propertiesField();
    String key = way.key(way.ofStamped(edit.stamped()).orElseThrow(), edit.key());
    // NiFi lists a property that the type declares even without a value, and forgets any other.
    boolean gone =
        live.json().get(map).get(edit.key()).shape() == Tree.Shape.ABSENT && edit.is() == null;
    Tree result =
        json.with(map, json.get(map).with(key, gone ? Tree.ABSENT : value(live, key, edit.is())));
    Tree descriptors = json.get("propertyDescriptors");
    Tree descriptor = live.json().get("propertyDescriptors").get(edit.key());
    boolean needed =
        descriptor.get("identifiesControllerService").is(true)
            || descriptor.get("sensitive").is(true);
    boolean usual = !descriptors.fields().isEmpty();
    if (gone ? usual : descriptors.get(key).isNothing() && (needed || usual)) {
      return result.with("propertyDescriptors", descriptors.with(key, descriptor));
    }
    return result;
  }

  private Tree value(Element live, String key, @Nullable String text) {
    if (text == null) {
      return Tree.NULL;
    }
    Optional<Element> service = way.live().service(live, text);
    if (service.isEmpty()) {
      return Tree.of(asPasted(live, key, text).orElseGet(() -> deferring(text)));
    } else if (service.get().sort() == Sort.SERVICE) {
      return Tree.of(way.identifier(service.get()));
    }
    String name = service.get().name();
    String id =
        externalServices.entrySet().stream()
            .filter(it -> it.getValue().get("name").text().equals(name))
            .map(Map.Entry::getKey)
            .findFirst()
            .orElse(text);
    externalServices.putIfAbsent(id, Tree.of(ImmutableMap.of(IDENTIFIER, id, "name", name)));
    return Tree.of(id);
  }

  /** People copy a component and keep most of it, and then mean its placeholders too. */
  private Optional<String> asPasted(Element live, String key, String text) {
    if (way.ofLive(live).isPresent()) {
      return Optional.empty();
    }
    List<String> written =
        way.deployed().after().all(live.sort()).stream()
            .filter(it -> it.type().equals(live.type()) && text.equals(it.properties().get(key)))
            .flatMap(it -> way.ofStamped(it).stream())
            .flatMap(it -> Optional.ofNullable(it.properties().get(key)).stream())
            .distinct()
            .toList();
    return written.size() == 1 && written.get(0).contains("${")
        ? Optional.of(written.get(0))
        : Optional.empty();
  }

  /** A parameter that stamping made of a deferred key is that key again. */
  private String deferring(String text) {
    String written = NifiText.asTemplate(text);
    for (Element context : way.deployed().after().all(Sort.PARAMETER_CONTEXT)) {
      for (String name :
          way.ofStamped(context).isEmpty() ? context.properties().keySet() : Set.<String>of()) {
        written =
            name.startsWith("config.")
                ? written.replaceAll(
                    "(?<![{#])" + Pattern.quote("#{" + name + "}"),
                    Matcher.quoteReplacement("$${" + name + "}"))
                : written;
      }
    }
    return written;
  }

  private Tree withEnds(Element live, Tree json) {
    Tree own = Export.portable(live.sort(), live.json());
    return withEnd(
        withEnd(json, "source", own, way.live().source(live)),
        "destination",
        own,
        way.live().destination(live));
  }

  private Tree withEnd(Tree json, String side, Tree live, Optional<Element> end) {
    if (end.isEmpty()) {
      return json;
    }
    String id = way.identifier(end.get());
    String group = way.identifier(way.live().parent(end.get()).orElseThrow());
    Tree old = json.get(side);
    if (old.get("id").text().equals(id) && old.get("groupId").text().equals(group)) {
      return json;
    }
    return json.with(side, live.get(side).with("id", Tree.of(id)).with("groupId", Tree.of(group)));
  }

  /** An element that people made, with all that is in it. */
  private Tree created(Element live) {
    Tree json = Export.portable(live.sort(), live.json());
    for (String field : ElementSettings.of(live).keySet()) {
      json = json.with(field, setting(live, field));
    }
    String map = live.propertiesField();
    for (var property : live.properties().entrySet()) {
      json =
          json.with(
              map,
              json.get(map)
                  .with(property.getKey(), value(live, property.getKey(), property.getValue())));
    }
    for (Sort sort : live.children().stream().map(Element::sort).distinct().toList()) {
      json =
          json.with(sort.list(), Tree.of(live.children(sort).stream().map(this::created).toList()));
    }
    Tree group = Tree.of(way.identifier(way.live().parent(live).orElseThrow()));
    json = json.with("groupIdentifier", group);
    json = json.get("remoteGroupId").isNothing() ? json : json.with("remoteGroupId", group);
    return live.sort() == Sort.CONNECTION ? withEnds(live, json) : json;
  }

  private Tree rebuilt(Element element) {
    Tree json = edited.getOrDefault(element, element.json());
    Map<Sort, List<Tree>> lists = new LinkedHashMap<>();
    for (Element child : element.children()) {
      List<Tree> list = lists.computeIfAbsent(child.sort(), sort -> new ArrayList<>());
      if (!removed.contains(child)) {
        list.add(rebuilt(child));
      }
    }
    added
        .get(element)
        .forEach(
            live ->
                lists.computeIfAbsent(live.sort(), sort -> new ArrayList<>()).add(created(live)));
    for (var list : lists.entrySet()) {
      json = json.with(list.getKey().list(), Tree.of(list.getValue()));
    }
    return json;
  }

  private Tree snapshot() {
    Tree snapshot = way.template().snapshot().with("flowContents", rebuilt(way.template().top()));
    String list = Sort.PARAMETER_CONTEXT.list();
    Map<String, Tree> contexts = new LinkedHashMap<>();
    way.template()
        .all(Sort.PARAMETER_CONTEXT)
        .forEach(it -> contexts.put(it.identifier(), rebuilt(it)));
    newContexts.forEach(contexts::putIfAbsent);
    if (!contexts.isEmpty()) {
      boolean listed = snapshot.get(list).shape() == Tree.Shape.LIST;
      snapshot = snapshot.with(list, Tree.of(listed ? contexts.values() : contexts));
    }
    return externalServices.isEmpty()
        ? snapshot
        : snapshot.with(Sort.EXTERNAL_SERVICE.list(), Tree.of(externalServices));
  }
}
