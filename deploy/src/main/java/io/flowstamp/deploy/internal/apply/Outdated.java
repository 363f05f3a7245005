package io.flowstamp.deploy.internal.apply;

import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.util.List;

/** The server is no longer what a plan took it for, so the plan has to be made again. */
final class Outdated extends FlowstampException {
  Outdated(List<Problem> problems) {
    super(problems);
  }

  Outdated(String what) {
    super(Kind.DEPLOY_REFUSED, "", what + " was changed during the run; deploy again");
  }
}
