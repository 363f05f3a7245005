package io.flowstamp.deploy.internal.apply;

import com.google.common.collect.Lists;
import io.flowstamp.deploy.internal.api.ComponentRef;
import io.flowstamp.deploy.internal.api.Meanwhile;
import io.flowstamp.deploy.internal.api.NifiApi;
import io.flowstamp.deploy.internal.plan.FlowPlan;
import io.flowstamp.deploy.internal.plan.Step.AddService;
import io.flowstamp.deploy.internal.plan.Step.SetParameters;
import io.flowstamp.deploy.internal.plan.Step.Upload;
import io.flowstamp.deploy.internal.plan.Step.Verify;
import io.flowstamp.deploy.internal.record.FlowId;
import io.flowstamp.deploy.internal.request.RunOption;
import io.flowstamp.deploy.internal.rest.ServerException;
import io.flowstamp.deploy.internal.rest.ServerException.Reason;
import io.flowstamp.deploy.internal.state.LiveGroup;
import io.flowstamp.deploy.internal.state.Parent;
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
import java.util.Set;
import java.util.function.Supplier;

/** Applies plans in their order, and keeps their failures apart. */
public final class Executor {
  private static final int FEWEST_IN_AN_UPLOAD = 3;

  /** For each group of an upload, NiFi looks for each of its contexts among all that it has. */
  private static final int MOST_IN_AN_UPLOAD = 20;

  /** NiFi imports one at a time. Meanwhile the other is sent, or read back. */
  private static final int UPLOADS_AT_ONCE = 2;

  /** Their intents are saved together, and their results wait for each other. */
  private static final int MOST_BEGUN = 10 * MOST_IN_AN_UPLOAD;

  /** What a run knows of its plans so far, and does with their results. */
  public interface Course {
    /** Whether the plan for this flow has come to its end. */
    boolean isOver(FlowId flow);

    /** Whether it has, and failed. */
    boolean hasFailed(FlowId flow);

    /** Whether the run is to take up no further plan. */
    boolean isCutShort();

    /** Takes a result. */
    void accept(Result result);

    /** Hears that so many further plans have made their changes, and wait to be read back. */
    void advance(int plans);
  }

  private final ExecutionContext tools;
  private final ServerState state;
  private final Course course;
  private final Map<FlowId, PlanExecution> open = new LinkedHashMap<>();
  private final Set<FlowId> begun = new LinkedHashSet<>();
  private final Set<FlowId> ofRun = new HashSet<>();
  private final Set<String> changing = new HashSet<>();
  private final Set<List<String>> oneByOne = new HashSet<>();
  private final List<PlanExecution> beside = new ArrayList<>();

  private Executor(ExecutionContext tools, ServerState state, Course course) {
    this.tools = tools;
    this.state = state;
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
      Ledger ledger,
      ServerChecks questions,
      Course course) {
    Executor executor =
        new Executor(ExecutionContext.of(questions, state, revisions, ledger), state, course);
    for (FlowPlan plan : plans) {
      executor.ofRun.add(plan.id());
      executor.open.put(plan.id(), executor.prepared(plan));
    }
    leftovers(state).forEach(it -> questions.api().delete(ComponentRef.group(it.id())));
    executor.run();
    executor.open.values().forEach(PlanExecution::abandon);
    ledger.save();
  }

  /** The groups that killed runs have left of their uploads. */
  public static List<LiveGroup> leftovers(ServerState state) {
    return state.groups().values().stream()
        .filter(LiveGroup::isStaging)
        .filter(
            it ->
                it.contents().groups().stream()
                    .flatMap(flow -> flow.origin().stream())
                    .allMatch(state::isHere))
        .toList();
  }

  /** Makes the groups that are missing on the way to a parent. */
  public static void make(NifiApi api, Parent parent) {
    String id = parent.id();
    for (String name : parent.missing()) {
      id =
          Canvas.create(
              api, id, Sort.GROUP, name, Canvas.position(api.list(id, Sort.GROUP).size()));
    }
  }

  private PlanExecution prepared(FlowPlan plan) {
    return new PlanExecution(plan, tools, flow -> !course.isOver(flow) || course.hasFailed(flow));
  }

  private boolean failsFast() {
    return tools.questions().choices().contains(RunOption.FAIL_FAST);
  }

  private void run() {
    // The plans of the others hold no id for a shared service that is new.
    boolean onlyServices =
        open.values().stream().anyMatch(it -> !it.plan().steps(AddService.class).isEmpty());
    Set<FlowId> created = new HashSet<>();
    for (PlanExecution execution : List.copyOf(open.values())) {
      FlowPlan plan = execution.plan();
      boolean goesBeside = PlanExecution.isSelfContained(plan) && !failsFast();
      if (!goesBeside) {
        applyBeside();
      }
      boolean later =
          (onlyServices && !plan.id().service())
              || !Collections.disjoint(plan.needs(), created)
              || !needsAreOver(plan);
      if (!begun.contains(plan.id()) && (later || course.isCutShort())) {
        continue;
      }
      if (!plan.steps(AddService.class).isEmpty()) {
        created.add(plan.id());
      }
      FlowPlan due = begun.contains(plan.id()) ? plan : plan.after(course::hasFailed);
      if (goesBeside && !due.isRefused()) {
        beside.add(execution);
      } else {
        end(List.of(due.isRefused() ? prepared(due).finish() : apply(execution)));
      }
    }
    applyBeside();
  }

  private void applyBeside() {
    if (!beside.isEmpty()) {
      SideBySide wave = new SideBySide(tools, state, this::isHopeless);
      List<Result> results = wave.apply(List.copyOf(beside), course::advance);
      beside.stream()
          .filter(it -> wave.touched().contains(it) && it.plan().writes())
          .forEach(it -> begun.add(it.plan().id()));
      beside.clear();
      end(results);
    }
  }

  private void end(List<Result> results) {
    for (Result result : results) {
      open.remove(result.plan().id());
      begun.remove(result.plan().id());
      course.accept(result);
    }
    results.forEach(this::endIfHopeless);
  }

  private boolean needsAreOver(FlowPlan plan) {
    return plan.needs().stream().allMatch(it -> !ofRun.contains(it) || course.isOver(it));
  }

  private Result apply(PlanExecution execution) {
    List<PlanExecution> together = new ArrayList<>(List.of(execution));
    for (SetParameters step : execution.plan().steps(SetParameters.class)) {
      if (changing.add(step.change().name())) {
        step.change().users().stream()
            .map(open::get)
            .filter(it -> it != null && mayBegin(it))
            .forEach(together::add);
      }
    }
    if (!begun.contains(execution.plan().id()) && isPlainUpload(execution.plan())) {
      uploadWithOthers(LiveGroup.above(execution.plan().steps(Upload.class).get(0).path()));
    }
    begin(together);
    return execution.finish();
  }

  private static boolean isPlainUpload(FlowPlan plan) {
    return !plan.steps(Upload.class).isEmpty() && plan.steps(SetParameters.class).isEmpty();
  }

  private boolean mayBegin(PlanExecution execution) {
    FlowPlan plan = execution.plan();
    return !plan.isRefused()
        && plan.needs().stream().noneMatch(course::hasFailed)
        && needsAreOver(plan);
  }

  /** Their intents are saved in one request. */
  private void begin(List<PlanExecution> executions) {
    executions.forEach(PlanExecution::open);
    for (PlanExecution execution : executions) {
      begun.add(execution.plan().id());
      execution.begin();
      if (execution.failure().filter(this::isHopeless).isPresent()) {
        return;
      }
    }
  }

  /** With a failure that ends the run, nothing after it may have been created. */
  private void uploadWithOthers(List<String> category) {
    List<PlanExecution> candidates =
        open.values().stream()
            .filter(
                it ->
                    !failsFast() && !oneByOne.contains(category) && !begun.contains(it.plan().id()))
            .filter(it -> isPlainUpload(it.plan()) && mayBegin(it))
            .filter(
                it -> LiveGroup.above(it.plan().steps(Upload.class).get(0).path()).equals(category))
            .limit(MOST_BEGUN)
            .toList();
    if (candidates.size() < FEWEST_IN_AN_UPLOAD) {
      return;
    }
    begin(candidates);
    List<PlanExecution> due =
        candidates.stream().filter(it -> it.next(Upload.class).isPresent()).toList();
    List<Runnable> uploads =
        Lists.partition(due, MOST_IN_AN_UPLOAD).stream().map(this::uploadOf).toList();
    Meanwhile.forEach(uploads, UPLOADS_AT_ONCE, Runnable::run);
    if (due.stream().anyMatch(it -> it.next(Upload.class).isPresent())) {
      oneByOne.add(category);
    }
  }

  private Runnable uploadOf(List<PlanExecution> batch) {
    Supplier<List<FlowDefinition>> upload =
        tools
            .uploader()
            .many(batch.stream().map(it -> it.next(Upload.class).orElseThrow()).toList());
    return () -> {
      List<FlowDefinition> groups = upload.get();
      for (int i = 0; i < groups.size(); i++) {
        batch.get(i).uploaded(groups.get(i));
        batch.get(i).takeWhile(Verify.class::isInstance);
      }
    };
  }

  private boolean isHopeless(FlowstampException cause) {
    return cause instanceof ServerException e
        && (e.endsRun() || (e.reason() == Reason.UNAVAILABLE && !tools.api().rest().answers()));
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
