package io.flowstamp.internal.kylo;

import io.flowstamp.internal.tree.Tree;
import io.flowstamp.problem.Location;

/**
 * One entry of the {@code properties} of a feed or of a Kylo template: a value for one property.
 *
 * @param fields the entry as Kylo writes it
 * @param origin where it stands
 */
public record PropertyEntry(Tree fields, Location origin) {
  /** The name of the processor. */
  public String processorName() {
    return fields.get("processorName").text();
  }

  /** The name of the property. */
  public String key() {
    return fields.get("key").text();
  }

  /** Template text; empty unsets the property. */
  public String value() {
    return fields.get("value").render();
  }

  /** What the exporting server knew of the property. */
  public Tree descriptor() {
    return fields.get("propertyDescriptor");
  }

  /** Whether the value is the id of a controller service on the server that exported it. */
  public boolean holdsForeignId() {
    return !descriptor().get("identifiesControllerService").text().isEmpty()
        && !descriptor().get("identifiesControllerService").is(false);
  }

  /** The processor and property, never the value. */
  @Override
  public String toString() {
    return processorName() + " / " + key();
  }
}
