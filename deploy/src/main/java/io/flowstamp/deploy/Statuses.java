package io.flowstamp.deploy;

import com.google.common.collect.Maps;
import io.flowstamp.deploy.FeedStatus.State;
import io.flowstamp.deploy.internal.api.Bulletin;
import io.flowstamp.deploy.internal.api.ComponentRef;
import io.flowstamp.deploy.internal.api.Entity;
import io.flowstamp.deploy.internal.api.Meanwhile;
import io.flowstamp.deploy.internal.api.NifiApi;
import io.flowstamp.deploy.internal.health.Diagnosis;
import io.flowstamp.deploy.internal.health.Lateness;
import io.flowstamp.deploy.internal.health.Vitals;
import io.flowstamp.deploy.internal.plan.FlowPlan;
import io.flowstamp.deploy.internal.plan.Planner;
import io.flowstamp.deploy.internal.plan.Validity;
import io.flowstamp.deploy.internal.record.FlowId;
import io.flowstamp.deploy.internal.request.Refusals;
import io.flowstamp.deploy.internal.request.RunOption;
import io.flowstamp.deploy.internal.run.ParentSession;
import io.flowstamp.deploy.internal.state.ServerState;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.project.Inventory;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The plans of a dry run, seen as the status of each flow. */
final class Statuses {
  private final ServerState state;
  private final Vitals vitals;
  private final Lateness lateness;
  private final Map<String, Duration> expected = new HashMap<>();

  private Statuses(NifiApi api, ParentSession.Survey survey, List<Bulletin> errors) {
    Instant now = Instant.now();
    this.state = survey.state();
    this.vitals = new Vitals(state, state.record()::of, state.activity(), errors, now);
    this.lateness = new Lateness(api::dataHistory, now);
    survey
        .request()
        .flows()
        .forEach(
            it -> it.member().expect().ifPresent(time -> expected.put(it.member().name(), time)));
  }

  static List<FeedStatus> of(
      ParentSession visit, Supplier<Inventory> listed, Consumer<Problem> remarks) {
    ParentSession.Surveyor surveyor = visit.survey();
    Supplier<List<Bulletin>> errors = Meanwhile.start(visit.api()::errors);
    Inventory inventory = listed.get();
    inventory.problems().forEach(remarks);
    ParentSession.Survey survey = surveyor.of(inventory, true, visit.mandate());
    List<FlowPlan> plans =
        Planner.plan(survey.request(), survey.state(), Set.of(RunOption.DRY_RUN));
    Statuses statuses = new Statuses(visit.api(), survey, errors.get());
    List<ComponentRef> invalid =
        plans.stream()
            .flatMap(it -> statuses.validity(it).stream())
            .flatMap(it -> it.invalid().stream())
            .toList();
    Map<ComponentRef, List<String>> reasons =
        Maps.transformValues(visit.api().details(invalid), Entity::reasons);
    plans.stream()
        .flatMap(it -> it.problems().stream())
        .filter(it -> it.kind() == Kind.MISSING_SECRET)
        .distinct()
        .forEach(remarks);
    // A feed's bulletin may quote the secret of a shared service.
    List<FlowPlan> services = plans.stream().filter(it -> it.id().service()).toList();
    Map<FlowId, FeedStatus> found = new ConcurrentHashMap<>();
    Meanwhile.forEach(
        plans, it -> found.put(it.id(), statuses.of(it, reasons, FlowPlan.masking(it, services))));
    return plans.stream().map(it -> Objects.requireNonNull(found.get(it.id()))).toList();
  }

  private Optional<Validity> validity(FlowPlan plan) {
    return plan.subject()
        .live()
        .map(it -> new Validity(plan.id(), it, state.activity(), state.services()));
  }

  private FeedStatus of(
      FlowPlan plan, Map<ComponentRef, List<String>> invalid, UnaryOperator<String> masked) {
    Optional<Validity> validity = validity(plan);
    Collection<Problem> faults = validity.map(it -> it.faults(invalid).values()).orElse(List.of());
    double running = validity.map(Validity::running).orElse(0.0);
    State runs = running == 0 ? State.STOPPED : running == 1 ? State.RUNNING : State.PARTIAL;
    return new FeedStatus(
        plan.id().toString(),
        !plan.id().isFeed(),
        syncOf(plan),
        faults.isEmpty() ? runs : State.INVALID,
        plan.id().service() ? 0 : state.activity().queuedIn(plan.subject().groupId()),
        Stream.concat(plan.reasons().stream(), faults.stream().map(Refusals::line))
            .map(masked)
            .toList(),
        plan.subject()
            .live()
            .map(it -> health(plan.id(), it, running > 0, masked))
            .orElse(Health.NONE));
  }

  private Health health(
      FlowId id, FlowDefinition live, boolean runs, UnaryOperator<String> masked) {
    Diagnosis now = vitals.of(id, live, masked);
    Duration expect = id.isFeed() && runs ? expected.get(id.name()) : null;
    Instant deployed =
        Instant.ofEpochSecond(state.record().of(id).map(it -> it.provenance().at()).orElse(0L));
    Diagnosis it = expect == null ? now : lateness.of(now, live, expect, deployed);
    return new Health(
        levelOf(it), it.reason(), it.cause(), it.flowFiles(), it.bytes(), it.lastData());
  }

  private static FeedStatus.Sync syncOf(FlowPlan plan) {
    return switch (plan.sync()) {
      case SAME -> FeedStatus.Sync.SAME;
      case CHANGED -> FeedStatus.Sync.CHANGED;
      case EDITED -> FeedStatus.Sync.EDITED;
      case MISSING -> FeedStatus.Sync.MISSING;
      case ORPHANED -> FeedStatus.Sync.ORPHANED;
    };
  }

  private static Health.Level levelOf(Diagnosis diagnosis) {
    return switch (diagnosis.level()) {
      case FAILING -> Health.Level.FAILING;
      case STALLED -> Health.Level.STALLED;
      case LATE -> Health.Level.LATE;
      case IDLE -> Health.Level.IDLE;
      case OK -> Health.Level.OK;
    };
  }
}
