package io.flowstamp.deploy.internal.apply;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimap;
import io.flowstamp.deploy.internal.plan.FlowPlan;
import io.flowstamp.deploy.internal.plan.FlowPlan.Risk;
import io.flowstamp.deploy.internal.plan.FlowPlan.Role;
import io.flowstamp.deploy.internal.plan.Health;
import io.flowstamp.deploy.internal.plan.PlanText;
import io.flowstamp.deploy.internal.plan.RunOption;
import io.flowstamp.deploy.internal.plan.Step.Change;
import io.flowstamp.deploy.internal.plan.Step.Check;
import io.flowstamp.deploy.internal.plan.Step.Edit;
import io.flowstamp.deploy.internal.plan.Step.Upload;
import io.flowstamp.deploy.internal.rest.Rest;
import io.flowstamp.deploy.internal.rest.RestJson;
import io.flowstamp.deploy.internal.rest.ServerException;
import io.flowstamp.deploy.internal.state.Activity;
import io.flowstamp.deploy.internal.state.Activity.RunStatus;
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
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Asks the server what a plan cannot know. Nothing here changes it. */
public record ServerChecks(Rest rest, ServerReader reader, Set<RunOption> choices) {
  private static final int MOST_RISKS = 5;

  /** The plans, with those refused that the server's answers speak against. */
  public List<FlowPlan> review(List<FlowPlan> plans, ServerState state) {
    Map<String, Boolean> holding = new HashMap<>();
    Supplier<Multimap<String, String>> marked =
        Suppliers.memoize(
            () ->
                state.parent().exists()
                    ? reader.markedFor(state.parent())
                    : ImmutableMultimap.of());
    List<FlowPlan> reviewed = new ArrayList<>();
    for (FlowPlan plan : plans) {
      List<Problem> problems = new ArrayList<>();
      if (plan.writes()) {
        problems.addAll(
            lostState(plan.risks(), path -> holding.computeIfAbsent(path, this::holdsState)));
      }
      if (!plan.steps(Upload.class).isEmpty()) {
        marked.get().get(plan.name()).stream()
            .filter(id -> !state.groups().containsKey(id))
            .map(
                id ->
                    PlanText.refusal(
                        "",
                        "its group (id %s) was moved out of the parent; move it back, or delete the line [flowstamp …] from its comments if it is a copy"
                            .formatted(id)))
            .forEach(problems::add);
      }
      reviewed.add(plan.with(problems));
    }
    return FlowPlan.sharing(reviewed);
  }

  /** The refusal of the risks whose components hold state, unless it may be reset. */
  List<Problem> lostState(List<Risk> risks, Predicate<String> holdsState) {
    if (choices.contains(RunOption.RESET_STATE)) {
      return List.of();
    }
    Map<String, Risk> byPath = new LinkedHashMap<>();
    risks.forEach(it -> byPath.putIfAbsent(it.path(), it));
    return byPath.values().stream()
        .filter(it -> holdsState.test(it.path()))
        .limit(MOST_RISKS)
        .map(
            it ->
                PlanText.refusal(
                    it.label(),
                    it.consequence()
                        + ", so data could be loaded again; if that is meant, use --reset-state"))
        .toList();
  }

  boolean isAtDefault(String path, String property) {
    JsonNode component = rest.get(path).path("component");
    JsonNode config = component.has("config") ? component.path("config") : component;
    return config
        .path("properties")
        .path(property)
        .equals(config.path("descriptors").path(property).path("defaultValue"));
  }

  boolean holdsState(String path) {
    JsonNode state = rest.find(path + "/state").orElseGet(RestJson::object).path("componentState");
    return state.at("/localState/totalEntryCount").asInt()
            + state.at("/clusterState/totalEntryCount").asInt()
        > 0;
  }

  /** What is invalid in a flow, by REST path, once NiFi has validated it. */
  Map<String, Problem> faults(Role role, FlowDefinition live) {
    String id = live.top().instanceId();
    AtomicReference<Health> health = new AtomicReference<>();
    rest.await(
        () -> {
          boolean group = role != Role.SERVICE;
          Activity activity =
              Activity.of(group ? rest.get(Activity.request(id)) : RestJson.object());
          List<Service> services =
              live.all(Sort.SERVICE).isEmpty() ? List.of() : Service.in(reader.services(id, group));
          Health now = new Health(role, live, activity, Maps.uniqueIndex(services, Service::id));
          health.set(now);
          return !now.isUndecided();
        });
    Health found = Objects.requireNonNull(health.get());
    return found.faults(ComponentDetails.reasons(rest, found.invalid()));
  }

  /** What can be told of the outcome of plans without applying them, by their names. */
  public Function<FlowPlan, List<Problem>> forecast(ServerState state) {
    Map<List<?>, List<String>> known = new HashMap<>();
    return plan -> {
      Optional<FlowDefinition> live = plan.subject().live();
      boolean isToRun = !plan.steps(Check.class).isEmpty();
      List<Problem> problems = new ArrayList<>();
      if (isToRun && plan.steps(Change.class).isEmpty()) {
        problems.addAll(faults(plan.subject().role(), live.orElseThrow()).values());
      }
      for (Edit edit : plan.steps(Edit.class)) {
        FlowDefinition flow = live.orElseThrow();
        Element element =
            flow.elements().stream()
                .filter(it -> it.instanceId().equals(edit.id()))
                .findFirst()
                .orElseThrow();
        Map<String, @Nullable String> values = new HashMap<>(edit.properties());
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
                  List.of(element.type(), values), it -> validate(edit.path(), element, values))) {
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
        ? RestJson.text(service.component(), "state").equals("DISABLED")
        : element.sort() == Sort.PROCESSOR
            && !state.activity().is(RunStatus.RUNNING, element.instanceId());
  }

  private List<String> validate(
      String path, Element element, Map<String, @Nullable String> values) {
    Map<String, @Nullable String> all = new HashMap<>(values);
    Map<String, Object> request =
        Map.of("componentId", element.instanceId(), "properties", all, "attributes", Map.of());
    try {
      return rest.complete(
              path + "/config/verification-requests",
              Map.of("request", request),
              "try the new values",
              () -> false)
          .path("results")
          .valueStream()
          .filter(
              it ->
                  RestJson.text(it, "outcome").equals("FAILED")
                      && RestJson.text(it, "verificationStepName").equals("Perform Validation"))
          .map(it -> RestJson.text(it, "explanation"))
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
