package io.flowstamp.deploy.internal.guard;

import com.google.common.collect.Lists;
import io.flowstamp.deploy.internal.record.Entry;
import io.flowstamp.deploy.internal.record.Entry.Life;
import io.flowstamp.deploy.internal.record.FlowId;
import io.flowstamp.deploy.internal.request.Owner;
import io.flowstamp.deploy.internal.request.Refusals;
import io.flowstamp.deploy.internal.request.WantedState;
import io.flowstamp.deploy.internal.state.ServerState;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import java.util.Collection;
import java.util.List;

/**
 * Refuses a whole run that would send the wrong values to a parent. No option but its own lifts
 * that.
 */
public final class WrongPlace {
  private WrongPlace() {}

  /**
   * Refuses one environment's values below another's parent.
   *
   * @throws FlowstampException if another environment of the project has deployed there
   */
  public static void requireEnvironment(Owner owner, ServerState state) {
    for (Entry entry : state.record().entries()) {
      boolean there = entry.life() != Life.RETIRED && state.groups().containsKey(entry.groupId());
      if (there && owner.isOfOtherEnvironment(entry)) {
        String message =
            "it holds the environment %s of this project, as in %s, and this run is for %s; check its url and parent, or if it is"
                + " the same environment under a new name, give it formerly: %1$s in flowstamp.yaml";
        throw new FlowstampException(
            Kind.DEPLOY_REFUSED,
            "group \"" + state.parent().name() + "\"",
            message.formatted(entry.provenance().environment(), entry.id(), owner.environment()));
      }
    }
  }

  /**
   * Refuses a checkout that would undo later commits.
   *
   * @param flows those that the run may change
   * @throws FlowstampException if one was deployed from a commit that this checkout is behind
   */
  public static void requireCheckout(
      WantedState request, ServerState state, Collection<FlowId> flows) {
    List<Entry> ahead =
        flows.stream()
            .flatMap(it -> state.record().of(it).stream())
            .filter(it -> request.mandate().isAhead().test(it.provenance()))
            .toList();
    if (!ahead.isEmpty()) {
      String message =
          "this checkout (%.10s) is behind the commit %.10s, from which %s was deployed, so nothing is changed; update it,"
              + " or go back on purpose with --rollback, or for one feed with %s";
      throw new FlowstampException(
          Kind.DEPLOY_REFUSED,
          "git",
          message.formatted(
              request.mandate().source().commit(),
              ahead.get(0).provenance().commit(),
              Refusals.some(Lists.transform(ahead, Entry::id)),
              Refusals.flags("--rollback", ahead.get(0).id())));
    }
  }
}
