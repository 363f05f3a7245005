package io.flowstamp.adopt.internal.pull;

import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Pairing;
import io.flowstamp.nifi.internal.definition.Sort;
import java.util.Optional;

/**
 * The way from the canvas to the template, which leads through the stamped flow.
 *
 * @param deployed from the canvas to the stamped flow
 * @param stamping from the template to the stamped flow
 */
record Counterparts(Pairing deployed, Pairing stamping) {
  static Counterparts of(FlowDefinition template, Pairing deployed) {
    return new Counterparts(deployed, Pairing.of(template, deployed.after()));
  }

  FlowDefinition template() {
    return stamping.before();
  }

  FlowDefinition live() {
    return deployed.before();
  }

  /** What the template has for an element of the stamped flow. */
  Optional<Element> ofStamped(Element stamped) {
    if (stamped.sort() != Sort.PARAMETER_CONTEXT) {
      return stamping.before(stamped);
    }
    // Stamping may put the feed's name before that of a context, and may add a context that
    // inherits from it, which the pairing would take for it.
    String name = stamped.name().replaceFirst(" \\([^()]*\\)$", "");
    return template().all(Sort.PARAMETER_CONTEXT).stream()
        .filter(
            it ->
                stamped.name().equals(it.name())
                    || name.equals(it.name())
                    || name.endsWith(" - " + it.name()))
        .findFirst()
        .or(() -> stamping.before(stamped).filter(it -> it.name().contains("${")));
  }

  /** What the template has for an element on the canvas. */
  Optional<Element> ofLive(Element live) {
    return deployed.after(live).flatMap(this::ofStamped);
  }

  /** The identifier that an element on the canvas has, or gets, in the template. */
  String identifier(Element live) {
    return ofLive(live).orElse(live).identifier();
  }

  /** The template's key for a property of the stamped flow, which conversion may have renamed. */
  String key(Element inTemplate, String key) {
    var target = template().target();
    String current = target.currentKey(inTemplate.type(), key);
    var keys = inTemplate.json().get("properties").fields().keySet();
    return keys.contains(key)
        ? key
        : keys.stream()
            .filter(it -> target.currentKey(inTemplate.type(), it).equals(current))
            .findFirst()
            .orElse(key);
  }
}
