package io.flowstamp.deploy.internal.rollout;

import com.google.common.base.Joiner;
import io.flowstamp.deploy.internal.apply.Result;
import io.flowstamp.deploy.internal.plan.FlowPlan;
import io.flowstamp.deploy.internal.record.FlowId;
import io.flowstamp.deploy.internal.request.Refusals;
import io.flowstamp.flow.Setting;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Relationships;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a run says of a wave that it took back.
 *
 * @param earlier the flows of the waves before it, which keep the change
 * @param untouched how many others were to change
 */
record Verdict(
    Wave wave,
    String harm,
    Instant began,
    Instant ended,
    Collection<FlowId> earlier,
    long untouched) {
  /** The result for one of its flows, given why that is not as it was. */
  Result on(FlowPlan plan, @Nullable FlowDefinition live, List<Problem> errors) {
    String outcome =
        errors.isEmpty()
            ? "was taken back"
            : "could not be taken back whole, and what is named below stays stopped; the next run deploys and watches it again";
    StringBuilder message = new StringBuilder(wave.name() + " " + outcome + ", since " + harm);
    if (plan.id().equals(wave.flows().iterator().next())) {
      message.append(
          earlier.isEmpty()
              ? ""
              : "\nEarlier waves keep the change: " + Joiner.on(", ").join(earlier));
      message.append(untouched == 0 ? "" : "\n" + untouched + " further flow(s) were not touched");
    }
    List<String> ways =
        Stream.ofNullable(live)
            .flatMap(flow -> flow.all(Sort.PROCESSOR).stream().flatMap(it -> failures(it, flow)))
            .toList();
    String heading = "FlowFiles that failed between %s and %s went where the flow sends failures";
    message.append(
        Refusals.listed(
            heading.formatted(
                began.truncatedTo(ChronoUnit.SECONDS),
                ended.truncatedTo(ChronoUnit.SECONDS).plusSeconds(1)),
            ways));
    List<Problem> problems =
        new ArrayList<>(List.of(Problem.of(Kind.TAKEN_BACK, "", message.toString())));
    problems.addAll(errors);
    return new Result(plan, problems, true, Optional.empty());
  }

  private static Stream<String> failures(Element step, FlowDefinition flow) {
    Stream<String> dropped =
        Relationships.ends(flow, step).stream()
            .filter(Relationships::isFailure)
            .map(it -> it + " is auto-terminated, so any that failed there are gone");
    Stream<String> routed =
        flow.leaving(step).stream()
            .flatMap(
                connection ->
                    connection.items(Setting.RELATIONSHIPS).stream()
                        .filter(Relationships::isFailure)
                        .map(
                            it ->
                                it
                                    + " leads to "
                                    + flow.destination(connection)
                                        .map(flow::label)
                                        .orElse("nowhere")));
    return Stream.concat(dropped, routed).map(it -> flow.label(step) + ": " + it);
  }
}
