package io.flowstamp.deploy;

import io.flowstamp.deploy.Outcome.Status;
import io.flowstamp.feeds.FeedEntry;
import io.flowstamp.feeds.FeedTemplate;
import io.flowstamp.feeds.StampedFlow;
import io.flowstamp.feeds.internal.files.FeedNames;
import io.flowstamp.feeds.internal.kylo.SharedLink;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** One call of the {@link Deployer}: takes the flows in turn, and keeps their failures apart. */
final class Run {
  record Options(boolean dryRun, boolean start, boolean overwrite) {}

  private record Job(List<String> path, Supplier<StampedFlow> flow) {}

  /** A deployment that nothing speaks against, with the resolver's warnings and notes. */
  private record Planned(List<String> path, Deployment deployment, List<Problem> remarks) {}

  private final Site site;
  private final FeedTemplate template;
  private final Options options;
  private final Consumer<Outcome> listener;
  private final Rollout rollout;
  private final List<Outcome> outcomes = new ArrayList<>();
  private final List<Planned> pendingShared = new ArrayList<>();
  private boolean sharedFailed;

  Run(Site site, FeedTemplate template, Options options, Consumer<Outcome> listener) {
    this.site = site;
    this.template = template;
    this.options = options;
    this.listener = listener;
    rollout = new Rollout(options.overwrite());
  }

  List<Outcome> deploy(List<FeedEntry> entries) {
    if (template.isShared()) {
      throw new FlowstampException(
          Kind.DEPLOY_REFUSED,
          template.flow().file(),
          "a shared flow serves all feeds; deploy it without any");
    }
    FeedNames names = new FeedNames();
    List<Job> jobs = new ArrayList<>();
    for (FeedEntry entry : entries) {
      try {
        Feed feed = names.claim(entry.feed());
        jobs.add(new Job(pathOf(feed), () -> template.stamp(feed)));
      } catch (FlowstampException e) {
        fail(List.of(entry.origin().toString()), e.problems());
      }
    }
    return run(jobs);
  }

  List<Outcome> deployAlone() {
    if (template.isShared()) {
      return run(List.of(shared(template.stamp())));
    }
    return template
        .feed()
        .map(feed -> deploy(List.of(FeedEntry.of(feed))))
        .orElseGet(() -> run(List.of(new Job(List.of(template.flow().name()), template::stamp))));
  }

  private static Job shared(StampedFlow flow) {
    return new Job(List.of(Site.SHARED, flow.name()), () -> flow);
  }

  private static List<String> pathOf(Feed feed) {
    String name = feed.systemFeedName();
    return feed.categorySystemName().map(category -> List.of(category, name)).orElse(List.of(name));
  }

  private List<Outcome> run(List<Job> jobs) {
    List<Job> shared = template.sharedFlows().stream().map(Run::shared).toList();
    shared.forEach(job -> rollout.paths().add(job.path()));
    jobs.forEach(job -> rollout.paths().add(job.path()));
    for (Job job : shared) {
      plan(job, List.of()).ifPresentOrElse(this::postpone, () -> sharedFailed = true);
    }
    for (Job job : jobs) {
      if (!template.isShared() && job.path().get(0).equals(Site.SHARED)) {
        fail(
            job.path(),
            Kind.UNUSABLE_NAME,
            "\"shared\" is the group of the shared flows; choose another name");
      } else if (sharedIsSound(job)) {
        plan(job, template.links()).ifPresent(planned -> applyWithShared(job, planned));
      }
    }
    return List.copyOf(outcomes);
  }

  /**
   * Shared flows wait for the first feed that passes, so that a refused template changes nothing.
   */
  private void postpone(Planned shared) {
    pendingShared.add(shared);
    rollout.sharedPorts().put(Site.last(shared.path()), shared.deployment().inputPorts());
  }

  private void applyWithShared(Job job, Planned feed) {
    pendingShared.forEach(shared -> sharedFailed |= apply(shared).status() == Status.FAILED);
    pendingShared.clear();
    if (sharedIsSound(job)) {
      apply(feed);
    }
  }

  private boolean sharedIsSound(Job job) {
    if (sharedFailed) {
      fail(
          job.path(),
          Kind.DEPLOY_REFUSED,
          "left alone, since a shared flow of its template failed");
    }
    return !sharedFailed;
  }

  private Optional<Planned> plan(Job job, List<SharedLink> links) {
    List<Problem> problems = new ArrayList<>();
    try {
      StampedFlow flow = job.flow().get();
      problems.addAll(within(job.path(), flow.problems()));
      if (!flow.failed()) {
        Deployment deployment = new Deployment(site, rollout, job.path(), flow, links);
        return Optional.of(new Planned(job.path(), deployment, problems));
      }
    } catch (FlowstampException e) {
      problems.addAll(within(job.path(), e.problems()));
    }
    fail(job.path(), problems);
    return Optional.empty();
  }

  private Outcome apply(Planned planned) {
    Deployment deployment = planned.deployment();
    Outcome done =
        options.dryRun() ? deployment.rehearse(options.start()) : deployment.apply(options.start());
    List<Problem> problems = new ArrayList<>(planned.remarks());
    problems.addAll(within(planned.path(), done.problems()));
    return report(new Outcome(done.name(), done.status(), done.dryRun(), done.changes(), problems));
  }

  private void fail(List<String> path, Kind kind, String message) {
    fail(path, within(path, List.of(Problem.of(kind, "", message))));
  }

  private void fail(List<String> path, List<Problem> problems) {
    report(
        new Outcome(String.join("/", path), Status.FAILED, options.dryRun(), List.of(), problems));
  }

  private Outcome report(Outcome outcome) {
    outcomes.add(outcome);
    listener.accept(outcome);
    if (outcome.problems().stream().anyMatch(problem -> problem.kind() == Kind.SERVER_FAILURE)) {
      // Ends the run if the server is gone, rather than waiting for it once for each feed.
      site.rest.get("flow/about");
    }
    return outcome;
  }

  private static List<Problem> within(List<String> path, List<Problem> problems) {
    return problems.stream().map(problem -> problem.within(String.join("/", path))).toList();
  }
}
