package io.flowstamp.resolve;

import io.flowstamp.config.Config;
import io.flowstamp.internal.config.Entry;
import io.flowstamp.internal.rules.Rules;
import io.flowstamp.internal.rules.Rules.Pick;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Lays what a feed brings over compiled sites. Only the values that read one of its keys are
 * decided anew, and only the components that its rules and entries pick are matched anew.
 *
 * @param own the feed's own keys
 */
record FeedLayer(CompiledSites compiled, Config config, Collection<Entry> own) {
  static Resolution resolve(CompiledSites compiled, @Nullable Feed feed) {
    try {
      Config config = feed == null ? compiled.config() : configOf(feed, compiled.config());
      Collection<Entry> own = config == compiled.config() ? List.of() : config.topLayer();
      return new FeedLayer(compiled, config, own).resolve(feed);
    } catch (FlowstampException refused) {
      return new Resolution(new Change[0], refused.problems());
    }
  }

  /** A configuration with the feed's own keys. */
  static Config configOf(Feed feed, Config lower) {
    if (feed.config().isNothing()) {
      return lower;
    }
    Config config = lower.withFeed(feed.config(), feed.origin());
    for (Entry entry : feed.isTrusted() ? List.<Entry>of() : config.topLayer()) {
      if (!entry.key().startsWith(Names.CONFIG)) {
        throw new FlowstampException(
            Kind.UNTRUSTED_FEED,
            entry.origin(),
            "this feed may set only config. keys, not " + entry.key());
      }
    }
    return config;
  }

  private Resolution resolve(@Nullable Feed feed) {
    BitSet touched = new BitSet();
    boolean onlyValues = config.hasSameSecrets(compiled.config());
    for (Entry entry : own) {
      BitSet readers = compiled.readers().get(entry.key());
      if (readers != null) {
        touched.or(readers);
      }
      onlyValues &=
          entry.key().startsWith(Names.CONFIG) && !compiled.secretKeys().contains(entry.key());
    }
    Budget budget = Budget.of(feed);
    Names names = new Names(config, feed, compiled.secretKeys(), false);
    @Nullable Change[] changes = compiled.complete(names, touched, budget);
    return feed == null || (onlyValues && !feed.steersProcessors())
        ? new Resolution(changes, compiled.problems(compiled.ruleProblems()))
        : rematch(feed, changes);
  }

  private Resolution rematch(Feed feed, @Nullable Change[] changes) {
    ComponentIndex flow = compiled.flow();
    Rules rules = new Rules(own);
    FeedEntries entries = FeedEntries.of(flow, feed, compiled.readers().keySet());
    RuleMatcher matcher = new RuleMatcher(flow, config, new RuleKeys(flow));
    boolean sameSecrets = config.hasSameSecrets(compiled.config());
    List<Site> sites = new ArrayList<>(changes.length + 8);
    List<@Nullable Change> merged = new ArrayList<>(changes.length + 8);
    BitSet matched = new BitSet();
    for (int component = 0, site = 0; component < flow.components.size(); component++) {
      List<Pick> picks = flow.picks(rules, component);
      Map<String, Offer> offers = entries.offers.getOrDefault(component, Map.of());
      boolean anew = !picks.isEmpty() || !offers.isEmpty() || !sameSecrets;
      for (; site < changes.length && compiled.sites().get(site).index() == component; site++) {
        if (!anew) {
          sites.add(compiled.sites().get(site));
          merged.add(changes[site]);
        }
      }
      if (anew) {
        picks.addAll(0, lowerPicks(component));
        sites.addAll(matcher.sitesOf(component, picks, offers));
        matched.set(merged.size(), sites.size());
        merged.addAll(Collections.nCopies(sites.size() - merged.size(), null));
      }
    }
    Names names = new Names(config, feed, SecretKeys.of(sites, config), false);
    boolean all = !names.secretKeys().equals(compiled.secretKeys());
    Budget budget = Budget.of(feed);
    for (int site = 0; site < sites.size(); site++) {
      if (all || matched.get(site)) {
        merged.set(site, compiled.decide(sites.get(site), names, budget));
      }
    }
    List<Problem> problems = new ArrayList<>(ruleProblems(rules, matcher.keys()));
    entries.problems.forEach(problem -> problems.add(compiled.options().weigh(problem)));
    problems.addAll(unprefixed(merged));
    return new Resolution(merged.toArray(new Change[0]), problems);
  }

  /** The compiled rules for a component, but for those that the feed gives anew. */
  private List<Pick> lowerPicks(int component) {
    List<Pick> picks = compiled.flow().picks(compiled.rules(), component);
    picks.removeIf(pick -> config.entry(pick.rule().key()) != pick.rule());
    return picks;
  }

  private List<Problem> ruleProblems(Rules rules, RuleKeys keys) {
    Map<String, Problem> all = new LinkedHashMap<>(compiled.ruleProblems());
    Map<String, Problem> ofOwn =
        rules.isEmpty() ? Map.of() : keys.problems(config, compiled.options().has(Option.LENIENT));
    own.forEach(entry -> all.compute(entry.key(), (key, lower) -> ofOwn.get(key)));
    return compiled.problems(all);
  }

  /** A key that nothing reads is a slip if something knows it with the prefix. */
  private List<Problem> unprefixed(List<@Nullable Change> changes) {
    Set<String> read = new HashSet<>();
    for (Change change : changes) {
      if (change != null && !own.isEmpty()) {
        change.references().forEach(reference -> read.add(reference.name()));
      }
    }
    List<Problem> problems = new ArrayList<>();
    for (Entry entry : own) {
      String prefixed = Names.CONFIG + entry.key();
      boolean known =
          compiled.config().entry(prefixed) != null
              || compiled.readers().containsKey(prefixed)
              || read.contains(prefixed);
      if (known && !read.contains(entry.key())) {
        String mend = "the feed's config takes whole keys: write " + prefixed;
        problems.add(
            Problem.of(Kind.UNPREFIXED_KEY, entry.origin(), mend + ", not " + entry.key()));
      }
    }
    return problems;
  }
}
