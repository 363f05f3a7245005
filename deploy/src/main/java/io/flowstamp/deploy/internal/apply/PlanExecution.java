package io.flowstamp.deploy.internal.apply;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Collections2;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.flowstamp.deploy.internal.plan.FlowPlan;
import io.flowstamp.deploy.internal.plan.FlowPlan.Risk;
import io.flowstamp.deploy.internal.plan.FlowPlan.Role;
import io.flowstamp.deploy.internal.plan.PlanText;
import io.flowstamp.deploy.internal.plan.ReadBack;
import io.flowstamp.deploy.internal.plan.Runnables;
import io.flowstamp.deploy.internal.plan.Step;
import io.flowstamp.deploy.internal.plan.Step.AddService;
import io.flowstamp.deploy.internal.plan.Step.Arrange;
import io.flowstamp.deploy.internal.plan.Step.Change;
import io.flowstamp.deploy.internal.plan.Step.Connect;
import io.flowstamp.deploy.internal.plan.Step.Disconnect;
import io.flowstamp.deploy.internal.plan.Step.Drain;
import io.flowstamp.deploy.internal.plan.Step.DropParameters;
import io.flowstamp.deploy.internal.plan.Step.Edit;
import io.flowstamp.deploy.internal.plan.Step.Finish;
import io.flowstamp.deploy.internal.plan.Step.Move;
import io.flowstamp.deploy.internal.plan.Step.PointParameters;
import io.flowstamp.deploy.internal.plan.Step.Prepare;
import io.flowstamp.deploy.internal.plan.Step.Remove;
import io.flowstamp.deploy.internal.plan.Step.Replace;
import io.flowstamp.deploy.internal.plan.Step.SaveKey;
import io.flowstamp.deploy.internal.plan.Step.SetParameters;
import io.flowstamp.deploy.internal.plan.Step.SetVariables;
import io.flowstamp.deploy.internal.plan.Step.Start;
import io.flowstamp.deploy.internal.plan.Step.Stop;
import io.flowstamp.deploy.internal.plan.Step.Upload;
import io.flowstamp.deploy.internal.plan.Step.Verify;
import io.flowstamp.deploy.internal.rest.Entities;
import io.flowstamp.deploy.internal.rest.Rest;
import io.flowstamp.deploy.internal.rest.RestJson;
import io.flowstamp.deploy.internal.rest.ServerException;
import io.flowstamp.deploy.internal.rest.ServerException.Reason;
import io.flowstamp.deploy.internal.state.LiveGroup;
import io.flowstamp.deploy.internal.state.Mark;
import io.flowstamp.deploy.internal.state.Resource;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Takes the steps of one plan. */
final class PlanExecution {
  private final FlowPlan plan;
  private final ExecutionContext tools;
  private final Rest rest;
  private final MarkKeeper ledger;
  private final Predicate<String> hasFailed;
  private final Deque<Step> left;
  private final List<Problem> problems = new ArrayList<>();
  private final Set<String> reported = new HashSet<>();
  private @Nullable FlowDefinition live;
  private @Nullable FlowstampException failure;
  private @Nullable Mark settled;
  private boolean changed;
  private boolean unverified;

  /**
   * Prepares to apply a plan.
   *
   * @param hasFailed tells, by its name, whether another plan of the run has not been applied
   */
  PlanExecution(FlowPlan plan, ExecutionContext tools, Predicate<String> hasFailed) {
    this.plan = plan;
    this.tools = tools;
    this.rest = tools.rest();
    this.ledger = new MarkKeeper(tools, plan.subject().groupId());
    this.hasFailed = hasFailed;
    this.left = new ArrayDeque<>(plan.steps());
    this.live = plan.subject().live().orElse(null);
  }

  FlowPlan plan() {
    return plan;
  }

  /** Whether its steps touch only its own components' values, and so may go beside others. */
  boolean isSelfContained() {
    return plan.subject().role() == Role.FEED
        && plan.steps().stream().allMatch(PlanExecution::isSelfContained);
  }

  private static boolean isSelfContained(Step step) {
    if (step instanceof Edit it) {
      return it.sort() != Sort.GROUP;
    }
    return step instanceof Start it
        ? it.ways().isEmpty()
        : !(step instanceof Change || step instanceof SaveKey || step instanceof PointParameters);
  }

  /**
   * Takes the steps before the first change, so that the flow is at rest when others make theirs.
   */
  void begin() {
    takeWhile(step -> step instanceof SaveKey || step instanceof Prepare);
  }

  /** The upload that is its next step, if it is. */
  Optional<Upload> upload() {
    return failure == null && left.peek() instanceof Upload it ? Optional.of(it) : Optional.empty();
  }

  /** Takes the group that its upload has made. */
  void uploaded(FlowDefinition group) {
    Upload upload = (Upload) left.remove();
    live = group;
    ledger.uploaded(group.top().instanceId(), upload.mark());
    tools.canvas().place(upload.path(), group);
  }

  /** Takes the remaining steps. */
  Result finish() {
    takeWhile(step -> true);
    FlowstampException failed = failure;
    if (failed != null) {
      problems.addAll(0, failed.problems());
      recover(failed);
    }
    tools.editor().done(ledger.groupId());
    return new Result(
        plan,
        problems,
        failed != null || unverified || plan.isRefused(),
        Optional.ofNullable(failed));
  }

  private void takeWhile(Predicate<Step> due) {
    try {
      while (failure == null && !left.isEmpty() && due.test(left.element())) {
        Step step = left.element();
        if (step instanceof Upload upload) {
          uploaded(tools.uploader().one(upload));
        } else {
          take(step);
          left.remove();
          changed |= step instanceof Change;
        }
      }
    } catch (FlowstampException e) {
      failure = e;
    }
  }

  private void take(Step step) {
    if (step instanceof SaveKey) {
      tools.contexts().saveKey();
    } else if (step instanceof Prepare it) {
      prepare(it);
    } else if (step instanceof Change it) {
      change(it);
    } else if (step instanceof PointParameters it) {
      tools.contexts().point(it, name -> service(service -> service.name().equals(name)));
    } else if (step instanceof SetVariables it) {
      for (Element group : live().all(Sort.GROUP)) {
        Map<String, String> wanted =
            it.variables()
                .getOrDefault(group.equals(live().top()) ? "" : group.identifier(), Map.of());
        if (!group.properties().entrySet().containsAll(wanted.entrySet())) {
          tools.editor().variables(group.instanceId(), wanted);
        }
      }
      live = tools.reader().download(ledger.groupId());
    } else if (step instanceof Verify it) {
      verify(it.readBack());
    } else if (step instanceof Start it) {
      start(it);
    } else if (step instanceof Stop it) {
      ledger.waive(
          Collections2.filter(
              ledger.owed(), path -> !Resource.is(Sort.SERVICE, path) && isInside(path)));
      tools.switches().stop(it.paths());
    } else if (step instanceof Finish it) {
      close(it.mark());
    } else {
      problems.addAll(
          Maps.filterKeys(
                  tools.questions().faults(plan.subject().role(), live()),
                  it -> !reported.contains(it))
              .values());
    }
  }

  private void change(Change step) {
    Removal removal = new Removal(tools, ledger);
    if (step instanceof Edit it) {
      boolean own = it.sort() == Sort.GROUP && it.id().equals(ledger.groupId());
      tools
          .editor()
          .send(
              it,
              id -> service(service -> service.identifier().equals(id)).orElse(id),
              own ? ledger::marked : UnaryOperator.identity());
    } else if (step instanceof Replace it) {
      live = new Replacer(tools, ledger, plan).replace(live(), it.snapshot(), problems::add);
      tools.canvas().place(Splitter.on('/').splitToList(plan.name()), live);
    } else if (step instanceof AddService it) {
      tools.editor().create(ledger.groupId(), it.fields());
    } else if (step instanceof Arrange it) {
      it.layouts().forEach(tools.editor()::arrange);
    } else if (step instanceof Move it) {
      move(it.path());
    } else if (step instanceof SetParameters it) {
      tools.contexts().set(it.change());
    } else if (step instanceof DropParameters it) {
      // A flow that was left as it is may still read them.
      if (it.change().users().stream()
          .filter(user -> !user.equals(plan.name()))
          .noneMatch(hasFailed)) {
        tools.contexts().drop(it.change());
      }
    } else if (step instanceof Connect it) {
      tools.canvas().place(it.hops().get(0).from().group(), live());
      it.hops().forEach(tools.canvas()::connect);
    } else if (step instanceof Disconnect it) {
      removal.disconnect(it.wire());
    } else if (step instanceof Drain) {
      changed = true;
      removal.drain(live());
    } else if (step instanceof Remove it) {
      problems.addAll(removal.remove(it, this::isInside));
    }
  }

  private void prepare(Prepare step) {
    tools.revisions().require(plan);
    ledger.open(step.mark(), step.pause(), step.watch());
    // What ran had time to gather state after it was asked.
    List<Risk> risks =
        plan.risks().stream().filter(it -> step.pause().contains(it.path())).toList();
    List<Problem> lost = tools.questions().lostState(risks, tools.questions()::holdsState);
    if (!lost.isEmpty()) {
      throw new FlowstampException(lost);
    }
  }

  private void move(List<String> path) {
    String id = ledger.groupId();
    JsonNode entity = rest.get(Resource.group(id));
    String from = entity.at("/component/parentGroupId").asText();
    String to = tools.canvas().folder(LiveGroup.above(path));
    ObjectNode fields = RestJson.object().put("name", LiveGroup.last(path));
    if (!from.equals(to)) {
      tools.canvas().move(Map.of(id, Entities.version(entity)), from, to);
      tools.revisions().forget(Resource.group(id));
      fields.set("position", RestJson.of(tools.canvas().nextPosition(to)));
    }
    tools.editor().group(id, now -> fields);
    tools.canvas().place(path, live());
  }

  private void verify(ReadBack readBack) {
    boolean isNew = plan.subject().live().isEmpty() && plan.subject().role() != Role.SERVICE;
    if (readBack.wanted().isService()) {
      live = tools.reader().service(ledger.groupId(), readBack.wanted().service());
    } else if (!isNew) {
      live = tools.reader().download(ledger.groupId());
    }
    Set<String> known =
        plan.subject().live().stream()
            .flatMap(it -> it.elements().stream())
            .map(Element::instanceId)
            .collect(toSet());
    ReadBack.Result result =
        readBack.check(
            live(),
            path ->
                readBack.wanted().isService()
                    // The import itself raises the revision of the group that it makes.
                    || (isNew && Resource.id(path).equals(ledger.groupId()))
                    || known.contains(Resource.id(path))
                    || rest.find(path).map(Entities::version).orElse(0L) == 0,
            tools.questions()::isAtDefault);
    unverified = Problem.anyError(result.problems());
    if (unverified && isNew) {
      // Nothing in it has run. A run under another parent may have made a context of the same name.
      Canvas.delete(rest, Resource.group(ledger.groupId()));
      throw new Outdated(result.problems());
    }
    problems.addAll(result.problems());
    settled = result.mark();
  }

  private void start(Start step) {
    FlowDefinition flow = live();
    Set<String> paths = new TreeSet<>(Sets.union(step.owed(), ledger.owed()));
    Set<String> optional = new HashSet<>();
    for (Element it : Runnables.in(flow)) {
      if (step.all()) {
        paths.add(Runnables.switchOf(flow, it));
      }
      if (Runnables.takesFeeds(plan.subject().role(), flow, it)) {
        optional.add(Resource.of(it));
      }
    }
    List<Element> needed =
        step.all() ? Runnables.services(flow) : Runnables.servicesOf(flow, paths);
    needed.forEach(it -> paths.add(Resource.of(it)));
    List<String> unneeded =
        flow.all(Sort.SERVICE).stream()
            .filter(it -> !Runnables.services(flow).contains(it))
            .map(Resource::of)
            .toList();
    unneeded.forEach(paths::remove);
    ledger.waive(unneeded);
    step.ways().forEach(hop -> tools.canvas().pathOf(hop.to()).ifPresent(paths::add));
    Map<String, Problem> failures = ledger.start(paths, paths.isEmpty() ? Set.of() : step.shared());
    ledger.waive(optional);
    failures.keySet().removeAll(optional);
    reported.addAll(failures.keySet());
    problems.addAll(failures.values());
  }

  private void close(Mark planned) {
    // A flow that is to be stopped still owes others the ports and services that it had to stop.
    if (plan.steps(Start.class).isEmpty() && !ledger.owed().isEmpty()) {
      problems.addAll(ledger.start(Set.of(), Set.of()).values());
    }
    if (unverified) {
      ledger.rewrite();
    } else {
      ledger.write(settled != null ? settled : planned);
    }
  }

  /** What ran runs again, unless it would run on half of a change. */
  private void recover(FlowstampException cause) {
    boolean unknown =
        cause instanceof ServerException it
            && it.reason() == Reason.UNAVAILABLE
            && left.peek() instanceof Change;
    boolean halfDone = (changed || unknown) && left.stream().anyMatch(Change.class::isInstance);
    if (ledger.owed().isEmpty()) {
      return;
    }
    try {
      if (!halfDone && !(cause instanceof ServerException it && it.endsRun())) {
        problems.addAll(ledger.start(Set.of(), Set.of()).values());
        ledger.rewrite();
        return;
      }
    } catch (FlowstampException ignored) {
      // The first failure is the one to report, with what it has left.
    }
    String next =
        plan.steps(Remove.class).isEmpty()
            ? "the next run completes the change and starts them"
            : "the next run goes on from there";
    List<String> labels =
        live().elements().stream()
            .filter(
                it ->
                    ledger.owed().stream()
                        .anyMatch(path -> Resource.id(path).equals(it.instanceId())))
            .map(live()::label)
            .toList();
    String what = labels.isEmpty() ? "the components that depend on it" : PlanText.some(labels);
    problems.add(Problem.of(Kind.NOT_STARTED, "", "left stopped: " + what + "; " + next));
  }

  private boolean isInside(String path) {
    return live().elements().stream().anyMatch(it -> it.instanceId().equals(Resource.id(path)));
  }

  private Optional<String> service(Predicate<Element> which) {
    return live().all(Sort.SERVICE).stream().filter(which).map(Element::instanceId).findFirst();
  }

  private FlowDefinition live() {
    return Objects.requireNonNull(live);
  }
}
