package io.flowstamp.nifi.internal.versions;

import com.google.common.collect.Sets;
import io.flowstamp.flow.Component;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Property;
import io.flowstamp.internal.rules.TypeKnowledge;
import io.flowstamp.nifi.internal.types.ComponentType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Tells the resolver what rules and feed entries mean in one flow.
 *
 * @param target the NiFi that is to run the flow
 * @param source the NiFi whose keys the flow holds
 * @param listsAll whether the flow lists each property that its NiFi has, and stays with that NiFi
 * @param parameters describes a parameter that a rule adds, by the properties that use it
 */
public record FlowKnowledge(
    NifiTarget target, NifiTarget source, boolean listsAll, Function<String, Descriptor> parameters)
    implements TypeKnowledge {
  @Override
  public Descriptor describeAdded(Component component, String key) {
    if (component.role() == Component.Role.PARAMETERS) {
      return parameters.apply(key);
    }
    return target
        .type(component.type())
        .map(type -> type.dynamic(key))
        .orElseGet(() -> Descriptor.named(key));
  }

  @Override
  public List<Descriptor> meant(Component component, String typedName) {
    List<Descriptor> meant = new ArrayList<>();
    for (PropertyIdentity property : target.properties(component.type(), typedName)) {
      held(component, property).or(() -> toAdd(component.type(), property)).ifPresent(meant::add);
    }
    return meant;
  }

  @Override
  public Set<String> names(Component component) {
    return Sets.filter(
        target.propertyNames(component.type()), name -> !meant(component, name).isEmpty());
  }

  // Where a file has two of its names, the import keeps the value of the former.
  private Optional<Descriptor> held(Component component, PropertyIdentity property) {
    List<Descriptor> held =
        component.properties().stream()
            .map(Property::descriptor)
            .filter(own -> target.currentKey(component.type(), own.name()).equals(property.name()))
            .toList();
    return held.stream()
        .filter(own -> !own.name().equals(property.name()))
        .findFirst()
        .or(() -> held.stream().findFirst());
  }

  // The key of the flow's own NiFi suits every later one, which migrates it with the rest.
  private Optional<Descriptor> toAdd(String type, PropertyIdentity property) {
    if (listsAll || target.type(type).isPresent() || target.strands(type, property.name())) {
      return Optional.empty();
    }
    return source
        .property(type, property.name())
        .filter(PropertyIdentity::declared)
        .or(() -> Optional.of(property).filter(PropertyIdentity::declared))
        .map(known -> Descriptor.named(known.name()).withSensitive(known.sensitive()));
  }

  @Override
  public boolean takesDynamic(Component component) {
    return component.setsAttributes()
        || (target.knows(component.type()) && target.takesDynamic(component.type()));
  }

  @Override
  public Optional<Boolean> hidesDynamic(Component component) {
    return target
        .type(component.type())
        .map(type -> type.has(ComponentType.Trait.SENSITIVE_DYNAMIC));
  }

  @Override
  public List<String> strangeKeys(Component component) {
    String type = component.type();
    ComponentType described = target.type(type).orElse(null);
    if (described == null || target.takesDynamic(type)) {
      return List.of();
    }
    return component.properties().stream()
        .filter(held -> held.value() != null && held.descriptor().dynamic())
        .map(Property::key)
        .filter(key -> target.property(type, key).isEmpty())
        .toList();
  }
}
