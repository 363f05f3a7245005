package io.flowstamp.deploy.internal.parameters;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import io.flowstamp.deploy.internal.placement.Places;
import io.flowstamp.deploy.internal.record.FlowId;
import io.flowstamp.deploy.internal.state.Context;
import io.flowstamp.deploy.internal.state.LiveGroup;
import io.flowstamp.deploy.internal.state.ServerState;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Tells who uses each parameter context of the server, also by inheritance. */
public final class ContextUsers {
  /**
   * The users of one context.
   *
   * @param ours the flows of this run
   * @param strangers the paths of other groups below this parent
   * @param outside whether any group elsewhere, or any flow of another parent, uses it
   */
  public record Users(Set<FlowId> ours, Set<String> strangers, boolean outside) {
    /** Whether this flow is the only one. */
    public boolean areOnly(FlowId flow) {
      return !outside && strangers.isEmpty() && ours.equals(Set.of(flow));
    }
  }

  private final ServerState state;
  private final Map<String, FlowId> flowOfGroup;
  private final Set<String> foreign;
  private final SetMultimap<String, String> groups;

  private ContextUsers(
      ServerState state,
      Map<String, FlowId> flowOfGroup,
      Set<String> foreign,
      SetMultimap<String, String> groups) {
    this.state = state;
    this.flowOfGroup = flowOfGroup;
    this.foreign = foreign;
    this.groups = groups;
  }

  /** The users in a run whose flows have these groups. */
  public static ContextUsers of(ServerState state, Map<FlowId, LiveGroup> ours) {
    Map<String, FlowId> flowOfGroup = new HashMap<>();
    ours.forEach(
        (name, group) ->
            (group.equals(state.top()) ? Stream.of(group) : group.tree())
                .forEach(it -> flowOfGroup.put(it.id(), name)));
    Set<String> foreign = new HashSet<>();
    for (LiveGroup flow : Places.flows(state.top())) {
      if (flow.origin().filter(it -> !state.isHere(it)).isPresent()) {
        flow.tree().forEach(it -> foreign.add(it.id()));
      }
    }
    Set<String> staged =
        state.groups().values().stream()
            .filter(LiveGroup::isStaging)
            .flatMap(LiveGroup::tree)
            .map(LiveGroup::id)
            .collect(toSet());
    SetMultimap<String, String> groups = HashMultimap.create();
    state
        .held()
        .forEach(
            (name, held) ->
                Context.lineage(name, state.contexts())
                    .forEach(
                        it ->
                            groups.putAll(it.name(), Sets.difference(held.boundGroups(), staged))));
    return new ContextUsers(state, flowOfGroup, foreign, groups);
  }

  /** The users of the context of this name. */
  public Users of(String context) {
    Set<FlowId> ours = new TreeSet<>();
    Set<String> strangers = new TreeSet<>();
    boolean outside = false;
    for (String id : groups.get(context)) {
      LiveGroup group = state.groups().get(id);
      if (flowOfGroup.containsKey(id)) {
        ours.add(flowOfGroup.get(id));
      } else if (group == null || foreign.contains(id)) {
        outside = true;
      } else {
        strangers.add(
            String.join("/", LiveGroup.below(List.of(state.parent().name()), group.toString())));
      }
    }
    return new Users(ours, strangers, outside);
  }

  /** The groups below the parent that use a context, but not the parent itself. */
  List<LiveGroup> groupsBelow(String context) {
    return groups.get(context).stream()
        .map(state.groups()::get)
        .filter(it -> it != null && !it.equals(state.top()))
        .toList();
  }
}
