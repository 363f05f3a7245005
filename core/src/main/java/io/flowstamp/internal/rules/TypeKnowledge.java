package io.flowstamp.internal.rules;

import io.flowstamp.flow.Component;
import io.flowstamp.flow.Descriptor;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What is known of components beyond the properties that they list. */
public interface TypeKnowledge {
  /** Knows nothing but names. */
  TypeKnowledge NONE = (component, key) -> Descriptor.named(key);

  /** Describes a dynamic property that a rule adds. */
  Descriptor describeAdded(Component component, String key);

  /**
   * The properties that a name means which the component does not list, as one of another NiFi may.
   * Each has the key that the component holds it under, or else the key to add.
   */
  default List<Descriptor> meant(Component component, String typedName) {
    return List.of();
  }

  /** All the names of the properties that {@link #meant} can find. */
  default Set<String> names(Component component) {
    return Set.of();
  }

  /** Whether the type is known to take dynamic properties. */
  default boolean takesDynamic(Component component) {
    return false;
  }

  /** Whether a dynamic property can be sensitive; empty if nothing tells. */
  default Optional<Boolean> hidesDynamic(Component component) {
    return Optional.empty();
  }

  /** The keys that a component holds, which its descriptors lack and which cannot be dynamic. */
  default List<String> strangeKeys(Component component) {
    return List.of();
  }
}
