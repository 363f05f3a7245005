package io.flowstamp.review.internal.page;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import io.flowstamp.problem.Problem;
import java.util.List;
import java.util.Set;

/** Gathers problems, each once with the flows that have it. */
public final class Faults {
  private static final String NO_FLOW = "";

  private final SetMultimap<Problem, String> flows = LinkedHashMultimap.create();
  private final SetMultimap<String, Problem> byFlow = LinkedHashMultimap.create();

  /** Starts with none. */
  public Faults() {}

  /** Adds one that lies outside the flows. */
  public void add(Problem problem) {
    add(problem, NO_FLOW);
  }

  /** Adds one of the flow with this name. */
  public void add(Problem problem, String flow) {
    flows.put(problem, flow);
    byFlow.put(flow, problem);
  }

  /** The problems as they were added. */
  public Set<Problem> all() {
    return flows.keySet();
  }

  /** The names of the flows that have one. */
  public List<String> flowsOf(Problem problem) {
    return flows.get(problem).stream().filter(it -> !it.equals(NO_FLOW)).toList();
  }

  /** One of them, with its flows before its place. */
  public Problem placed(Problem problem) {
    List<String> names = flowsOf(problem);
    return names.isEmpty()
        ? problem
        : problem.within(
            names.get(0) + (names.size() > 1 ? " and " + (names.size() - 1) + " more" : ""));
  }

  /** Whether there is one that lies outside the flows. */
  public boolean anyOutside() {
    return byFlow.containsKey(NO_FLOW);
  }

  List<Problem> outside() {
    return of(NO_FLOW);
  }

  List<Problem> of(String flow) {
    return List.copyOf(byFlow.get(flow));
  }
}
