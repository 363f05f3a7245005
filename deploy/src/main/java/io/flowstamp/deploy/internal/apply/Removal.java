package io.flowstamp.deploy.internal.apply;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Collections2;
import io.flowstamp.deploy.internal.plan.PlanText;
import io.flowstamp.deploy.internal.plan.Runnables;
import io.flowstamp.deploy.internal.plan.Step.Remove;
import io.flowstamp.deploy.internal.rest.Rest;
import io.flowstamp.deploy.internal.rest.RestJson;
import io.flowstamp.deploy.internal.state.Activity;
import io.flowstamp.deploy.internal.state.LiveGroup.Wire;
import io.flowstamp.deploy.internal.state.Resource;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Takes connections, groups and services away, and never a FlowFile with them. */
record Removal(ExecutionContext tools, MarkKeeper ledger) {
  /** Removes a connection between flows, and then the rest of a way that nothing else uses. */
  void disconnect(Wire wire) {
    Canvas canvas = tools.canvas();
    if (!canvas.has(wire)) {
      return;
    }
    pauseIfRunning(wire.from());
    String path = Resource.of(Sort.CONNECTION, wire.id());
    LongSupplier queued =
        () -> tools.rest().get(path).at("/status/aggregateSnapshot/flowFilesQueued").asLong();
    if (!tools.rest().await(() -> queued.getAsLong() == 0 || running(wire.to()).isEmpty())
        || queued.getAsLong() > 0) {
      throw new FlowstampException(
          List.of(PlanText.stillQueued("the way to a shared flow", queued.getAsLong())));
    }
    pauseIfRunning(wire.to());
    canvas.delete(wire);
    if (canvas.isUnfed(wire.to())) {
      Optional<List<Wire>> onwards = canvas.onwards(wire.to());
      // It is invalid without a connection, and starts again with the next one.
      List<String> port = canvas.pathOf(wire.to()).stream().toList();
      if (onwards.isPresent()) {
        onwards.get().forEach(this::disconnect);
        canvas.deletePort(wire.to());
      }
      ledger.waive(port);
    }
  }

  private void pauseIfRunning(String portId) {
    ledger.pause(running(portId));
  }

  private List<String> running(String portId) {
    return tools.canvas().pathOf(portId).map(tools.switches()::running).orElse(List.of());
  }

  /** Waits until a group, whose inputs are stopped, is empty; then stops all of it. */
  void drain(FlowDefinition live) {
    Rest rest = tools.rest();
    String id = ledger.groupId();
    remotePorts(live, Sort.OUTPUT_PORT);
    Supplier<Activity> activity = () -> Activity.of(rest.get(Activity.request(id)));
    // A FlowFile that is being worked on counts for its queue.
    rest.await(() -> activity.get().queuedIn(id) == 0);
    requireEmpty(activity.get());
    remotePorts(live, Sort.INPUT_PORT);
    Set<String> all = new TreeSet<>(Runnables.running(live, Runnables.in(live), activity.get()));
    live.all(Sort.SERVICE).forEach(it -> all.add(Resource.of(it)));
    ledger.pause(all);
    requireEmpty(activity.get());
  }

  private void requireEmpty(Activity activity) {
    long queued = activity.queuedIn(ledger.groupId());
    if (queued > 0) {
      throw new FlowstampException(Kind.DEPLOY_REFUSED, "", PlanText.undrained(queued));
    }
  }

  /** Ends the transmission of the ports of one sort that lead to other servers. */
  private void remotePorts(FlowDefinition live, Sort sort) {
    for (Element remote : live.all(Sort.REMOTE_GROUP)) {
      for (Element port : remote.children(sort)) {
        JsonNode entity = tools.rest().get(Resource.of(remote));
        boolean transmits =
            entity
                .at("/component/contents")
                .path(sort.list())
                .valueStream()
                .anyMatch(
                    it ->
                        RestJson.text(it, "id").equals(port.instanceId())
                            && it.path("transmitting").asBoolean());
        if (transmits) {
          tools
              .rest()
              .put(
                  Resource.of(remote) + "/" + Resource.of(port) + "/run-status",
                  Map.of("revision", entity.path("revision"), "state", "STOPPED"),
                  Optional::empty);
        }
      }
    }
  }

  /**
   * Deletes a drained group or an unused service.
   *
   * @param inside tells whether a REST path is that of a part of it
   * @return why any port that other flows use does not run again
   */
  Collection<Problem> remove(Remove step, Predicate<String> inside) {
    Rest rest = tools.rest();
    if (step.mark().origin().service()) {
      if (!rest.get(step.path()).at("/component/referencingComponents").isEmpty()) {
        throw new FlowstampException(
            Kind.DEPLOY_REFUSED,
            "",
            "components still use it, so it is not removed; give them another service first");
      }
      tools.switches().stop(List.of(step.path()));
      Canvas.delete(rest, step.path());
      tools.editor().comment(ledger.groupId(), step.mark()::removedFrom);
      return List.of();
    }
    // Its mark is the only record of these, so they start before it goes.
    ledger.waive(Collections2.filter(ledger.owed(), inside::test));
    Collection<Problem> failures = ledger.start(Set.of(), Set.of()).values();
    Canvas.delete(rest, step.path());
    ledger.waive(ledger.owed());
    step.contexts().forEach(tools.contexts()::delete);
    return failures;
  }
}
