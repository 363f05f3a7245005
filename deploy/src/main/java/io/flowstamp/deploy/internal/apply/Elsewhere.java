package io.flowstamp.deploy.internal.apply;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableMultimap;
import com.google.common.collect.Multimap;
import io.flowstamp.deploy.internal.api.ComponentRef;
import io.flowstamp.deploy.internal.api.ComponentState;
import io.flowstamp.deploy.internal.api.NifiApi;
import io.flowstamp.deploy.internal.plan.FlowPlan;
import io.flowstamp.deploy.internal.plan.Step.Finish;
import io.flowstamp.deploy.internal.record.Entry;
import io.flowstamp.deploy.internal.record.Entry.Life;
import io.flowstamp.deploy.internal.record.FlowId;
import io.flowstamp.deploy.internal.request.Refusals;
import io.flowstamp.deploy.internal.request.SavedState;
import io.flowstamp.deploy.internal.request.WantedState;
import io.flowstamp.deploy.internal.rest.Rest;
import io.flowstamp.deploy.internal.rest.ServerException;
import io.flowstamp.deploy.internal.state.ServerReader;
import io.flowstamp.deploy.internal.state.ServerState;
import io.flowstamp.problem.Problem;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Looks beyond the parent for what a new flow would load a second time. */
final class Elsewhere {
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  private final NifiApi api;
  private final WantedState request;
  private final ServerState state;
  private final Supplier<Multimap<FlowId, String>> marked;
  private final Supplier<List<Entry>> underOtherParents;
  private final Supplier<Optional<NifiApi>> oldServer;

  Elsewhere(ServerReader reader, WantedState request, ServerState state) {
    this.api = reader.api();
    this.request = request;
    this.state = state;
    this.marked =
        Suppliers.memoize(
            () ->
                state.parent().exists()
                    ? reader.markedFor(state.parent())
                    : ImmutableMultimap.of());
    this.underOtherParents =
        Suppliers.memoize(
            () ->
                reader.records().stream()
                    .filter(it -> !it.parent().equals(state.top().id()))
                    .flatMap(it -> it.entries().stream())
                    .filter(
                        it ->
                            it.life() == Life.DEPLOYED
                                && !it.groupId().isEmpty()
                                && request.mandate().owner().deployed(it))
                    .toList());
    this.oldServer =
        Suppliers.memoize(() -> request.mandate().saved().flatMap(it -> withoutLogin(it.server())));
  }

  /** Why a flow may not be created. */
  List<Problem> against(FlowPlan creation, boolean mayLoadAgain) {
    List<Problem> problems = new ArrayList<>(movedOut(creation.id()).toList());
    Entry entry = creation.steps(Finish.class).get(0).entry();
    Optional<SavedState.Flow> saved =
        request.mandate().saved().stream()
            .flatMap(it -> it.flows().values().stream())
            .filter(
                it -> !it.components().isEmpty() && it.digest().equals(entry.running().seeded()))
            .findFirst();
    saved.flatMap(this::stillReading).ifPresent(problems::add);
    Set<String> reads = entry.definition().reads();
    if (entry.running().seeded().isEmpty()
        && !mayLoadAgain
        && !reads.isEmpty()
        && !request.owner().isEmpty()) {
      String message =
          "this environment has it under another parent already, as %s below %s (id %s), so it would load everything again; name that parent,"
              + " or move with flowstamp state save and --state FILE, or if that is meant, use %s";
      underOtherParents.get().stream()
          .filter(
              it ->
                  it.id().equals(entry.id())
                      || !Collections.disjoint(reads, it.definition().reads()))
          .findFirst()
          .ifPresent(
              it ->
                  problems.add(
                      Refusals.of(
                          "",
                          message.formatted(
                              it.id(),
                              it.provenance().parent(),
                              it.origin().parent(),
                              Refusals.flags("--reset-state", entry.id())))));
    }
    return problems;
  }

  /**
   * The record knows a flow's group. Only where it has none do comments count, as a copy has them
   * too.
   */
  private Stream<Problem> movedOut(FlowId flow) {
    Optional<Entry> entry = state.record().of(flow).filter(it -> !it.groupId().isEmpty());
    Stream<String> groups =
        entry.isPresent()
            ? entry.stream()
                .map(Entry::groupId)
                .filter(
                    id ->
                        ServerChecks.unlessForbidden(
                            () -> api.find(ComponentRef.group(id)).isPresent()))
            : marked.get().get(flow).stream();
    String message = "its group (id %s) was moved out of the parent; move it back, or delete it";
    return groups
        .filter(id -> !state.groups().containsKey(id))
        .map(id -> Refusals.of("", message.formatted(id)));
  }

  private Optional<Problem> stillReading(SavedState.Flow saved) {
    String message =
        "the old feed runs, or has read on since its state was saved; stop it and save again, with flowstamp state save --stop";
    return saved.components().stream()
        .filter(
            it ->
                readsOn(api, it)
                    .or(() -> oldServer.get().flatMap(old -> readsOn(old, it)))
                    .orElse(false))
        .findFirst()
        .map(it -> Refusals.of(it.place(), message));
  }

  /** Empty if that server does not show the component. */
  private static Optional<Boolean> readsOn(NifiApi server, SavedState.Reader saved) {
    try {
      return server
          .find(saved.ref())
          .map(
              it ->
                  it.isActive()
                      || (saved.lacking().isEmpty() && hasMoved(server.state(saved.ref()), saved)));
    } catch (ServerException unseen) {
      return Optional.empty();
    }
  }

  /** Of a feed that had yet to run, its seeds were saved. */
  private static boolean hasMoved(ComponentState now, SavedState.Reader saved) {
    return !now.isEmpty() && !now.equals(saved.state());
  }

  private Optional<NifiApi> withoutLogin(String address) {
    try {
      return Optional.of(api.rest().withoutLogin(URI.create(address), PATIENCE))
          .filter(Rest::answers)
          .map(NifiApi::new);
    } catch (IllegalArgumentException noAddress) {
      return Optional.empty();
    }
  }
}
