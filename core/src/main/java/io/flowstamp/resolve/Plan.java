package io.flowstamp.resolve;

import io.flowstamp.config.Config;
import io.flowstamp.internal.rules.Rules;
import io.flowstamp.metadata.Feed;
import io.flowstamp.metadata.Field;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Problem;
import io.flowstamp.resolve.Source.Rank;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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

  final Resolver resolver;
  final Config config;
  final Layout layout;
  final Rules rules;
  final List<Site> sites = new ArrayList<>();

  /** The sites that asked for each key, found or not. */
  final Map<String, BitSet> readers = new HashMap<>();

  final Map<String, Problem> ruleProblems;
  final List<Problem> problems;

  private final Change[] settled;
  private final Open[] open;
  private final Field[] fields;
  private final Map<String, Plan> categories = new ConcurrentHashMap<>();

  Plan(Resolver resolver, Config config, Layout layout) {
    this.resolver = resolver;
    this.config = config;
    this.layout = layout;
    this.rules = new Rules(config.entries());
    Sites gathered = new Sites(layout, config);
    for (int i = 0; i < layout.components.size(); i++) {
      sites.addAll(gathered.of(i, rules.picking(layout.selectors(i)), Map.of()));
    }
    this.ruleProblems = gathered.problems();
    this.problems = general(ruleProblems);
    this.settled = new Change[sites.size()];
    Map<String, Integer> fieldIndexes = new LinkedHashMap<>();
    this.open = settle(fieldIndexes).toArray(new Open[0]);
    this.fields = fieldIndexes.keySet().stream().map(Field::new).toArray(Field[]::new);
  }

  private List<Open> settle(Map<String, Integer> fieldIndexes) {
    List<Open> reading = new ArrayList<>();
    Budget budget = new Budget(null);
    int site = 0;
    try {
      for (; site < settled.length; site++) {
        Stencil.Draft draft = new Stencil.Draft();
        Lookup lookup = new Lookup(resolver, config, null).drafting(draft);
        Change drafted = budget.spend(sites.get(site).evaluate(lookup));
        for (String key : lookup.keys()) {
          readers.computeIfAbsent(key, k -> new BitSet()).set(site);
        }
        if (draft.hasHoles()) {
          reading.add(
              new Open(
                  site,
                  draft.finish(
                      drafted,
                      name -> fieldIndexes.computeIfAbsent(name, n -> fieldIndexes.size()))));
        } else {
          settled[site] = ifNotable(drafted);
        }
      }
    } catch (FlowstampException pastALimit) {
      // A feed's own layers may yet bring the rest within it, so each resolution decides.
      for (site = 0, reading = new ArrayList<>(); site < settled.length; site++) {
        settled[site] = null;
        reading.add(new Open(site, null));
      }
    }
    return reading;
  }

  /** The errors of the configuration files, and what is wrong with the rules. */
  List<Problem> general(Map<String, Problem> ofRules) {
    List<Problem> all = new ArrayList<>(config.problems());
    all.removeIf(problem -> !problem.isError());
    ofRules.values().forEach(problem -> all.add(resolver.weigh(problem)));
    return List.copyOf(all);
  }

  /** Resolves without a feed. */
  public Resolution resolve() {
    return resolveHere(null);
  }

  /** Resolves for a feed, with the layers of its category and its own. */
  public Resolution resolve(Feed feed) {
    String category = config.categories().isEmpty() ? null : feed.categorySystemName().orElse(null);
    if (category == null || !config.categories().contains(category)) {
      return resolveHere(feed);
    }
    if (categories.size() > CACHED_CATEGORIES) {
      categories.clear();
    }
    return categories
        .computeIfAbsent(category, name -> new Plan(resolver, config.withCategory(name), layout))
        .resolveHere(feed);
  }

  private Resolution resolveHere(@Nullable Feed feed) {
    try {
      return feed == null || (feed.config().isNothing() && !feed.steersProcessors())
          ? new Resolution(fill(config, feed, null, new Budget(feed)), problems)
          : new Tailoring(this, feed).resolve();
    } catch (FlowstampException refused) {
      return new Resolution(new Change[0], refused.problems());
    }
  }

  /** The change at each site; those that are {@code touched} are evaluated anew. */
  Change[] fill(Config layered, @Nullable Feed feed, @Nullable BitSet touched, Budget budget) {
    Change[] changes = settled.clone();
    String[] values = new String[fields.length];
    for (int i = 0; feed != null && i < values.length; i++) {
      values[i] = Stencil.harmless(fields[i].in(feed));
    }
    for (Open place : open) {
      int site = place.site();
      if (touched == null || !touched.get(site)) {
        Change change = place.stencil() == null ? null : place.stencil().fill(values);
        changes[site] =
            change != null
                ? budget.spend(change)
                : evaluate(sites.get(site), layered, feed, budget);
      }
    }
    if (touched != null) {
      for (int site = touched.nextSetBit(0); site >= 0; site = touched.nextSetBit(site + 1)) {
        changes[site] = evaluate(sites.get(site), layered, feed, budget);
      }
    }
    return changes;
  }

  @Nullable Change evaluate(Site site, Config layered, @Nullable Feed feed, Budget budget) {
    return ifNotable(budget.spend(site.evaluate(new Lookup(resolver, layered, feed).recording())));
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
