package io.flowstamp.project.internal.check;

import io.flowstamp.config.Config;
import io.flowstamp.feeds.FeedEntry;
import io.flowstamp.feeds.FeedList;
import io.flowstamp.feeds.FeedTemplate;
import io.flowstamp.feeds.StampedFlow;
import io.flowstamp.feeds.internal.files.FeedNames;
import io.flowstamp.feeds.internal.inspect.DeployEntry;
import io.flowstamp.metadata.Feed;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.nifi.internal.document.Flow;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import io.flowstamp.problem.Problem;
import io.flowstamp.project.Member;
import io.flowstamp.project.internal.Delivery;
import io.flowstamp.project.internal.FlowFiles;
import io.flowstamp.project.internal.NamePattern;
import io.flowstamp.project.internal.Places;
import io.flowstamp.project.internal.TemplateIndex;
import io.flowstamp.resolve.Option;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Resolves flows that are in no project for their feeds under each profile, writes nothing, and
 * collects the findings. A flow in a folder named {@code shared} is a shared flow. A feed with a
 * {@code templateName} goes with the flow or file of that name, and any other feed with every flow.
 */
public final class FlowCheck {
  private final List<Path> paths;
  private final FeedList feeds;
  private final List<NamePattern> patterns;
  private final Descriptors target;
  private final Delivery delivery;
  private final Function<Config, FeedTemplate.Builder> settings;
  private final Findings findings = new Findings();
  private int passedOver;

  /**
   * Prepares a check.
   *
   * @param paths flows, and folders of them
   * @param patterns the feeds to check; none for all
   * @param target the NiFi that the flows are for, or none
   * @param settings how templates are compiled against a configuration
   */
  public FlowCheck(
      List<Path> paths,
      FeedList feeds,
      List<String> patterns,
      Descriptors target,
      Function<Config, FeedTemplate.Builder> settings) {
    this.paths = paths;
    this.feeds = feeds;
    this.patterns = patterns.stream().map(NamePattern::of).toList();
    this.target = target;
    this.delivery = Delivery.foretold(target);
    this.settings = settings;
  }

  /**
   * Checks everything under one configuration; {@code name} is empty where there are no profiles.
   */
  public void profile(String name, Supplier<Config> loader) {
    findings.under(
        name,
        () -> {
          Config config = loader.get();
          findings.declare(config, target);
          new Pass(delivery.apply(settings.apply(config))).run();
        });
  }

  /** All that the profiles so far have shown, the gravest first. */
  public List<Finding> findings() {
    return findings.list(patterns.isEmpty());
  }

  /** How many feeds are for another template than the one flow that was checked. */
  public int passedOver() {
    return passedOver;
  }

  /** The check under one profile. */
  private final class Pass {
    private final FeedTemplate.Builder builder;
    private final List<FeedTemplate> forFeeds = new ArrayList<>();
    private final Set<FeedTemplate> unfed = new LinkedHashSet<>();
    private final Set<NamePattern> picking = new HashSet<>();
    private final FeedNames names = new FeedNames();
    private final List<StampedFlow> carried = new ArrayList<>();
    private final Places places = new Places();
    private Preflight preflight = Preflight.of(List.of());
    private boolean allRead = true;
    private int flows;

    Pass(FeedTemplate.Builder builder) {
      this.builder = builder;
    }

    void run() {
      Set<Path> named = Set.copyOf(paths);
      FlowFiles.withoutParts(FlowFiles.among(paths))
          .forEach(file -> compile(file, named.contains(file)));
      if (flows == 0 && allRead) {
        throw new FlowstampException(
            Kind.UNREADABLE_INPUT, Location.of(paths.get(0).toString()), "there is no flow in it");
      }
      passedOver = 0;
      preflight = Preflight.of(forFeeds);
      carried.forEach(this::inspect);
      TemplateIndex index = TemplateIndex.of(forFeeds);
      try (Stream<FeedEntry> entries = feeds.stream()) {
        entries.forEach(entry -> findings.attempt(() -> stamp(entry.feed(), index)));
      }
      places.clashes().values().forEach(findings::report);
      patterns.stream()
          .filter(pattern -> !picking.contains(pattern))
          .forEach(pattern -> findings.report(pattern.picksNothing(List.of())));
      for (FeedTemplate template : patterns.isEmpty() ? unfed : Set.<FeedTemplate>of()) {
        inspectAlone(template);
      }
    }

    private void compile(Path file, boolean named) {
      boolean shared = file.getParent() != null && file.getParent().endsWith(Member.SHARED);
      try {
        FeedTemplate template =
            delivery.compile(shared ? builder.with(Option.SHARED) : builder, file);
        flows++;
        unfed.add(template);
        carried.addAll(template.sharedFlows());
        if (!template.isShared()) {
          forFeeds.add(template);
        }
      } catch (FlowstampException e) {
        if (named || !Flow.isPlainlyNone(e)) {
          allRead = false;
          e.problems().forEach(findings::report);
        }
      }
    }

    private void stamp(Feed feed, TemplateIndex index) {
      List<FeedTemplate> own = index.fitting(feed);
      if (own.isEmpty() && flows == 1 && !forFeeds.isEmpty()) {
        passedOver++;
        return;
      }
      // A feed in the only file given needs no name, as it needs none to be resolved.
      if (!feed.categoryAndFeedName().isEmpty() || feeds.files().size() > 1) {
        names.claim(feed);
      }
      DeployEntry entry = DeployEntry.orNone(feed);
      if (!entry.isAbsent() && !feed.categoryAndFeedName().isEmpty()) {
        places.add(Member.pathOf(feed), entry.formerly(), feed.origin());
      }
      if (!isPicked(feed) || entry.isAbsent()) {
        return;
      }
      findings.declare(feed, builder.resolver());
      if (own.isEmpty() && !forFeeds.isEmpty() && allRead) {
        findings.report(index.unpaired(feed));
      }
      for (FeedTemplate template : own) {
        inspect(template.stamp(feed));
        unfed.remove(template);
      }
    }

    private void inspect(StampedFlow flow) {
      findings.inspect(flow, preflight.of(flow));
    }

    private boolean isPicked(Feed feed) {
      List<NamePattern> fitting =
          patterns.stream().filter(pattern -> pattern.picks(Member.pathOf(feed))).toList();
      picking.addAll(fitting);
      return patterns.isEmpty() || !fitting.isEmpty();
    }

    private void inspectAlone(FeedTemplate template) {
      if (passedOver > 0) {
        findings.report(
            Problem.of(
                Kind.UNMATCHED_FEED_ENTRY,
                Location.of(template.flow().file()),
                "each feed has another templateName than " + template.flow().name()));
      }
      if (feeds.files().isEmpty() || template.feed().isPresent()) {
        findings.attempt(
            () -> inspect(template.feed().map(template::stamp).orElseGet(template::stamp)));
      } else {
        StampedFlow idle = template.stamp();
        findings.inspectIdle(idle, preflight.alone(idle));
      }
    }
  }
}
