package io.flowstamp.feeds.internal.check;

import io.flowstamp.config.Config;
import io.flowstamp.feeds.FeedEntry;
import io.flowstamp.feeds.FeedList;
import io.flowstamp.feeds.FeedTemplate;
import io.flowstamp.feeds.StampedFlow;
import io.flowstamp.feeds.internal.files.FeedNames;
import io.flowstamp.feeds.internal.files.Folders;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.internal.rules.Spelling;
import io.flowstamp.metadata.Feed;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.resolve.Option;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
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
  private final Inspection inspection;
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
    this.inspection = new Inspection(target);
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
    Map<FeedTemplate, Path> templates = new LinkedHashMap<>();
    for (Path flow : flows) {
      attempt(() -> compile(flow, builder, templates));
    }
    Set<FeedTemplate> fed = new HashSet<>();
    FeedNames names = new FeedNames();
    try (Stream<FeedEntry> entries = feeds.stream()) {
      entries.forEach(
          entry ->
              attempt(() -> fed.addAll(stamp(admit(entry.feed(), names), builder, templates))));
    }
    templates.keySet().removeAll(fed);
    for (FeedTemplate template : templates.keySet()) {
      attempt(() -> inspectAlone(template));
    }
  }

  private void declare(Config layers) {
    report("", "", layers.problems());
    usage.declare(layers.topLayer());
  }

  private void compile(Path flow, FeedTemplate.Builder builder, Map<FeedTemplate, Path> templates) {
    FeedTemplate template =
        (isInShared(flow) ? builder.with(Option.SHARED) : builder).compile(flow);
    templates.put(template, flow);
    template.sharedFlows().forEach(this::inspect);
  }

  /** A feed in the only file given needs no name, as it needs none to be resolved. */
  private Feed admit(Feed feed, FeedNames names) {
    return feed.categoryAndFeedName().isEmpty() && feeds.files().size() == 1
        ? feed
        : names.claim(feed);
  }

  /** Inspects a feed in each of its templates, and gives those. */
  private List<FeedTemplate> stamp(
      Feed feed, FeedTemplate.Builder builder, Map<FeedTemplate, Path> templates) {
    if (!feed.config().isNothing()) {
      usage.declare(builder.resolver().configFor(feed).topLayer());
    }
    List<FeedTemplate> own = templatesOf(feed, templates);
    own.forEach(template -> inspect(template.stamp(feed)));
    return own;
  }

  private void inspectAlone(FeedTemplate template) {
    StampedFlow flow = template.feed().map(template::stamp).orElseGet(template::stamp);
    // A template that no feed of the repository uses yet is not at fault for that.
    inspect(
        flow,
        problem ->
            feeds.files().isEmpty()
                || flow.feed().isPresent()
                || problem.kind() != Kind.MISSING_FIELD);
  }

  private static boolean isInShared(Path flow) {
    Path folder = flow.getParent();
    return folder != null && folder.endsWith("shared");
  }

  private List<FeedTemplate> templatesOf(Feed feed, Map<FeedTemplate, Path> templates) {
    List<FeedTemplate> own =
        templates.keySet().stream().filter(template -> !template.isShared()).toList();
    String wanted = feed.field("metadata.templateName").text();
    if (wanted.isEmpty() || flows.size() == 1) {
      return own;
    }
    List<FeedTemplate> named = new ArrayList<>();
    for (FeedTemplate template : own) {
      String file = String.valueOf(Objects.requireNonNull(templates.get(template)).getFileName());
      if (Stream.of(template.flow().name(), file, file.replaceFirst("\\..*", ""))
          .anyMatch(n -> Spelling.of(n).equals(Spelling.of(wanted)))) {
        named.add(template);
      }
    }
    if (named.isEmpty() && templates.size() == flows.size()) {
      String offer =
          Nearest.offer(wanted, own.stream().map(template -> template.flow().name()).toList());
      throw new FlowstampException(
          Kind.UNMATCHED_FEED_ENTRY,
          feed.origin().toString(),
          "no checked flow or file has the templateName " + wanted + offer);
    }
    return named;
  }

  private void inspect(StampedFlow flow) {
    inspect(flow, problem -> true);
  }

  private void inspect(StampedFlow flow, Predicate<Problem> counts) {
    String file = flow.template().file();
    usage.observe(flow);
    report(file, "", inspection.ofTemplate(flow));
    for (Problem problem :
        Stream.concat(flow.problems().stream(), inspection.ofChanges(flow).stream()).toList()) {
      if (problem.kind() != Kind.SECRET_WITHHELD && counts.test(problem)) {
        boolean known = findings.containsKey(new Key("", problem));
        report(
            known ? "" : file,
            known ? "" : flow.feed().map(Feed::categoryAndFeedName).orElse(""),
            List.of(problem));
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
      findings.compute(
          new Key(flow, problem),
          (key, known) ->
              (known != null ? known : new Finding(problem, flow, List.of(), List.of(), false))
                  .seenIn(profile, feed));
    }
  }

  /** All that the profiles so far have shown, the gravest first. */
  public List<Finding> findings() {
    List<Finding> all = new ArrayList<>(findings.values());
    // A value that failed read only some of its keys, so what looks unused may not be.
    boolean complete = all.stream().noneMatch(finding -> finding.problem().isError());
    usage
        .problems(complete)
        .forEach(problem -> all.add(new Finding(problem, "", List.of(), List.of(), false)));
    all.sort(Comparator.comparing((Finding finding) -> finding.problem().severity()).reversed());
    return all;
  }
}
