package io.flowstamp.adopt.internal.pull;

import io.flowstamp.adopt.internal.text.PlainSecrets;
import io.flowstamp.deploy.internal.drift.Drift;
import io.flowstamp.deploy.internal.drift.DriftText;
import io.flowstamp.deploy.internal.drift.LiveComparison;
import io.flowstamp.deploy.internal.drift.VisibleValues;
import io.flowstamp.deploy.internal.state.Parameter;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.FlowDiff.Delta;
import io.flowstamp.nifi.internal.definition.FlowDiff.ParameterChanged;
import io.flowstamp.nifi.internal.definition.FlowDiff.PropertyChanged;
import io.flowstamp.nifi.internal.definition.FlowDiff.Removed;
import io.flowstamp.nifi.internal.definition.FlowDiff.Rerouted;
import io.flowstamp.nifi.internal.definition.FlowDiff.SettingChanged;
import io.flowstamp.nifi.internal.definition.FlowDiff.Values;
import io.flowstamp.nifi.internal.definition.Pairing;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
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
    /** Moved into another group. */
    REGROUPED,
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

  /** The move of an element into another group. */
  static CanvasEdit regrouped(Element live, Element stamped) {
    return new CanvasEdit(new Removed(live), Act.REGROUPED, live, stamped, "", null, null);
  }

  /** Equal for the edits of one value, whichever stamping they were compared with. */
  Object spot() {
    return List.of(
        act == Act.REGROUPED ? Act.CREATED : act,
        act == Act.DELETED ? stamped.identifier() : live,
        key);
  }

  boolean isRenaming() {
    return act == Act.SETTING && key.equals("name");
  }

  /** The element and the key, as messages name them. */
  String place(Pairing flows) {
    String label = act == Act.CREATED ? flows.before().label(live) : flows.after().label(stamped);
    return PlainSecrets.masked(key.isEmpty() ? label : label + " / " + key);
  }

  /** The error that it was not written, for this reason. */
  Problem refusal(Pairing flows, String why) {
    return Problem.of(Kind.NOT_PULLED, place(flows), why);
  }

  /** One line about it, with no secret. */
  String describe(Drift drift) {
    LiveComparison comparison = drift.comparison();
    FlowDefinition canvas = comparison.live();
    if (act == Act.REGROUPED) {
      return PlainSecrets.masked(
          "moved %s into %s"
              .formatted(
                  comparison.wanted().flow().label(stamped), canvas.parent(live).orElseThrow()));
    }
    boolean compared =
        act == Act.CREATED
            || act == Act.DELETED
            || comparison.diff().pairing().after(live).isPresent();
    return PlainSecrets.masked(
        compared && act != Act.PARAMETER
            ? DriftText.asEdit(drift, delta)
            : canvas.label(live)
                + (key.isEmpty() ? ": rerouted" : ", " + key + ": now " + shown(drift)));
  }

  /** The value on the canvas, as a report may show it. */
  String shown(Drift drift) {
    String field = act == Act.SETTING ? key : VisibleValues.PROPERTY + key;
    String shown =
        act == Act.PARAMETER
            ? DriftText.onServer(drift.comparison().wanted().masks().get(), held(), was)
            : drift.shown().onServer(live, field, is);
    return shown == null ? "unset" : '"' + PlainSecrets.masked(shown) + '"';
  }

  /** The edited parameter, as the canvas has it. */
  Parameter held() {
    return new Parameter(key, is, false, live.parameter(key).get("description").text(), null);
  }

  /** Never the values, which may be secrets. */
  @Override
  public String toString() {
    return act + " " + live + " " + key;
  }
}
