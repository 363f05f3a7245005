package io.flowstamp.deploy.internal.apply;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.flowstamp.deploy.internal.api.Activity;
import io.flowstamp.deploy.internal.api.Activity.RunStatus;
import io.flowstamp.deploy.internal.api.ComponentRef;
import io.flowstamp.deploy.internal.api.Entity;
import io.flowstamp.deploy.internal.api.NifiApi;
import io.flowstamp.deploy.internal.guard.Risk;
import io.flowstamp.deploy.internal.plan.FlowPlan;
import io.flowstamp.deploy.internal.plan.Step;
import io.flowstamp.deploy.internal.plan.Step.Check;
import io.flowstamp.deploy.internal.plan.Step.Edit;
import io.flowstamp.deploy.internal.plan.Step.Report;
import io.flowstamp.deploy.internal.plan.Step.Upload;
import io.flowstamp.deploy.internal.plan.Validity;
import io.flowstamp.deploy.internal.record.FlowId;
import io.flowstamp.deploy.internal.request.RunOption;
import io.flowstamp.deploy.internal.request.WantedState;
import io.flowstamp.deploy.internal.rest.ServerException;
import io.flowstamp.deploy.internal.rest.ServerException.Reason;
import io.flowstamp.deploy.internal.state.ServerReader;
import io.flowstamp.deploy.internal.state.ServerState;
import io.flowstamp.deploy.internal.state.Service;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Asks the server what a plan cannot know. Nothing here changes it. */
public record ServerChecks(NifiApi api, ServerReader reader, Set<RunOption> choices) {
  private static final int MOST_RISKS = 5;

  /** The plans, with those refused that the server's answers speak against. */
  public List<FlowPlan> review(List<FlowPlan> plans, WantedState request, ServerState state) {
    Map<List<?>, Boolean> holding = new HashMap<>();
    Elsewhere elsewhere = new Elsewhere(reader, request, state);
    List<FlowPlan> reviewed = new ArrayList<>();
    for (FlowPlan plan : plans) {
      List<Problem> problems = new ArrayList<>();
      if (plan.writes()) {
        problems.addAll(
            refusals(
                plan.id(),
                plan.risks(),
                it ->
                    holding.computeIfAbsent(
                        List.of(it.component(), it.secret()), key -> isAtStake(it))));
      }
      if (!plan.steps(Upload.class).isEmpty()) {
        problems.addAll(elsewhere.against(plan, choices.contains(RunOption.RESET_STATE)));
      }
      reviewed.add(plan.with(problems));
    }
    return FlowPlan.sharing(reviewed);
  }

  /** The refusals of the risks that are real, unless the run may take them. */
  List<Problem> refusals(FlowId flow, List<Risk> risks, Predicate<Risk> isAtStake) {
    Map<List<?>, Risk> distinct = new LinkedHashMap<>();
    risks.forEach(it -> distinct.putIfAbsent(List.of(it.component(), it.secret()), it));
    return distinct.values().stream()
        .filter(it -> !choices.contains(it.permit()))
        .filter(isAtStake)
        .limit(MOST_RISKS)
        .map(it -> it.refusal(flow))
        .toList();
  }

  /** Whether a component holds what a risk is to. */
  boolean isAtStake(Risk risk) {
    return unlessForbidden(
        () ->
            switch (risk.stake()) {
              case STATE -> !api.state(risk.component()).isEmpty();
              case UNSEEN_STATE -> true;
              case SECRET ->
                  api.find(risk.component()).filter(it -> it.holds(risk.secret())).isPresent();
            });
  }

  /** What this user may not read is taken to be there. */
  static boolean unlessForbidden(BooleanSupplier isThere) {
    try {
      return isThere.getAsBoolean();
    } catch (ServerException e) {
      if (e.reason() != Reason.FORBIDDEN) {
        throw e;
      }
      return true;
    }
  }

  /** What is invalid in a flow, once NiFi has validated it. */
  Map<ComponentRef, Problem> faults(FlowId flow, FlowDefinition live) {
    String id = live.top().instanceId();
    AtomicReference<Validity> validity = new AtomicReference<>();
    api.rest()
        .await(
            () -> {
              Activity activity = flow.service() ? Activity.NONE : api.activity(id);
              List<Service> services =
                  live.all(Sort.SERVICE).isEmpty()
                      ? List.of()
                      : Service.in(api.services(id, !flow.service()));
              Validity now =
                  new Validity(flow, live, activity, Maps.uniqueIndex(services, Service::id));
              validity.set(now);
              return !now.isUndecided();
            });
    Validity found = Objects.requireNonNull(validity.get());
    return found.faults(Maps.transformValues(api.details(found.invalid()), Entity::reasons));
  }

  /** What can be told of the outcome of plans without applying them. */
  public Function<FlowPlan, List<Problem>> forecast(ServerState state) {
    Map<List<?>, List<String>> known = new HashMap<>();
    return plan -> {
      Optional<FlowDefinition> live = plan.subject().live();
      boolean isToRun = !plan.steps(Check.class).isEmpty();
      List<Problem> problems =
          new ArrayList<>(Lists.transform(plan.steps(Report.class), Report::problem));
      if (isToRun && plan.steps(Step.Change.class).isEmpty()) {
        problems.addAll(faults(plan.id(), live.orElseThrow()).values());
      }
      for (Edit edit : plan.steps(Edit.class)) {
        FlowDefinition flow = live.orElseThrow();
        Element element =
            flow.elements().stream()
                .filter(it -> it.instanceId().equals(edit.component().id()))
                .findFirst()
                .orElseThrow();
        Map<String, @Nullable String> values = new HashMap<>(edit.values().properties());
        // What the run has yet to create or set cannot be judged, and secrets are not for trials.
        values
            .entrySet()
            .removeIf(
                it ->
                    it.getValue() == null
                        || it.getValue().contains("#{")
                        || edit.services().contains(it.getKey())
                        || plan.subject().secrets().contains(it.getValue()));
        if (!values.isEmpty() && isAtRest(element, state)) {
          for (String reason :
              known.computeIfAbsent(
                  List.of(element.type(), values), it -> validate(edit.component(), values))) {
            problems.add(
                Problem.of(Kind.NOT_STARTED, flow.label(element), "would be invalid:\n" + reason)
                    .as(isToRun ? Severity.ERROR : Severity.WARNING));
          }
        }
      }
      return problems;
    };
  }

  /** NiFi tries values only on a processor or service that does not run. */
  private static boolean isAtRest(Element element, ServerState state) {
    Service service = state.services().get(element.instanceId());
    return service != null
        ? service.entity().is("DISABLED")
        : element.sort() == Sort.PROCESSOR
            && !state.activity().is(RunStatus.RUNNING, element.instanceId());
  }

  private List<String> validate(ComponentRef component, Map<String, @Nullable String> values) {
    try {
      return api.objections(component, values).stream()
          .filter(
              reason ->
                  values.values().stream().anyMatch(value -> reason.contains("'" + value + "'")))
          .toList();
    } catch (ServerException e) {
      if (e.endsRun()) {
        throw e;
      }
      // It has been started meanwhile, or this user may only view it.
      return List.of();
    }
  }
}
