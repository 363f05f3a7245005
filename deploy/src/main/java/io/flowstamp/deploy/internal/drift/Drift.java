package io.flowstamp.deploy.internal.drift;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.flowstamp.deploy.internal.drift.LiveComparison.Pair;
import io.flowstamp.deploy.internal.record.Applied;
import io.flowstamp.deploy.internal.record.Applied.Build;
import io.flowstamp.deploy.internal.record.Definition;
import io.flowstamp.deploy.internal.record.Digests;
import io.flowstamp.deploy.internal.record.Fingerprint;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.ElementSettings;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.FlowDiff;
import io.flowstamp.nifi.internal.definition.FlowDiff.Added;
import io.flowstamp.nifi.internal.definition.FlowDiff.Delta;
import io.flowstamp.nifi.internal.definition.FlowDiff.Removed;
import io.flowstamp.nifi.internal.definition.FlowDiff.SettingChanged;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.nifi.internal.document.Format;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/** Who caused each difference between a live group and git: the record is the third side. */
public final class Drift {
  private static final String COMMENTS = "comments";

  /** Why something differs. */
  public enum Cause {
    GIT,
    HAND,
    /** Both sides have changed, or nothing tells which one has. */
    UNCLEAR,
    /** NiFi rewrote it, or it is people's to choose; it stays as it is. */
    KEPT
  }

  /**
   * The differences of one component.
   *
   * @param recorded what the record holds of it, brought up to date with NiFi's own doing
   */
  public record Item(Pair pair, Map<Delta, Cause> causes, Applied recorded) {
    /** What a run that goes ahead would change. */
    public List<Delta> due() {
      return pair.deltas().stream().filter(it -> causes.get(it) != Cause.KEPT).toList();
    }

    /** Whether a value is due that NiFi rewrote last time, and so has to be imported again. */
    public boolean isRewritten() {
      return due().stream()
          .map(VisibleValues::nameOf)
          .anyMatch(
              it ->
                  !Objects.equals(recorded.given().get(it), recorded.seen().get(it))
                      && !Fingerprint.isSealed(recorded.seen().get(it)));
    }

    /** Whether this run adds it, or one that was killed has. */
    public boolean isNew() {
      return pair.wanted() != null
          && (pair.live() == null || (recorded.next() != null && recorded.next().isEmpty()));
    }
  }

  private final LiveComparison comparison;
  private final Definition record;
  private final boolean proven;
  private final List<Item> items = new ArrayList<>();

  private Drift(LiveComparison comparison, Definition record, boolean proven) {
    this.comparison = comparison;
    this.record = record;
    this.proven = proven;
    Set<String> keys = comparison.pairs().stream().map(Pair::key).collect(toSet());
    // What was removed by hand may be in git under another identifier.
    boolean someVanished =
        record.components().entrySet().stream()
            .anyMatch(it -> !keys.contains(it.getKey()) && !it.getValue().left(Map.of()));
    for (Pair pair : comparison.pairs()) {
      Applied known = record.components().get(pair.key());
      Applied applied =
          known != null
              ? Migrations.applyTo(known, pair, comparison.catalog())
              : pair.live() == null && someVanished
                  ? explain(pair, delta -> Cause.UNCLEAR)
                  : Applied.ABSENT;
      items.add(new Item(pair, Maps.toMap(pair.deltas(), it -> cause(applied, pair, it)), applied));
    }
  }

  /** Tells by the record. */
  public static Drift since(Definition record, LiveComparison comparison) {
    return new Drift(comparison, record, true);
  }

  /** Tells by a rule, where there is no record to go by. */
  public static Drift by(LiveComparison comparison, Function<Delta, Cause> rule) {
    Map<String, Applied> assumed = new HashMap<>();
    comparison.pairs().forEach(it -> assumed.put(it.key(), explain(it, rule)));
    return new Drift(comparison, Definition.NONE.with(assumed), false);
  }

  /** The three-way comparison of one field, or of a whole component that one side lacks. */
  private Cause cause(Applied applied, Pair pair, Delta delta) {
    Map<String, String> held = pair.held().all();
    String field = VisibleValues.nameOf(delta);
    boolean whole = delta instanceof Added || delta instanceof Removed;
    if (Migrations.madeService(comparison, delta)) {
      return Cause.KEPT;
    }
    if (!whole && field.equals(VisibleValues.BUNDLE)) {
      return Cause.GIT;
    }
    boolean gitStays =
        whole
            ? Fingerprint.matchesAll(applied.given(), pair.meant().all())
            : applied.gave(field, pair.meant().get(field));
    boolean asSeen =
        whole ? Fingerprint.matchesAll(applied.seen(), held) : applied.saw(field, held.get(field));
    if (asSeen) {
      return gitStays ? Cause.KEPT : Cause.GIT;
    }
    if (whole
        ? applied.left(held)
        : applied.left(field, held.get(field)) || isHalfWay(applied, field, held)) {
      return Cause.GIT;
    }
    return !gitStays ? Cause.UNCLEAR : isNote(pair, field) ? Cause.KEPT : Cause.HAND;
  }

  /**
   * A replace that connects a relationship ends its auto-termination, ahead of the other values.
   */
  private static boolean isHalfWay(Applied applied, String field, Map<String, String> held) {
    return field.equals(VisibleValues.TERMINATED)
        && applied.next() != null
        && Objects.equals(
            held.get(field), VisibleValues.terminatedInBoth(applied.seen(), applied.next()));
  }

  /** Whether a field is the comments of a flow's own group, which belong to people. */
  public static boolean isNote(FlowDefinition flow, Element element, String field) {
    return field.equals(COMMENTS) && element.equals(flow.top());
  }

  private boolean isNote(Pair pair, String field) {
    Element live = pair.live();
    return live != null && isNote(comparison.live(), live, field);
  }

  /** A record of a component under which its differences have these causes. */
  static Applied explain(Pair pair, Function<Delta, Cause> rule) {
    Map<String, String> given = new TreeMap<>(pair.meant().all());
    Map<String, String> seen = new TreeMap<>(pair.held().all());
    for (Delta delta : pair.deltas()) {
      Cause cause = rule.apply(delta);
      boolean whole = delta instanceof Added || delta instanceof Removed;
      for (String field :
          whole
              ? Sets.union(pair.held().all().keySet(), pair.meant().all().keySet())
              : Set.of(VisibleValues.nameOf(delta))) {
        String neither = cause == Cause.UNCLEAR ? Fingerprint.UNKNOWN : null;
        if (cause == Cause.GIT || cause == Cause.UNCLEAR) {
          given.compute(field, (name, old) -> neither != null ? neither : pair.held().get(name));
        }
        if (cause == Cause.HAND || cause == Cause.UNCLEAR) {
          seen.compute(field, (name, old) -> neither != null ? neither : pair.meant().get(name));
        }
      }
    }
    return new Applied(Build.NONE, given, seen, null);
  }

  /** Whether two downloads of a group have the same components with the same values. */
  public static boolean isUntouched(FlowDefinition earlier, FlowDefinition later) {
    return FlowDiff.of(earlier, later).changes().stream()
        .allMatch(
            it ->
                it.element().sort() == Sort.PARAMETER_CONTEXT
                    || (it instanceof SettingChanged setting
                        && (setting.field().equals(Format.CONTEXT)
                            || isNote(later, it.element(), setting.field())
                            || (it.element().equals(later.top())
                                && setting.field().equals("name")))));
  }

  /** The two sides. */
  public LiveComparison comparison() {
    return comparison;
  }

  /** Its values as reports may show them. */
  public ShownValues shown() {
    return new ShownValues(comparison, record);
  }

  /** Whether a record, or an earlier release's mark, tells the causes; if not, they are assumed. */
  public boolean isProven() {
    return proven;
  }

  /** The components, in the order of the comparison. */
  public List<Item> items() {
    return Collections.unmodifiableList(items);
  }

  /** What people edited. Each difference leads from the server to git. */
  public List<Delta> byHand() {
    return causedBy(Cause.HAND);
  }

  /** What git has changed since the group was deployed. */
  public List<Delta> inGit() {
    return causedBy(Cause.GIT);
  }

  /** What both have changed, or nothing can tell of. */
  public List<Delta> unclear() {
    return causedBy(Cause.UNCLEAR);
  }

  private List<Delta> causedBy(Cause cause) {
    return items.stream()
        .flatMap(item -> item.pair().deltas().stream().filter(it -> item.causes().get(it) == cause))
        .toList();
  }

  /** Whether the template's layout is another than when the group was deployed. */
  public boolean layoutChangedInGit() {
    return !record.layout().isEmpty() && !record.layout().equals(layoutInGit());
  }

  /** The digest of the template's layout. */
  public String layoutInGit() {
    SortedMap<String, String> all = new TreeMap<>();
    for (Pair pair : comparison.pairs()) {
      Element element = pair.wanted();
      if (element != null && !element.equals(comparison.wanted().flow().top())) {
        all.put(pair.key(), ElementSettings.layout(element).toString());
      }
    }
    return Digests.brief(all.toString());
  }

  /** The components for the record, once all that is due is done. */
  public Map<String, Applied> after() {
    return forRecord(
        item -> settled(item, item.pair().held().taking(item.pair().meant(), item.due())));
  }

  /** The same, where these components stay as the server has them, and the others as recorded. */
  public Map<String, Applied> accepting(Set<String> keys) {
    return forRecord(
        item ->
            keys.contains(item.pair().key()) ? settled(item, item.pair().held()) : item.recorded());
  }

  /** The components for the record while a run is at work, and may be killed at any point. */
  public Map<String, Applied> meanwhile() {
    return forRecord(this::meanwhile);
  }

  private Applied meanwhile(Item item) {
    Pair pair = item.pair();
    Applied after = settled(item, pair.held().taking(pair.meant(), item.due()));
    if (item.due().isEmpty()) {
      return after;
    }
    if (pair.live() == null && item.causes().containsValue(Cause.GIT)) {
      return new Applied(Migrations.unseen(pair.element()), after.given(), after.seen(), Map.of());
    }
    Applied before = item.recorded();
    if (pair.live() == null || pair.wanted() == null) {
      return before.becoming(after.seen());
    }
    // An overwrite that fails must not make the edits that it found pass for deployed.
    Map<String, String> given = new TreeMap<>(after.given());
    Map<String, String> seen = new TreeMap<>(after.seen());
    for (Delta delta : item.due()) {
      String field = VisibleValues.nameOf(delta);
      String held = pair.held().get(field);
      boolean ofKilledRun = item.causes().get(delta) == Cause.GIT && !before.saw(field, held);
      given.compute(field, (name, old) -> ofKilledRun ? held : before.given().get(name));
      seen.compute(field, (name, old) -> ofKilledRun ? held : before.seen().get(name));
    }
    return new Applied(after.build(), given, seen, after.seen());
  }

  private Applied settled(Item item, VisibleValues onServer) {
    Pair pair = item.pair();
    Map<String, String> seen = onServer.all();
    if (isNote(pair, COMMENTS) && onServer.differs(pair.meant(), COMMENTS)) {
      // Were people's notes recorded as seen, the next change in git would overwrite them.
      seen = new TreeMap<>(seen);
      seen.compute(COMMENTS, (name, old) -> pair.meant().get(name));
    }
    Build build = pair.live() == null ? Build.NONE : comparison.catalog().buildOf(pair.live());
    return new Applied(build, pair.meant().all(), seen, null);
  }

  /** What says the same as before stays the same object, so that an unchanged entry is equal. */
  private Map<String, Applied> forRecord(Function<Item, Applied> each) {
    Map<String, Applied> all = new HashMap<>();
    for (Item item : items) {
      Applied now = each.apply(item);
      Applied old = record.components().get(item.pair().key());
      if (proven && old != null && old.says(now)) {
        all.put(item.pair().key(), old);
      } else if (!now.given().isEmpty() || !now.seen().isEmpty() || now.next() != null) {
        Set<String> masked = comparison.wanted().masks().get().hidden();
        all.put(
            item.pair().key(),
            masked.isEmpty()
                ? now
                : now.map(
                    (field, value) -> masked.contains(value) ? Fingerprint.sealed(value) : value));
      }
    }
    return all;
  }
}
