package io.flowstamp.project.internal.check;

import com.google.common.collect.Lists;
import io.flowstamp.config.Config;
import io.flowstamp.feeds.FeedEntry;
import io.flowstamp.feeds.FeedList;
import io.flowstamp.feeds.FeedTemplate;
import io.flowstamp.feeds.StampedFlow;
import io.flowstamp.feeds.internal.files.FeedNames;
import io.flowstamp.feeds.internal.files.Folders;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.metadata.Feed;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.resolve.Option;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Resolves each flow for its feeds under each profile, writes nothing, and collects the findings.
 */
public final class Check {
  private record Key(String flow, Problem problem) {}

  private final List<Path> flows;
  private final FeedList feeds;
  private final Function<Config, FeedTemplate.Builder> settings;

  private final Usage usage;
  private final Map<Key, Finding> findings = new LinkedHashMap<>();
  private String profile = "";

  /**
   * Prepares a check. A flow in a folder named {@code shared} is a shared flow. A feed with a
   * {@code templateName} goes with the flow or file of that name, and any other feed with every
   * flow.
   *
   * @param target the NiFi that the flows are for, or none
   * @param settings how templates are compiled against a configuration
   */
  public Check(
      List<Path> flows,
      FeedList feeds,
      Descriptors target,
      Function<Config, FeedTemplate.Builder> settings) {
    this.flows = Folders.expand(flows, List.of("json", "xml", "gz", "zip", "snapshot"));
    this.feeds = feeds;
    this.settings = settings;

    this.usage = new Usage(target);
  }

  /**
   * Checks everything under one configuration; {@code name} is empty where there are no profiles.
   */
  public void profile(String name, Supplier<Config> loader) {
    profile = name;
    attempt(() -> check(loader.get()));
  }

  private void check(Config config) {
    declare(config);
    config.categories().stream().sorted().map(config::withCategory).forEach(this::declare);
    FeedTemplate.Builder builder = settings.apply(config);
    List<FeedTemplate> templates = new ArrayList<>();
    flows.forEach(flow -> attempt(() -> compile(flow, builder, templates)));
    Set<FeedTemplate> unfed = new LinkedHashSet<>(templates);
    FeedNames names = new FeedNames();
    try (Stream<FeedEntry> entries = feeds.stream()) {
      entries.forEach(
          entry ->
              attempt(
                  () ->
                      stamp(admit(entry.feed(), names), builder, templates)
                          .forEach(unfed::remove)));
    }
    for (FeedTemplate template : unfed) {
      // A template that no feed of the repository uses yet is not at fault for that.
      boolean idle = !feeds.files().isEmpty() && template.feed().isEmpty();
      attempt(() -> inspect(template.feed().map(template::stamp).orElseGet(template::stamp), idle));
    }
  }

  private void declare(Config layers) {
    report("", "", layers.problems());
    usage.declare(layers.topLayer());
  }

  private void compile(Path flow, FeedTemplate.Builder builder, List<FeedTemplate> templates) {
    boolean shared = flow.getParent() != null && flow.getParent().endsWith("shared");
    FeedTemplate template = (shared ? builder.with(Option.SHARED) : builder).compile(flow);
    templates.add(template);
    template.sharedFlows().forEach(stamped -> inspect(stamped, false));
  }

  /** A feed in the only file given needs no name, as it needs none to be resolved. */
  private Feed admit(Feed feed, FeedNames names) {
    return feed.categoryAndFeedName().isEmpty() && feeds.files().size() == 1
        ? feed
        : names.claim(feed);
  }

  /** Inspects a feed in each of its templates, and gives those. */
  private List<FeedTemplate> stamp(
      Feed feed, FeedTemplate.Builder builder, List<FeedTemplate> templates) {
    if (!feed.config().isNothing()) {
      usage.declare(builder.resolver().configFor(feed).topLayer());
    }
    List<FeedTemplate> own =
        templates.stream()
            .filter(it -> !it.isShared() && (flows.size() == 1 || it.takes(feed)))
            .toList();
    String wanted = feed.field("metadata.templateName").text();
    if (own.isEmpty() && !wanted.isEmpty() && templates.size() == flows.size()) {
      String offer = Nearest.offer(wanted, Lists.transform(templates, it -> it.flow().name()));
      String message = "no checked flow or file has the templateName " + wanted + offer;
      throw new FlowstampException(Kind.UNMATCHED_FEED_ENTRY, feed.origin(), message);
    }
    own.forEach(template -> inspect(template.stamp(feed), false));
    return own;
  }

  private void inspect(StampedFlow flow, boolean idle) {
    usage.observe(flow);
    String feed = flow.feed().map(Feed::categoryAndFeedName).orElse("");
    for (Problem problem : flow.problems()) {
      boolean known = findings.containsKey(new Key("", problem));
      if (problem.kind() != Kind.SECRET_WITHHELD
          && !(idle && problem.kind() == Kind.MISSING_FIELD)) {
        report(known ? "" : flow.template().file(), known ? "" : feed, List.of(problem));
      }
    }
  }

  private void attempt(Runnable step) {
    try {
      step.run();
    } catch (FlowstampException e) {
      report("", "", e.problems());
    }
  }

  private void report(String flow, String feed, List<Problem> problems) {
    for (Problem problem : problems) {
      Key key = new Key(flow, problem);
      findings.put(
          key, findings.getOrDefault(key, Finding.of(problem, flow)).seenIn(profile, feed));
    }
  }

  /** All that the profiles so far have shown, the gravest first. */
  public List<Finding> findings() {
    List<Finding> all = new ArrayList<>(findings.values());
    // A value that failed read only some of its keys, so what looks unused may not be.
    boolean complete = all.stream().noneMatch(finding -> finding.problem().isError());
    usage.problems(complete).forEach(problem -> all.add(Finding.of(problem, "")));
    all.sort(Comparator.comparing((Finding finding) -> finding.problem().severity()).reversed());
    return all;
  }
}
