package io.flowstamp.deploy.internal.drift;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Streams;
import io.flowstamp.deploy.internal.record.Digests;
import io.flowstamp.deploy.internal.record.Marks;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Setting;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.ElementSettings;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.FlowDiff.Added;
import io.flowstamp.nifi.internal.definition.FlowDiff.Delta;
import io.flowstamp.nifi.internal.definition.FlowDiff.PropertyChanged;
import io.flowstamp.nifi.internal.definition.FlowDiff.Removed;
import io.flowstamp.nifi.internal.definition.FlowDiff.SettingChanged;
import io.flowstamp.nifi.internal.definition.Relationships;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.nifi.internal.expression.ParameterUse;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The values of one component that a download shows, in the form that the record keeps. It is equal
 * for a file and for its download, unless NiFi rewrites the component. A change to this form makes
 * components that git changes in the same run look edited, so it is part of the record's format.
 */
public final class VisibleValues {
  /** That of a component which is not there. */
  static final VisibleValues NONE = new VisibleValues(ImmutableSortedMap.of());

  /** The name of a difference in the bundle, which is none of these values. */
  public static final String BUNDLE = "bundle";

  private static final String SORT = "sort";

  /** How the name of a property starts. */
  public static final String PROPERTY = "property ";

  static final String DESTINATION = "destination";
  static final String TERMINATED = Setting.AUTO_TERMINATE.field();

  /** By the name of the setting, or by that of the property after {@code property}. */
  private final SortedMap<String, String> values;

  private VisibleValues(SortedMap<String, String> values) {
    this.values = values;
  }

  static VisibleValues ofLive(FlowDefinition flow, Element element, Predicate<String> secret) {
    return of(
        flow,
        element,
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
      Predicate<String> hidden,
      Function<Element, String> identifier,
      BiFunction<String, String, Optional<String>> service) {
    SortedMap<String, String> values = new TreeMap<>(ElementSettings.of(element));
    values.put(SORT, element.sort().name());
    if (element.equals(flow.top())) {
      values.remove("name");
    }
    values.computeIfPresent("comments", (name, text) -> Strings.emptyToNull(Marks.without(text)));

    if (values.containsKey(TERMINATED)) {
      // NiFi does not terminate what is connected, whatever the file says.
      Set<String> connected = Relationships.connected(flow, element);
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

  /** What the record knows an element by: its identifier, and those of the groups below the top. */
  public static String key(
      FlowDefinition flow, Element element, Function<Element, String> identifier) {
    StringBuilder path = new StringBuilder();
    for (Element it = element; !it.equals(flow.top()); it = flow.parent(it).orElseThrow()) {
      path.append(identifier.apply(it)).append('/');
    }
    return Digests.brief(path.toString());
  }

  /** The name of the value that a difference is about. */
  public static String nameOf(Delta delta) {
    if (delta instanceof PropertyChanged property) {
      return PROPERTY + property.key();
    }
    return delta instanceof SettingChanged setting ? setting.field() : DESTINATION;
  }

  /** All of them, by name; none if the component is not there. */
  public Map<String, String> all() {
    return Collections.unmodifiableMap(values);
  }

  @Nullable String get(String name) {
    return values.get(name);
  }

  /** The other one if it is equal, as most are, so that it is held once. */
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

  /** The relationships that are auto-terminated in both of two readings. */
  static @Nullable String terminatedInBoth(Map<String, String> one, Map<String, String> other) {
    return keeping(one.get(TERMINATED), items(other.get(TERMINATED))::contains);
  }

  private static @Nullable String keeping(@Nullable String list, Predicate<String> wanted) {
    return Strings.emptyToNull(items(list).stream().filter(wanted).collect(joining(", ")));
  }

  static List<String> items(@Nullable String list) {
    return Splitter.on(", ").omitEmptyStrings().splitToList(Strings.nullToEmpty(list));
  }

  /** The names, never the values. */
  @Override
  public String toString() {
    return values.keySet().toString();
  }
}
