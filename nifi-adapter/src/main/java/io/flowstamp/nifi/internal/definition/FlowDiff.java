package io.flowstamp.nifi.internal.definition;

import com.google.common.base.Strings;
import com.google.common.collect.Sets;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Property;
import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.nifi.internal.versions.NifiTarget;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What would turn one flow into another. It compares meaning: not identifiers, order, defaults that
 * are spelt out, former names of properties, or what happens to be running.
 *
 * @param pairing the two flows, and which of their elements are counterparts
 * @param changes what was removed, then the rest in the order of the second flow
 */
public record FlowDiff(Pairing pairing, List<Delta> changes) {
  /** One difference. */
  public sealed interface Delta {
    /** What it is about: an element of the second flow, unless it was removed. */
    Element element();
  }

  /** An element without a counterpart in the first flow; each within a new group is listed too. */
  public record Added(Element element) implements Delta {}

  /** An element without a counterpart in the second flow. */
  public record Removed(Element element) implements Delta {}

  /** A property, under its key in the second flow, or a variable of a group. */
  public record PropertyChanged(Element before, Element element, String key, Values values)
      implements Delta {}

  /** One of the {@link ElementSettings}, such as {@code name} or {@code schedulingPeriod}. */
  public record SettingChanged(Element before, Element element, String field, Values values)
      implements Delta {}

  /** A parameter that came or went, or has another value or sensitivity. */
  public record ParameterChanged(Element before, Element element, String name, Values values)
      implements Delta {}

  /** A connection with another source or destination. */
  public record Rerouted(Element before, Element element) implements Delta {}

  /** An element with another position, size, style or bends. */
  public record Moved(Element before, Element element) {}

  /** A value as each flow spells it, or null for none. A download has none for a secret. */
  public record Values(@Nullable String from, @Nullable String to, boolean sensitive) {
    /** Never the values, which may be secrets. */
    @Override
    public String toString() {
      return Secrets.MASK;
    }
  }

  /** Compares two versions of a flow. */
  public static FlowDiff of(FlowDefinition before, FlowDefinition after) {
    return of(Pairing.of(before, after));
  }

  /** Compares the flows of a pairing. */
  public static FlowDiff of(Pairing pairing) {
    FlowDiff diff = new FlowDiff(pairing, new ArrayList<>());
    pairing.before().elements().stream()
        .filter(old -> pairing.after(old).isEmpty())
        .forEach(old -> diff.changes.add(new Removed(old)));
    for (Element now : pairing.after().elements()) {
      pairing
          .before(now)
          .ifPresentOrElse(old -> diff.compare(old, now), () -> diff.changes.add(new Added(now)));
    }
    return new FlowDiff(pairing, List.copyOf(diff.changes));
  }

  /** What only looks different. */
  public List<Moved> layout() {
    return pairing.after().elements().stream()
        .flatMap(now -> pairing.before(now).map(old -> new Moved(old, now)).stream())
        .filter(
            it -> !ElementSettings.layout(it.before()).equals(ElementSettings.layout(it.element())))
        .toList();
  }

  private void compare(Element old, Element now) {
    Map<String, String> from = ElementSettings.of(old);
    Map<String, String> to = ElementSettings.of(now);
    for (String field :
        from.equals(to)
            ? Set.<String>of()
            : new TreeSet<>(Sets.union(from.keySet(), to.keySet()))) {
      if (!Objects.equals(from.get(field), to.get(field)) && !onlyRenamed(old, now, field)) {
        changes.add(
            new SettingChanged(
                old,
                now,
                field,
                new Values(from.get(field), to.get(field), Secrets.readsAsSecret(field))));
      }
    }
    if (now.sort() == Sort.CONNECTION
        && !(sameEnd(old, now, FlowDefinition::source)
            && sameEnd(old, now, FlowDefinition::destination))) {
      changes.add(new Rerouted(old, now));
    }
    properties(old, now);
  }

  private boolean onlyRenamed(Element old, Element now, String field) {
    return field.endsWith("Relationships")
        && relationships(pairing.before(), old, field)
            .equals(relationships(pairing.after(), now, field));
  }

  private Set<String> relationships(FlowDefinition flow, Element element, String field) {
    String type =
        element.sort() == Sort.CONNECTION
            ? flow.source(element).map(Element::type).orElse("")
            : element.type();
    return element.json().get(field).items().stream()
        .flatMap(name -> pairing.after().target().currentRelationships(type, name.text()).stream())
        .collect(Collectors.toSet());
  }

  private boolean sameEnd(
      Element old, Element now, BiFunction<FlowDefinition, Element, Optional<Element>> end) {
    return same(end.apply(pairing.before(), old), end.apply(pairing.after(), now));
  }

  private boolean same(Optional<Element> old, Optional<Element> now) {
    return old.isPresent() == now.isPresent() && old.flatMap(pairing::after).equals(now);
  }

  private void properties(Element old, Element now) {
    Map<String, Property> from = byName(old);
    Map<String, Property> to = byName(now);
    for (String name : Sets.union(to.keySet(), from.keySet())) {
      Property unset =
          new Property(
              Objects.requireNonNull(to.getOrDefault(name, from.get(name))).descriptor(), null, 0);
      Property was = from.getOrDefault(name, unset);
      Property is = to.getOrDefault(name, unset);
      Values values =
          new Values(
              was.value(), is.value(), was.descriptor().sensitive() || is.descriptor().sensitive());
      if (now.sort() != Sort.PARAMETER_CONTEXT) {
        if (!sameValue(old, was, now, is)) {
          changes.add(new PropertyChanged(old, now, is.key(), values));
        }
      } else if (from.containsKey(name) != to.containsKey(name)
          || was.descriptor().sensitive() != is.descriptor().sensitive()
          || !Objects.equals(was.value(), is.value())) {
        changes.add(new ParameterChanged(old, now, name, values));
      }
    }
  }

  private Map<String, Property> byName(Element element) {
    Map<String, Property> all = new LinkedHashMap<>();
    if (element.sort() != Sort.GROUP && element.component() != null) {
      NifiTarget target = pairing.after().target();
      for (Property property : element.component().properties()) {
        all.merge(
            target.currentKey(element.type(), property.key()),
            property,
            (one, other) -> one.value() == null ? other : one);
      }
    } else {
      element
          .properties()
          .forEach((key, value) -> all.put(key, new Property(Descriptor.named(key), value, 0)));
    }
    return all;
  }

  // Often only one of the two files tells the default.
  private static @Nullable String effective(Property property, Property other) {
    String fallback = property.descriptor().defaultValue();
    return property.value() != null
        ? property.value()
        : fallback != null ? fallback : other.descriptor().defaultValue();
  }

  /** Whether a property means the same in two counterparts, with defaults and services' ids. */
  public boolean sameValue(Element old, Property before, Element now, Property after) {
    String from = effective(before, after);
    String to = effective(after, before);
    Optional<Element> was = pairing.before().service(old, Strings.nullToEmpty(from));
    Optional<Element> is = pairing.after().service(now, Strings.nullToEmpty(to));
    return (was.isPresent() && is.isPresent()) ? same(was, is) : Objects.equals(from, to);
  }
}
