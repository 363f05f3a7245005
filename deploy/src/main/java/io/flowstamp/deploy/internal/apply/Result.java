package io.flowstamp.deploy.internal.apply;

import io.flowstamp.deploy.internal.plan.FlowPlan;
import io.flowstamp.deploy.internal.rest.ServerException;
import io.flowstamp.deploy.internal.rest.ServerException.Reason;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Problem;
import java.util.List;
import java.util.Optional;

/**
 * What came of a plan.
 *
 * @param problems those that arose in applying it
 * @param failed whether the server is not as git wants it; a flow that did not start is
 * @param cause what ended it early
 */
public record Result(
    FlowPlan plan, List<Problem> problems, boolean failed, Optional<FlowstampException> cause) {
  /** How often a flow is planned while the server keeps changing under its plan. */
  public static final int MOST_PLANS = 3;

  /** That of a plan which was not applied, since it has no steps or the run is a dry one. */
  public static Result of(FlowPlan plan, List<Problem> problems) {
    return new Result(plan, problems, plan.isRefused(), Optional.empty());
  }

  /** Whether the server changed after it was read, so that a new plan may succeed. */
  public boolean isOutdated() {
    return cause
        .filter(
            it ->
                it instanceof Outdated
                    || (it instanceof ServerException e
                        && List.of(Reason.STALE, Reason.MISSING).contains(e.reason())))
        .isPresent();
  }
}
