package io.flowstamp.adopt.internal.extract;

import io.flowstamp.adopt.internal.extract.RoundTrip.Failure;
import io.flowstamp.adopt.internal.text.PlainSecrets;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.FlowDiff;
import io.flowstamp.nifi.internal.definition.Pairing;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;

/** Drafts a project until stamping it gives every copy back, and then writes it. */
public final class Extracting {
  /** The files of a new project, the variables that it reads, and what is worth knowing. */
  public record Written(
      List<Path> files,
      List<WrittenTemplate> templates,
      Map<String, String> secrets,
      List<Problem> notes) {}

  /** A template, how many feeds it has, and the fields in which they differ. */
  public record WrittenTemplate(Path file, int feeds, List<String> fields) {}

  private static final int MOST_REPORTED = 20;
  private static final int FEW = 25;
  private static final int MANY = 4 * FEW;

  private final List<Problem> notes = new ArrayList<>();
  private final Path folder;

  private Extracting(Path folder) {
    this.folder = folder;
  }

  /**
   * Writes the project into a folder.
   *
   * @param notes what reading the copies has found
   * @throws FlowstampException if a copy would not come back, or a file is in the way
   */
  public static Written into(Path folder, ExtractRequest request, List<Problem> notes) {
    NewFiles.requireRoom(folder, Set.of());
    Extracting run = new Extracting(folder);
    run.notes.addAll(notes);
    request.copies().forEach(Copy::requireNoSecretInNames);
    run.noteFolders(request);
    return request.ofFeeds() ? run.ofFeeds(request) : run.ofEnvironments(request);
  }

  private Written ofFeeds(ExtractRequest asked) {
    OuterServices outer = OuterServices.of(asked.copies());
    ExtractRequest request = asked;
    if (!outer.renamed().isEmpty()) {
      outer.renamed().forEach((service, name) -> noteRenamed(asked, service, name));
      request = asked.with(outer.rename(asked.copies()));
      outer = OuterServices.of(request.copies());
    }
    Predicate<Element> owned = service -> true;
    if (request.server().isPresent()) {
      List<Element> home = request.home();
      owned = home.get(home.size() - 1).children(Sort.SERVICE)::contains;
    }
    noteLeft(outer.left(owned));
    List<Copy> copies = portable(request);
    List<Lineup> shapes = Lineup.byShape(copies);
    Optional<Lineup> services = outer.flow(owned).map(it -> Lineup.byShape(List.of(it)).get(0));
    ExtractRequest settled = request;
    BiFunction<List<Lineup>, Tactics, ProjectDraft> drafts =
        (some, tactics) ->
            ProjectDraft.of(
                settled, Lineups.join(some, copies, tactics.freedom(true)), services, tactics);
    Tactics tactics = new Tactics();
    if (shapes.stream().anyMatch(it -> it.size() > MANY)) {
      // Only a draft tells which lists are needless, and a few copies tell that as well as all.
      List<Lineup> few = shapes.stream().map(it -> it.first(FEW)).toList();
      settle(it -> drafts.apply(few, it), tactics);
    }
    return write(request, it -> drafts.apply(shapes, it), tactics);
  }

  private Written ofEnvironments(ExtractRequest request) {
    if (request.copies().size() != request.profiles().size()) {
      throw new FlowstampException(
          Kind.NOT_EXTRACTED,
          request.copies().get(0).group().location(),
          "each copy needs a profile, in the same order, but the profiles are %s and the copies %s"
              .formatted(
                  request.profiles(),
                  request.copies().stream().limit(MOST_REPORTED).map(Copy::path).toList()));
    }
    List<Copy> copies = new ArrayList<>();
    List<Copy> services = new ArrayList<>();
    for (Copy copy : request.copies()) {
      OuterServices outer = OuterServices.of(List.of(copy));
      outer.renamed().forEach((service, name) -> noteRenamed(request, service, name));
      List<Copy> renamed = outer.rename(List.of(copy));
      copies.addAll(renamed);
      OuterServices.of(renamed).flow(service -> true).ifPresent(services::add);
      noteLeft(outer.left(service -> true));
    }
    if (!services.isEmpty() && services.size() < copies.size()) {
      throw new FlowstampException(
          Kind.NOT_EXTRACTED,
          services.get(0).group().location(),
          "only some of the files hold the services above the flow; export each environment from the same group");
    }
    ExtractRequest renamed = request.with(copies);
    List<Copy> flows = portable(renamed);
    return write(
        renamed,
        tactics ->
            ProjectDraft.of(
                renamed,
                List.of(oneLineup(flows, tactics)),
                services.isEmpty() ? Optional.empty() : Optional.of(oneLineup(services, tactics)),
                tactics),
        new Tactics());
  }

  /** Copies that leave their canvas take along what they read from it, and leave their wiring. */
  private List<Copy> portable(ExtractRequest request) {
    if (request.server().isPresent()) {
      return request.copies();
    }
    request.copies().stream()
        .filter(Copy::isWiredToOthers)
        .findFirst()
        .ifPresent(
            copy ->
                note(
                    copy.path(),
                    "connections between the copies and the rest of the canvas are not part of the project;"
                        + " wire ports to a shared flow with connect in flowstamp.yaml"));
    return request.copies().stream().map(Copy::withInheritedVariables).toList();
  }

  private static Lineup oneLineup(List<Copy> copies, Tactics tactics) {
    List<Lineup> lineups = Lineups.join(Lineup.byShape(copies), copies, tactics.freedom(false));
    Copy first = lineups.get(0).copies().get(0);
    if (lineups.size() == 1) {
      return lineups.get(0);
    }
    Copy odd = lineups.get(1).copies().get(0);
    List<String> differences = new ArrayList<>();
    FlowDiff.of(Pairing.byShape(first.flow(), odd.flow())).changes().stream()
        .filter(Lineup::changesShape)
        .limit(MOST_REPORTED)
        .forEach(
            delta ->
                differences.add(
                    delta instanceof FlowDiff.Removed
                        ? "only the first has " + first.flow().label(delta.element())
                        : "only the second has " + odd.flow().label(delta.element())));
    throw new FlowstampException(
        Kind.NOT_EXTRACTED,
        odd.group().location(),
        "%s and %s differ in more than steps and services that can be left out; make them alike, or extract them without profiles:\n%s"
            .formatted(first, odd, String.join("\n", differences)));
  }

  private void noteRenamed(ExtractRequest request, Element service, String name) {
    String cause = "feeds find a service above them by its name, and another one has this name too";
    if (request.server().isPresent()) {
      throw new FlowstampException(
          Kind.NOT_EXTRACTED, service.toString(), cause + "; rename one of them in NiFi");
    }
    note(service.toString(), cause + ", so the project calls it \"" + name + "\"");
  }

  /** The processors that stand beside the copies, in a group around them. */
  private void noteFolders(ExtractRequest request) {
    Map<Element, FlowDefinition> folders = new LinkedHashMap<>();
    request
        .copies()
        .forEach(copy -> copy.ancestors().forEach(it -> folders.put(it, copy.canvas())));
    folders.forEach(
        (group, canvas) -> {
          List<String> own =
              group.children(Sort.PROCESSOR).stream().map(Element::toString).toList();
          if (!own.isEmpty()) {
            note(
                Copy.path(canvas, group),
                "this group's own processors are left out of the project: "
                    + PlainSecrets.masked(String.join(", ", own)));
          }
        });
  }

  private void noteLeft(Set<String> services) {
    for (String name : services) {
      note(
          "service \"" + name + "\"",
          "the project does not hold it, and finds it by name in a group above the feeds");
    }
  }

  private void note(String place, String message) {
    notes.add(Problem.of(Kind.NOT_EXTRACTED, place, message).as(Severity.NOTE));
  }

  private Written write(
      ExtractRequest request, Function<Tactics, ProjectDraft> drafts, Tactics tactics) {
    while (true) {
      ProjectDraft draft = settle(drafts, tactics);
      Map<String, byte[]> files = ProjectFiles.of(request, draft);
      List<Failure> failures = RoundTrip.of(request, draft, files);
      if (failures.isEmpty()) {
        files = withParts(request, draft).orElse(files);
        NewFiles.requireRoom(folder, files.keySet());
        NewFiles.write(folder, files);
        return report(draft, files.keySet());
      } else if (!retreat(failures, tactics)) {
        throw new FlowstampException(
            failures.stream().map(Failure::problem).distinct().limit(MOST_REPORTED).toList());
      }
    }
  }

  /** The first draft that leaves the tactics as they were. */
  private static ProjectDraft settle(Function<Tactics, ProjectDraft> drafts, Tactics tactics) {
    ProjectDraft draft;
    do {
      draft = drafts.apply(tactics);
    } while (draft.outdated);
    return draft;
  }

  /** Writes the values in a plainer way, and if that cannot help, the shapes. */
  private static boolean retreat(List<Failure> failures, Tactics tactics) {
    long values =
        failures.stream()
            .flatMap(it -> it.spot().stream())
            .distinct()
            .filter(tactics::retreat)
            .count();
    boolean retreated = values > 0;
    for (Failure failure : retreated ? List.<Failure>of() : failures) {
      retreated |= tactics.simplify(failure.original().lineup(), failure.original().copy());
    }
    return retreated;
  }

  /** The files with what templates share in parts, if there is any and all still comes back. */
  private static Optional<Map<String, byte[]>> withParts(
      ExtractRequest request, ProjectDraft draft) {
    if (!draft.shareParts()) {
      return Optional.empty();
    }
    Map<String, byte[]> files = ProjectFiles.of(request, draft);
    try {
      return Optional.of(files).filter(it -> RoundTrip.of(request, draft, it).isEmpty());
    } catch (FlowstampException anotherGroupIsTakenForAPart) {
      return Optional.empty();
    }
  }

  private Written report(ProjectDraft draft, Set<String> files) {
    notes.addAll(draft.notes);
    if (!draft.prose.isEmpty()) {
      note(
          ProjectFiles.PROSE,
          "a template has one text for all copies, so comments and labels that differ are kept here");
    }
    List<WrittenTemplate> templates = new ArrayList<>();
    draft.templates.forEach(
        (name, it) ->
            templates.add(
                new WrittenTemplate(
                    folder.resolve(ProjectFiles.templateFile(name)), it.feeds(), it.fields())));
    return new Written(
        files.stream().map(folder::resolve).toList(),
        templates,
        draft.secrets().places(),
        notes.stream().distinct().toList());
  }
}
