package io.flowstamp.adopt.internal.pull;

import io.flowstamp.adopt.internal.pull.CanvasEdit.Act;
import io.flowstamp.adopt.internal.text.Parameters;
import io.flowstamp.deploy.internal.drift.Drift;
import io.flowstamp.deploy.internal.record.Marks;
import io.flowstamp.deploy.internal.record.Marks.Mark;
import io.flowstamp.deploy.internal.state.Parameter;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDiff;
import io.flowstamp.nifi.internal.definition.FlowDiff.Delta;
import io.flowstamp.nifi.internal.definition.FlowDiff.Moved;
import io.flowstamp.nifi.internal.definition.FlowDiff.ParameterChanged;
import io.flowstamp.nifi.internal.definition.Pairing;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import io.flowstamp.project.Member;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * All that people did to one deployed feed. What git has changed since is no part of it.
 *
 * @param drift the feed on the canvas, and as git gives it
 * @param flows from the canvas to git
 * @param moved each pair's first element is the one on the canvas
 * @param conflicts an error for each value that both sides have changed
 */
record CanvasEdits(
    Drift drift,
    Pairing flows,
    List<CanvasEdit> edits,
    List<Moved> moved,
    List<Problem> conflicts,
    List<Problem> notes) {
  /**
   * Tells the edits from what git has changed.
   *
   * @param handedOver whether a person gave this very file, and so says that it is the newer
   * @throws FlowstampException if nothing can tell
   */
  static CanvasEdits of(Member member, Drift drift, boolean handedOver) {
    Regrouping regrouping = Regrouping.of(drift.comparison().diff().pairing());
    Pairing flows = regrouping.pairing();
    FlowDiff diff = FlowDiff.of(flows);
    requireOwnGroup(member, flows, handedOver);
    List<CanvasEdit> edits = new ArrayList<>(drift.byHand().stream().map(CanvasEdit::of).toList());
    List<CanvasEdit> disputed = new ArrayList<>();
    Set<Element> unproven = new HashSet<>();
    for (Delta delta : drift.unclear()) {
      CanvasEdit edit = CanvasEdit.of(delta);
      if (!drift.isProven()) {
        edits.add(edit);
      } else if (regrouping.explains(edit)) {
        unproven.add(edit.stamped());
      } else {
        disputed.add(edit);
      }
    }
    Set<Element> created =
        edits.stream()
            .filter(it -> it.act() == Act.CREATED)
            .map(CanvasEdit::live)
            .collect(Collectors.toSet());
    for (CanvasEdit edit : regrouping.edits(diff)) {
      // What git has moved differs by git's doing.
      if (created.contains(edit.live())) {
        (edit.was() != null && unproven.contains(edit.stamped()) ? disputed : edits).add(edit);
      }
    }
    for (Delta delta : diff.changes()) {
      if (delta instanceof ParameterChanged changed && !changed.values().sensitive()) {
        sortParameter(CanvasEdit.of(changed), flows, drift.isProven(), edits, disputed);
      }
    }
    List<Problem> notes = new ArrayList<>();
    List<Moved> moved =
        diff.layout().stream().filter(it -> !it.element().equals(flows.after().top())).toList();
    if (drift.layoutChangedInGit() && !moved.isEmpty()) {
      moved = List.of();
      notes.add(
          note(member, "the layout has changed in git too, so that of the canvas was left out"));
    }
    if (!drift.isProven() && !edits.isEmpty()) {
      requireTrust(member, flows, handedOver);
      notes.add(
          note(
              member,
              "no record of this feed was at hand, so all that differs from git was taken for an edit"));
    }
    List<Problem> conflicts =
        disputed.stream().map(it -> conflict(member, drift, flows, it)).toList();
    return new CanvasEdits(drift, flows, regrouping.within(edits), moved, conflicts, notes);
  }

  /**
   * A parameter has a mark of its own. Those that people added belong in git once the flow uses
   * them.
   */
  private static void sortParameter(
      CanvasEdit edit,
      Pairing flows,
      boolean proven,
      List<CanvasEdit> byHand,
      List<CanvasEdit> disputed) {
    Tree live = edit.live().parameter(edit.key());
    Parameter held = edit.held();
    if (live.isNothing() || held.isAsDeployed()) {
      if (!proven) {
        byHand.add(edit);
      }
    } else if (edit.was() != null) {
      Parameter inGit = new Parameter(edit.key(), edit.was(), false, held.description(), null);
      (held.isMarked() && !inGit.isAsDeployed() ? disputed : byHand).add(edit);
    } else if (edit.stamped().parameter(edit.key()).isNothing()
        && Parameters.isUsed(flows.before(), edit.key())) {
      byHand.add(edit);
    }
  }

  private static Problem conflict(Member member, Drift drift, Pairing flows, CanvasEdit edit) {
    String what =
        switch (edit.act()) {
          case CREATED -> "git has removed it, and it was edited on the canvas";
          case DELETED -> "the canvas lacks it, and git has changed it";
          case REROUTED, REGROUPED ->
              "it leads elsewhere on the canvas, and git has changed that too";
          default -> "the canvas has " + edit.shown(drift) + ", and git has changed the value too";
        };
    return edit.refusal(
            flows,
            what + ", so it was not written; make the two agree, or deploy git's with --overwrite")
        .from(Location.of(member.template().file().toString()));
  }

  private static Problem note(Member member, String message) {
    return Problem.of(Kind.NOT_PULLED, Location.of(member.template().file().toString()), message)
        .as(Severity.NOTE);
  }

  private static void requireOwnGroup(Member member, Pairing flows, boolean handedOver) {
    Optional<String> named =
        Marks.own(flows.before().top().text("comments"))
            .flatMap(Mark::origin)
            .map(it -> it.id().name());
    if (handedOver && named.isPresent() && !named.get().equals(member.name())) {
      throw refusal(
          member,
          "this is the group of " + named.get() + "; pull that feed, or download this one's group");
    }
  }

  private static void requireTrust(Member member, Pairing flows, boolean handedOver) {
    if (!handedOver) {
      throw refusal(
          member,
          "the group has no record that tells edits on the canvas from changes in git; if git has none,"
              + " download the group in NiFi and pull from that file");
    }
    List<Element> processors = flows.after().all(Sort.PROCESSOR);
    List<Element> kept = processors.stream().filter(it -> flows.before(it).isPresent()).toList();
    boolean related =
        kept.stream()
            .anyMatch(it -> flows.before(it).orElseThrow().identifier().equals(it.identifier()));
    if (!related && 2 * kept.size() < processors.size()) {
      throw refusal(
          member,
          "the file lacks most of this template's processors; download the feed's own group");
    }
  }

  static FlowstampException refusal(Member member, String message) {
    return new FlowstampException(
        List.of(
            Problem.of(Kind.NOT_PULLED, member.name(), message)
                .from(Location.of(member.template().file().toString()))));
  }
}
