package io.flowstamp.project.internal.check;

import com.google.common.collect.Iterables;
import io.flowstamp.config.Config;
import io.flowstamp.feeds.StampedFlow;
import io.flowstamp.metadata.Feed;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import io.flowstamp.project.internal.Usage;
import io.flowstamp.project.internal.check.Preflight.Verdict;
import io.flowstamp.resolve.Resolver;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Collects what a check meets, each fault once however many flows and feeds it reaches. */
final class Findings {
  private record Fault(Kind kind, String message, @Nullable Location origin, String place) {}

  private final Usage usage = new Usage();
  private final Map<Fault, Finding> found = new LinkedHashMap<>();
  private String profile = "";

  /** Runs the part of a check that is for one profile or environment. */
  void under(String name, Runnable part) {
    profile = name;
    attempt(part);
  }

  void attempt(Runnable step) {
    try {
      step.run();
    } catch (FlowstampException e) {
      e.problems().forEach(this::report);
    }
  }

  void declare(Config config, Descriptors target) {
    usage.declare(config, target);
    config.problems().forEach(this::report);
    for (String category : config.categories().stream().sorted().toList()) {
      config.withCategory(category).problems().forEach(this::report);
    }
  }

  void declare(Feed feed, Resolver resolver) {
    usage.declare(feed, resolver);
  }

  void inspect(StampedFlow flow, Verdict verdict) {
    inspect(flow, flow.problems(), verdict);
  }

  /** A template that no feed uses yet is not at fault for lacking one. */
  void inspectIdle(StampedFlow flow, Verdict verdict) {
    inspect(
        flow,
        flow.problems().stream().filter(it -> it.kind() != Kind.MISSING_FIELD).toList(),
        verdict);
  }

  private void inspect(StampedFlow flow, List<Problem> problems, Verdict verdict) {
    usage.observe(flow);
    Feed feed = flow.feed().orElse(null);
    for (Problem problem : Iterables.concat(problems, verdict.all())) {
      // Deploying converts each flow for its server, so that this took place is no news.
      if (problem.kind() != Kind.SECRET_WITHHELD && problem.kind() != Kind.CONVERTED) {
        report(problem, flow.template().file(), feed);
      }
    }
  }

  void report(Problem problem) {
    report(problem, "", null);
  }

  private void report(Problem problem, String flow, @Nullable Feed feed) {
    Location origin = problem.origin();
    // A line of the configuration or of a feed is one fault, wherever it shows.
    boolean elsewhere = origin != null && origin.line() > 0 && !origin.file().equals(flow);
    String place = elsewhere || problem.place().isEmpty() ? "" : flow + problem.place();
    found.compute(
        new Fault(problem.kind(), problem.message(), origin, place),
        (fault, known) ->
            known == null
                ? Finding.of(problem, flow).seenIn(profile, feed)
                : known.seenIn(profile, known.flow().isEmpty() ? null : feed));
  }

  /**
   * All that was met, the gravest first.
   *
   * @param whole whether every feed was checked, so that what looks unused is
   */
  List<Finding> list(boolean whole) {
    // A value that failed read only some of its keys.
    boolean sure = found.values().stream().noneMatch(finding -> finding.problem().isError());
    profile = "";
    for (Problem problem : whole ? usage.problems() : List.<Problem>of()) {
      if (sure || problem.severity() != Severity.NOTE) {
        report(problem);
      }
    }
    List<Finding> all = new ArrayList<>(found.values());
    all.sort(Comparator.comparing((Finding finding) -> finding.problem().severity()).reversed());
    return all;
  }
}
