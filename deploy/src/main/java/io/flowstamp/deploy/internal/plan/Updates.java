package io.flowstamp.deploy.internal.plan;

import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import io.flowstamp.deploy.internal.api.ComponentRef;
import io.flowstamp.deploy.internal.api.Update;
import io.flowstamp.deploy.internal.drift.Drift;
import io.flowstamp.deploy.internal.drift.Drift.Item;
import io.flowstamp.deploy.internal.drift.DriftText;
import io.flowstamp.deploy.internal.drift.LiveComparison;
import io.flowstamp.deploy.internal.drift.LiveComparison.Pair;
import io.flowstamp.deploy.internal.drift.SecretUpdates;
import io.flowstamp.deploy.internal.drift.VisibleValues;
import io.flowstamp.deploy.internal.guard.Risk;
import io.flowstamp.deploy.internal.guard.Risks;
import io.flowstamp.deploy.internal.parameters.Bindings;
import io.flowstamp.deploy.internal.parameters.Bindings.Use;
import io.flowstamp.deploy.internal.parameters.ContextPlanner;
import io.flowstamp.deploy.internal.plan.Step.Arrange;
import io.flowstamp.deploy.internal.plan.Step.Edit;
import io.flowstamp.deploy.internal.record.Marks;
import io.flowstamp.deploy.internal.state.Catalog;
import io.flowstamp.deploy.internal.state.Runnables;
import io.flowstamp.deploy.internal.state.ServerState;
import io.flowstamp.flow.Setting;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.ElementSettings;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.FlowDiff.Delta;
import io.flowstamp.nifi.internal.definition.FlowDiff.Moved;
import io.flowstamp.nifi.internal.definition.FlowDiff.PropertyChanged;
import io.flowstamp.nifi.internal.definition.FlowDiff.Rerouted;
import io.flowstamp.nifi.internal.definition.FlowDiff.SettingChanged;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.nifi.internal.document.Format;
import io.flowstamp.nifi.internal.expression.ParameterUse;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Shares the differences of a live group out among requests: one for each component whose values
 * change, and NiFi's replace request only for what those cannot do.
 */
final class Updates {
  private final Drift drift;
  private final LiveComparison comparison;
  private final OutsideServices references;
  private final SecretUpdates sealing;
  private final ContextPlanner contexts;

  final List<Edit> edits = new ArrayList<>();
  final Set<String> imported = new HashSet<>();
  final Set<String> dropped = new HashSet<>();
  final List<String> structure = new ArrayList<>();
  final Set<Element> inTheWay = new HashSet<>();
  final List<Risk> risks = new ArrayList<>();

  private Updates(
      Drift drift, OutsideServices references, SecretUpdates sealing, ContextPlanner contexts) {
    this.drift = drift;
    this.comparison = drift.comparison();
    this.references = references;
    this.sealing = sealing;
    this.contexts = contexts;
  }

  static Updates of(
      Drift drift,
      OutsideServices references,
      SecretUpdates sealing,
      ContextPlanner contexts,
      ServerState state) {
    Updates updates = new Updates(drift, references, sealing, contexts);
    drift.items().forEach(updates::share);
    updates.followParameters(state);
    return updates;
  }

  /** The secrets that are to be sent to the component with this key. */
  Map<String, String> secrets(String key) {
    return Maps.transformValues(
        Maps.filterValues(sealing.due().row(key), Optional::isPresent), Optional::get);
  }

  /** Whether any processor or port comes. */
  boolean addsRunnables() {
    return Runnables.in(comparison.wanted().flow()).stream()
        .anyMatch(
            it ->
                comparison.live(it).isEmpty()
                    && comparison
                        .pair(it)
                        .filter(pair -> imported.contains(pair.key()))
                        .isPresent());
  }

  private void share(Item item) {
    Pair pair = item.pair();
    Element live = pair.live();
    Element wanted = pair.wanted();
    List<Delta> due = item.due().stream().filter(it -> !followsRenamedContext(it)).toList();
    Map<String, Optional<String>> secrets = sealing.due().row(pair.key());
    if (due.isEmpty() && secrets.isEmpty()) {
      return;
    }
    List<String> lines = new ArrayList<>();
    due.forEach(it -> lines.add(DriftText.of(drift, it)));
    due.forEach(it -> risks.addAll(Risks.of(comparison.live(), it)));
    if (live == null || wanted == null) {
      (wanted == null ? dropped : imported).add(pair.key());
      structure.addAll(lines);
      if (live != null) {
        risks.addAll(Risks.ofRemaking(comparison, live));
      }
      return;
    }
    sealing
        .doubted()
        .get(pair.key())
        .forEach(key -> risks.add(Risks.ofDoubtedSecret(comparison.live(), live, key)));
    secrets.forEach(
        (key, value) -> {
          lines.add(
              comparison.live().label(live)
                  + ", property "
                  + key
                  + (value.isPresent() ? DriftText.NEW_SECRET : DriftText.SECRET_REMOVED));
          Risks.ofProperty(comparison.live(), live, key, "a new value of " + key)
              .ifPresent(risks::add);
        });
    if (needsImport(item, wanted, due) && !comparison.wanted().isService()) {
      imported.add(pair.key());
      structure.addAll(lines);
    } else {
      edits.add(edit(live, wanted, due, secrets, lines));
      inTheWay.addAll(inTheWayOf(live, due));
    }
  }

  private boolean followsRenamedContext(Delta delta) {
    return delta instanceof SettingChanged it
        && it.field().equals(Format.CONTEXT)
        && contexts
            .nameAfter(it.before().text(Format.CONTEXT))
            .equals(it.element().text(Format.CONTEXT));
  }

  private boolean needsImport(Item item, Element wanted, List<Delta> due) {
    FlowDefinition flow = comparison.wanted().flow();
    if (wanted.sort() == Sort.REMOTE_GROUP
        || flow.parent(wanted).filter(it -> it.sort() == Sort.REMOTE_GROUP).isPresent()) {
      return true;
    }
    if (wanted.sort() == Sort.CONNECTION) {
      return due.stream()
          .anyMatch(
              it ->
                  it instanceof Rerouted
                      || VisibleValues.nameOf(it).equals(Setting.RELATIONSHIPS.field()));
    }
    // Only an import migrates; a single request would turn a former name into a dynamic property.
    List<PropertyChanged> properties =
        Streams.stream(Iterables.filter(due, PropertyChanged.class)).toList();
    if (wanted.type().isEmpty() || flow.target().isNifi1() || properties.isEmpty()) {
      return false;
    }
    boolean addsUnknown =
        properties.stream()
            .anyMatch(it -> it.values().from() == null && !comparison.isDeclared(wanted, it.key()));
    boolean unsetsDeclared =
        properties.stream()
            .anyMatch(it -> it.values().to() == null && comparison.isDeclared(wanted, it.key()));
    boolean formerKey =
        properties.stream()
            .anyMatch(it -> !flow.target().currentKey(wanted.type(), it.key()).equals(it.key()));
    return item.isRewritten()
        || formerKey
        || (addsUnknown && (unsetsDeclared || !flow.target().takesDynamic(wanted.type())));
  }

  /** The request that gives a component these values of git's. */
  private Edit edit(
      Element live,
      Element wanted,
      List<Delta> due,
      Map<String, Optional<String>> secrets,
      List<String> lines) {
    Map<String, Tree> settings = new TreeMap<>();
    Map<String, @Nullable String> properties = new TreeMap<>();
    for (Delta delta : due) {
      if (delta instanceof SettingChanged it) {
        Tree value = setting(live, wanted, it.field());
        boolean marked = Drift.isNote(comparison.live(), live, it.field());
        settings.put(
            it.field(),
            marked ? Tree.of(Marks.carried(live.text("comments"), value.text())) : value);
      } else if (delta instanceof PropertyChanged it) {
        boolean unset =
            it.values().to() == null
                || (comparison.hides(wanted, it.key()) && !ParameterUse.isAlone(it.values().to()));
        properties.put(
            it.key(), unset ? wanted.descriptor(it.key()).defaultValue() : it.values().to());
      }
    }
    secrets.forEach((key, value) -> properties.put(key, value.orElse(null)));
    return request(live.instanceId(), wanted, settings, properties, lines);
  }

  /** The fields of a shared service that is yet to be created. */
  Update creation(Element wanted, Catalog catalog) {
    Map<String, Tree> settings = new TreeMap<>();
    ElementSettings.of(wanted)
        .keySet()
        .forEach(field -> settings.put(field, wanted.json().get(field)));
    settings.put("type", Tree.of(wanted.type()));
    catalog.bundleFor(wanted).ifPresent(bundle -> settings.put(VisibleValues.BUNDLE, bundle));
    Map<String, @Nullable String> properties = new TreeMap<>(wanted.properties());
    properties
        .entrySet()
        .removeIf(
            it ->
                comparison.hides(wanted, it.getKey())
                    && !LiveComparison.isSecret(Strings.nullToEmpty(it.getValue())));
    return request("", wanted, settings, properties, List.of()).values();
  }

  private Edit request(
      String id,
      Element wanted,
      Map<String, Tree> settings,
      Map<String, @Nullable String> values,
      List<String> lines) {
    Map<String, @Nullable String> properties = new TreeMap<>(values);
    Set<String> services = new HashSet<>();
    Set<String> hidden = new TreeSet<>();
    if (!wanted.type().isEmpty()) {
      values.forEach(
          (key, value) -> {
            if (value != null) {
              properties.put(key, references.inImport(wanted, key, value));
              comparison.wanted().inside(wanted, value).ifPresent(it -> services.add(key));
            }
          });
      Stream.concat(Stream.of(wanted), comparison.live(wanted).stream())
          .flatMap(
              it ->
                  Sets.union(
                      it.properties().keySet(),
                      it.json().get("propertyDescriptors").fields().keySet())
                      .stream())
          .filter(key -> comparison.hides(wanted, key) && !comparison.isDeclared(wanted, key))
          .filter(key -> comparison.live().target().allowsSensitiveDynamic(wanted.type()))
          .forEach(hidden::add);
    }
    return new Edit(
        new ComponentRef(wanted.sort(), id),
        new Update(settings, properties, hidden),
        services,
        lines);
  }

  /** NiFi ignores a null, so a setting that git leaves out is sent as its default, or empty. */
  private static Tree setting(Element live, Element wanted, String field) {
    Tree given = wanted.json().get(field);
    if (!given.isNothing()) {
      return given;
    }
    return live.json().get(field).isContainer()
        ? Tree.of(List.of())
        : Tree.of(ElementSettings.defaultOf(field));
  }

  /** NiFi changes only what is at rest. */
  private List<Element> inTheWayOf(Element live, List<Delta> due) {
    if (live.sort() == Sort.CONNECTION) {
      // It takes any new value of a connection for a new destination, unless that is an input port.
      return comparison.live().destination(live).stream()
          .filter(it -> it.sort() == Sort.PROCESSOR || it.sort() == Sort.OUTPUT_PORT)
          .toList();
    }
    if (live.sort() != Sort.GROUP) {
      return List.of(live);
    }
    List<Element> users = new ArrayList<>();
    for (Delta delta : due) {
      if (VisibleValues.nameOf(delta).equals(Format.CONTEXT)) {
        Bindings.in(live).forEach(use -> users.add(use.user()));
      } else if (delta instanceof PropertyChanged
          || VisibleValues.nameOf(delta).equals("executionEngine")) {
        users.addAll(live.tree());
      }
    }
    return users;
  }

  /** What reads a parameter that changes is paused too, or it would run on half of the change. */
  private void followParameters(ServerState state) {
    FlowDefinition live = comparison.live();
    for (Use use : Bindings.changed(comparison, state.contexts(), contexts.after())) {
      inTheWay.add(use.user());
      Risks.ofProperty(
              live, use.user(), use.property(), "a new value of the parameter " + use.parameter())
          .ifPresent(risks::add);
    }
  }

  /** Gives the components the template's layout, if that has changed in git. */
  Optional<Arrange> arrangement() {
    Map<ComponentRef, Update> layouts = new TreeMap<>();
    for (Moved moved : drift.layoutChangedInGit() ? comparison.diff().layout() : List.<Moved>of()) {
      Element wanted = moved.element();
      boolean onCanvas =
          comparison
                  .wanted()
                  .flow()
                  .parent(wanted)
                  .filter(it -> it.sort() == Sort.GROUP)
                  .isPresent()
              && wanted.sort() != Sort.SERVICE;
      Map<String, Tree> fields = new TreeMap<>();
      ElementSettings.layout(wanted)
          .keySet()
          .forEach(field -> fields.put(field, wanted.json().get(field)));
      Stream.of(wanted.sort() == Sort.CONNECTION ? "bends" : "position", "style")
          .filter(field -> wanted.json().get(field).isContainer())
          .forEach(field -> fields.put(field, wanted.json().get(field)));
      if (onCanvas && comparison.live(wanted).isPresent() && !fields.isEmpty()) {
        layouts.put(ComponentRef.of(moved.before()), Update.of(fields));
      }
    }
    String line =
        "arrange %d component(s) on the canvas as the template now does".formatted(layouts.size());
    return Optional.of(new Arrange(layouts, List.of(line))).filter(it -> !layouts.isEmpty());
  }
}
