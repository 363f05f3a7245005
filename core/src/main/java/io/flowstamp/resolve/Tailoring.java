package io.flowstamp.resolve;

import io.flowstamp.config.Config;
import io.flowstamp.internal.config.Entry;
import io.flowstamp.internal.rules.Rules;
import io.flowstamp.internal.rules.Rules.Pick;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Fits a plan to a feed that brings configuration or steers processors. Only the values that read
 * one of its keys are redone, and only the components that its rules and entries pick are matched
 * anew.
 */
final class Tailoring {
  private final Plan plan;
  private final Feed feed;
  private final Config config;
  private final Collection<Entry> own;
  private final Budget budget;
  private List<Problem> problems;

  /** Whether the feed changes what counts as a secret. */
  private boolean redoAll;

  Tailoring(Plan plan, Feed feed) {
    this.plan = plan;
    this.feed = feed;
    this.config = FeedLayer.over(plan.config, feed);
    this.own = feed.config().isNothing() ? List.of() : config.topLayer();
    this.budget = new Budget(feed);
    this.problems = plan.problems;
  }

  Resolution resolve() {
    BitSet touched = new BitSet(plan.sites.size());
    boolean rules = false;
    boolean prefixed = true;
    for (Entry entry : own) {
      BitSet readers = plan.readers.get(entry.key());
      if (readers != null) {
        touched.or(readers);
      }
      redoAll |= entry.key().startsWith("flowstamp.");
      rules |= Config.isRule(entry.key());
      prefixed &= entry.key().startsWith(Lookup.CONFIG);
    }
    Change[] changes = plan.fill(config, feed, touched, budget);
    if (rules || redoAll || feed.steersProcessors()) {
      changes = rematch(changes);
    }
    if (!prefixed) {
      refuseUnprefixed(changes);
    }
    return new Resolution(changes, problems);
  }

  private Change[] rematch(Change[] changes) {
    Layout layout = plan.layout;
    Rules rules = new Rules(own);
    Steering steering = new Steering(layout, feed);
    Sites gathered = new Sites(layout, config);
    List<Change> merged = new ArrayList<>(changes.length + 8);
    int site = 0;
    for (int component = 0; component < layout.components.size(); component++) {
      List<Pick> picks = rules.isEmpty() ? List.of() : rules.picking(layout.selectors(component));
      boolean anew = redoAll || !picks.isEmpty() || steering.offers.containsKey(component);
      for (; site < changes.length && plan.sites.get(site).index() == component; site++) {
        merged.add(anew ? null : changes[site]);
      }
      if (anew) {
        List<Pick> all = plan.rules.picking(layout.selectors(component));
        all.removeIf(pick -> config.entry(pick.rule().key()) != pick.rule());
        all.addAll(picks);
        for (Site redone :
            gathered.of(component, all, steering.offers.getOrDefault(component, Map.of()))) {
          merged.add(plan.evaluate(redone, config, feed, budget));
        }
      }
    }
    if (!rules.isEmpty()) {
      Map<String, Problem> ofRules = new LinkedHashMap<>(plan.ruleProblems);
      Map<String, Problem> redone = gathered.problems();
      own.forEach(entry -> ofRules.compute(entry.key(), (key, old) -> redone.get(key)));
      problems = plan.general(ofRules);
    }
    steering.problems.forEach(this::report);
    return merged.toArray(new Change[0]);
  }

  /** A key that nothing reads is a slip if something knows it with the prefix. */
  private void refuseUnprefixed(Change[] changes) {
    Set<String> read =
        Arrays.stream(changes)
            .filter(Objects::nonNull)
            .flatMap(c -> c.references().stream())
            .map(Reference::name)
            .collect(Collectors.toSet());
    for (Entry entry : own) {
      String prefixed = Lookup.CONFIG + entry.key();
      boolean known =
          plan.config.entry(prefixed) != null
              || plan.readers.containsKey(prefixed)
              || read.contains(prefixed);
      if (known && !read.contains(entry.key())) {
        report(
            Problem.of(
                Kind.UNPREFIXED_KEY,
                entry.origin().toString(),
                "the feed's config takes whole keys: write " + prefixed + ", not " + entry.key()));
      }
    }
  }

  private void report(Problem problem) {
    problems = new ArrayList<>(problems);
    problems.add(plan.resolver.weigh(problem));
  }
}
