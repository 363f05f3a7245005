package io.flowstamp.deploy.internal.plan;

import com.google.common.collect.Sets;
import io.flowstamp.deploy.internal.drift.Drift;
import io.flowstamp.deploy.internal.guard.Risk;
import io.flowstamp.deploy.internal.plan.Step.DropParameters;
import io.flowstamp.deploy.internal.plan.Step.SetParameters;
import io.flowstamp.deploy.internal.plan.Step.Stop;
import io.flowstamp.deploy.internal.record.FlowId;
import io.flowstamp.deploy.internal.request.Masks;
import io.flowstamp.deploy.internal.request.Refusals;
import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.problem.Problem;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * What a run is to do for one feed, shared flow or shared service.
 *
 * @param sync how the server stands to git
 * @param reasons what differs, a line each
 * @param steps in their order; at most a {@link Stop} if it is refused
 * @param problems why it is refused, with any warnings and notes
 * @param risks what the steps would do to components if those hold state or a secret, which a plan
 *     cannot know
 * @param needs the plans that must not have failed
 */
public record FlowPlan(
    Subject subject,
    Sync sync,
    List<String> reasons,
    List<Step> steps,
    List<Problem> problems,
    List<Risk> risks,
    Set<FlowId> needs) {

  /** How the server stands to git. */
  public enum Sync {
    SAME,
    CHANGED,
    EDITED,
    MISSING,
    ORPHANED
  }

  /**
   * What a plan is about.
   *
   * @param groupId that of its group, or of the parent for a service; empty if there is none yet
   * @param drift how it differs from git, if both sides have it
   * @param live what the server has of it
   * @param secrets what no message may show
   * @param masks the further values that reports mask
   */
  public record Subject(
      FlowId id,
      String groupId,
      Optional<FlowDefinition> live,
      Optional<Drift> drift,
      List<String> secrets,
      Supplier<Masks> masks) {
    /** One that git does not have, or that does not resolve. */
    Subject(FlowId id, String groupId, Optional<FlowDefinition> live) {
      this(id, groupId, live, Optional.empty(), List.of(), () -> Masks.NONE);
    }

    @Override
    public String toString() {
      return id.toString();
    }
  }

  /** One of these steps for a live flow or service, whatever git has. */
  public static FlowPlan of(FlowId id, String groupId, FlowDefinition live, List<Step> steps) {
    Subject subject = new Subject(id, groupId, Optional.of(live));
    return new FlowPlan(subject, Sync.SAME, List.of(), steps, List.of(), List.of(), Set.of());
  }

  /** The plan of something that cannot be deployed as it stands. */
  static FlowPlan refused(Subject subject, Sync sync, List<Step> steps, List<Problem> problems) {
    List<String> reasons = problems.stream().filter(Problem::isError).map(Refusals::line).toList();
    return new FlowPlan(subject, sync, reasons, steps, List.of(), List.of(), Set.of())
        .with(problems);
  }

  /**
   * The plans with each change of a shared context reported by its first user, and ended by its
   * last.
   */
  public static List<FlowPlan> sharing(List<FlowPlan> plans) {
    Map<String, FlowId> first = new HashMap<>();
    Map<String, FlowId> last = new HashMap<>();
    for (FlowPlan plan : plans) {
      for (SetParameters step : plan.steps(SetParameters.class)) {
        first.putIfAbsent(step.change().name(), plan.id());
        last.put(step.change().name(), plan.id());
      }
    }
    return plans.stream().map(it -> it.sharing(first, last)).toList();
  }

  private FlowPlan sharing(Map<String, FlowId> first, Map<String, FlowId> last) {
    List<Step> own = new ArrayList<>();
    for (Step step : steps) {
      if (step instanceof SetParameters it && !id().equals(first.get(it.change().name()))) {
        own.add(new SetParameters(it.change(), List.of()));
      } else if (!(step instanceof DropParameters it)
          || id().equals(last.get(it.change().name()))) {
        own.add(step);
      }
    }
    return taking(own);
  }

  /** What it is for. */
  public FlowId id() {
    return subject.id();
  }

  /** Whether any problem is an error. */
  public boolean isRefused() {
    return Problem.anyError(problems);
  }

  /** This plan with further problems. An error leaves it no steps, but for stopping what runs. */
  public FlowPlan with(List<Problem> more) {
    List<Problem> all = Stream.concat(problems.stream(), more.stream()).toList();
    return new FlowPlan(
        subject, sync, reasons, Problem.anyError(all) ? stops() : steps, all, risks, needs);
  }

  /** Whoever pauses a feed may be in a hurry, and stopping loses nothing. */
  private List<Step> stops() {
    return steps.stream()
        .filter(it -> it instanceof Stop stop && !stop.components().isEmpty())
        .toList();
  }

  /** This plan with other steps. */
  public FlowPlan taking(List<Step> others) {
    return new FlowPlan(subject, sync, reasons, others, problems, risks, needs);
  }

  /** This plan, held up also by the failure of these others. */
  FlowPlan needing(Collection<FlowId> others) {
    return new FlowPlan(
        subject, sync, reasons, steps, problems, risks, Sets.union(needs, Set.copyOf(others)));
  }

  /** This plan, refused if it has work to do and one that it needs has failed. */
  public FlowPlan after(Predicate<FlowId> hasFailed) {
    return with(
        needs.stream()
            .filter(it -> writes() && hasFailed.test(it))
            .limit(1)
            .map(it -> Refusals.of("", "left alone, since " + it + " failed"))
            .toList());
  }

  /** Its steps of one type. */
  public <T extends Step> List<T> steps(Class<T> type) {
    return steps.stream().filter(type::isInstance).map(type::cast).toList();
  }

  /** Whether carrying it out sends anything but questions. */
  public boolean writes() {
    return steps.stream().anyMatch(step -> !(step instanceof Step.Reading));
  }

  /** What its steps do, in the user's words. */
  public List<String> lines() {
    return steps.stream().flatMap(step -> step.lines().stream()).toList();
  }

  /** A problem without the secrets. */
  public Problem masked(Problem it) {
    return new Problem(
        it.kind(), it.severity(), it.place(), masked(it.message()), it.origin(), it.excerpt());
  }

  /** A text of NiFi's, which may quote what it was sent, without the secrets. */
  public String masked(String text) {
    // Finding the masks takes time, which most runs need not spend.
    String judged = text.contains(Masks.VERDICT) ? subject.masks().get().outOfVerdict(text) : text;
    return Secrets.without(judged, subject.secrets());
  }

  /** What takes the secrets of one plan, and of these others, out of a text. */
  public static UnaryOperator<String> masking(FlowPlan own, List<FlowPlan> others) {
    return text ->
        others.stream()
            .reduce(own.masked(text), (shown, plan) -> plan.masked(shown), (one, other) -> other);
  }
}
