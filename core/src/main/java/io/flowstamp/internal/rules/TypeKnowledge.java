package io.flowstamp.internal.rules;

import io.flowstamp.flow.Component;
import io.flowstamp.flow.Descriptor;

/** What is known of components beyond the properties that they list. */
public interface TypeKnowledge {
  /** Knows nothing but names. */
  TypeKnowledge NONE = (component, key) -> Descriptor.named(key);

  /** Describes a dynamic property that a rule adds. */
  Descriptor describeAdded(Component component, String key);
}
