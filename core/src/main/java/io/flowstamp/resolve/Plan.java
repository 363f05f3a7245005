package io.flowstamp.resolve;

import io.flowstamp.config.Config;
import io.flowstamp.config.Entry;
import io.flowstamp.metadata.Feed;
import io.flowstamp.metadata.Field;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.resolve.Source.Rank;
import io.flowstamp.rules.Rules;
import io.flowstamp.rules.Rules.Pick;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Components compiled against a configuration. All that no feed can change is already resolved, so
 * that a feed costs only the values that read it. Immutable and thread-safe.
 */
public final class Plan {
  private static final int CACHED_CATEGORIES = 128;

  /** A site that reads the feed; without a stencil it is evaluated in full each time. */
  private record Open(int site, @Nullable Stencil stencil) {}

  private final Resolver resolver;
  private final Config config;
  private final Layout layout;
  private final Rules rules;
  private final List<Site> sites = new ArrayList<>();
  private final Change[] settled;
  private final Open[] open;
  private final Field[] fields;
  private final Map<String, BitSet> sitesByKey = new HashMap<>();
  private final Map<String, Problem> ruleProblems;
  private final List<Problem> problems;
  private final Map<String, Plan> categories = new ConcurrentHashMap<>();

  Plan(Resolver resolver, Config config, Layout layout) {
    this.resolver = resolver;
    this.config = config;
    this.layout = layout;
    this.rules = new Rules(config.entries());
    Sites gathered = new Sites(layout);
    for (int i = 0; i < layout.components.size(); i++) {
      sites.addAll(gathered.of(i, rules.picking(layout.selectors(i)), Map.of()));
    }
    this.ruleProblems = gathered.problems(config);
    this.problems = general(ruleProblems);
    this.settled = new Change[sites.size()];
    List<Open> reading = new ArrayList<>();
    Map<String, Integer> fieldIndexes = new LinkedHashMap<>();
    for (int i = 0; i < settled.length; i++) {
      Stencil.Draft draft = new Stencil.Draft();
      Lookup lookup = new Lookup(resolver, config, null).drafting(draft);
      Change drafted = sites.get(i).evaluate(lookup);
      for (String key : lookup.keys()) {
        sitesByKey.computeIfAbsent(key, k -> new BitSet()).set(i);
      }
      if (draft.hasHoles()) {
        reading.add(
            new Open(
                i,
                draft.finish(
                    drafted,
                    name -> fieldIndexes.computeIfAbsent(name, n -> fieldIndexes.size()))));
      } else {
        settled[i] = ifNotable(drafted);
      }
    }
    this.open = reading.toArray(new Open[0]);
    this.fields = fieldIndexes.keySet().stream().map(Field::new).toArray(Field[]::new);
  }

  private List<Problem> general(Map<String, Problem> ofRules) {
    List<Problem> all = new ArrayList<>(config.problems());
    all.removeIf(problem -> !problem.isError());
    ofRules.values().forEach(problem -> all.add(resolver.weigh(problem)));
    return List.copyOf(all);
  }

  /** Resolves without a feed. */
  public Resolution resolve() {
    Change[] changes = settled.clone();
    for (Open place : open) {
      changes[place.site()] = evaluate(sites.get(place.site()), config, null);
    }
    return new Resolution(changes, problems);
  }

  /** Resolves for a feed, with the layers of its category and its own. */
  public Resolution resolve(Feed feed) {
    String category = config.categories().isEmpty() ? "" : feed.categorySystemName().orElse("");
    if (!config.categories().contains(category)) {
      return stamp(feed);
    }
    if (categories.size() > CACHED_CATEGORIES) {
      categories.clear();
    }
    return categories
        .computeIfAbsent(category, name -> new Plan(resolver, config.withCategory(name), layout))
        .stamp(feed);
  }

  private Resolution stamp(Feed feed) {
    if (feed.config().isNothing() && !feed.steersProcessors()) {
      return new Resolution(fill(config, feed, null), problems);
    }
    try {
      return stampOwn(FeedLayer.over(config, feed), feed);
    } catch (FlowstampException refused) {
      return new Resolution(new Change[0], refused.problems());
    }
  }

  private Change[] fill(Config layered, Feed feed, @Nullable BitSet touched) {
    Change[] changes = settled.clone();
    String[] values = new String[fields.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = Stencil.harmless(fields[i].in(feed));
    }
    for (Open place : open) {
      int site = place.site();
      if (touched == null || !touched.get(site)) {
        Change change = place.stencil() == null ? null : place.stencil().fill(values);
        changes[site] = change != null ? change : evaluate(sites.get(site), layered, feed);
      }
    }
    for (int site = touched == null ? -1 : touched.nextSetBit(0);
        site >= 0 && touched != null;
        site = touched.nextSetBit(site + 1)) {
      changes[site] = evaluate(sites.get(site), layered, feed);
    }
    return changes;
  }

  /** Redoes only the values that read one of the feed's keys, and the components that it steers. */
  private Resolution stampOwn(Config layered, Feed feed) {
    BitSet touched = new BitSet(settled.length);
    List<Entry> ownRules = new ArrayList<>();
    List<Entry> unknown = new ArrayList<>();
    for (Entry entry : layered == config ? List.<Entry>of() : layered.topLayer()) {
      BitSet readers = sitesByKey.get(entry.key());
      if (readers != null) {
        touched.or(readers);
      }
      if (entry.key().startsWith("flowstamp.")) {
        touched.set(0, settled.length);
      } else if (Config.isRule(entry.key())) {
        ownRules.add(entry);
      } else if (!entry.key().startsWith(Lookup.CONFIG)) {
        unknown.add(entry);
      }
    }
    Change[] changes = fill(layered, feed, touched);
    List<Problem> found = problems;
    if (feed.steersProcessors() || !ownRules.isEmpty()) {
      found = new ArrayList<>();
      changes = steer(changes, layered, feed, new Rules(ownRules), found);
    }
    if (!unknown.isEmpty()) {
      found = new ArrayList<>(found);
      found.addAll(unprefixed(unknown, changes));
    }
    return new Resolution(changes, found);
  }

  private Change[] steer(
      Change[] changes, Config layered, Feed feed, Rules own, List<Problem> found) {
    Steering steering = new Steering(layout, feed);
    Sites gathered = new Sites(layout);
    List<Change> merged = new ArrayList<>(changes.length + 8);
    int site = 0;
    for (int component = 0; component < layout.components.size(); component++) {
      int first = site;
      while (site < changes.length && sites.get(site).index() == component) {
        site++;
      }
      List<Pick> picks = own.isEmpty() ? List.of() : own.picking(layout.selectors(component));
      if (picks.isEmpty() && !steering.offers.containsKey(component)) {
        merged.addAll(Arrays.asList(changes).subList(first, site));
        continue;
      }
      List<Pick> all = rules.picking(layout.selectors(component));
      all.removeIf(pick -> layered.entry(pick.rule().key()) != pick.rule());
      all.addAll(picks);
      for (Site redone :
          gathered.of(component, all, steering.offers.getOrDefault(component, Map.of()))) {
        merged.add(evaluate(redone, layered, feed));
      }
    }
    Map<String, Problem> ofRules = new LinkedHashMap<>(ruleProblems);
    if (!own.isEmpty()) {
      Map<String, Problem> redone = gathered.problems(layered);
      layered
          .topLayer()
          .forEach(entry -> ofRules.compute(entry.key(), (key, old) -> redone.get(key)));
    }
    found.addAll(general(ofRules));
    steering.problems.forEach(problem -> found.add(resolver.weigh(problem)));
    return merged.toArray(new Change[0]);
  }

  /** The feed's keys that nothing reads, where something does read them with the prefix. */
  private List<Problem> unprefixed(List<Entry> entries, Change[] changes) {
    List<String> read =
        Arrays.stream(changes)
            .filter(Objects::nonNull)
            .flatMap(c -> c.references().stream())
            .map(Reference::name)
            .toList();
    List<Problem> found = new ArrayList<>();
    for (Entry entry : entries) {
      String prefixed = Lookup.CONFIG + entry.key();
      boolean known =
          config.entry(prefixed) != null
              || sitesByKey.containsKey(prefixed)
              || read.contains(prefixed);
      if (known && config.entry(entry.key()) == null && !read.contains(entry.key())) {
        found.add(
            Problem.of(
                Kind.UNPREFIXED_KEY,
                entry.origin().toString(),
                "the feed's config takes whole keys: write " + prefixed + ", not " + entry.key()));
      }
    }
    return found;
  }

  private @Nullable Change evaluate(Site site, Config layered, @Nullable Feed feed) {
    return ifNotable(site.evaluate(new Lookup(resolver, layered, feed).recording()));
  }

  /** Null for a value that holds only NiFi's own expressions. */
  private static @Nullable Change ifNotable(Change change) {
    boolean idle =
        !change.isEffective()
            && change.source().rank() == Rank.TEMPLATE
            && change.references().isEmpty()
            && change.problems().isEmpty();
    return idle ? null : change;
  }
}
