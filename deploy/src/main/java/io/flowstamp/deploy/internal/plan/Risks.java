package io.flowstamp.deploy.internal.plan;

import io.flowstamp.deploy.internal.plan.FlowPlan.Risk;
import io.flowstamp.deploy.internal.state.Resource;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.FlowDiff.Delta;
import io.flowstamp.nifi.internal.definition.FlowDiff.PropertyChanged;
import io.flowstamp.nifi.internal.definition.FlowDiff.Removed;
import io.flowstamp.nifi.internal.versions.NifiTarget;
import java.util.Optional;

/** Which changes cost a component what it remembers, such as the files that it has listed. */
final class Risks {
  private Risks() {}

  /** The risk in giving a property another value, which the cause tells of. */
  static Optional<Risk> ofProperty(FlowDefinition live, Element element, String key, String cause) {
    NifiTarget target = live.target();
    if (element.type().isEmpty() || !target.clearsState(element.type(), key)) {
      return Optional.empty();
    }
    String verb = target.knowsStateOf(element.type()) ? "would" : "may";
    return Optional.of(
        new Risk(
            Resource.of(element), live.label(element), cause + " " + verb + " clear its state"));
  }

  /** The risk in one of the differences that a run would apply. */
  static Optional<Risk> of(FlowDefinition live, Delta delta) {
    if (delta instanceof PropertyChanged it) {
      return ofProperty(live, it.before(), it.key(), "a new value of " + it.key());
    }
    Element element = delta.element();
    return delta instanceof Removed
            && !element.type().isEmpty()
            && live.target().isStateful(element.type())
        ? Optional.of(
            new Risk(
                Resource.of(element),
                live.label(element),
                "removing it, or giving it another type or group, would lose its state"))
        : Optional.empty();
  }
}
