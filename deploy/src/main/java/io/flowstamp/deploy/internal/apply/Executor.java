package io.flowstamp.deploy.internal.apply;

import com.google.common.collect.Lists;
import io.flowstamp.deploy.internal.plan.FlowPlan;
import io.flowstamp.deploy.internal.plan.FlowPlan.Role;
import io.flowstamp.deploy.internal.plan.RunOption;
import io.flowstamp.deploy.internal.plan.Step.AddService;
import io.flowstamp.deploy.internal.plan.Step.SetParameters;
import io.flowstamp.deploy.internal.plan.Step.Upload;
import io.flowstamp.deploy.internal.rest.Rest;
import io.flowstamp.deploy.internal.rest.ServerException;
import io.flowstamp.deploy.internal.rest.ServerException.Reason;
import io.flowstamp.deploy.internal.state.LiveGroup;
import io.flowstamp.deploy.internal.state.Parent;
import io.flowstamp.deploy.internal.state.Resource;
import io.flowstamp.deploy.internal.state.ServerState;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;

/** Applies plans in their order, and keeps their failures apart. */
public final class Executor {
  private static final int FEWEST_IN_AN_UPLOAD = 3;
  private static final int MOST_IN_AN_UPLOAD = 50;
  private static final int AT_ONCE = 4;
  private static final int BETWEEN_REPORTS = 24;

  /** What a run knows of its plans so far, and does with their results. */
  public interface Course {
    /** Whether the plan of this name has come to its end. */
    boolean isOver(String name);

    /** Whether it has, and failed. */
    boolean hasFailed(String name);

    /** Whether the run is to take up no further plan. */
    boolean isCutShort();

    /** Takes a result. */
    void accept(Result result);
  }

  private final ExecutionContext tools;
  private final Course course;
  private final Map<String, PlanExecution> open = new LinkedHashMap<>();
  private final Set<String> begun = new LinkedHashSet<>();
  private final Set<String> names = new HashSet<>();
  private final Set<String> changing = new HashSet<>();
  private final Set<List<String>> oneByOne = new HashSet<>();
  private final List<PlanExecution> beside = new ArrayList<>();

  private Executor(ExecutionContext tools, Course course) {
    this.tools = tools;
    this.course = course;
  }

  /**
   * Applies plans that were made of this state. One whose needs are not over is left for new plans.
   *
   * @throws FlowstampException if the server, the login or the hold on the parent is lost
   */
  public static void apply(
      List<FlowPlan> plans,
      ServerState state,
      Revisions revisions,
      ServerChecks questions,
      Course course) {
    Executor executor = new Executor(ExecutionContext.of(questions, state, revisions), course);
    for (FlowPlan plan : plans) {
      executor.names.add(plan.name());
      executor.open.put(plan.name(), executor.prepared(plan));
    }
    leftovers(state).forEach(it -> Canvas.delete(questions.rest(), Resource.group(it.id())));
    executor.run();
  }

  /** The groups that killed runs have left of their uploads. */
  public static List<LiveGroup> leftovers(ServerState state) {
    return state.groups().values().stream()
        .filter(LiveGroup::isStaging)
        .filter(
            it ->
                it.contents().groups().stream()
                    .flatMap(flow -> flow.mark().stream())
                    .allMatch(mark -> mark.origin().parent().equals(state.top().id())))
        .toList();
  }

  /** Makes the groups that are missing on the way to a parent. */
  public static void make(Rest rest, Parent parent) {
    String id = parent.id();
    for (String name : parent.missing()) {
      int count = rest.get(Resource.within(id, Sort.GROUP)).path(Sort.GROUP.list()).size();
      id = Canvas.create(rest, id, Sort.GROUP, name, Canvas.position(count));
    }
  }

  private PlanExecution prepared(FlowPlan plan) {
    return new PlanExecution(plan, tools, name -> !course.isOver(name) || course.hasFailed(name));
  }

  private void run() {
    // The plans of the others hold no id for a shared service that is new.
    boolean onlyServices =
        open.values().stream().anyMatch(it -> !it.plan().steps(AddService.class).isEmpty());
    Set<String> created = new HashSet<>();
    for (PlanExecution application : List.copyOf(open.values())) {
      FlowPlan plan = application.plan();
      boolean goesBeside =
          application.isSelfContained()
              && !tools.questions().choices().contains(RunOption.FAIL_FAST);
      if (!goesBeside || beside.size() == BETWEEN_REPORTS) {
        applyBeside();
      }
      boolean later =
          (onlyServices && plan.subject().role() != Role.SERVICE)
              || !Collections.disjoint(plan.needs(), created)
              || !needsAreOver(plan);
      if (!begun.contains(plan.name()) && (later || course.isCutShort())) {
        continue;
      }
      if (!plan.steps(AddService.class).isEmpty()) {
        created.add(plan.name());
      }
      FlowPlan due = begun.contains(plan.name()) ? plan : plan.after(course::hasFailed);
      if (goesBeside && !due.isRefused()) {
        beside.add(application);
      } else {
        end(List.of(due.isRefused() ? prepared(due).finish() : apply(application)));
      }
    }
    applyBeside();
  }

  /** Most of such a plan's time is spent waiting for NiFi's answers. */
  private void applyBeside() {
    if (beside.isEmpty()) {
      return;
    }
    ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE);
    try {
      AtomicBoolean lost = new AtomicBoolean();
      List<CompletableFuture<Optional<Result>>> results =
          beside.stream()
              .map(it -> CompletableFuture.supplyAsync(() -> unless(lost, it), threads))
              .toList();
      beside.clear();
      end(results.stream().flatMap(it -> it.join().stream()).toList());
    } finally {
      threads.shutdown();
    }
  }

  private Optional<Result> unless(AtomicBoolean lost, PlanExecution application) {
    Optional<Result> result = lost.get() ? Optional.empty() : Optional.of(application.finish());
    result.flatMap(Result::cause).filter(this::isHopeless).ifPresent(it -> lost.set(true));
    return result;
  }

  private void end(List<Result> results) {
    for (Result result : results) {
      open.remove(result.plan().name());
      begun.remove(result.plan().name());
      course.accept(result);
    }
    results.forEach(this::endIfHopeless);
  }

  private boolean needsAreOver(FlowPlan plan) {
    return plan.needs().stream().allMatch(it -> !names.contains(it) || course.isOver(it));
  }

  private Result apply(PlanExecution application) {
    application.begin();
    for (SetParameters step : application.plan().steps(SetParameters.class)) {
      if (changing.add(step.change().name())) {
        step.change().users().stream()
            .map(open::get)
            .filter(it -> it != null && mayBegin(it))
            .forEach(this::begin);
      }
    }
    application.upload().ifPresent(upload -> uploadWithOthers(LiveGroup.above(upload.path())));
    return application.finish();
  }

  private boolean mayBegin(PlanExecution application) {
    FlowPlan plan = application.plan();
    return !plan.isRefused()
        && plan.needs().stream().noneMatch(course::hasFailed)
        && needsAreOver(plan);
  }

  private void begin(PlanExecution application) {
    begun.add(application.plan().name());
    application.begin();
  }

  /** With a failure that ends the run, nothing after it may have been created. */
  private void uploadWithOthers(List<String> category) {
    if (tools.questions().choices().contains(RunOption.FAIL_FAST) || oneByOne.contains(category)) {
      return;
    }
    List<PlanExecution> batch =
        open.values().stream()
            .filter(
                it ->
                    it.plan().steps(Upload.class).stream()
                        .anyMatch(upload -> LiveGroup.above(upload.path()).equals(category)))
            .filter(this::mayBegin)
            .filter(
                it -> {
                  it.begin();
                  return it.upload().isPresent();
                })
            .limit(MOST_IN_AN_UPLOAD)
            .toList();
    if (batch.size() < FEWEST_IN_AN_UPLOAD) {
      return;
    }
    List<FlowDefinition> groups =
        tools.uploader().many(batch.stream().map(it -> it.upload().orElseThrow()).toList());
    if (groups.isEmpty()) {
      oneByOne.add(category);
    }
    for (int i = 0; i < groups.size(); i++) {
      begun.add(batch.get(i).plan().name());
      batch.get(i).uploaded(groups.get(i));
    }
  }

  private boolean isHopeless(FlowstampException cause) {
    return cause instanceof ServerException e
        && (e.endsRun() || (e.reason() == Reason.UNAVAILABLE && !tools.rest().answers()));
  }

  /** Ends the run if the server is gone, rather than waiting for it once for each flow. */
  private void endIfHopeless(Result result) {
    FlowstampException cause = result.cause().filter(this::isHopeless).orElse(null);
    if (cause == null) {
      return;
    }
    List<Problem> problems =
        new ArrayList<>(Lists.transform(cause.problems(), result.plan()::masked));
    if (!begun.isEmpty()) {
      String message =
          "%d more flow(s) may be left stopped, such as %s; the next run completes them";
      problems.add(
          Problem.of(
              Kind.NOT_STARTED, "", message.formatted(begun.size(), begun.iterator().next())));
    }
    throw new FlowstampException(problems);
  }
}
