package io.flowstamp.testkit;

import io.flowstamp.flow.Component;
import io.flowstamp.flow.Descriptor.Expressions;
import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.problem.Location;
import io.flowstamp.resolve.Change;
import io.flowstamp.resolve.Reference;
import io.flowstamp.resolve.Source;
import io.flowstamp.resolve.Source.Rank;
import io.flowstamp.testkit.Deployed.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.assertj.core.api.AbstractAssert;
import org.jspecify.annotations.Nullable;

/**
 * Assertions on one property or setting, as a deployment would deliver it. Secrets are compared,
 * and never shown.
 */
public final class PropertyAssert extends AbstractAssert<PropertyAssert, FlowUnderTest> {
  private final Component component;
  private final Value value;
  private final Source source;
  private final List<Reference> references;

  PropertyAssert(FlowUnderTest flow, Component component, Value value) {
    super(flow, PropertyAssert.class);
    this.component = component;
    this.value = value;
    Change change = value.change();
    Location written = Location.of(component.origin().file(), value.before().line());
    this.source =
        change == null ? new Source(Rank.TEMPLATE, "the template", written) : change.source();
    this.references = change == null ? List.of() : change.references();
  }

  /** Verifies the text that NiFi is given, with its expressions and parameters as they stand. */
  public PropertyAssert hasValue(String expected) {
    return verify(
        expected.equals(value.after()), "be " + quote(expected) + ", but it is " + shown());
  }

  /** Verifies that the property has no value. */
  public PropertyAssert isUnset() {
    return verify(value.after() == null, "be unset, but it is " + shown());
  }

  /** Verifies what sort of source won. */
  public PropertyAssert comesFrom(Rank rank) {
    return verify(
        source.rank() == rank, "come from " + rank + ", but it comes from " + source.rank());
  }

  /**
   * Verifies that a rule or key of this name, or a line in a file of this name, gave the value or a
   * part of it. What lost does not count.
   */
  public PropertyAssert comesFrom(String keyOrFile) {
    boolean found =
        fits(keyOrFile, source.label(), source.origin())
            || references.stream().anyMatch(r -> fits(keyOrFile, r.name(), r.origin()));
    return verify(found, "come from " + keyOrFile + ", but it does not");
  }

  private static boolean fits(String wanted, String key, @Nullable Location origin) {
    return key.equals(wanted)
        || (origin != null && ("/" + origin.file().replace('\\', '/')).endsWith("/" + wanted));
  }

  /** Verifies what NiFi makes of the value without a FlowFile. */
  public PropertyAssert evaluatesTo(String expected) {
    return evaluatesTo(expected, Map.of());
  }

  /**
   * Verifies what NiFi makes of the value for a FlowFile with these attributes, with the flow's
   * parameters, variables and deferred keys. An unset property gives its default, or else empty
   * text. Unless a descriptor denies it, the property is taken to support Expression Language.
   */
  public PropertyAssert evaluatesTo(String expected, Map<String, String> attributes) {
    Deployed flow = actual.deployed();
    Map<String, String> visible = flow.variables(component);
    visible.putAll(attributes);
    String text = value.after() == null ? value.descriptor().defaultValue() : value.after();
    boolean evaluated = value.descriptor().expressions() != Expressions.NOT_EVALUATED;
    String wanted = "evaluate to " + quote(expected) + ", but ";
    try {
      String result =
          flow.language()
              .evaluate(
                  Objects.requireNonNullElse(text, ""),
                  evaluated,
                  visible,
                  flow.parameters(component));
      return verify(
          result.equals(expected), wanted + "NiFi makes " + quote(result) + " of " + shown());
    } catch (IllegalArgumentException e) {
      return verify(
          false, wanted + "NiFi fails on " + shown() + (isSecret() ? "" : ": " + e.getMessage()));
    }
  }

  private boolean isSecret() {
    return value.descriptor().sensitive()
        || actual.deployed().namesSecret(String.valueOf(value.after()))
        || !Objects.equals(value.shown(), value.after());
  }

  private String quote(String text) {
    return isSecret() ? Secrets.MASK : '"' + text + '"';
  }

  private String shown() {
    String shown = value.shown();
    return shown == null ? "unset" : shown.equals(Secrets.MASK) ? shown : '"' + shown + '"';
  }

  private PropertyAssert verify(boolean holds, String what) {
    if (!holds) {
      List<String> reasons = new ArrayList<>(List.of("from " + source));
      references.forEach(reference -> reasons.add("read " + reference));
      Change change = value.change();
      if (change != null) {
        change.lost().forEach(loser -> reasons.add("over " + loser));
      }
      String subject = "expected " + component + " / " + value + " to ";
      failWithMessage("%s", actual.failure(subject + what, reasons).getMessage());
    }
    return this;
  }
}
