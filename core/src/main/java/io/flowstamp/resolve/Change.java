package io.flowstamp.resolve;

import com.google.common.collect.Maps;
import io.flowstamp.config.Config;
import io.flowstamp.flow.Component;
import io.flowstamp.flow.Property;
import io.flowstamp.flow.Setting;
import io.flowstamp.internal.config.Entry;
import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import io.flowstamp.problem.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** What one property or setting becomes, and why. */
public final class Change {
  /**
   * What its {@link #key} starts with if it renames a key, which then follows.
   *
   * @hidden
   */
  public static final String RENAMED_KEY = "@key ";

  /** All but the value, so that the feeds that differ only in that can share it. */
  record Reason(
      Site site,
      Source source,
      List<Source> lost,
      Disclosure disclosure,
      List<Reference> references,
      List<Deferred> deferred,
      List<Problem> problems,
      boolean secret,
      boolean outsideService,
      boolean feedSpecific) {}

  private final Reason reason;

  /** The feed that fills the holes in what was read, if the reason is a stencil's. */
  private final @Nullable Feed feed;

  private final @Nullable String after;

  // Asked of every value of every feed, so they are kept at hand.
  private final @Nullable String before;
  private final boolean effective;
  private final boolean ordinary;

  Change(Reason reason, @Nullable String after) {
    this(
        reason,
        reason.site().property().value(),
        after,
        null,
        reason.site().setting() == null
            && reason.problems().isEmpty()
            && reason.deferred().isEmpty());
  }

  private Change(
      Reason reason,
      @Nullable String before,
      @Nullable String after,
      @Nullable Feed feed,
      boolean ordinary) {
    this.reason = reason;
    this.before = before;
    this.after = after;
    this.feed = feed;
    this.effective = !Objects.equals(before, after);
    this.ordinary = ordinary;
  }

  /**
   * What converting did to a value, for reports to list beside the changes of a resolution.
   *
   * @hidden
   */
  public static Change converted(
      Component component, Property before, @Nullable String after, Location at, String why) {
    Site site = Site.converted(component, before);
    Source source = new Source(Source.Rank.CONVERSION, why, at);
    boolean secret = before.descriptor().sensitive() && after != null;
    Reason reason =
        new Reason(
            site,
            source,
            List.of(),
            new Disclosure(site, Config.of(Map.of()), Map.of()),
            List.of(),
            List.of(),
            List.of(),
            secret,
            false,
            false);
    return new Change(reason, after);
  }

  /** Another value for the same reasons. */
  Change filledIn(String other, @Nullable Feed filling) {
    return new Change(reason, before, other, filling, ordinary);
  }

  /**
   * The one object of all the changes that are one draft with harmless text where the fields go;
   * null for a value that was decided in full.
   *
   * @hidden
   */
  public @Nullable Object stencil() {
    return feed == null ? null : reason;
  }

  /**
   * Whether it leaves a component out of the flow, or a group that this lies in.
   *
   * @hidden
   */
  public boolean leavesOut(Component other) {
    return isRemoval() && component().covers(other);
  }

  /** Whether it is {@code @present=false} or {@code @bypass=true}. */
  public boolean isRemoval() {
    return (setting() == Setting.PRESENT && "false".equals(after))
        || (setting() == Setting.BYPASS && "true".equals(after));
  }

  /** Whether it is no setting, has no problem and defers nothing. */
  boolean isOrdinary() {
    return ordinary;
  }

  /** This change, unless it or all before it are past a limit. */
  Change chargedTo(Budget budget) {
    for (int i = 0; !ordinary && i < problems().size(); i++) {
      if (problems().get(i).kind() == Kind.LIMIT_EXCEEDED) {
        throw new FlowstampException(List.of(problems().get(i)));
      }
    }
    for (int i = 0; !ordinary && i < deferred().size(); i++) {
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
    return Disclosure.ofTemplate(property());
  }

  /** The new value as a report may show it. */
  public @Nullable String shownAfter() {
    if (!isEffective() || after == null) {
      return isEffective() ? null : shownBefore();
    }
    return reason.secret() ? Secrets.MASK : reason.disclosure().ofResult(key(), after);
  }

  /**
   * A template's value as a report may show it.
   *
   * @hidden
   */
  public static @Nullable String shown(Property property) {
    return Disclosure.ofTemplate(property);
  }

  /** Whether the value differs from the template's. */
  public boolean isEffective() {
    return effective;
  }

  /** Whether the value is a secret, or would have been. */
  public boolean isSecret() {
    return reason.secret();
  }

  /** Whether NiFi is to hide the property. A dynamic one is sensitive as its value needs. */
  public boolean isSensitive() {
    return reason.site().destination().descriptor().sensitive();
  }

  /** Whether the value is the name of a controller service that the flow does not hold. */
  public boolean outsideService() {
    return reason.outsideService();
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

  /** What its source or a loser offered, as it was typed and as a report may show it. */
  public String shownText(Source offering) {
    return reason.disclosure().ofOffer(offering);
  }

  /** What one of its {@link #references} gave, as a report may show it. */
  public String shownValue(Reference reference) {
    StringJoiner whole = new StringJoiner("\n").add(Objects.toString(after, ""));
    deferred().forEach(key -> whole.add(Objects.toString(key.value(), "")));
    // A value that failed or was kept has no whole by which to judge its parts, but its keys have.
    reason
        .disclosure()
        .reads()
        .values()
        .forEach(read -> whole.add(Objects.toString(read.text(), "")));
    return isSecret()
        ? Secrets.MASK
        : reason.disclosure().ofRead(reference.name(), whole.toString(), feed);
  }

  /** The value of one of its {@link #deferred} keys, as a report may show it. */
  public String shownValue(Deferred key) {
    String value = key.sensitive() ? null : key.value();
    return value == null ? Secrets.MASK : reason.disclosure().ofResult(key.name(), value);
  }

  /**
   * What its source or a loser offered, as it was typed. It may be a secret.
   *
   * @hidden
   */
  public String typedText(Source offering) {
    return reason.disclosure().typed(offering);
  }

  /**
   * The text of a key that it read, as it was typed; null for any other name. It may be a secret.
   *
   * @hidden
   */
  public @Nullable String typedText(Reference reference) {
    Entry key = reason.disclosure().config().entry(reference.name());
    return key == null ? null : key.rawValue();
  }

  /**
   * What it read under names that look secret, to keep that out of texts that NiFi makes of it. If
   * a function has changed one of them, the whole value is among them.
   *
   * @hidden
   */
  public List<String> credentials() {
    List<String> all = new ArrayList<>(reason.disclosure().secretLooking(feed));
    List<@Nullable String> written = new ArrayList<>();
    written.add(after);
    deferred().forEach(key -> written.add(key.value()));
    if (!all.stream()
        .allMatch(read -> written.stream().anyMatch(it -> it != null && it.contains(read)))) {
      written.stream().filter(Objects::nonNull).forEach(all::add);
    }
    return all;
  }

  /** The names that the value read, directly or not. */
  public List<Reference> references() {
    return reason.references();
  }

  /**
   * The variables of the environment that the value asked for in vain, so that defaults stand in.
   *
   * @hidden
   */
  public List<String> unsetVariables() {
    Map<String, Reads.Read> missed =
        Maps.filterValues(reason.disclosure().reads(), it -> !it.found());
    return missed.keySet().stream().filter(ExternalValues::isVariable).toList();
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
