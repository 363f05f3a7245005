package io.flowstamp.deploy.internal.request;

import io.flowstamp.deploy.internal.record.FlowId;
import io.flowstamp.internal.names.Phrases;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.project.Member;
import java.util.Collection;
import java.util.List;
import java.util.Objects;

/** The words in which a run leaves something alone. */
public final class Refusals {
  private static final int MOST_NAMES = 3;

  private Refusals() {}

  /** A reason to leave something alone. */
  public static Problem of(String place, String message) {
    return Problem.of(Kind.DEPLOY_REFUSED, place, message);
  }

  /** A problem as one of the reasons of a status. */
  public static String line(Problem problem) {
    String place =
        problem.place().isEmpty() ? Objects.toString(problem.origin(), "") : problem.place();
    return (place.isEmpty() ? "" : place + ": ") + problem.message();
  }

  /** The first few of many names. */
  public static String some(Collection<?> names) {
    return Phrases.few(names.stream().map(Object::toString).sorted().toList(), MOST_NAMES);
  }

  /** Lines under a heading, for the end of a message; nothing if there are none. */
  public static String listed(String heading, List<String> lines) {
    return lines.isEmpty() ? "" : "\n" + heading + ":\n  " + String.join("\n  ", lines);
  }

  /** The flags that let one flow go on and unlock no other, as a shell takes them. */
  public static String flags(String flag, FlowId id) {
    return flag + " --only " + (id.service() ? Member.SERVICES : Phrases.shellWord(id.name()));
  }

  /** The refusal to remove a connection that holds FlowFiles. */
  public static Problem stillQueued(String place, long queued) {
    return of(
        place,
        "the connection would be removed, but holds %d FlowFile(s); let it drain, or empty it"
            .formatted(queued));
  }

  /** Why a flow cannot be brought to rest. */
  public static Problem undrained(long queued) {
    return of(
        "",
        "it still holds %d FlowFile(s), so it is left in place; let them pass, or empty its queues"
            .formatted(queued));
  }
}
