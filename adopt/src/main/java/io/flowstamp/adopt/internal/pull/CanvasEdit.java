package io.flowstamp.adopt.internal.pull;

import io.flowstamp.deploy.internal.plan.Drift;
import io.flowstamp.deploy.internal.plan.LiveComparison;
import io.flowstamp.deploy.internal.plan.PlanText;
import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDiff.Delta;
import io.flowstamp.nifi.internal.definition.FlowDiff.ParameterChanged;
import io.flowstamp.nifi.internal.definition.FlowDiff.PropertyChanged;
import io.flowstamp.nifi.internal.definition.FlowDiff.Removed;
import io.flowstamp.nifi.internal.definition.FlowDiff.Rerouted;
import io.flowstamp.nifi.internal.definition.FlowDiff.SettingChanged;
import io.flowstamp.nifi.internal.definition.FlowDiff.Values;
import io.flowstamp.nifi.internal.definition.Pairing;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thing that people did on the canvas. A {@link Drift} tells what a deployment would do, which
 * is the opposite, so this turns each difference round once.
 *
 * @param live the element on the canvas; for one that was deleted, the stamped one
 * @param stamped the element as git gives it; for one that was created, the live one
 * @param key that of the property, setting or parameter; else empty
 * @param was the value as git gives it
 * @param is the value on the canvas
 */
record CanvasEdit(
    Delta delta,
    Act act,
    Element live,
    Element stamped,
    String key,
    @Nullable String was,
    @Nullable String is) {

  /** What was done. */
  enum Act {
    CREATED,
    DELETED,
    REROUTED,
    PROPERTY,
    SETTING,
    PARAMETER
  }

  /** Turns round a difference that leads from the canvas to git. */
  static CanvasEdit of(Delta delta) {
    Element element = delta.element();
    if (delta instanceof PropertyChanged it) {
      return of(it, Act.PROPERTY, it.before(), it.key(), it.values());
    } else if (delta instanceof SettingChanged it) {
      return of(it, Act.SETTING, it.before(), it.field(), it.values());
    } else if (delta instanceof ParameterChanged it) {
      return of(it, Act.PARAMETER, it.before(), it.name(), it.values());
    } else if (delta instanceof Rerouted it) {
      return new CanvasEdit(it, Act.REROUTED, it.before(), element, "", null, null);
    }
    return new CanvasEdit(
        delta,
        delta instanceof Removed ? Act.CREATED : Act.DELETED,
        element,
        element,
        "",
        null,
        null);
  }

  private static CanvasEdit of(Delta delta, Act act, Element live, String key, Values values) {
    return new CanvasEdit(delta, act, live, delta.element(), key, values.to(), values.from());
  }

  /** Equal for the edits of one value, whichever stamping they were compared with. */
  Object spot() {
    return List.of(act, act == Act.DELETED ? stamped.identifier() : live, key);
  }

  boolean isRenaming() {
    return act == Act.SETTING && key.equals("name");
  }

  /** The element and the key, as messages name them. */
  String place(Pairing flows) {
    String label = act == Act.CREATED ? flows.before().label(live) : flows.after().label(stamped);
    return key.isEmpty() ? label : label + " / " + key;
  }

  /** One line about it, with no secret. */
  String describe(LiveComparison comparison) {
    return act == Act.PARAMETER
        ? stamped + ", " + key + ": now " + shown()
        : PlanText.asEdit(comparison, delta);
  }

  /** The value on the canvas, as a report may show it. */
  String shown() {
    return is == null ? "unset" : '"' + Secrets.shown(key, is) + '"';
  }

  /** Never the values, which may be secrets. */
  @Override
  public String toString() {
    return act + " " + live + " " + key;
  }
}
