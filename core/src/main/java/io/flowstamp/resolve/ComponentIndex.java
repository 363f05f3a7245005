package io.flowstamp.resolve;

import io.flowstamp.flow.Component;
import io.flowstamp.flow.Component.Role;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Group;
import io.flowstamp.flow.Property;
import io.flowstamp.internal.kylo.PropertyEntry;
import io.flowstamp.internal.rules.Selector;
import io.flowstamp.internal.rules.Spelling;
import io.flowstamp.internal.rules.TypeKnowledge;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The components of a flow, and what can be known of them before any configuration. */
final class ComponentIndex {
  /** A property of the component with this index. */
  record Place(int component, String key) {}

  final List<Component> components;
  final List<Integer> inputs = new ArrayList<>();

  private final TypeKnowledge types;
  private final List<List<Selector>> selectors = new ArrayList<>();
  private final Map<String, List<Integer>> processorsByName = new HashMap<>();
  private final IdentityHashMap<Group, List<Component>> services = new IdentityHashMap<>();
  private final List<Component> outsideServices = new ArrayList<>();
  private final Set<String> attributes = new HashSet<>();
  private final Map<Place, PropertyEntry> registered = new HashMap<>();

  ComponentIndex(List<Component> components, List<PropertyEntry> registered, TypeKnowledge types) {
    this.components = List.copyOf(components);
    this.types = types;
    for (Component component : components) {
      index(component, selectors.size());
      selectors.add(Selector.of(component));
    }
    for (PropertyEntry entry : registered) {
      places(entry).forEach(place -> this.registered.put(place, entry));
    }
  }

  private void index(Component component, int index) {
    if (component.role().isProcessor()) {
      processorsByName
          .computeIfAbsent(Spelling.of(component.name()), name -> new ArrayList<>())
          .add(index);
    }
    if (component.role() == Role.INPUT && !component.simpleType().equals("TriggerCleanup")) {
      inputs.add(index);
    } else if (component.role() == Role.SERVICE) {
      services.computeIfAbsent(component.group(), group -> new ArrayList<>()).add(component);
    } else if (component.role() == Role.OUTSIDE_SERVICE) {
      outsideServices.add(component);
    }
    if (component.setsAttributes()) {
      for (Property property : component.properties()) {
        attributes.add(property.key());
      }
    }
  }

  List<Selector> selectors(int component) {
    return selectors.get(component);
  }

  @Nullable PropertyEntry registered(Place place) {
    return registered.isEmpty() ? null : registered.get(place);
  }

  Descriptor added(Component component, String key) {
    Descriptor descriptor = types.describeAdded(component, key).withDynamic(true);
    return component.setsAttributes() ? descriptor.withExpressions(true) : descriptor;
  }

  /** Whether the flow sets an attribute, and this component is not the one that does. */
  Predicate<String> attributesSeenBy(Component component) {
    return name ->
        attributes.contains(name)
            && !(component.setsAttributes() && component.property(name).isPresent());
  }

  /** The services of the component's group, of each group around it, and from outside. */
  List<List<Component>> servicesSeenFrom(Component component) {
    List<List<Component>> scopes = new ArrayList<>();
    for (Group group = component.group(); group != null; group = group.parent()) {
      scopes.add(services.getOrDefault(group, List.of()));
    }
    scopes.add(outsideServices);
    return scopes;
  }

  List<Integer> processorsNamed(String name) {
    return processorsByName.getOrDefault(Spelling.of(name), List.of());
  }

  /**
   * The properties that an entry means. Its group and type only settle ties, as they may be stale.
   */
  List<Place> places(PropertyEntry entry) {
    List<Place> places = new ArrayList<>();
    for (int index : processorsNamed(entry.processorName())) {
      for (Property property : properties(components.get(index), entry.key())) {
        places.add(new Place(index, property.key()));
      }
    }
    String group = Spelling.of(entry.fields().get("processGroupName").text());
    String type = entry.fields().get("processorType").text();
    boolean top = group.equals("nifi_flow");
    narrow(
        places,
        c -> Spelling.of(c.group().name()).equals(group) || (top && c.group().parent() == null));
    narrow(places, c -> c.type().equals(type) || c.simpleType().equalsIgnoreCase(type));
    narrow(places, c -> c.name().equals(entry.processorName()));
    return places;
  }

  private static List<Property> properties(Component component, String key) {
    return component
        .property(key)
        .map(List::of)
        .orElseGet(() -> Spelling.match(key, component.properties()));
  }

  private void narrow(List<Place> places, Predicate<Component> fits) {
    if (places.stream().anyMatch(place -> fits.test(components.get(place.component())))) {
      places.removeIf(place -> !fits.test(components.get(place.component())));
    }
  }
}
