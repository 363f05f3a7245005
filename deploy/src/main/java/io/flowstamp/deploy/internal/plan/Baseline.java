package io.flowstamp.deploy.internal.plan;

import io.flowstamp.deploy.internal.plan.Bindings.Use;
import io.flowstamp.deploy.internal.plan.Drift.Cause;
import io.flowstamp.deploy.internal.state.Context;
import io.flowstamp.deploy.internal.state.FirstMark;
import io.flowstamp.deploy.internal.state.LiveGroup;
import io.flowstamp.deploy.internal.state.Mark;
import io.flowstamp.deploy.internal.state.Mark.Origin;
import io.flowstamp.deploy.internal.state.Seal;
import io.flowstamp.nifi.internal.definition.FlowDiff.Delta;
import io.flowstamp.nifi.internal.definition.FlowDiff.SettingChanged;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.nifi.internal.document.Format;
import io.flowstamp.problem.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What is known of how a live group was left, which depends on who left it.
 *
 * @param mark its mark, or what stands for one where it has none of today's
 * @param objections why it may be changed only by overwriting
 */
record Baseline(Drift drift, Mark mark, SecretUpdates sealing, List<Problem> objections) {
  /** That of a flow's group. */
  static Baseline ofFlow(
      LiveComparison comparison,
      LiveGroup group,
      boolean former,
      Origin origin,
      PlanningContext run) {
    Optional<Mark> mark =
        group.mark().filter(it -> former || it.origin().name().equals(origin.name()));
    if (mark.isPresent()) {
      return of(Drift.since(mark.get(), comparison), mark.get(), run);
    }
    // Until it has moved, the next run must find it where it was.
    Mark blank = Mark.blank(origin.named(former ? group.toString() : origin.name()));
    Optional<FirstMark> first = FirstMark.in(group.comments());
    if (first.isPresent()) {
      return ofFirstRelease(first.get(), comparison, group, blank.owing(first.get().owed()), run);
    }
    if (group.definition().top().children().isEmpty()) {
      return of(Drift.by(comparison, delta -> Cause.GIT), blank, run);
    }
    return ofPeople(comparison, blank, former, run);
  }

  /** That of a shared service, which the parent may lack. */
  static Baseline ofService(LiveComparison comparison, Origin origin, PlanningContext run) {
    if (comparison.live().all(Sort.SERVICE).isEmpty()) {
      Drift drift =
          Drift.by(
              comparison,
              it ->
                  it instanceof SettingChanged s && s.values().from() != null
                      ? Cause.UNCLEAR
                      : Cause.GIT);
      return of(drift, Mark.blank(origin), run);
    }
    return run.serviceMarks().stream()
        .filter(it -> it.origin().name().equals(origin.name()))
        .findFirst()
        .map(mark -> of(Drift.since(mark, comparison), mark, run))
        .orElseGet(() -> ofPeople(comparison, Mark.blank(origin), true, run));
  }

  private static Baseline of(Drift drift, Mark mark, PlanningContext run) {
    LiveComparison comparison = drift.comparison();
    List<Problem> objections = new ArrayList<>();
    if (!drift.byHand().isEmpty() || !drift.unclear().isEmpty()) {
      objections.add(
          PlanText.refusal(
              "",
              "it was edited since it was deployed; carry the edits over to git with flowstamp pull, or let --overwrite undo them"
                  + PlanText.listed(
                      "Edited by hand",
                      drift.byHand().stream().map(it -> PlanText.asEdit(comparison, it)).toList())
                  + PlanText.listed(
                      "Edited by hand, and perhaps changed in git too; git would",
                      lines(comparison, drift.unclear()))
                  + PlanText.listed("Changed in git", lines(comparison, drift.inGit()))));
    }
    return new Baseline(drift, mark, sealing(comparison, mark, run), objections);
  }

  private static Baseline ofFirstRelease(
      FirstMark first,
      LiveComparison comparison,
      LiveGroup group,
      Mark blank,
      PlanningContext run) {
    Seal seal = run.state().seal();
    boolean sent =
        comparison.wanted().lacksSecrets()
            || (!first.secrets().isEmpty()
                && SecretUpdates.sentByFirstRelease(first, group.path(), comparison, seal));
    Map<String, String> seals =
        sent ? SecretUpdates.seals(comparison, blank.origin().name(), seal) : Map.of();
    return of(Drift.of(comparison), blank.recording(Map.of(), seals), run);
  }

  private static Baseline ofPeople(
      LiveComparison comparison, Mark blank, boolean askedFor, PlanningContext run) {
    Drift drift = Drift.by(comparison, delta -> askedFor ? onTakingOver(delta) : Cause.UNCLEAR);
    List<String> differences = new ArrayList<>(lines(comparison, drift.unclear()));
    Map<String, Context> before = run.state().contexts();
    for (Use use : Bindings.changed(comparison, before, run.contexts().after())) {
      if (!use.user().descriptor(use.property()).sensitive()) {
        differences.add(
            comparison.live().label(use.user())
                + ", parameter "
                + use.parameter()
                + ": another value");
      }
    }
    List<Problem> objections = new ArrayList<>();
    if (!askedFor || !differences.isEmpty()) {
      String remedy =
          askedFor
              ? "and differs from git; make the two alike, or let --overwrite take it over"
              : "so name it in the feed's deploy.formerly, or let --overwrite take it over";
      objections.add(
          PlanText.refusal(
              "",
              "it was not deployed by Flowstamp, "
                  + remedy
                  + PlanText.listed("That would", differences)));
    }
    return new Baseline(drift, blank, sealing(comparison, blank, run), objections);
  }

  /** People's notes stay, and of a context only the values count. */
  private static Cause onTakingOver(Delta delta) {
    String field = delta instanceof SettingChanged it ? it.field() : "";
    if (delta.element().sort() == Sort.LABEL
        || field.equals("comments")
        || field.equals(VisibleValues.BUNDLE)) {
      return Cause.KEPT;
    }
    return field.equals(Format.CONTEXT) ? Cause.GIT : Cause.UNCLEAR;
  }

  private static SecretUpdates sealing(LiveComparison comparison, Mark mark, PlanningContext run) {
    return SecretUpdates.isPossible(run.state(), run.choices())
        ? SecretUpdates.of(comparison, mark, run.state().seal())
        : SecretUpdates.NONE;
  }

  private static List<String> lines(LiveComparison comparison, List<Delta> deltas) {
    return deltas.stream().map(it -> PlanText.of(comparison, it)).toList();
  }
}
