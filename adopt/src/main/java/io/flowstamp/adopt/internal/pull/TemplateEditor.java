package io.flowstamp.adopt.internal.pull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Sets;
import io.flowstamp.adopt.internal.edit.FlowEditor;
import io.flowstamp.adopt.internal.edit.Leak;
import io.flowstamp.adopt.internal.text.Parameters;
import io.flowstamp.deploy.internal.record.Marks;
import io.flowstamp.flow.Setting;
import io.flowstamp.internal.nifitext.NifiText;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.ElementSettings;
import io.flowstamp.nifi.internal.definition.Export;
import io.flowstamp.nifi.internal.definition.FlowDiff.Moved;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.nifi.internal.document.Format;
import io.flowstamp.problem.Kind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes edits of the canvas in the definition of the template. */
final class TemplateEditor {
  private static final String IDENTIFIER = "identifier";

  private final Counterparts way;
  private final Additions additions;
  private final FlowEditor editor;
  private final Map<String, String> externalIds = new HashMap<>();

  private TemplateEditor(Counterparts way, Additions additions) {
    this.additions = additions;
    this.way = way;
    this.editor = new FlowEditor(way.template());
    way.template()
        .all(Sort.EXTERNAL_SERVICE)
        .forEach(it -> externalIds.putIfAbsent(it.name(), it.identifier()));
  }

  /**
   * The template's snapshot with these edits, each of which has its counterpart there.
   *
   * @throws FlowstampException if they would bring a secret into it
   */
  static Tree apply(
      Counterparts way, Additions additions, List<CanvasEdit> edits, List<Moved> moved) {
    TemplateEditor template = new TemplateEditor(way, additions);
    edits.forEach(template::apply);
    moved.forEach(template::move);
    return template.editor.forGit(Kind.NOT_PULLED, Leak.in(way.template()));
  }

  private void apply(CanvasEdit edit) {
    Element live = edit.live();
    switch (edit.act()) {
      case CREATED -> place(live);
      case REGROUPED -> {
        way.ofLive(live).ifPresent(editor::remove);
        place(live);
      }
      case DELETED -> way.ofStamped(edit.stamped()).ifPresent(editor::remove);
      case REROUTED -> editor.change(holder(edit), json -> withEnds(live, json));
      case SETTING -> editor.set(holder(edit), edit.key(), setting(live, edit.key()));
      case PROPERTY -> setProperty(edit);
      case PARAMETER -> setParameter(edit);
    }
  }

  private Element holder(CanvasEdit edit) {
    return way.ofStamped(edit.stamped()).orElseThrow();
  }

  /** What stands in a new group comes with that. */
  private void place(Element live) {
    way.live()
        .parent(live)
        .filter(any -> !additions.isAgain(live))
        .flatMap(way::ofLive)
        .ifPresent(group -> editor.add(group, live.sort(), () -> placed(live)));
  }

  private void move(Moved moved) {
    Map<String, String> was = ElementSettings.layout(moved.element());
    Map<String, String> is = ElementSettings.layout(moved.before());
    for (String field : Sets.union(was.keySet(), is.keySet())) {
      if (!Objects.equals(was.get(field), is.get(field))) {
        way.ofStamped(moved.element())
            .ifPresent(it -> editor.set(it, field, moved.before().json().get(field)));
      }
    }
  }

  private Tree setting(Element live, String field) {
    Tree value = Export.portable(live.sort(), live.json()).get(field);
    if (field.equals("comments")) {
      return Tree.of(Marks.without(value.text()));
    } else if (field.equals(Format.CONTEXT)) {
      return context(live);
    }
    if (field.equals(Setting.RELATIONSHIPS.field())) {
      return Tree.of(additions.relationships(live));
    }
    boolean prose = field.equals("label") || value.shape() != Tree.Shape.TEXT;
    return prose ? value : Tree.of(additions.withPlaceholders(live, value.text()));
  }

  /** The first of a group's contexts that the template has; a context that is new comes along. */
  private Tree context(Element group) {
    List<Element> lineage = way.live().contexts(group);
    for (Element context : lineage) {
      Optional<Element> known = way.ofLive(context);
      if (known.isPresent()) {
        return Tree.of(known.get().name());
      } else if (way.deployed().after(context).isEmpty()) {
        lineage.stream().filter(it -> way.ofLive(it).isEmpty()).forEach(this::addContext);
        return Tree.of(context.name());
      }
    }
    return Tree.ABSENT;
  }

  private void addContext(Element live) {
    List<Tree> parameters =
        live.json().get("parameters").items().stream().map(TemplateEditor::parameter).toList();
    editor.addBeside(
        live.sort().list(),
        live.name(),
        Export.portable(live.sort(), live.json()).with("parameters", Tree.of(parameters)));
    String id = live.text(Parameters.PROVIDER);
    Parameters.provider(way.live(), id)
        .ifPresent(it -> editor.addBeside(Parameters.PROVIDERS, id, it));
  }

  private static Tree parameter(Tree live) {
    Tree value = live.get("value");
    return Parameters.unmarked(live)
        .with(
            "value", value.isNothing() ? Tree.ABSENT : Tree.of(NifiText.asTemplate(value.text())));
  }

  private void setParameter(CanvasEdit edit) {
    Tree live = edit.live().parameter(edit.key());
    Tree old = holder(edit).parameter(edit.key());
    Tree now = old.isNothing() ? parameter(live) : old.with("value", parameter(live).get("value"));
    editor.setParameter(holder(edit), edit.key(), live.isNothing() ? Tree.ABSENT : now);
  }

  private void setProperty(CanvasEdit edit) {
    Element live = edit.live();
    Element holder = holder(edit);
    String key = way.key(edit.stamped(), edit.key());
    // NiFi lists a property that the type declares even without a value, and forgets any other.
    boolean gone = !live.keys().contains(edit.key()) && edit.is() == null;
    Tree descriptors = holder.json().get("propertyDescriptors");
    Tree descriptor = live.json().get("propertyDescriptors").get(edit.key());
    boolean needed =
        descriptor.get("identifiesControllerService").is(true)
            || descriptor.get("sensitive").is(true)
            || !descriptors.fields().isEmpty();
    editor.setProperty(
        holder,
        key,
        gone ? Tree.ABSENT : value(live, key, edit.is()),
        needed && descriptors.get(key).isNothing() ? descriptor : Tree.ABSENT);
  }

  private Tree value(Element live, String key, @Nullable String text) {
    if (text == null) {
      return Tree.NULL;
    }
    Optional<Element> service = way.live().service(live, text);
    if (service.isEmpty()) {
      return Tree.of(
          asPasted(live, key, text)
              .orElseGet(() -> deferring(additions.withPlaceholders(live, text))));
    } else if (service.get().sort() == Sort.SERVICE) {
      return Tree.of(additions.identifier(service.get()));
    }
    String name = service.get().name();
    String id = externalIds.computeIfAbsent(name, it -> text);
    editor.addBeside(
        Sort.EXTERNAL_SERVICE.list(), id, Tree.of(ImmutableMap.of(IDENTIFIER, id, "name", name)));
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
    String written = text;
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
    String id = additions.identifier(end.get());
    String group = additions.identifier(way.live().parent(end.get()).orElseThrow());
    Tree old = json.get(side);
    if (old.get("id").text().equals(id) && old.get("groupId").text().equals(group)) {
      return json;
    }
    String name =
        way.ofLive(end.get())
            .map(Element::name)
            .orElseGet(() -> additions.withPlaceholders(end.get(), end.get().name()));
    Tree named =
        live.get(side).get("name").isNothing() || name.isEmpty()
            ? live.get(side)
            : live.get(side).with("name", Tree.of(name));
    return json.with(side, named.with("id", Tree.of(id)).with("groupId", Tree.of(group)));
  }

  /** An element in the group that the canvas has it in. One that moved there stays as it was. */
  private Tree placed(Element live) {
    Tree json = way.ofLive(live).map(editor::rebuilt).orElseGet(() -> created(live));
    Tree group = Tree.of(way.identifier(way.live().parent(live).orElseThrow()));
    json = json.with("groupIdentifier", group);
    json = json.get("remoteGroupId").isNothing() ? json : json.with("remoteGroupId", group);
    return live.sort() == Sort.CONNECTION ? withEnds(live, json) : json;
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
          json.with(sort.list(), Tree.of(live.children(sort).stream().map(this::placed).toList()));
    }
    return json;
  }
}
