package io.flowstamp.resolve;

import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Descriptor.Expressions;
import io.flowstamp.flow.Group;
import java.util.function.Predicate;

/**
 * What evaluating a value needs to know of the place that it goes to.
 *
 * @param readsParameters whether NiFi replaces {@code #{…}} there; it does not in a parameter
 * @param attributes the FlowFile attributes that other processors of the flow set
 */
record Target(
    Descriptor descriptor, Group group, boolean readsParameters, Predicate<String> attributes) {
  Expressions expressions() {
    return descriptor.expressions();
  }
}
