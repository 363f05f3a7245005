package io.flowstamp.project.internal.check;

import io.flowstamp.feeds.FeedTemplate;
import io.flowstamp.flow.Component.Role;
import io.flowstamp.internal.input.Addresses;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import io.flowstamp.project.Environment;
import io.flowstamp.project.Inventory;
import io.flowstamp.project.Member;
import io.flowstamp.project.Template;
import io.flowstamp.resolve.Resolver;
import java.net.URI;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Resolves all of a project for its environments, writes nothing, and collects the findings. */
public final class ProjectCheck {
  private ProjectCheck() {}

  /**
   * Checks each environment by itself.
   *
   * @param patterns the feeds to check; none for all
   */
  public static List<Finding> run(List<Environment> environments, List<String> patterns) {
    return run(environments, patterns, environment -> List.of());
  }

  /** The same, with the problems that a module above this one finds in each. */
  public static List<Finding> run(
      List<Environment> environments,
      List<String> patterns,
      Function<Environment, List<Problem>> more) {
    Findings findings = new Findings();
    for (Environment environment : environments) {
      findings.under(
          environment.name(),
          () -> {
            check(environment.asForetold(), patterns, findings);
            more.apply(environment).forEach(findings::report);
          });
    }
    return findings.list(patterns.isEmpty());
  }

  private static void check(Environment environment, List<String> patterns, Findings findings) {
    findings.declare(environment.config(), environment.descriptors());
    Resolver resolver = environment.builder().resolver();
    Inventory all = environment.inventory(findings::report);
    all.problems().forEach(findings::report);
    all.services().ifPresent(services -> strayServices(all, services, findings));
    Set<FeedTemplate> idle = new LinkedHashSet<>();
    all.templates().stream().map(Template::compiled).forEach(idle::add);
    Preflight preflight = Preflight.of(all);
    boolean exposed =
        environment.url().map(URI::create).filter(it -> !Addresses.isConfidential(it)).isPresent();
    preflight.judge(
        all.only(patterns),
        (member, flow, verdict) -> {
          member.feed().ifPresent(feed -> findings.declare(feed, resolver));
          findings.inspect(flow, verdict);
          if (exposed && flow.holdsSecrets(true)) {
            findings.report(
                Problem.of(Kind.DEPLOY_REFUSED, environment.origin(), Preflight.PLAIN_HTTP));
          }
          idle.remove(member.template().compiled());
        });
    if (patterns.isEmpty()) {
      idle.stream()
          .map(FeedTemplate::stamp)
          .forEach(flow -> findings.inspectIdle(flow, preflight.alone(flow)));
    }
  }

  /** Only the server knows what else stands above, but a near miss was hardly meant. */
  private static void strayServices(Inventory all, Member services, Findings findings) {
    List<String> shared = services.template().serviceNames();
    Stream.concat(all.templates().stream(), all.sharedFlows().stream().map(Member::template))
        .flatMap(template -> template.compiled().flow().components().stream())
        .filter(it -> it.role() == Role.OUTSIDE_SERVICE && !shared.contains(it.name()))
        .forEach(
            outside -> {
              List<String> meant =
                  shared.stream()
                      .filter(
                          it ->
                              it.equalsIgnoreCase(outside.name())
                                  || Nearest.isSlip(outside.name(), it))
                      .toList();
              if (!meant.isEmpty()) {
                String message =
                    "no shared service is named " + outside.name() + Nearest.offer(meant);
                findings.report(
                    Problem.of(Kind.NOT_ALLOWABLE, outside.origin(), message).as(Severity.WARNING));
              }
            });
  }
}
