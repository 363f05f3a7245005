package io.flowstamp.flow;

import org.jspecify.annotations.Nullable;

/**
 * A property of a component.
 *
 * @param descriptor its name and what else is known of it
 * @param value its value in the template, or null if it is unset or only declared
 * @param line the line of that value in the flow's file, or 0
 */
public record Property(Descriptor descriptor, @Nullable String value, int line) {
  /** Its key in the flow. */
  public String key() {
    return descriptor.name();
  }

  /** The key, never the value. */
  @Override
  public String toString() {
    return key();
  }
}
