package io.flowstamp.project.internal.check;

import io.flowstamp.feeds.FeedTemplate;
import io.flowstamp.project.Environment;
import io.flowstamp.project.Inventory;
import io.flowstamp.project.Member;
import io.flowstamp.project.Template;
import io.flowstamp.resolve.Resolver;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Resolves all of a project for its environments, writes nothing, and collects the findings. */
public final class ProjectCheck {
  private ProjectCheck() {}

  /**
   * Checks each environment by itself.
   *
   * @param patterns the feeds to check; none for all
   */
  public static List<Finding> run(List<Environment> environments, List<String> patterns) {
    Findings findings = new Findings();
    for (Environment environment : environments) {
      findings.under(environment.name(), () -> check(asDeployed(environment), patterns, findings));
    }
    return findings.list(patterns.isEmpty());
  }

  // Deploying converts each flow for its server, so what that mends is no finding.
  private static Environment asDeployed(Environment environment) {
    Environment loaded = environment.withDescriptors(environment.descriptors());
    return loaded.descriptors().isEmpty() ? loaded : loaded.withSettings(it -> it.toJson(true));
  }

  private static void check(Environment environment, List<String> patterns, Findings findings) {
    findings.declare(environment.config(), environment.descriptors());
    Resolver resolver = environment.builder().resolver();
    Inventory all = environment.inventory(findings::report);
    all.problems().forEach(findings::report);
    Set<FeedTemplate> idle = new LinkedHashSet<>();
    all.templates().stream().map(Template::compiled).forEach(idle::add);
    for (Member member : all.only(patterns).members()) {
      member.feed().ifPresent(feed -> findings.declare(feed, resolver));
      findings.inspect(member.stamp());
      idle.remove(member.template().compiled());
    }
    if (patterns.isEmpty()) {
      idle.forEach(template -> findings.inspectIdle(template.stamp()));
    }
  }
}
