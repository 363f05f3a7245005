package io.flowstamp.review.internal.compare;

import com.google.common.collect.Table;
import com.google.common.collect.Tables;
import io.flowstamp.flow.Component;
import io.flowstamp.flow.Property;
import io.flowstamp.flow.Setting;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.metadata.Feed;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.versions.NifiTarget;
import io.flowstamp.problem.Location;
import io.flowstamp.project.internal.Build;
import io.flowstamp.resolve.Change;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One flow of a comparison: the model of its build, and the values that its stamping decided. */
final class Version {

  final Model model;

  private final NifiTarget target;
  private final Optional<Feed> feed;
  private final Table<Element, ValueKey, Change> decided = table();

  /** By the template's element, those whose result the model shows. They only tell causes. */
  private final Table<Element, String, Change> built = table();

  private final Map<Element, Element> sent = new HashMap<>();
  private final Map<Element, Contrast.Name> bareNames = new HashMap<>();

  private Version(Model model, NifiTarget target, Optional<Feed> feed) {
    this.model = model;
    this.target = target;
    this.feed = feed;
  }

  private static <K> Table<Element, K, Change> table() {
    return Tables.newCustomTable(new HashMap<>(), LinkedHashMap::new);
  }

  static Version of(Model model, NifiTarget target, Optional<Feed> feed, List<Change> outcomes) {
    Version version = new Version(model, target, feed);
    boolean stamped = model.isStamped();
    List<Change> values = new ArrayList<>(outcomes.size());
    for (Change change : outcomes) {
      if (stamped && isBuiltIn(change)) {
        version.built.put(model.template().home(change.component()), change.key(), change);
      } else {
        values.add(change);
      }
    }
    values.forEach(version::decide);
    return version;
  }

  private static boolean isBuiltIn(Change change) {
    Setting setting = change.setting();
    return setting != null
        ? setting.isStructural() || setting.isList()
        : isText(change) && !Build.PLAIN_TEXTS.contains(change.key());
  }

  private static boolean isText(Change change) {
    return change.key().startsWith("@") && change.component().texts().contains(change.property());
  }

  private void decide(Change change) {
    Element origin = model.template().home(change.component());
    String key = model.template().key(change);
    boolean setting = key.startsWith("@") && (change.setting() != null || isText(change));
    Change rekeyed = built.isEmpty() ? null : built.get(origin, Change.RENAMED_KEY + key);
    String sentKey = rekeyed == null ? key : Objects.toString(rekeyed.after(), key);
    model
        .sent(origin)
        .ifPresent(
            home ->
                decided.put(
                    home,
                    setting ? ValueKey.setting(key) : model.slot(home, sentKey, target),
                    change));
  }

  FlowDefinition flow() {
    return model.flow();
  }

  /** The slots of an element that the stamping had a say in. */
  Set<ValueKey> decided(Element element) {
    return decided.row(element).keySet();
  }

  VersionValue value(Element element, ValueKey slot) {
    Change change = decided.get(element, slot);
    if (change == null) {
      return value(element, model.written(element, slot, target), null);
    }
    Property own = change.property();
    boolean rekeyed =
        !built.isEmpty() && built.contains(model.origin(element), Change.RENAMED_KEY + own.key());
    return value(
        element,
        rekeyed ? new Property(element.descriptor(slot.name()), own.value(), own.line()) : own,
        change);
  }

  /** A component of the model with the properties that this stamping gives it. */
  Element sent(Element element) {
    return element.type().isEmpty() || !decided.containsRow(element)
        ? element
        : sent.computeIfAbsent(element, this::withValues);
  }

  private Element withValues(Element element) {
    Map<String, Tree> properties = element.json().get("properties").fields();
    decided
        .row(element)
        .forEach(
            (slot, change) -> {
              if (!slot.isSetting()) {
                properties.remove(change.key());
                properties.put(slot.name(), Tree.of(change.after()));
              }
            });
    return new Element(
        element.sort(),
        element.identifier(),
        element.json().with("properties", Tree.object(properties, 0)),
        element.location(),
        element.component(),
        element.children());
  }

  /** A value that is no slot of the element, such as where it lies. */
  VersionValue value(Element element, String name, @Nullable String text) {
    return value(element, Model.plain(name, text), null);
  }

  private VersionValue value(Element element, Property property, @Nullable Change change) {
    return new VersionValue(
        flow(), element, model.origin(element).location(), property, change, feed, false);
  }

  /** What decided how an element of the template is built in, by key. */
  Map<String, Change> built(Element origin) {
    return built.row(origin);
  }

  /** The elements of the template that are bypassed. */
  List<Element> bypassed() {
    return built.column(Setting.BYPASS.toString()).entrySet().stream()
        .filter(it -> it.getValue().isRemoval())
        .map(Map.Entry::getKey)
        .toList();
  }

  /** One of those, for an element that may be left out; {@code otherwise} if nothing decided it. */
  VersionValue builtValue(Element origin, String key, @Nullable String otherwise) {
    Change change = built.get(origin, key);
    return new VersionValue(
        model.template().definition(),
        origin,
        origin.location(),
        change == null ? Model.plain(key, otherwise) : change.property(),
        change,
        feed,
        false);
  }

  /** A field of the feed, as a placeholder gives it. */
  String field(String name) {
    return feed.map(it -> it.field(name).render()).orElse("");
  }

  /** Where the feed has that field. */
  Optional<Location> lineOf(String name) {
    return feed.map(it -> it.originOf(it.field(name)));
  }

  /** How reports name an element: for all the feeds of its template, and for this one. */
  Contrast.Name name(Element element, boolean bare) {
    return bare ? bareNames.computeIfAbsent(element, it -> label(it, true)) : label(element, false);
  }

  private Contrast.Name label(Element element, boolean bare) {
    Function<Element, String> general =
        it -> {
          Element origin = model.origin(it);
          Component component = origin.component();
          boolean own = component != null && component.name().equals(origin.name());
          return own ? Objects.requireNonNull(component).shownName() : origin.name();
        };
    Function<Element, String> own =
        it -> {
          Change name = decided.get(it, ValueKey.NAME);
          return name == null || name.after() == null
              ? general.apply(it)
              : Objects.toString(name.shownAfter(), "");
        };
    return new Contrast.Name(
        flow().label(element, general, bare), flow().label(element, own, bare));
  }

  /** What a {@code #{name}} in one of an element's properties stands for. */
  Optional<VersionValue> parameter(Element user, String name) {
    ValueKey slot = new ValueKey(false, name);
    return flow().parent(user).stream()
        .flatMap(group -> flow().contexts(group).stream())
        .filter(model::isWritten)
        .filter(context -> decided.contains(context, slot) || context.keys().contains(name))
        .findFirst()
        .map(context -> value(context, slot));
  }
}
