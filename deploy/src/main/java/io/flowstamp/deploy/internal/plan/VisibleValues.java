package io.flowstamp.deploy.internal.plan;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Streams;
import io.flowstamp.deploy.internal.state.Catalog;
import io.flowstamp.deploy.internal.state.Digests;
import io.flowstamp.deploy.internal.state.Mark;
import io.flowstamp.deploy.internal.state.Mark.Part;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.ElementSettings;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.FlowDiff.Added;
import io.flowstamp.nifi.internal.definition.FlowDiff.Delta;
import io.flowstamp.nifi.internal.definition.FlowDiff.PropertyChanged;
import io.flowstamp.nifi.internal.definition.FlowDiff.Removed;
import io.flowstamp.nifi.internal.definition.FlowDiff.SettingChanged;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.nifi.internal.expression.ParameterUse;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The values of one component that a download shows, in the form that marks digest. It is equal for
 * a file and for its download, unless NiFi rewrites the component. A change to this form makes
 * components that git changes in the same run look edited, so it is part of the marks' format.
 */
public final class VisibleValues {
  /** That of a component which is not there. */
  static final VisibleValues NONE = new VisibleValues(ImmutableSortedMap.of());

  /** The bundle counts only where the server has a choice. */
  static final String BUNDLE = "bundle";

  private static final String SORT = "sort";
  private static final Set<String> TOLD_APART = Set.of(Sort.PROCESSOR.name(), Sort.SERVICE.name());
  private static final String PROPERTY = "property ";
  private static final String DESTINATION = "destination";
  private static final String TERMINATED = "autoTerminatedRelationships";

  /** By the name of the setting, or by that of the property after {@code property}. */
  private final SortedMap<String, String> values;

  private final Supplier<String> digest = Suppliers.memoize(this::hash);

  private VisibleValues(SortedMap<String, String> values) {
    this.values = values;
  }

  static VisibleValues ofLive(
      FlowDefinition flow, Element element, Catalog catalog, Predicate<String> secret) {
    return of(
        flow,
        element,
        catalog,
        key -> secret.test(key) || hides(flow, element, key),
        Element::identifier,
        (key, value) ->
            flow.service(element, value)
                .map(
                    it ->
                        it.sort() == Sort.SERVICE ? inside(it.identifier()) : outside(it.name())));
  }

  /**
   * Reads an element.
   *
   * @param identifier gives that of an element on the server
   * @param service gives the {@link #inside} or {@link #outside} form of a reference to a service
   */
  static VisibleValues of(
      FlowDefinition flow,
      Element element,
      Catalog catalog,
      Predicate<String> hidden,
      Function<Element, String> identifier,
      BiFunction<String, String, Optional<String>> service) {
    SortedMap<String, String> values = new TreeMap<>(ElementSettings.of(element));
    values.put(SORT, element.sort().name());
    if (element.equals(flow.top())) {
      values.remove("name");
    }
    values.computeIfPresent("comments", (name, text) -> Strings.emptyToNull(Mark.without(text)));
    if (catalog.bundles().get(element.type()).size() > 1) {
      values.put(BUNDLE, Catalog.coordinates(element.json().get(BUNDLE)));
    }
    if (values.containsKey(TERMINATED)) {
      // NiFi does not terminate what is connected, whatever the file says.
      Set<String> connected =
          flow.parent(element).orElseThrow().children(Sort.CONNECTION).stream()
              .filter(it -> it.json().get("source").get("id").text().equals(element.identifier()))
              .flatMap(it -> it.json().get("selectedRelationships").items().stream())
              .map(Tree::text)
              .collect(toSet());
      values.compute(TERMINATED, (name, text) -> keeping(text, it -> !connected.contains(it)));
    }
    if (element.sort() == Sort.CONNECTION) {
      flow.destination(element).ifPresent(end -> values.put(DESTINATION, identifier.apply(end)));
    }
    element
        .properties()
        .forEach(
            (key, value) -> {
              if (element.sort() == Sort.GROUP) {
                values.put(PROPERTY + key, value);
              } else if (!value.equals(element.descriptor(key).defaultValue())
                  && (ParameterUse.isAlone(value) || !hidden.test(key))) {
                values.put(PROPERTY + key, service.apply(key, value).orElse(value));
              }
            });
    return new VisibleValues(values);
  }

  static String inside(String identifier) {
    return "the service " + identifier;
  }

  static String outside(String name) {
    return "the outside service " + name;
  }

  /** Whether the server's descriptors, or else the flow's own, call a property sensitive. */
  static boolean hides(FlowDefinition flow, Element element, String key) {
    return flow.target()
        .type(element.type())
        .map(type -> type.properties().get(key))
        .map(Descriptor::sensitive)
        .orElseGet(
            () -> element.json().get("propertyDescriptors").get(key).get("sensitive").is(true));
  }

  /** Not so the ports that NiFi finds on another server, until something is connected to them. */
  static boolean counts(FlowDefinition flow, Element element) {
    return flow.parent(element).filter(it -> it.sort() == Sort.REMOTE_GROUP).isEmpty()
        || flow.all(Sort.CONNECTION).stream()
            .flatMap(it -> Streams.concat(flow.source(it).stream(), flow.destination(it).stream()))
            .anyMatch(element::equals);
  }

  /** What a mark knows an element by: its identifier, and those of the groups below the top. */
  static String key(FlowDefinition flow, Element element, Function<Element, String> identifier) {
    StringBuilder path = new StringBuilder();
    for (Element it = element; !it.equals(flow.top()); it = flow.parent(it).orElseThrow()) {
      path.append(identifier.apply(it)).append('/');
    }
    return Digests.brief(path.toString());
  }

  /** The name of the value that a difference is about. */
  static String nameOf(Delta delta) {
    if (delta instanceof PropertyChanged property) {
      return PROPERTY + property.key();
    }
    return delta instanceof SettingChanged setting ? setting.field() : DESTINATION;
  }

  @Nullable String get(String name) {
    return values.get(name);
  }

  /** The other one if it is equal, as most are, so that it is held and digested once. */
  VisibleValues sharedWith(VisibleValues other) {
    return values.equals(other.values) ? other : this;
  }

  boolean differs(VisibleValues other, String name) {
    return !Objects.equals(get(name), other.get(name));
  }

  /** This reading with the other one's side of some differences. */
  VisibleValues taking(VisibleValues other, Collection<Delta> deltas) {
    if (deltas.isEmpty()) {
      return this;
    }
    SortedMap<String, String> merged = new TreeMap<>(values);
    for (Delta delta : deltas) {
      if (delta instanceof Added || delta instanceof Removed) {
        return other;
      }
      merged.compute(nameOf(delta), (name, old) -> other.get(name));
    }
    return new VisibleValues(merged);
  }

  /** This reading with only those relationships auto-terminated that are so in the other too. */
  VisibleValues terminatingOnlyAs(VisibleValues other) {
    SortedMap<String, String> fewer = new TreeMap<>(values);
    fewer.compute(TERMINATED, (name, text) -> keeping(text, items(other.get(name))::contains));
    return new VisibleValues(fewer);
  }

  private static @Nullable String keeping(@Nullable String list, Predicate<String> wanted) {
    return Strings.emptyToNull(items(list).stream().filter(wanted).collect(joining(", ")));
  }

  private static List<String> items(@Nullable String list) {
    return Splitter.on(", ").omitEmptyStrings().splitToList(Strings.nullToEmpty(list));
  }

  /** What a mark keeps of a component that the server has like this, and git with that digest. */
  Part asSeen(String given) {
    // Little else is changed on both sides, and a mark should stay short.
    boolean apart = TOLD_APART.contains(values.getOrDefault(SORT, ""));
    return new Part(given, digest(), null, apart ? ValuePrints.of(values) : "");
  }

  /** Whether a mark shows that nobody has edited the value that a difference is about. */
  boolean keeps(Delta delta, Part part) {
    return (delta instanceof PropertyChanged || delta instanceof SettingChanged)
        && ValuePrints.isKept(part.prints(), values, nameOf(delta));
  }

  /** Empty if the component is not there. */
  String digest() {
    return digest.get();
  }

  private String hash() {
    StringBuilder text = new StringBuilder();
    values.forEach(
        (name, value) ->
            text.append(name.length())
                .append(':')
                .append(name)
                .append(value.length())
                .append(':')
                .append(value));
    return values.isEmpty() ? "" : Digests.brief(text.toString());
  }

  /** The names, never the values. */
  @Override
  public String toString() {
    return values.keySet().toString();
  }
}
