package io.flowstamp.adopt.internal.pull;

import com.google.common.collect.Ordering;
import io.flowstamp.adopt.internal.pull.CanvasEdit.Act;
import io.flowstamp.adopt.internal.rows.FeedFile;
import io.flowstamp.deploy.internal.drift.Drift;
import io.flowstamp.feeds.StampedFlow;
import io.flowstamp.metadata.Feed;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.FlowDiff;
import io.flowstamp.nifi.internal.definition.FlowDiff.Delta;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import io.flowstamp.project.Environment;
import io.flowstamp.project.Inventory;
import io.flowstamp.project.Member;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the edits of one feed into its own entry, and proves each by stamping. */
public final class FeedPulling {
  /**
   * The feed's file with some values.
   *
   * @param left what the canvas has that the feed would not, each with the value that it would get
   */
  private record Trial(
      FeedFile file, Map<String, String> values, Map<Object, Optional<String>> left) {}

  private final Environment environment;
  private final Member member;
  private final CanvasEdits canvas;
  private final Counterparts way;
  private final Set<Object> edited;

  private FeedPulling(Environment environment, Member member, CanvasEdits canvas) {
    this.environment = environment;
    this.member = member;
    this.canvas = canvas;
    this.way = Counterparts.of(member.template().compiled().flow(), canvas.flows(), member.stamp());
    this.edited = canvas.edits().stream().map(CanvasEdit::spot).collect(Collectors.toSet());
  }

  /**
   * As {@link Pulling#of}, for the feed alone.
   *
   * @throws FlowstampException if it is no feed of a list
   */
  public static Pulling.Result of(
      Environment environment,
      Inventory inventory,
      Member member,
      Drift drift,
      boolean handedOver) {
    Feed feed =
        member
            .feed()
            .filter(any -> inventory.hasFeedList())
            .orElseThrow(
                () ->
                    CanvasEdits.refusal(
                        member,
                        "it is in no list of feeds, and has only its flow; pull without --feed-only"));
    boolean ambiguous =
        inventory.feeds().stream()
                .flatMap(it -> it.feed().stream())
                .filter(it -> it.systemFeedName().equalsIgnoreCase(feed.systemFeedName()))
                .count()
            > 1;
    return new FeedPulling(environment, member, CanvasEdits.of(member, drift, handedOver))
        .run(FeedFile.of(environment, feed, ambiguous));
  }

  private Pulling.Result run(FeedFile file) {
    Trial state = new Trial(file, Map.of(), leftBy(way.stamped()));
    Set<Object> atFirst = state.left().keySet();
    List<Problem> problems = new ArrayList<>(canvas.conflicts());
    List<String> lines = new ArrayList<>();
    List<CanvasEdit> open = new ArrayList<>();
    // Leaving a step out settles the edits of its connections too.
    for (CanvasEdit edit :
        Ordering.natural()
            .onResultOf((CanvasEdit it) -> it.act() != Act.DELETED)
            .sortedCopy(canvas.edits())) {
      Optional<Problem> secret =
          edit.key().isEmpty() ? Optional.empty() : new EditObstacles(way).secretIn(edit);
      Trial next =
          secret.isEmpty() && state.left().containsKey(edit.spot()) ? settle(edit, state) : null;
      if (next != null) {
        state = next;
        lines.add(
            edit.describe(canvas.drift()) + ", as " + String.join(" and ", next.values().keySet()));
      } else {
        secret.ifPresentOrElse(problems::add, () -> open.add(edit));
      }
    }
    for (CanvasEdit edit : open) {
      if (state.left().containsKey(edit.spot()) || !atFirst.contains(edit.spot())) {
        problems.add(edit.refusal(canvas.flows(), whyNot(edit)).from(member.origin()));
      }
    }
    if (!canvas.moved().isEmpty()) {
      problems.add(
          Problem.of(
                  Kind.NOT_PULLED,
                  member.name(),
                  "the layout is the template's, and was not written")
              .as(Severity.NOTE));
    }
    problems.addAll(canvas.notes());
    Map<Path, byte[]> files =
        lines.isEmpty() ? Map.of() : Map.of(file.path(), state.file().bytes());
    return new Pulling.Result(file.path(), files, lines, 1, problems);
  }

  private String whyNot(CanvasEdit edit) {
    return switch (edit.act()) {
      case PARAMETER ->
          "other feeds share this parameter, so the edit has reached them too; pull without --feed-only";
      case PROPERTY, SETTING ->
          "the canvas has "
              + edit.shown(canvas.drift())
              + ", which no field, key or rule of this feed can give here alone; pull without --feed-only, or change it in git";
      default ->
          "a feed's own entry holds values, and can leave steps out, but adds and connects nothing; pull without --feed-only, and make the step optional with @bypass";
    };
  }

  /** The first way that gives the edit and changes nothing else; for a removal, the closest. */
  private @Nullable Trial settle(CanvasEdit edit, Trial state) {
    Stream<Trial> sound =
        new Overrides(way, state.file().own())
            .of(edit).stream()
                .flatMap(values -> attempt(state.file(), values).stream())
                .filter(it -> !it.left().containsKey(edit.spot()) && spoilsNothing(it, state));
    return (edit.act() == Act.DELETED
            ? sound.min(Comparator.comparingInt(it -> it.left().size()))
            : sound.findFirst())
        .orElse(null);
  }

  private Optional<Trial> attempt(FeedFile before, Map<String, String> values) {
    return before
        .with(values)
        .flatMap(
            file -> {
              StampedFlow stamped = member.template().compiled().stamp(file.feed());
              return stamped.failed()
                  ? Optional.empty()
                  : Optional.of(new Trial(file, values, leftBy(stamped)));
            });
  }

  /** Only the values that are still to be pulled may come out another way. */
  private boolean spoilsNothing(Trial trial, Trial before) {
    return trial.left().entrySet().stream()
        .allMatch(
            it ->
                it.getValue().equals(before.left().get(it.getKey()))
                    || (edited.contains(it.getKey()) && before.left().containsKey(it.getKey())));
  }

  private Map<Object, Optional<String>> leftBy(StampedFlow stamped) {
    FlowDefinition flow =
        FlowDefinition.parse(member.name(), stamped.bytes(), environment.descriptors());
    Map<Object, Optional<String>> left = new HashMap<>();
    for (Delta delta : FlowDiff.of(way.live(), flow).changes()) {
      CanvasEdit edit = CanvasEdit.of(delta);
      left.put(edit.spot(), Optional.ofNullable(edit.was()));
    }
    return left;
  }
}
