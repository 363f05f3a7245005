package io.flowstamp.deploy.internal.apply;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.flowstamp.deploy.internal.api.Activity;
import io.flowstamp.deploy.internal.api.ComponentRef;
import io.flowstamp.deploy.internal.api.HistoryMark;
import io.flowstamp.deploy.internal.api.NifiApi;
import io.flowstamp.deploy.internal.drift.Drift;
import io.flowstamp.deploy.internal.plan.Step.Remove;
import io.flowstamp.deploy.internal.record.Entry.Life;
import io.flowstamp.deploy.internal.request.Refusals;
import io.flowstamp.deploy.internal.state.LiveGroup.Wire;
import io.flowstamp.deploy.internal.state.Runnables;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongSupplier;

/** Takes connections, groups and services away, and never a FlowFile with them. */
record Removal(ExecutionContext tools, Bookkeeper books) {
  /** Removes a connection between flows, and then the rest of a way that nothing else uses. */
  void disconnect(Wire wire) {
    if (!tools.canvas().has(wire)) {
      return;
    }
    books.pause(running(wire.from()));
    NifiApi api = tools.api();
    LongSupplier queued = () -> api.get(new ComponentRef(Sort.CONNECTION, wire.id())).queued();
    if (!api.rest().await(() -> queued.getAsLong() == 0 || running(wire.to()).isEmpty())
        || queued.getAsLong() > 0) {
      throw new FlowstampException(
          List.of(Refusals.stillQueued("the way to a shared flow", queued.getAsLong())));
    }
    books.pause(running(wire.to()));
    tools.canvas().delete(wire);
    close(wire.to());
  }

  /** A port that nothing leads to is invalid, and starts again with its next connection. */
  private void close(String portId) {
    Canvas canvas = tools.canvas();
    List<ComponentRef> port = canvas.port(portId).stream().toList();
    if (canvas.isUnfed(portId)) {
      Optional<List<Wire>> onwards = canvas.onwards(portId);
      if (onwards.isPresent()) {
        onwards.get().forEach(this::disconnect);
        canvas.deletePort(portId);
      }
      books.waive(port);
    }
  }

  private List<ComponentRef> running(String portId) {
    return tools.canvas().port(portId).map(tools.switches()::running).orElse(List.of());
  }

  /** Completes what a killed run had begun to take away. */
  void tidy(Set<ComponentRef> leftovers) {
    leftovers.stream().filter(it -> !it.is(Sort.PARAMETER_CONTEXT)).forEach(it -> close(it.id()));
    tools
        .contexts()
        .delete(leftovers.stream().filter(it -> it.is(Sort.PARAMETER_CONTEXT)).toList());
  }

  /** Waits until a group, whose inputs are stopped, is empty; then stops all of it. */
  void drain(FlowDefinition live) {
    NifiApi api = tools.api();
    String id = books.groupId();
    remotePorts(live, Sort.OUTPUT_PORT);
    // A FlowFile that is being worked on counts for its queue.
    api.rest().await(() -> api.activity(id).queuedIn(id) == 0);
    requireEmpty(api.activity(id));
    requireUntouched(live);
    remotePorts(live, Sort.INPUT_PORT);
    Set<ComponentRef> all = new TreeSet<>(Runnables.running(live, api.activity(id)));
    live.all(Sort.SERVICE).forEach(it -> all.add(ComponentRef.of(it)));
    books.pause(all);
    requireEmpty(api.activity(id));
  }

  private void requireEmpty(Activity activity) {
    long queued = activity.queuedIn(books.groupId());
    if (queued > 0) {
      throw new FlowstampException(List.of(Refusals.undrained(queued)));
    }
  }

  /** Draining takes time, in which people may have added to the group. */
  private void requireUntouched(FlowDefinition planned) {
    if (!Drift.isUntouched(planned, tools.reader().download(books.groupId()))) {
      throw new Outdated("the group");
    }
  }

  /** Ends the transmission of the ports of one sort that lead to other servers. */
  private void remotePorts(FlowDefinition live, Sort sort) {
    for (Element remote : live.all(Sort.REMOTE_GROUP)) {
      remote
          .children(sort)
          .forEach(
              it -> tools.api().stopTransmitting(ComponentRef.of(remote), ComponentRef.of(it)));
    }
  }

  /**
   * Deletes a drained group or an unused service.
   *
   * @return what was lost with it
   */
  List<Problem> remove(Remove step, FlowDefinition live) {
    NifiApi api = tools.api();
    boolean service = step.component().is(Sort.SERVICE);
    if (service && !api.get(step.component()).users().isEmpty()) {
      throw new FlowstampException(
          Kind.DEPLOY_REFUSED,
          "",
          "components still use it, so it is not removed; give them another service first");
    }
    Set<String> read =
        Set.copyOf(Maps.filterKeys(step.reads(), tools.questions()::isAtStake).values());
    books.amend(
        it ->
            it.with(Life.RETIRING)
                .with(it.definition().reading(read))
                .leaving(Sets.union(it.leftovers(), step.contexts()).immutableCopy()));
    tools.ledger().save();
    tools.switches().stop(service ? List.of(step.component()) : List.of());
    HistoryMark mark = HistoryMark.now(api);
    if (!service) {
      requireUntouched(live);
    }
    api.delete(step.component());
    tools.contexts().delete(step.contexts());
    return service ? List.of() : LastMoment.after(api, mark).lostAdditions("deleted");
  }
}
