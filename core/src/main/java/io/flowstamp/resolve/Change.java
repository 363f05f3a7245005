package io.flowstamp.resolve;

import io.flowstamp.flow.Component;
import io.flowstamp.flow.Property;
import io.flowstamp.flow.Setting;
import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.problem.Problem;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What one property or setting becomes, and why. */
public final class Change {
  private static final Pattern ONLY_A_NAME =
      Pattern.compile("#\\{[^}]+}|\\$\\$?\\{(config|metadata)\\.[\\w.-]+}");

  /** All but the value, so that the feeds that differ only in that can share it. */
  record Reason(
      Site site,
      Source source,
      List<Source> lost,
      List<Reference> references,
      List<Deferred> deferred,
      List<Problem> problems,
      boolean secret,
      boolean withheld,
      boolean feedSpecific) {}

  private final Reason reason;
  private final @Nullable String after;

  // Asked of every value of every feed, so they are kept at hand.
  private final Property property;
  private final boolean effective;
  private final boolean plain;

  Change(Reason reason, @Nullable String after) {
    this.reason = reason;
    this.after = after;
    this.property = reason.site().property();
    this.effective = !Objects.equals(property.value(), after);
    this.plain = reason.problems().isEmpty() && reason.deferred().isEmpty();
  }

  /** Another value for the same reasons. */
  Change(Change like, String after) {
    this.reason = like.reason;
    this.after = after;
    this.property = like.property;
    this.effective = !after.equals(property.value());
    this.plain = like.plain;
  }

  /** Whether it has no problems and defers nothing. */
  boolean isPlain() {
    return plain;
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
    return property;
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
    boolean hidden =
        value != null
            && !value.isEmpty()
            && (property.descriptor().sensitive()
                ? !ONLY_A_NAME.matcher(value).matches()
                : Secrets.hasSecretDefault(value));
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
    return reason.withheld();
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
    return plain ? List.of() : reason.deferred();
  }

  /** What is wrong with the value. With an error among them, the template's value stays. */
  public List<Problem> problems() {
    return plain ? List.of() : reason.problems();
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
