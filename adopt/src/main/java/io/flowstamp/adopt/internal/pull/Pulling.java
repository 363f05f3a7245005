package io.flowstamp.adopt.internal.pull;

import com.google.common.collect.Iterables;
import io.flowstamp.adopt.internal.pull.CanvasEdit.Act;
import io.flowstamp.adopt.internal.text.PlainSecrets;
import io.flowstamp.deploy.internal.drift.Drift;
import io.flowstamp.feeds.FeedTemplate;
import io.flowstamp.feeds.StampedFlow;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.FlowDiff;
import io.flowstamp.nifi.internal.definition.FlowDiff.Delta;
import io.flowstamp.nifi.internal.definition.FlowDiff.Moved;
import io.flowstamp.nifi.internal.definition.FlowDiff.PropertyChanged;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.nifi.internal.document.Format;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import io.flowstamp.project.Environment;
import io.flowstamp.project.Inventory;
import io.flowstamp.project.Member;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Works out the new bytes of a template and its parts, and proves by stamping that they carry the
 * edits.
 */
public final class Pulling {
  /**
   * What came of it.
   *
   * @param file the one that takes the edits; of several, the first
   * @param files the new content of each file that changes
   * @param edits one line for each that was taken
   * @param feeds how many feeds they reach
   */
  public record Result(
      Path file, Map<Path, byte[]> files, List<String> edits, int feeds, List<Problem> problems) {}

  private final Environment environment;
  private final Member member;
  private final CanvasEdits canvas;
  private final Originals originals;
  private final Counterparts way;
  private final List<Problem> problems;

  private Pulling(Environment environment, Member member, CanvasEdits canvas) {
    this.environment = environment;
    this.member = member;
    this.canvas = canvas;
    this.originals = new Originals(member, canvas.flows(), environment.descriptors());
    this.way = originals.template().way();
    this.problems = new ArrayList<>(canvas.conflicts());
  }

  /**
   * Compares the download of a feed with what git gives it. Nothing is written.
   *
   * @param environment one that stamps as a deployment does
   * @param handedOver whether a person gave the download as a file
   * @throws FlowstampException if no edit may be written
   */
  public static Result of(
      Environment environment,
      Inventory inventory,
      Member member,
      Drift drift,
      boolean handedOver) {
    if (member.template().compiled().isArchive()) {
      throw CanvasEdits.refusal(
          member,
          "the template is in an archive; unpack its flow into a file of its own, and pull into that");
    }
    return new Pulling(environment, member, CanvasEdits.of(member, drift, handedOver))
        .run(inventory);
  }

  private Result run(Inventory inventory) {
    List<CanvasEdit> edits = new ArrayList<>();
    for (CanvasEdit edit : canvas.edits()) {
      originals
          .whyNone(edit)
          .ifPresent(
              why -> {
                throw new FlowstampException(
                    List.of(refusal(edit, "nothing was written, since " + why)));
              });
      obstaclesTo(edit)
          .to(edit, canvas.drift())
          .or(() -> originals.whyNot(edit, canvas.edits()).map(why -> refusal(edit, why)))
          .or(() -> ruleOnOldName(edit))
          .ifPresentOrElse(problems::add, () -> edits.add(edit));
    }
    List<Moved> moved =
        canvas.moved().stream().filter(it -> originals.isInPlace(it.element())).toList();
    Map<String, byte[]> files = originals.revised(edits, moved);
    if (edits.removeAll(overruled(files, edits))) {
      files = originals.revised(edits, moved);
    }
    Set<String> changed =
        files.isEmpty() ? Set.of(originals.template().flow().file()) : files.keySet();
    String first = changed.iterator().next();
    List<Member> reached =
        inventory.members().stream()
            .filter(it -> changed.stream().anyMatch(it.template().compiled()::isMadeFrom))
            .toList();
    if (!files.isEmpty()) {
      requireAllStamp(files, reached);
    }
    if (reached.size() > 1) {
      edits.forEach(this::noteOwnName);
    }
    problems.addAll(canvas.notes());
    Map<Path, byte[]> contents = new LinkedHashMap<>();
    files.forEach((file, bytes) -> contents.put(Path.of(file), bytes));
    return new Result(
        Path.of(first),
        contents,
        lines(edits, moved, first),
        reached.size(),
        problems.stream().distinct().toList());
  }

  private EditObstacles obstaclesTo(CanvasEdit edit) {
    return new EditObstacles(originals.of(edit).way());
  }

  private Problem refusal(CanvasEdit edit, String why) {
    return edit.refusal(canvas.flows(), why).from(Location.of(originals.of(edit).flow().file()));
  }

  private List<String> lines(List<CanvasEdit> edits, List<Moved> moved, String first) {
    List<String> lines = new ArrayList<>();
    for (CanvasEdit edit : Iterables.filter(edits, this::isOutermost)) {
      String file = originals.of(edit).flow().file();
      lines.add(edit.describe(canvas.drift()) + (file.equals(first) ? "" : " (in " + file + ")"));
    }
    if (moved.size() == 1) {
      lines.add(
          "moved or restyled "
              + PlainSecrets.masked(canvas.flows().after().label(moved.get(0).element())));
    } else if (!moved.isEmpty()) {
      lines.add("moved or restyled " + moved.size() + " components");
    }
    return lines;
  }

  private boolean isOutermost(CanvasEdit edit) {
    return switch (edit.act()) {
      case CREATED -> way.live().parent(edit.live()).flatMap(canvas.flows()::after).isPresent();
      case REGROUPED -> edit.live().sort() != Sort.CONNECTION;
      case DELETED ->
          canvas.flows().after().parent(edit.stamped()).flatMap(canvas.flows()::before).isPresent();
      default -> true;
    };
  }

  private static StampedFlow stamp(FeedTemplate template, Member member) {
    return member.feed().map(template::stamp).orElseGet(template::stamp);
  }

  private FlowDefinition definition(StampedFlow stamped) {
    if (stamped.failed()) {
      throw broken(member, stamped);
    }
    return FlowDefinition.parse(member.name(), stamped.bytes(), environment.descriptors());
  }

  /** The edits that stamping would undo, as where a rule sets the value that the template had. */
  private List<CanvasEdit> overruled(Map<String, byte[]> files, List<CanvasEdit> edits) {
    StampedFlow stamped = stamp(member.template().compiled().revised(files), member);
    Set<Object> left = new HashSet<>();
    FlowDiff diff = FlowDiff.of(way.live(), definition(stamped));
    EditObstacles ofNew =
        new EditObstacles(Counterparts.of(originals.template().flow(), diff.pairing(), stamped));
    for (Delta delta : diff.changes()) {
      CanvasEdit still = CanvasEdit.of(delta);
      left.add(still.spot());
      boolean secret = delta instanceof PropertyChanged it && it.values().sensitive();
      if (secret || still.key().isEmpty()) {
        continue;
      }
      // A rule that goes by the group may reach a component that moved, or reach it no longer.
      boolean byMove =
          was(Act.REGROUPED, still.live(), edits)
              && canvas.edits().stream().noneMatch(it -> it.spot().equals(still.spot()));
      if (byMove
          || (was(Act.CREATED, still.live(), edits)
              && (ofNew.isRuled(still)
                  || originals.template().additions().isAgain(still.live())))) {
        problems.add(ofNew.elsewhere(still, stamped, canvas.drift()));
      }
    }
    List<CanvasEdit> overruled = new ArrayList<>();
    for (CanvasEdit edit : edits) {
      boolean comparable = !edit.key().equals("comments") && !edit.key().equals(Format.CONTEXT);
      if (comparable && left.contains(edit.spot())) {
        overruled.add(edit);
        problems.add(
            edit.key().isEmpty()
                ? refusal(
                    edit,
                    "the template has no place for this edit, or a rule undoes it; make it in git")
                : obstaclesTo(edit).elsewhere(edit, stamped, canvas.drift()));
      }
    }
    return overruled;
  }

  private static boolean was(Act act, Element live, List<CanvasEdit> edits) {
    return edits.stream().anyMatch(it -> it.act() == act && it.live().equals(live));
  }

  /** A rule or a feed's entry finds a component by name, in any environment, and would lose it. */
  private Optional<Problem> ruleOnOldName(CanvasEdit edit) {
    if (!edit.isRenaming()) {
      return Optional.empty();
    }
    Originals.Original original = originals.of(edit);
    Element renamed = original.way().ofStamped(edit.stamped()).orElseThrow();
    return NamedBy.find(environment, original.flow().file(), renamed)
        .map(
            source ->
                edit.refusal(
                        canvas.flows(),
                        "the new name \"%s\" was not written, since %s finds the component by its old name; rename it there and in the template (%s)"
                            .formatted(
                                PlainSecrets.masked(String.valueOf(edit.is())),
                                source,
                                renamed.location()))
                    .from(source.origin()));
  }

  private void requireAllStamp(Map<String, byte[]> files, List<Member> reached) {
    Map<FeedTemplate, FeedTemplate> revised = new HashMap<>();
    for (Member other : reached) {
      StampedFlow stamped =
          stamp(
              revised.computeIfAbsent(other.template().compiled(), it -> it.revised(files)), other);
      if (stamped.failed() && !other.stamp().failed()) {
        throw broken(other, stamped);
      } else if (other.equals(member)) {
        requireAllEnds(definition(stamped));
      }
    }
  }

  /** One side may have connected what the other has removed. */
  private void requireAllEnds(FlowDefinition result) {
    List<Element> loose = looseIn(result);
    if (loose.size() > looseIn(way.deployed().after()).size()) {
      throw CanvasEdits.refusal(
          member,
          "nothing was written, since with what git has the edits would leave a %s; undo one of the two changes"
              .formatted(PlainSecrets.masked(result.label(loose.get(0)))));
    }
  }

  private static List<Element> looseIn(FlowDefinition flow) {
    return flow.all(Sort.CONNECTION).stream()
        .filter(it -> flow.source(it).isEmpty() || flow.destination(it).isEmpty())
        .toList();
  }

  private static FlowstampException broken(Member feed, StampedFlow stamped) {
    List<Problem> all =
        new ArrayList<>(
            CanvasEdits.refusal(
                    feed,
                    "nothing was written, since this feed would no longer resolve with the edits")
                .problems());
    stamped.problems().stream().filter(Problem::isError).forEach(all::add);
    return new FlowstampException(all);
  }

  /** A text with this feed's name is written as it is, and so reaches the others with that name. */
  private void noteOwnName(CanvasEdit edit) {
    String name = member.path().get(member.path().size() - 1);
    Pattern word =
        Pattern.compile(
            Additions.word(name).pattern(), Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
    Map<String, String> values =
        edit.act() == Act.CREATED
            ? edit.live().properties()
            : edit.is() == null ? Map.of() : Map.of(edit.key(), edit.is());
    values.forEach(
        (key, value) -> {
          boolean pasted =
              canvas.flows().after().all(Sort.PROCESSOR).stream()
                  .anyMatch(it -> value.equals(it.properties().get(key)));
          if (name.length() > 2 && !pasted && word.matcher(value).find()) {
            note(
                way.live().label(edit.live()) + " / " + key,
                "every feed gets this value with \""
                    + name
                    + "\" in it; write ${metadata.systemFeedName} there if each is to have its own");
          }
        });
  }

  private void note(String place, String message) {
    problems.add(
        Problem.of(Kind.NOT_PULLED, place, message)
            .from(Location.of(originals.template().flow().file()))
            .as(Severity.NOTE));
  }
}
