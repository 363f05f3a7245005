package io.flowstamp.resolve;

import io.flowstamp.flow.Component;
import io.flowstamp.flow.Property;
import io.flowstamp.flow.Setting;
import io.flowstamp.internal.nifitext.TypedText;
import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What one property or setting becomes, and why. */
public final class Change {
  private static final String ONLY_A_NAME = "\\$\\$?\\{(config|metadata)\\.[\\w.-]+}";

  /** All but the value, so that the feeds that differ only in that can share it. */
  record Reason(
      Site site,
      Source source,
      List<Source> lost,
      List<Reference> references,
      List<Deferred> deferred,
      List<Problem> problems,
      boolean secret,
      boolean feedSpecific) {}

  private final Reason reason;
  private final @Nullable String after;

  private final boolean effective;

  Change(Reason reason, @Nullable String after) {
    this.reason = reason;
    this.after = after;
    this.effective = !Objects.equals(reason.site().property().value(), after);
  }

  /** Another value for the same reasons. */
  Change withAfter(String other) {
    return new Change(reason, other);
  }

  /** This change, unless it or all before it are past a limit. */
  Change chargedTo(Budget budget) {
    for (int i = 0; i < problems().size(); i++) {
      if (problems().get(i).kind() == Kind.LIMIT_EXCEEDED) {
        throw new FlowstampException(List.of(problems().get(i)));
      }
    }
    for (int i = 0; i < deferred().size(); i++) {
      budget.spend(Objects.toString(deferred().get(i).value(), "").length());
    }
    budget.spend(after == null ? 0 : after.length());
    return this;
  }

  Reason reason() {
    return reason;
  }

  /** The component that has the property. */
  public Component component() {
    return reason.site().component();
  }

  /** The property as the template has it; a setting appears as one named like {@code @enabled}. */
  public Property property() {
    return reason.site().property();
  }

  /** The property's key. */
  public String key() {
    return property().key();
  }

  /** The setting, if this is one and not a property. */
  public @Nullable Setting setting() {
    return reason.site().setting();
  }

  /** The value to write, which may be a secret; null unsets the property. */
  public @Nullable String after() {
    return after;
  }

  /** The template's value as a report may show it. */
  public @Nullable String shownBefore() {
    return shown(property());
  }

  /** The new value as a report may show it. */
  public @Nullable String shownAfter() {
    if (!isEffective()) {
      return shownBefore();
    }
    return reason.secret() && after != null ? Secrets.MASK : after;
  }

  /** A template's value as a report may show it. */
  public static @Nullable String shown(Property property) {
    String value = property.value();
    if (value == null || value.isEmpty()) {
      return value;
    }
    boolean hidden =
        property.descriptor().sensitive()
            ? !TypedText.isReference(value) && !value.matches(ONLY_A_NAME)
            : Secrets.hasSecretDefault(value);
    return hidden ? Secrets.MASK : value;
  }

  /** Whether the value differs from the template's. */
  public boolean isEffective() {
    return effective;
  }

  /** Whether the value is a secret, or would have been. */
  public boolean isSecret() {
    return reason.secret();
  }

  /** Whether the property is unset because its secret was withheld. */
  public boolean isWithheld() {
    return reason.secret() && after == null;
  }

  /** Whether the value draws on the feed, or on a layer of its own or of its category. */
  public boolean isFeedSpecific() {
    return reason.feedSpecific();
  }

  /** Who gave the value. */
  public Source source() {
    return reason.source();
  }

  /** Who else offered one, highest first. */
  public List<Source> lost() {
    return reason.lost();
  }

  /** The names that the value read, directly or not. */
  public List<Reference> references() {
    return reason.references();
  }

  /** The keys that the value leaves for run time. */
  public List<Deferred> deferred() {
    return reason.deferred();
  }

  /** What is wrong with the value. With an error among them, the template's value stays. */
  public List<Problem> problems() {
    return reason.problems();
  }

  /** The group path, component and property. */
  public String place() {
    return reason.site().place();
  }

  @Override
  public String toString() {
    return place() + ": " + shownBefore() + " -> " + shownAfter() + ", from " + source();
  }
}
