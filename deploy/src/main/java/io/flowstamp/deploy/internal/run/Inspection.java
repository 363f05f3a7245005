package io.flowstamp.deploy.internal.run;

import io.flowstamp.deploy.internal.api.ComponentRef;
import io.flowstamp.deploy.internal.api.NifiApi;
import io.flowstamp.deploy.internal.drift.Drift;
import io.flowstamp.deploy.internal.plan.FlowPlan;
import io.flowstamp.deploy.internal.plan.Planner;
import io.flowstamp.deploy.internal.record.Entry;
import io.flowstamp.deploy.internal.record.FlowId;
import io.flowstamp.deploy.internal.record.Marks;
import io.flowstamp.deploy.internal.record.Marks.Mark;
import io.flowstamp.deploy.internal.record.Origin;
import io.flowstamp.deploy.internal.record.ParentRecord;
import io.flowstamp.deploy.internal.request.Refusals;
import io.flowstamp.deploy.internal.request.RunOption;
import io.flowstamp.deploy.internal.rest.Rest;
import io.flowstamp.deploy.internal.state.ServerState;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.project.Environment;
import io.flowstamp.project.Inventory;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What {@code pull} and {@code extract} read of a server. Nothing here changes it. */
public record Inspection(Rest rest) {
  /** All below the group at this path or with this id; the top of the canvas for the empty text. */
  public ServerState below(String parent) {
    return ParentSession.to(rest, Optional.of(parent).filter(it -> !it.isEmpty())).read();
  }

  /**
   * How one deployed feed or shared flow differs from git.
   *
   * @throws FlowstampException if it does not resolve, or the server lacks it
   */
  public Drift drift(Environment environment, String feed) {
    ParentSession visit = ParentSession.to(rest, Optional.empty(), environment);
    ParentSession.Surveyor surveyor = visit.survey();
    Inventory all = environment.withDescriptors(visit.descriptors()).asDryRun().inventory();
    FlowId id = FlowId.flow(all.feed(feed).name());
    ParentSession.Survey survey = surveyor.of(all.only(List.of(id.name())), true, visit.mandate());
    FlowPlan plan =
        Planner.plan(survey.request(), survey.state(), Set.of(RunOption.DRY_RUN)).stream()
            .filter(it -> it.id().equals(id))
            .findFirst()
            .orElseThrow();
    return plan.subject()
        .drift()
        .orElseThrow(
            () ->
                new FlowstampException(
                    plan.isRefused()
                        ? plan.problems()
                        : List.of(
                            Refusals.of(id.name(), "it is not on the server; deploy it first"))));
  }

  /**
   * What the record holds of the group that a file was downloaded from, if that is on this server.
   */
  public Optional<Entry> entryOf(FlowDefinition download) {
    NifiApi api = new NifiApi(rest);
    return Marks.own(download.top().text("comments"))
        .flatMap(Mark::origin)
        .map(Origin::parent)
        .filter(
            parent ->
                ComponentRef.parse(Stream.of(ComponentRef.group(parent).path())).stream()
                    .anyMatch(it -> api.find(it).isPresent()))
        .map(parent -> ParentRecord.read(api, parent))
        .flatMap(it -> it.ofGroup(download.top().instanceId()));
  }
}
