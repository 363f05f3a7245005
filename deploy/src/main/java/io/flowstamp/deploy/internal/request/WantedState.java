package io.flowstamp.deploy.internal.request;

import com.google.common.graph.Traverser;
import io.flowstamp.deploy.internal.record.Provenance;
import io.flowstamp.feeds.StampedFlow;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Problem;
import io.flowstamp.project.Inventory;
import io.flowstamp.project.Member;
import io.flowstamp.project.internal.check.Preflight;
import io.flowstamp.project.internal.check.Preflight.Verdict;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * All that git wants below one parent.
 *
 * @param complete whether anything else that the project deployed there is an orphan
 * @param listed whether its feeds come from a list
 * @param confidential whether nobody on the network can read what is sent to the server
 * @param members each before those that need it
 */
public record WantedState(
    boolean complete,
    boolean listed,
    boolean confidential,
    Mandate mandate,
    List<Stamped> members) {
  /**
   * A member of the inventory, resolved.
   *
   * @param errors why it does not resolve, or is refused whatever the server holds
   */
  public record Stamped(Member member, List<Wanted> wanted, List<Problem> errors) {
    private static Stamped of(
        Member member, StampedFlow flow, Verdict verdict, Descriptors descriptors) {
      try {
        if (!verdict.refusals().isEmpty()) {
          throw new FlowstampException(verdict.refusals());
        }
        return new Stamped(
            member, Wanted.of(member, flow, verdict.invalid(), descriptors), List.of());
      } catch (FlowstampException e) {
        return new Stamped(
            member, List.of(), e.problems().stream().map(it -> traced(it, member)).toList());
      }
    }

    /** The error is at the template's line, and the mistake may be in the feed's. */
    private static Problem traced(Problem problem, Member member) {
      return member.feed().isPresent()
              && !problem.isOfMachine()
              && !member.origin().equals(problem.origin())
          ? problem.within("the feed at " + member.origin())
          : problem;
    }
  }

  /** Resolves each member, on all cores. */
  public static WantedState of(
      Inventory inventory, Descriptors descriptors, boolean confidential, Mandate mandate) {
    List<Supplier<Stamped>> judged = new ArrayList<>();
    Preflight.of(inventory)
        .judge(
            inventory,
            (member, flow, verdict) ->
                judged.add(() -> Stamped.of(member, flow, verdict, descriptors)));
    return new WantedState(
        inventory.isComplete(),
        inventory.hasFeedList(),
        confidential,
        mandate,
        judged.parallelStream().map(Supplier::get).toList());
  }

  /** Whether the project has a template of this name, and no list that could name its feeds. */
  public boolean lacksListFor(String template) {
    return !listed
        && flows().stream().anyMatch(it -> it.member().template().name().equals(template));
  }

  /** The members that live in groups of their own. */
  public List<Stamped> flows() {
    return members.stream().filter(it -> !it.member().path().isEmpty()).toList();
  }

  /** The shared services by name, each after those that it uses. */
  public Map<String, Wanted> services() {
    Map<String, Wanted> all = new LinkedHashMap<>();
    members.stream()
        .flatMap(it -> it.wanted().stream())
        .filter(Wanted::isService)
        .forEach(it -> all.put(it.service(), it));
    Map<String, Wanted> ordered = new LinkedHashMap<>();
    Traverser.<String>forGraph(name -> Objects.requireNonNull(all.get(name)).uses(all.keySet()))
        .depthFirstPostOrder(all.keySet())
        .forEach(name -> ordered.put(name, all.get(name)));
    return ordered;
  }

  /** Whether an entry that is otherwise right has to learn of this run all the same. */
  public boolean supersedes(Provenance old) {
    Provenance source = mandate.source();
    return !owner().isEmpty()
        && (!old.environment().equals(source.environment())
            || !old.parent().equals(source.parent())
            || mandate.isAhead().test(old));
  }

  /**
   * What the record is to hold of this run. A flow that is deployed by itself leaves that to its
   * project.
   */
  public Provenance after(Provenance old) {
    return owner().isEmpty() && !old.environment().isEmpty()
        ? old
        : mandate.source().since(old.at(), old.bulletins());
  }

  /** Whether a name is, or was, that of this run's project. */
  public boolean isOwner(String name) {
    return mandate.owner().isProject(name);
  }

  /** The name of the project; empty for one flow by itself. */
  public String owner() {
    return mandate.owner().project();
  }
}
