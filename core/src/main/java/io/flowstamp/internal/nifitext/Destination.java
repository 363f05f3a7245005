package io.flowstamp.internal.nifitext;

import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Descriptor.Expressions;
import io.flowstamp.flow.Group;
import java.util.function.Predicate;

/**
 * What a value needs to know of the place that it goes to.
 *
 * @param readsParameters whether NiFi replaces {@code #{…}} there; it does not in a parameter
 * @param attributes the FlowFile attributes that other processors of the flow set
 */
public record Destination(
    Descriptor descriptor, Group group, boolean readsParameters, Predicate<String> attributes) {
  /** Whether NiFi evaluates Expression Language there. */
  public Expressions expressions() {
    return descriptor.expressions();
  }
}
