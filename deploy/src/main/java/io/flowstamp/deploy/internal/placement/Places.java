package io.flowstamp.deploy.internal.placement;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import io.flowstamp.deploy.internal.record.Marks;
import io.flowstamp.deploy.internal.record.Marks.Mark;
import io.flowstamp.deploy.internal.record.Origin;
import io.flowstamp.deploy.internal.request.Refusals;
import io.flowstamp.deploy.internal.request.WantedState;
import io.flowstamp.deploy.internal.state.LiveGroup;
import io.flowstamp.deploy.internal.state.ServerState;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import io.flowstamp.project.Member;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds the group of each flow: by the record, else where the feed says it was, else by its path.
 */
public final class Places {
  /**
   * Where a flow is.
   *
   * @param group none if it is yet to be created
   * @param path where it is to be after the run
   * @param former whether the group is the one that {@code deploy.formerly} names
   * @param problems why it cannot be deployed there, and warnings
   */
  public record Place(
      Optional<LiveGroup> group, List<String> path, boolean former, List<Problem> problems) {}

  private final ServerState state;
  private final WantedState request;
  private final boolean overwrite;
  private final Set<String> listed;
  private final Set<String> formers;
  private final ListMultimap<String, LiveGroup> marked;

  private Places(
      ServerState state,
      WantedState request,
      boolean overwrite,
      Set<String> listed,
      Set<String> formers,
      ListMultimap<String, LiveGroup> marked) {
    this.formers = formers;
    this.state = state;
    this.request = request;
    this.overwrite = overwrite;
    this.listed = listed;
    this.marked = marked;
  }

  /** Places for the flows of a run. */
  public static Places of(ServerState state, WantedState request, boolean overwrite) {
    List<Member> flows = Lists.transform(request.flows(), WantedState.Stamped::member);
    Set<String> listed = flows.stream().map(Member::name).collect(toSet());
    Set<String> formers =
        flows.stream()
            .flatMap(it -> it.formerly().stream())
            .map(it -> String.join("/", it))
            .collect(toSet());
    return new Places(state, request, overwrite, listed, formers, marked(state));
  }

  /** The groups that were deployed below a parent, by the names of their flows. */
  public static ListMultimap<String, LiveGroup> marked(ServerState state) {
    ListMultimap<String, LiveGroup> marked = ArrayListMultimap.create();
    for (LiveGroup group : flows(state.top())) {
      group
          .origin()
          .filter(state::isHere)
          .ifPresent(origin -> marked.put(origin.id().name(), group));
    }
    // Where only comments tell, a pasted copy has them too. The one in its place is the flow's own.
    for (String name : List.copyOf(marked.keySet())) {
      List<LiveGroup> placed =
          marked.get(name).stream().filter(it -> it.toString().equals(name)).toList();
      if (placed.size() == 1) {
        marked.replaceValues(name, placed);
      }
    }
    return marked;
  }

  /** The same for the parent of this run. */
  public ListMultimap<String, LiveGroup> marked() {
    return marked;
  }

  /** The deployed groups within a group. */
  public static List<LiveGroup> flows(LiveGroup outer) {
    return outer.contents().groups().stream()
        .filter(it -> !it.isStaging())
        .flatMap(it -> it.isDeployed() ? Stream.of(it) : flows(it).stream())
        .toList();
  }

  /** Whether the run has a flow of this name. */
  public boolean lists(String name) {
    return listed.contains(name);
  }

  /** Where the flow of a member is. */
  public Place of(Member member) {
    List<Problem> problems = new ArrayList<>();
    List<String> path = member.path();
    Optional<LiveGroup> own = byMark(member.name(), problems);
    Optional<LiveGroup> former =
        own.isPresent() ? Optional.empty() : member.formerly().flatMap(it -> former(it, problems));
    Optional<LiveGroup> group =
        own.or(() -> former)
            .or(() -> Optional.ofNullable(Iterables.getFirst(state.at(path), null)));
    if (own.isPresent() && !own.get().path().equals(path) && !overwrite) {
      String message =
          "its group was renamed or moved by hand, and is left at \"%s\"; put it back, or let --overwrite do so";
      problems.add(Refusals.of("", message.formatted(own.get())).as(Severity.WARNING));
      return new Place(own, own.get().path(), false, problems);
    }
    checkWayTo(path, group, problems);
    group.ifPresent(it -> checkClaims(member, it, former.isPresent(), problems));
    return new Place(group, path, former.isPresent(), problems);
  }

  private Optional<LiveGroup> byMark(String name, List<Problem> problems) {
    copies(name, marked.get(name)).ifPresent(problems::add);
    return marked.get(name).stream().findFirst();
  }

  /** The refusal if several groups have the mark of one flow, so that nothing tells its own. */
  public static Optional<Problem> copies(String name, List<LiveGroup> groups) {
    String message =
        "the groups %s all have the mark of %s; delete the line [flowstamp …] from the comments of each copy";
    return groups.size() > 1
        ? Optional.of(Refusals.of("", message.formatted(groups, name)))
        : Optional.empty();
  }

  private Optional<LiveGroup> former(List<String> path, List<Problem> problems) {
    String name = String.join("/", path);
    List<LiveGroup> named = state.at(path);
    Optional<LiveGroup> found =
        byMark(name, problems)
            .or(
                () ->
                    Optional.ofNullable(state.groups().get(name))
                        .filter(it -> !it.path().isEmpty()));
    if (found.isEmpty() && named.size() > 1) {
      problems.add(
          Refusals.of(
              "deploy.formerly",
              "%d groups are at \"%s\"; give the id of one".formatted(named.size(), name)));
    }
    found = found.or(() -> named.stream().findFirst());
    if (found.isEmpty()) {
      List<String> paths = state.groups().values().stream().map(LiveGroup::toString).toList();
      String message =
          "there is no group \"" + name + "\" to take over" + Nearest.offer(name, paths);
      // A new environment has none, but the data of one that was meant would be loaded twice.
      boolean slip =
          state.groups().values().stream()
              .anyMatch(it -> !it.path().isEmpty() && mayMean(path, it) && isFree(it));
      problems.add(
          Refusals.of("deploy.formerly", message).as(slip ? Severity.ERROR : Severity.NOTE));
    } else if (flows(state.top()).stream().anyMatch(holding(found.get()))) {
      problems.add(Refusals.of("deploy.formerly", "\"" + name + "\" is a part of a deployed flow"));
    }
    return found;
  }

  private boolean isFree(LiveGroup group) {
    String name = group.toString();
    return !listed.contains(name)
        && !marked.containsKey(name)
        && !formers.contains(name)
        && flows(group).isEmpty()
        && flows(state.top()).stream().noneMatch(holding(group));
  }

  private static boolean mayMean(List<String> path, LiveGroup group) {
    return Nearest.isSlip(String.join("/", path), group.toString())
        || LiveGroup.last(path).equalsIgnoreCase(LiveGroup.last(group.path()));
  }

  private static Predicate<LiveGroup> holding(LiveGroup inner) {
    return outer -> !outer.equals(inner) && outer.tree().anyMatch(inner::equals);
  }

  private void checkWayTo(List<String> path, Optional<LiveGroup> group, List<Problem> problems) {
    for (int depth = 1; depth <= path.size(); depth++) {
      List<LiveGroup> there = state.at(path.subList(0, depth));
      String place = "group \"" + (depth == 1 ? state.parent().name() : path.get(depth - 2)) + "\"";
      String name = path.get(depth - 1);
      boolean last = depth == path.size();
      boolean arriving = group.filter(it -> !it.path().equals(path)).isPresent();
      if (there.size() > 1) {
        problems.add(
            Refusals.of(
                place,
                "holds %d groups named \"%s\"; rename or remove all but one"
                    .formatted(there.size(), name)));
      } else if (last && arriving && !there.isEmpty()) {
        problems.add(
            Refusals.of(
                place,
                "already holds a group \"%s\", so \"%s\" cannot move there; rename or remove one of them"
                    .formatted(name, group.orElseThrow())));
      } else if (!last
          && there.stream().anyMatch(it -> it.isDeployed() || group.equals(Optional.of(it)))) {
        problems.add(
            Refusals.of(
                "group \"" + name + "\"",
                "is a deployed flow, so it cannot hold others; rename one of them"));
      } else if (!last
          && group.isEmpty()
          && there.stream().anyMatch(it -> it.contents().hidden() > 0)) {
        problems.add(
            Refusals.of(
                "group \"" + name + "\"",
                "holds groups that this user may not view, and one may be this feed's; add that permission to NiFi's policies"));
      }
    }
  }

  private void checkClaims(Member member, LiveGroup group, boolean former, List<Problem> problems) {
    Optional<Origin> origin = group.origin();
    String other =
        origin.map(it -> it.id().name()).filter(it -> !it.equals(member.name())).orElse("");
    String project = origin.map(Origin::owner).orElse("");
    boolean isOthers =
        marked.get(other).equals(List.of(group))
            || (listed.contains(other) && group.toString().equals(other));
    if (Marks.own(group.comments()).filter(Mark::isNewer).isPresent()) {
      problems.add(
          Refusals.of(
              "", "a later release of Flowstamp has deployed this group; use that release"));
    } else if (!flows(group).isEmpty() && !group.isDeployed()) {
      problems.add(
          Refusals.of("", "the group of this name holds other deployed flows; rename this one"));
    } else if (isOthers && (!former || listed.contains(other))) {
      problems.add(
          Refusals.of(
              "",
              "the group \"%s\" is that of the feed %s; rename it, or give this feed deploy.formerly: %2$s"
                  .formatted(group, other)));
    } else if (!request.owner().isEmpty()
        && !project.isEmpty()
        && !request.isOwner(project)
        && member
            .formerly()
            .filter(it -> String.join("/", it).equals(group.toString()) || former)
            .isEmpty()) {
      problems.add(
          Refusals.of(
              "",
              "the group belongs to the project %s; give this feed another name, or take the group over with deploy.formerly: %s, or if the project was renamed, write formerly: %1$s in flowstamp.yaml"
                  .formatted(project, group)));
    }
  }
}
