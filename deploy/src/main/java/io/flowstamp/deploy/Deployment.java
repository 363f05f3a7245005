package io.flowstamp.deploy;

import com.google.common.collect.Iterables;
import io.flowstamp.deploy.Activity.Part;
import io.flowstamp.deploy.Component.Sort;
import io.flowstamp.deploy.Outcome.Status;
import io.flowstamp.feeds.StampedFlow;
import io.flowstamp.feeds.internal.kylo.SharedLink;
import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The deployment of one flow. Making one only reads the server, and finds each reason to refuse.
 */
final class Deployment {
  private final Site site;
  private final Rollout rollout;
  private final List<String> path;
  private final Optional<Definition> live;
  private final Optional<Mark> oldMark;
  private final Mark mark;
  private final boolean outdated;
  private final Definition flow;
  private final Replacement replacement;
  private final Parameters parameters;
  private final Wiring wiring;
  private final List<String> changes = new ArrayList<>();
  private final List<Problem> problems = new ArrayList<>();
  private Status status;

  Deployment(
      Site site, Rollout rollout, List<String> path, StampedFlow stamped, List<SharedLink> links) {
    this.site = site;
    this.rollout = rollout;
    this.path = path;
    Definition given = Fitting.read(stamped, Site.last(path), site.catalog);
    if (!site.confidential && given.secrets().findAny().isPresent()) {
      throw new FlowstampException(
          Kind.DEPLOY_REFUSED,
          "",
          "the flow holds secrets, which go over plain HTTP only to loopback; use https");
    }
    problems.addAll(Fitting.bindServices(given, path, site));
    mark = markOf(given);
    live = site.find(path).map(site::download);
    oldMark = live.flatMap(Definition::mark);

    Optional<Mark> intact =
        oldMark.filter(old -> old.settings().equals(Settings.digest(live.orElseThrow())));
    boolean secretsDue = intact.filter(old -> old.secrets().equals(mark.secrets())).isEmpty();
    outdated = secretsDue || !intact.orElseThrow().given().equals(mark.given());
    if (outdated) {
      problems.addAll(site.catalog.assignBundles(given));
      problems.addAll(Fitting.exposedSecrets(given));
    }
    flow = outdated && live.isPresent() ? Fitting.reidentify(given, live.get()) : given;
    replacement = new Replacement(site, flow, secretsDue);
    if (outdated) {
      live.ifPresent(old -> planReplacement(old, intact.isPresent()));
    }
    parameters = new Parameters(site, rollout, path, flow, live);
    wiring = new Wiring(site, rollout, path, flow, links);
    Iterables.addAll(changes, Iterables.concat(parameters.changes, wiring.changes));
    Iterables.addAll(problems, Iterables.concat(parameters.problems, wiring.problems));

    status =
        live.isEmpty() ? Status.CREATED : changes.isEmpty() ? Status.UNCHANGED : Status.UPDATED;
    if (!problems.isEmpty()) {
      throw new FlowstampException(masked(problems));
    }
    parameters.settle(true);
  }

  List<String> inputPorts() {
    return flow.ports(Sort.INPUT_PORT);
  }

  /** Tells what {@link #apply} would do. */
  Outcome rehearse(boolean start) {
    if (start && (status != Status.UNCHANGED || !idle().isEmpty())) {
      changes.add("start");
    }
    return new Outcome(String.join("/", path), status, true, changes, List.of());
  }

  Outcome apply(boolean start) {
    try {
      if (status != Status.UNCHANGED) {
        site.seal.save();
        live.ifPresentOrElse(this::update, this::create);
      }
      List<Part> idle = start ? idle() : List.of();
      if (!idle.isEmpty()) {
        // This tries again whatever did not restart after the update.
        problems.removeIf(problem -> problem.kind() == Kind.NOT_STARTED);
        problems.addAll(site.activity.start(idle));
        changes.add("start");
      }
    } catch (FlowstampException e) {
      parameters.settle(false);
      problems.addAll(0, e.problems());
      status = Status.FAILED;
      changes.clear();
    }
    return new Outcome(String.join("/", path), status, false, changes, masked(problems));
  }

  /** The digests of what the flow gives. Its parameters have marks of their own. */
  private Mark markOf(Definition given) {
    Definition open = given.copy();
    List<Object> secrets = new ArrayList<>();
    for (Component component : open.extensions()) {
      var own = component.secrets();
      if (!own.isEmpty()) {
        secrets.add(List.of(component.key(), own));
        component.json().withObjectProperty("properties").remove(own.keySet());
      }
    }
    String seal =
        secrets.isEmpty() ? "" : site.seal.of(path.toString(), Json.of(secrets).toString());
    return new Mark(Mark.digest(open.top().toString()), seal, "", List.of());
  }

  private void planReplacement(Definition old, boolean intact) {
    List<String> differences = Settings.differences(old, flow);
    boolean empty = old.components().size() == 1;
    if (old.all(Sort.GROUP).stream()
        .anyMatch(it -> it.mark().isPresent() && flow.counterpart(it).isEmpty())) {
      refuse("the group of this name holds other deployed flows; rename this one", List.of());
    } else if (!rollout.overwrite() && oldMark.isEmpty() && !empty) {
      refuse(
          "the group was not deployed by Flowstamp; --overwrite would take it over", differences);
    } else if (!rollout.overwrite()
        && oldMark.isPresent()
        && !intact
        && !interrupted()
        && !differences.isEmpty()) {
      refuse(
          "the group was edited since it was deployed; carry the edits over to the template, or let --overwrite undo them",
          differences);
    }
    problems.addAll(replacement.obstacles(old));
    changes.addAll(differences);
    if (interrupted()) {
      changes.add("finish an interrupted deployment");
    } else if (replacement.secretsDue() && !mark.secrets().isEmpty()) {
      changes.add("set the secrets");
    } else if (differences.isEmpty()) {
      changes.add("bring the layout and the mark up to date");
    }
  }

  private boolean interrupted() {
    return oldMark.filter(it -> !it.finished()).isPresent();
  }

  private void refuse(String reason, List<String> differences) {
    String listed = differences.isEmpty() ? "" : ":\n" + String.join("\n", differences);
    problems.add(Problem.of(Kind.DEPLOY_REFUSED, "", reason + listed));
  }

  private void create() {
    parameters.set();
    Group group =
        site.folder(Site.above(path)).upload(Site.last(path), replacement.marked(Mark.UNFINISHED));
    parameters.prune();
    Definition result = replacement.mend(group);
    wiring.connect();
    finish(group, result);
  }

  private void update(Definition before) {
    Group group = site.folder(path);
    if (interrupted()) {
      // The server may still be carrying out the last request of the killed run.
      site.activity.awaitQuiet(group.id());
    }
    List<String> ports = wiring.portsToStop();
    Set<String> running = new LinkedHashSet<>(oldMark.map(Mark::paused).orElse(List.of()));
    Stream.concat(site.activity.parts(group.id()).stream(), site.activity.read(ports).stream())
        .filter(Part::active)
        .forEach(part -> running.add(part.path()));
    // With both, the old flow would run on the new values for a moment.
    boolean pause =
        !ports.isEmpty()
            || (outdated && (parameters.changesAnything() || replacement.needsPause(before)));
    Mark unfinished = new Mark("", "", "", List.copyOf(running));
    Definition after = before;
    try {
      if (outdated || pause) {
        write(group, before, unfinished);
      }
      if (pause) {

        site.activity.stop(group.id(), ports);
      }
      wiring.cut();
      parameters.set();
      if (outdated) {
        group.forget();
        replacement.replace(group, before, unfinished);
        after = replacement.mend(group);
      }
      parameters.prune();
      wiring.connect();
    } catch (FlowstampException e) {
      recover(group, running);
      throw e;
    }
    // NiFi calls an update a success even if it leaves a processor invalid, and so stopped.
    problems.addAll(
        site.activity.start(site.activity.read(running).stream().filter(Part::startable).toList()));
    if (outdated || pause) {
      finish(group, after);
    }
  }

  /** Restarts what ran, and leaves a mark that still shows later edits by hand. */
  private void recover(Group group, Set<String> running) {
    try {
      problems.addAll(site.activity.start(site.activity.read(running)));
      Definition now = site.download(group);
      write(group, now, afterFailure(Settings.digest(now)));
    } catch (FlowstampException e) {
      problems.add(
          Problem.of(
              Kind.NOT_STARTED,
              "",
              "parts of the group may be stopped; the next run restarts them"));
    }
  }

  private Mark afterFailure(String settings) {
    Optional<Mark> untouched =
        oldMark.filter(old -> old.settings().equals(settings) && !replacement.secretsDue());
    // A failed overwrite must not make the edits that it found pass for deployed.
    return untouched.orElse(
        new Mark("", "", rollout.overwrite() ? "unknown" : settings, List.of()));
  }

  private void finish(Group group, Definition result) {
    write(
        group, result, new Mark(mark.given(), mark.secrets(), Settings.digest(result), List.of()));
  }

  private void write(Group group, Definition state, Mark next) {
    site.rest.edit(
        group.path(), Json.object().put("comments", next.onto(Json.text(state.top(), "comments"))));
  }

  /** What should run and does not, in the group and on its way to shared flows. */
  private List<Part> idle() {
    Group group = site.folder(path);
    // A shared flow's input port is invalid until a feed is wired to it, and starts with that feed.
    Predicate<Part> awaitsFeed =
        part ->
            Site.above(path).equals(List.of(Site.SHARED))
                && part.sort() == Sort.INPUT_PORT
                && part.entity().at("/component/parentGroupId").asText().equals(group.id())
                && !part.reasons().isEmpty();
    return Stream.concat(
            site.activity.parts(group.id()).stream(), site.activity.read(wiring.ports()).stream())
        .filter(part -> part.startable() && !part.settled() && !awaitsFeed.test(part))
        .toList();
  }

  /** NiFi's messages may quote what it was sent. */
  private List<Problem> masked(List<Problem> raw) {
    List<String> secrets =
        flow.secrets().sorted(Comparator.comparing(String::length).reversed()).toList();
    List<Problem> masked = new ArrayList<>();
    for (Problem problem : raw) {
      String message =
          secrets.stream()
              .reduce(problem.message(), (text, secret) -> text.replace(secret, Secrets.MASK));
      masked.add(Problem.of(problem.kind(), problem.place(), message).as(problem.severity()));
    }
    return masked;
  }
}
