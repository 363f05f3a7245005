package io.flowstamp.deploy.internal.drift;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.hash.Hashing;
import com.google.common.io.BaseEncoding;
import io.flowstamp.deploy.internal.api.ComponentRef;
import io.flowstamp.deploy.internal.drift.Drift.Cause;
import io.flowstamp.deploy.internal.drift.LiveComparison.Pair;
import io.flowstamp.deploy.internal.record.Applied;
import io.flowstamp.deploy.internal.record.Applied.Build;
import io.flowstamp.deploy.internal.record.Definition;
import io.flowstamp.deploy.internal.record.Digests;
import io.flowstamp.deploy.internal.record.Entry;
import io.flowstamp.deploy.internal.record.Fingerprint;
import io.flowstamp.deploy.internal.record.FirstMark;
import io.flowstamp.deploy.internal.record.Marks;
import io.flowstamp.deploy.internal.record.Marks.Mark;
import io.flowstamp.deploy.internal.record.Running;
import io.flowstamp.deploy.internal.state.Catalog;
import io.flowstamp.deploy.internal.state.Seal;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.FlowDiff.Delta;
import io.flowstamp.nifi.internal.definition.FlowDiff.PropertyChanged;
import io.flowstamp.nifi.internal.definition.FlowDiff.SettingChanged;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.nifi.internal.versions.NifiTarget;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the marks that 0.1.0 and 0.2.0 left in comments into entries of the record. They hold only
 * digests, so the values are worked out from what the server and git have now.
 */
public final class OlderMarks {
  /** Each further difference in one component doubles the ways to share them out. */
  private static final int MOST_TO_SHARE_OUT = 12;

  private static final int MOST_SPELLINGS = 4;
  private static final Splitter ITEMS = Splitter.on(',').omitEmptyStrings();
  private static final Splitter PRINTS = Splitter.fixedLength(4);

  /**
   * The digests of one component, spelt {@code given[:seen[:next]][~prints]}. An empty one says
   * that there was none.
   *
   * @param next the stages that a killed run may have reached
   * @param prints four characters for each value: one for its name and three for itself
   */
  private record Part(String given, String seen, List<String> next, String prints) {
    static final Part ABSENT = read("");

    static Part read(String text) {
      List<String> halves = Splitter.on('~').splitToList(text);
      List<String> digests = Splitter.on(':').splitToList(halves.get(0));
      return new Part(
          digests.get(0),
          digests.get(digests.size() > 1 ? 1 : 0),
          digests.size() > 2 ? Splitter.on('.').splitToList(digests.get(2)) : List.of(),
          halves.size() > 1 ? halves.get(1) : "");
    }

    boolean accepts(Set<String> live) {
      return live.contains(seen) || !Collections.disjoint(live, next);
    }
  }

  private OlderMarks() {}

  /** The entry that a mark of 0.2.0 stands for, beside git. */
  public static Entry second(Mark mark, String groupId, LiveComparison comparison) {
    Map<String, Part> parts = parts(mark);
    Map<String, Applied> components = vanished(parts);
    for (Pair pair : comparison.pairs()) {
      if (parts.containsKey(pair.key()) || pair.live() != null) {
        components.put(
            pair.key(),
            Drift.explain(pair, causes(pair, parts.getOrDefault(pair.key(), Part.ABSENT))));
      }
    }
    return second(mark, groupId, components);
  }

  /** The same for a flow that git no longer has. */
  public static Entry second(Mark mark, String groupId, FlowDefinition live) {
    Map<String, Part> parts = parts(mark);
    Map<String, Applied> components = vanished(parts);
    for (Element element : live.top().tree()) {
      String key = VisibleValues.key(live, element, Element::identifier);
      VisibleValues held = VisibleValues.ofLive(live, element, property -> false);
      if (parts.getOrDefault(key, Part.ABSENT).accepts(digests(held, element))) {
        components.put(key, new Applied(Build.NONE, held.all(), held.all(), null));
      }
    }
    return second(mark, groupId, components);
  }

  private static Entry second(Mark mark, String groupId, Map<String, Applied> components) {
    return Entry.blank(mark.origin().orElseThrow(), groupId)
        .with(
            new Definition(
                components,
                mark.get("layout"),
                keyed(mark.get("seals")),
                "",
                agreed(mark),
                Set.of()))
        .with(Running.NEVER.ran(!mark.get("ran").isEmpty()).owing(owed(mark)));
  }

  /**
   * The entry that a mark of 0.1.0 stands for. That has one digest for the whole group, so of an
   * edited one it cannot tell which differences are the edits.
   *
   * @param blank one that knows only whose the group is
   * @param path where the group was deployed
   */
  public static Entry first(
      Mark mark, Entry blank, List<String> path, LiveComparison comparison, Seal seal) {
    FirstMark first = FirstMark.of(mark);
    boolean sent =
        comparison.wanted().lacksSecrets()
            || (!first.secrets().isEmpty() && sent(first, path, comparison, seal));
    Map<String, String> seals = SecretUpdates.seals(comparison, blank.id(), seal);
    // Seals that no key can match any more keep the secrets from being sent unasked.
    Map<String, String> unknown = Maps.transformValues(seals, it -> SecretUpdates.UNKNOWN);
    return blank
        .with(
            first(mark, comparison)
                .sealing(
                    sent ? seals : first.secrets().isEmpty() ? Map.of() : unknown,
                    sent ? seal.fingerprint() : ""))
        .with(Running.NEVER.owing(owed(mark)));
  }

  private static Definition first(Mark mark, LiveComparison comparison) {
    Cause cause = causeBy(mark, comparison);
    Map<String, Applied> components = new HashMap<>();
    comparison.pairs().forEach(it -> components.put(it.key(), Drift.explain(it, delta -> cause)));
    return Definition.NONE.with(components);
  }

  /** Tells the causes by what a download's comments hold, if anything. */
  public static Drift drift(LiveComparison comparison) {
    Mark mark =
        Marks.own(comparison.live().top().text("comments")).filter(Mark::isOlder).orElse(null);
    if (mark != null && mark.origin().isPresent()) {
      return Drift.since(second(mark, "", comparison).definition(), comparison);
    }
    Cause cause = mark == null ? Cause.UNCLEAR : causeBy(mark, comparison);
    return Drift.by(comparison, delta -> cause);
  }

  /** All differences are git's while the group is as 0.1.0 left it. */
  private static Cause causeBy(Mark mark, LiveComparison comparison) {
    return FirstMark.of(mark).describes(comparison.live()) ? Cause.GIT : Cause.UNCLEAR;
  }

  /** What {@link Definition#agreed} holds, from a mark. */
  public static Set<String> agreed(Mark mark) {
    return Set.copyOf(ITEMS.splitToList(mark.get("agreed")));
  }

  /** What {@link Running#owed} holds, from a mark. */
  public static Set<ComponentRef> owed(Mark mark) {
    return ComponentRef.parse(ITEMS.splitToStream(mark.get("owed")));
  }

  private static Map<String, Part> parts(Mark mark) {
    return new HashMap<>(Maps.transformValues(keyed(mark.get("parts")), Part::read));
  }

  private static Map<String, String> keyed(String list) {
    Map<String, String> items = new HashMap<>();
    for (String item : ITEMS.split(list)) {
      String[] halves = item.split(":", 2);
      items.put(halves[0], halves.length > 1 ? halves[1] : "");
    }
    return items;
  }

  /** All that the server must have, as components of which nothing is known yet. */
  private static Map<String, Applied> vanished(Map<String, Part> parts) {
    Map<String, String> unknown = Map.of("sort", Fingerprint.UNKNOWN);
    return new HashMap<>(
        Maps.transformValues(
            Maps.filterValues(parts, it -> !it.accepts(Set.of(""))),
            it -> new Applied(Build.NONE, unknown, unknown, null)));
  }

  private static Function<Delta, Cause> causes(Pair pair, Part part) {
    Set<String> held = digests(pair.held(), pair.live());
    boolean edited = !part.accepts(held);
    boolean ofKilledRun = !edited && !held.contains(part.seen());
    if (pair.deltas().isEmpty() || ofKilledRun || (!edited && part.given().equals(part.seen()))) {
      return delta -> Cause.GIT;
    }
    Set<Set<Delta>> ways =
        pair.deltas().size() > MOST_TO_SHARE_OUT
            ? ImmutableSet.of(Set.of(), Set.copyOf(pair.deltas()))
            : Sets.powerSet(ImmutableSet.copyOf(pair.deltas()));
    // The differences that, taken back, give what git had last time.
    for (Set<Delta> inGit : ways) {
      if (digests(pair.meant().taking(pair.held(), inGit), pair.element()).contains(part.given())) {
        return delta -> inGit.contains(delta) ? Cause.GIT : edited ? Cause.HAND : Cause.KEPT;
      }
    }
    return delta -> !edited || isAsPrinted(delta, pair.held(), part) ? Cause.GIT : Cause.UNCLEAR;
  }

  /** The bundle counted only if the server had several at the time. */
  private static Set<String> digests(VisibleValues values, @Nullable Element element) {
    if (element == null || values.all().isEmpty()) {
      return Set.of("");
    }
    SortedMap<String, String> bundled = new TreeMap<>(values.all());
    bundled.put(
        VisibleValues.BUNDLE, Catalog.coordinates(element.json().get(VisibleValues.BUNDLE)));
    return ImmutableSet.of(digest(values.all()), digest(bundled));
  }

  private static String digest(Map<String, String> values) {
    StringBuilder text = new StringBuilder();
    values.forEach(
        (name, value) ->
            text.append(name.length())
                .append(':')
                .append(name)
                .append(value.length())
                .append(':')
                .append(value));
    return Digests.brief(text.toString());
  }

  /**
   * Whether the value that a difference is about, or its absence, is as when the prints were taken.
   */
  private static boolean isAsPrinted(Delta delta, VisibleValues held, Part part) {
    if (part.prints().isEmpty()
        || !(delta instanceof PropertyChanged || delta instanceof SettingChanged)) {
      return false;
    }
    String name = VisibleValues.nameOf(delta);
    List<String> earlier = PRINTS.splitToList(part.prints());
    Map<String, String> present = new HashMap<>(held.all());
    present.replaceAll((field, value) -> hash(field, 1) + hash(field + "=" + value, 3));
    return present.containsKey(name)
        ? earlier.contains(present.get(name))
        : earlier.stream()
            .noneMatch(it -> it.startsWith(hash(name, 1)) && !present.containsValue(it));
  }

  private static String hash(String text, int length) {
    byte[] hash = Hashing.murmur3_32_fixed().hashString(text, UTF_8).asBytes();
    return BaseEncoding.base64Url().encode(hash).substring(0, length);
  }

  /** Whether 0.1.0 sent just the secrets that git gives now, perhaps under former keys. */
  private static boolean sent(
      FirstMark mark, List<String> path, LiveComparison comparison, Seal seal) {
    Map<Element, List<Map<String, String>>> spellings = new LinkedHashMap<>();
    for (Pair pair : comparison.pairs()) {
      Element live = pair.live();
      Element wanted = pair.wanted();
      if (live != null && wanted != null && wanted.sort() != Sort.GROUP) {
        Map<String, String> secrets =
            Maps.filterEntries(
                wanted.properties(),
                it ->
                    pair.secrets().containsKey(it.getKey())
                        || (!comparison.isDeclared(wanted, it.getKey())
                            && wanted
                                .json()
                                .get("propertyDescriptors")
                                .get(it.getKey())
                                .get("sensitive")
                                .isNothing()
                            && FirstMark.tookForSecret(it.getKey(), it.getValue())));
        if (!secrets.isEmpty()) {
          spellings.put(live, spellings(wanted, secrets, comparison.live().target()));
        }
      }
    }
    return IntStream.range(0, MOST_SPELLINGS)
        .mapToObj(nth -> Maps.transformValues(spellings, it -> it.get(nth)))
        .anyMatch(given -> mark.seals(seal::of, path, comparison.live(), given));
  }

  /** The secrets under today's keys, and then under each older set of keys. */
  private static List<Map<String, String>> spellings(
      Element element, Map<String, String> secrets, NifiTarget target) {
    List<Map<String, String>> spellings = new ArrayList<>();
    for (int nth = 0; nth < MOST_SPELLINGS; nth++) {
      Map<String, String> spelt = new LinkedHashMap<>();
      for (Map.Entry<String, String> secret : secrets.entrySet()) {
        Set<String> keys = new LinkedHashSet<>(Set.of(secret.getKey()));
        target.property(element.type(), secret.getKey()).ifPresent(it -> keys.addAll(it.keys()));
        spelt.put(Iterables.get(keys, nth, secret.getKey()), secret.getValue());
      }
      spellings.add(spelt);
    }
    return spellings;
  }
}
