package io.flowstamp.deploy.internal.apply;

import com.google.common.collect.Sets;
import io.flowstamp.deploy.internal.state.Mark;
import io.flowstamp.problem.Problem;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one flow's mark on the server true while the flow is changed. Whatever is stopped is first
 * written down there, so that the next run starts it again if this one is killed.
 */
final class MarkKeeper {
  private final ExecutionContext tools;
  private final Set<String> owed = new TreeSet<>();
  private String groupId;
  private @Nullable Mark written;

  MarkKeeper(ExecutionContext tools, String groupId) {
    this.tools = tools;
    this.groupId = groupId;
  }

  /** The id of the flow's group, or of the parent for a service. */
  String groupId() {
    return groupId;
  }

  /** The REST paths of what is to run and is not known to. */
  Set<String> owed() {
    return Collections.unmodifiableSet(owed);
  }

  /** Takes note of a new group, which came with its mark. */
  void uploaded(String id, Mark mark) {
    groupId = id;
    written = mark;
  }

  /** Writes a mark that lists what runs of these, and stops those that are in the way. */
  void open(Mark mark, Set<String> pause, Set<String> watch) {
    owed.addAll(mark.owed());
    owed.addAll(tools.switches().active(Sets.difference(watch, pause)));
    pause(mark, pause);
  }

  /** Stops more, after {@link #open}. */
  void pause(Collection<String> paths) {
    pause(Objects.requireNonNull(written), paths);
  }

  private void pause(Mark mark, Collection<String> paths) {
    Set<String> active = tools.switches().active(paths);
    owed.addAll(active);
    write(mark);
    tools.switches().stop(active);
  }

  /** Strikes off what is gone, or is not to run again. */
  void waive(Collection<String> paths) {
    List.copyOf(paths).forEach(owed::remove);
  }

  /** Starts what is owed and these others, and tells why any does not run, which stays owed. */
  Map<String, Problem> start(Collection<String> others, Collection<String> shared) {
    owed.addAll(others);
    Map<String, Problem> failures = tools.switches().start(owed, shared);
    owed.retainAll(failures.keySet());
    return failures;
  }

  /** Leaves this mark on the server, with what is still owed. */
  void write(Mark mark) {
    Mark next = mark.owing(owed);
    if (!next.equals(written)) {
      tools.editor().comment(groupId, next::onto);
      written = next;
    }
  }

  /** Brings the list of what is owed up to date, in whichever mark was written last. */
  void rewrite() {
    if (written != null) {
      write(written);
    }
  }

  /** New comments for the flow's group, with its present mark. */
  String marked(String comments) {
    return written == null ? comments : written.onto(comments);
  }
}
