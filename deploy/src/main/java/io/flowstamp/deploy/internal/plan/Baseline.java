package io.flowstamp.deploy.internal.plan;

import io.flowstamp.deploy.internal.drift.Drift;
import io.flowstamp.deploy.internal.drift.Drift.Cause;
import io.flowstamp.deploy.internal.drift.DriftText;
import io.flowstamp.deploy.internal.drift.LiveComparison;
import io.flowstamp.deploy.internal.drift.OlderMarks;
import io.flowstamp.deploy.internal.drift.SecretUpdates;
import io.flowstamp.deploy.internal.parameters.Bindings;
import io.flowstamp.deploy.internal.parameters.Bindings.Use;
import io.flowstamp.deploy.internal.placement.Places;
import io.flowstamp.deploy.internal.record.Entry;
import io.flowstamp.deploy.internal.record.Entry.Life;
import io.flowstamp.deploy.internal.record.FlowId;
import io.flowstamp.deploy.internal.record.Marks;
import io.flowstamp.deploy.internal.record.Marks.Mark;
import io.flowstamp.deploy.internal.record.Origin;
import io.flowstamp.deploy.internal.request.Refusals;
import io.flowstamp.deploy.internal.request.RunOption;
import io.flowstamp.deploy.internal.state.Context;
import io.flowstamp.deploy.internal.state.LiveGroup;
import io.flowstamp.deploy.internal.state.Seal;
import io.flowstamp.deploy.internal.state.ServerState;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.FlowDiff.Delta;
import io.flowstamp.nifi.internal.definition.FlowDiff.SettingChanged;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.nifi.internal.document.Format;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What is known of how a live group was left, which depends on who left it.
 *
 * @param entry what the record holds of it, or what stands for that
 * @param objections why it may be changed only by overwriting, and warnings that overwriting ends
 */
record Baseline(Drift drift, Entry entry, SecretUpdates sealing, List<Problem> objections) {
  /** That of a flow's group. */
  static Baseline ofFlow(
      LiveComparison comparison,
      LiveGroup group,
      boolean former,
      Origin origin,
      PlanningContext run) {
    boolean own = group.origin().filter(it -> former || it.id().equals(origin.id())).isPresent();
    Optional<Entry> recorded = run.state().entryOf(group).filter(it -> own);
    if (recorded.isPresent()) {
      return of(recorded.get(), comparison, run);
    }
    // Until it has moved, the next run must find it where it was.
    Entry blank =
        Entry.blank(origin.named(former ? FlowId.flow(group.toString()) : origin.id()), group.id());
    Mark mark = Marks.own(group.comments()).orElse(null);
    if (mark != null && mark.version() == 1) {
      Entry entry = OlderMarks.first(mark, blank, group.path(), comparison, run.state().seal());
      return mark.get("value").isEmpty()
          ? ofUnfinished(mark, entry, comparison, run)
          : of(OlderMarks.drift(comparison), entry, false, run);
    }
    if (mark != null && own) {
      return mark.isOlder()
          ? of(OlderMarks.second(mark, group.id(), comparison), comparison, run)
          : of(
              Drift.by(comparison, delta -> withoutRecord(comparison.live(), delta)),
              blank.with(group.origin().orElseThrow()),
              true,
              run);
    }
    if (group.definition().top().children().isEmpty()) {
      return of(Drift.by(comparison, delta -> Cause.GIT), blank, false, run);
    }
    return ofPeople(comparison, blank, former, false, run);
  }

  /**
   * A run of 0.1.0 blanked the mark before its first change. If it was killed, the next one took
   * all that differed for its work; and nothing tells whether its secrets arrived.
   */
  private static Baseline ofUnfinished(
      Mark mark, Entry entry, LiveComparison comparison, PlanningContext run) {
    Drift drift =
        mark.get("settings").isEmpty()
            ? Drift.by(comparison, delta -> Cause.GIT)
            : OlderMarks.drift(comparison);
    Seal seal = run.state().seal();
    Map<String, String> seals = SecretUpdates.seals(comparison, entry.id(), seal);
    if (seals.isEmpty() || run.has(RunOption.OVERWRITE)) {
      return of(drift, entry, false, run);
    }
    Baseline kept =
        of(drift, entry.with(entry.definition().sealing(seals, seal.fingerprint())), false, run);
    String doubt =
        "a run of 0.1.0 broke off here, and the server's secrets are kept; if that run was to set one, set it on the canvas";
    return new Baseline(
        drift,
        kept.entry,
        kept.sealing,
        Stream.concat(
                kept.objections.stream(), Stream.of(Refusals.of("", doubt).as(Severity.WARNING)))
            .toList());
  }

  /** That of a shared service, which the parent may lack. */
  static Baseline ofService(LiveComparison comparison, Origin origin, PlanningContext run) {
    Entry blank = Entry.blank(origin, origin.parent());
    if (comparison.live().all(Sort.SERVICE).isEmpty()) {
      Drift drift =
          Drift.by(
              comparison,
              it ->
                  it instanceof SettingChanged s && s.values().from() != null
                      ? Cause.UNCLEAR
                      : Cause.GIT);
      return of(drift, blank, false, run);
    }
    return run.state()
        .record()
        .of(origin.id())
        .filter(it -> it.life() != Life.RETIRED)
        .or(
            () ->
                run.olderMark(origin.id())
                    .map(it -> OlderMarks.second(it, origin.parent(), comparison)))
        .map(it -> of(it, comparison, run))
        .orElseGet(() -> ofPeople(comparison, blank, true, hasLostRecord(run.state()), run));
  }

  /** A service has no comments of its own to tell, but the flows beside it have. */
  private static boolean hasLostRecord(ServerState state) {
    return Places.flows(state.top()).stream()
        .anyMatch(
            it ->
                it.origin().filter(state::isHere).isPresent()
                    && state.entryOf(it).isEmpty()
                    && Marks.own(it.comments()).filter(Mark::isOlder).isEmpty());
  }

  private static Cause withoutRecord(FlowDefinition live, Delta delta) {
    return delta instanceof SettingChanged it && Drift.isNote(live, it.before(), it.field())
        ? Cause.KEPT
        : Cause.UNCLEAR;
  }

  private static Baseline of(Entry entry, LiveComparison comparison, PlanningContext run) {
    return of(Drift.since(entry.definition(), comparison), entry, false, run);
  }

  private static Baseline of(Drift drift, Entry entry, boolean lost, PlanningContext run) {
    LiveComparison comparison = drift.comparison();
    List<Problem> objections = new ArrayList<>();
    if (!drift.byHand().isEmpty() || !drift.unclear().isEmpty()) {
      objections.add(
          Refusals.of(
              "",
              (lost
                      ? "its record is lost, so all that differs from git counts as edited"
                      : "it was edited since it was deployed")
                  + "; carry the edits over to git with flowstamp pull, or undo them with "
                  + Refusals.flags("--overwrite", comparison.wanted().id())
                  + Refusals.listed(
                      "Edited by hand",
                      drift.byHand().stream().map(it -> DriftText.asEdit(drift, it)).toList())
                  + Refusals.listed(
                      "Edited by hand, and perhaps changed in git too; git would",
                      lines(drift, drift.unclear()))
                  + Refusals.listed("Changed in git", lines(drift, drift.inGit()))));
    }
    return new Baseline(drift, entry, sealing(comparison, entry, lost, run), objections);
  }

  private static Baseline ofPeople(
      LiveComparison comparison, Entry blank, boolean askedFor, boolean lost, PlanningContext run) {
    Drift drift = Drift.by(comparison, delta -> askedFor ? onTakingOver(delta) : Cause.UNCLEAR);
    List<String> differences = new ArrayList<>(lines(drift, drift.unclear()));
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
              ? "and differs from git; make the two alike"
              : "so name it in the feed's deploy.formerly";
      objections.add(
          Refusals.of(
              "",
              "it was not deployed by Flowstamp, "
                  + remedy
                  + ", or take it over with "
                  + Refusals.flags("--overwrite", comparison.wanted().id())
                  + Refusals.listed("That would", differences)));
    }
    return new Baseline(drift, blank, sealing(comparison, blank, lost, run), objections);
  }

  /** People's notes stay, and of a context only the values count. */
  private static Cause onTakingOver(Delta delta) {
    String field = delta instanceof SettingChanged it ? it.field() : "";
    if (delta.element().sort() == Sort.LABEL || field.equals("comments")) {
      return Cause.KEPT;
    }
    return field.equals(Format.CONTEXT) ? Cause.GIT : Cause.UNCLEAR;
  }

  private static SecretUpdates sealing(
      LiveComparison comparison, Entry entry, boolean lost, PlanningContext run) {
    return SecretUpdates.isPossible(run.state(), run.choices())
        ? SecretUpdates.of(comparison, entry, lost, run.state().seal())
        : SecretUpdates.NONE;
  }

  private static List<String> lines(Drift drift, List<Delta> deltas) {
    return deltas.stream().map(it -> DriftText.of(drift, it)).toList();
  }
}
