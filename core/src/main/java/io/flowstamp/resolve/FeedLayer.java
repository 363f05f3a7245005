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
record FeedLayer(CompiledSites compiled, Names names, Collection<Entry> own) {
  static Resolution resolve(CompiledSites compiled, @Nullable Feed feed) {
    try {
      Config config = feed == null ? compiled.config() : configOf(feed, compiled.config());
      Collection<Entry> own = config == compiled.config() ? List.of() : config.topLayer();
      return new FeedLayer(compiled, new Names(config, feed, false), own).resolve(feed);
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
    boolean prefixed = true;
    for (Entry entry : own) {
      BitSet readers = compiled.readers().get(entry.key());
      if (readers != null) {
        touched.or(readers);
      }
      prefixed &= entry.key().startsWith(Names.CONFIG);
    }
    Budget budget = Budget.of(feed);
    @Nullable Change[] changes = compiled.complete(names, touched, budget);
    return feed == null || (prefixed && !feed.steersProcessors() && !changesSecrets())
        ? new Resolution(changes, compiled.problems(compiled.ruleProblems()))
        : rematch(feed, changes, budget);
  }

  private boolean changesSecrets() {
    return !names.config().hasSameSecrets(compiled.config());
  }

  private Resolution rematch(Feed feed, @Nullable Change[] changes, Budget budget) {
    ComponentIndex flow = compiled.flow();
    Rules rules = new Rules(own);
    FeedEntries entries = FeedEntries.of(flow, feed);
    RuleMatcher matcher = new RuleMatcher(flow, names.config());
    List<@Nullable Change> merged = new ArrayList<>(changes.length + 8);
    for (int component = 0, site = 0; component < flow.components.size(); component++) {
      List<Pick> picks = rules.isEmpty() ? List.of() : rules.picking(flow.selectors(component));
      Map<String, Offer> offers = entries.offers.getOrDefault(component, Map.of());
      boolean anew = !picks.isEmpty() || !offers.isEmpty() || changesSecrets();
      for (; site < changes.length && compiled.sites().get(site).index() == component; site++) {
        merged.add(anew ? null : changes[site]);
      }
      if (anew) {
        List<Pick> all = compiled.rules().picking(flow.selectors(component));
        all.removeIf(pick -> names.key(pick.rule().key()) != pick.rule());
        all.addAll(picks);
        for (Site matched : matcher.sitesOf(component, all, offers)) {
          merged.add(compiled.decide(matched, names, budget));
        }
      }
    }
    Map<String, Problem> ofRules = new LinkedHashMap<>(compiled.ruleProblems());
    Map<String, Problem> ofOwn = rules.isEmpty() ? Map.of() : matcher.problems();
    own.forEach(entry -> ofRules.compute(entry.key(), (key, lower) -> ofOwn.get(key)));
    List<Problem> problems = new ArrayList<>(compiled.problems(ofRules));
    entries.problems.forEach(problem -> problems.add(compiled.options().weigh(problem)));
    problems.addAll(unprefixed(merged));
    return new Resolution(merged.toArray(new Change[0]), problems);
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
