package io.flowstamp.deploy.internal.wiring;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import io.flowstamp.deploy.internal.api.Activity.RunStatus;
import io.flowstamp.deploy.internal.api.ComponentRef;
import io.flowstamp.deploy.internal.placement.Places.Place;
import io.flowstamp.deploy.internal.record.FlowId;
import io.flowstamp.deploy.internal.request.Refusals;
import io.flowstamp.deploy.internal.request.Wanted;
import io.flowstamp.deploy.internal.state.LiveGroup;
import io.flowstamp.deploy.internal.state.LiveGroup.Port;
import io.flowstamp.deploy.internal.state.LiveGroup.Wire;
import io.flowstamp.deploy.internal.state.ServerState;
import io.flowstamp.feeds.internal.kylo.SharedLink;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.problem.Problem;
import io.flowstamp.project.Member;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Connects flows to shared flows. A connection crosses only one group's edge, so the way leads
 * through a port of the category and one of the shared group, which all feeds use together.
 */
public final class Wiring {
  /** Tells these connections from those that people made. */
  public static final String NAME = "flowstamp";

  /** A port, by the path of its group below the parent. */
  public record End(List<String> group, Sort sort, String name) {
    /** The flow that it belongs to, if its group is one. */
    public FlowId flow() {
      return FlowId.flow(String.join("/", group));
    }

    @Override
    public String toString() {
      return String.join("/", group) + " \"" + name + "\"";
    }
  }

  /** One connection of a way. */
  public record Hop(End from, End to) {
    /** The group in which it is drawn. */
    public List<String> canvas() {
      return from.sort() == Sort.OUTPUT_PORT ? LiveGroup.above(from.group()) : from.group();
    }
  }

  /** A connection between flows that is to go. */
  public record Cut(Wire wire, String line) {}

  /**
   * A shared flow as it will be after the run.
   *
   * @param name as links name it
   * @param inputs the names of its input ports
   */
  public record Target(String name, List<String> path, List<String> inputs) {}

  /**
   * The wiring of one flow.
   *
   * @param hops all of its ways
   * @param needs the shared flows that they lead to
   */
  public record Planned(
      List<Hop> hops,
      List<Cut> cuts,
      List<String> lines,
      Set<FlowId> needs,
      List<Problem> problems) {
    /** That of something that has no ports. */
    public static final Planned NOTHING =
        new Planned(List.of(), List.of(), List.of(), Set.of(), List.of());
  }

  private final ServerState state;
  private final Map<String, Target> targets;
  private final Map<String, End> ports = new HashMap<>();
  private final Map<End, String> ids = new HashMap<>();
  private final ListMultimap<String, Wire> wires = ArrayListMultimap.create();

  private Wiring(ServerState state, Map<String, Target> targets) {
    this.state = state;
    this.targets = targets;
  }

  /** The wiring of a run with these shared flows; those that only the server has count too. */
  public static Wiring of(ServerState state, List<Target> ofRun) {
    Wiring wiring = new Wiring(state, new TreeMap<>());
    ofRun.forEach(it -> wiring.targets.put(it.name(), it));
    for (LiveGroup group : state.groups().values()) {
      for (Port port : group.contents().ports()) {
        End end = new End(group.path(), port.sort(), port.name());
        wiring.ports.put(port.id(), end);
        wiring.ids.put(end, port.id());
      }
      for (Wire wire : group.contents().wires()) {
        wiring.wires.put(wire.from(), wire);
        wiring.wires.put(wire.to(), wire);
      }
      if (group.path().size() == 2 && group.path().get(0).equals(Member.SHARED)) {
        String name = group.path().get(1);
        List<String> inputs =
            group.contents().ports().stream()
                .filter(it -> it.sort() == Sort.INPUT_PORT)
                .map(Port::name)
                .toList();
        wiring.targets.putIfAbsent(name, new Target(name, group.path(), inputs));
      }
    }
    return wiring;
  }

  /** The connections outside a group that start or end at its ports. */
  public List<Wire> around(LiveGroup group) {
    return group.contents().ports().stream()
        .flatMap(
            port ->
                wires.get(port.id()).stream()
                    .filter(
                        it ->
                            (port.sort() == Sort.OUTPUT_PORT ? it.from() : it.to())
                                .equals(port.id())))
        .distinct()
        .toList();
  }

  /** Plans for a flow whose ports, of those with these ids, stay on the server. */
  public Planned plan(Wanted wanted, Place place, Set<String> staying) {
    Planned plan =
        new Planned(
            new ArrayList<>(),
            new ArrayList<>(),
            new ArrayList<>(),
            new TreeSet<>(),
            new ArrayList<>());
    Optional<List<String>> now = place.group().map(LiveGroup::path);
    boolean leaves =
        now.filter(it -> !LiveGroup.above(it).equals(LiveGroup.above(place.path()))).isPresent();
    Function<End, String> id =
        end -> {
          boolean own = end.group().equals(place.path());
          String found =
              ids.getOrDefault(
                  own ? new End(now.orElse(List.of()), end.sort(), end.name()) : end, "");
          return own && (leaves || !staying.contains(found)) ? "" : found;
        };
    wanted.links().forEach(link -> route(link, place.path(), id, plan));
    for (Wire wire : place.group().map(this::around).orElse(List.of())) {
      boolean stays = !leaves && (staying.contains(wire.from()) || staying.contains(wire.to()));
      boolean declared =
          staying.contains(wire.to())
              || plan.hops().stream()
                  .anyMatch(
                      hop ->
                          id.apply(hop.from()).equals(wire.from())
                              && id.apply(hop.to()).equals(wire.to()));
      if (!(stays && (declared || !wire.name().equals(NAME)))) {
        cut(wire, plan.cuts(), plan.problems());
      }
    }
    for (Hop hop : plan.hops()) {
      List<Wire> made =
          from(id.apply(hop.from())).filter(it -> it.to().equals(id.apply(hop.to()))).toList();
      if (made.isEmpty()) {
        plan.lines().add("connect " + hop.from() + " to " + hop.to());
      } else if (made.size() > 1 && !made.stream().allMatch(it -> it.name().equals(NAME))) {
        refuse(
            plan,
            hop.from(),
            "is connected twice to "
                + hop.to()
                + ", which doubles the data; remove one connection");
      } else {
        // A request that was given up may have landed after a later run's.
        made.stream().skip(1).forEach(it -> cut(it, plan.cuts(), plan.problems()));
      }
    }
    return plan;
  }

  /** Plans the removal of a connection, unless it is people's or would lose FlowFiles. */
  public void cut(Wire wire, List<Cut> cuts, List<Problem> problems) {
    End from = ports.get(wire.from());
    End to = ports.get(wire.to());
    String place = "port " + (from != null ? from : to);
    long queued = state.activity().queuedIn(wire.id());
    if (!wire.name().equals(NAME)) {
      problems.add(
          Refusals.of(
              place,
              "has a connection that was made by hand, which is in the way; remove it first"));
    } else if (queued > 0 && !state.activity().is(RunStatus.RUNNING, wire.to())) {
      problems.add(Refusals.stillQueued(place, queued));
    } else {
      cuts.add(new Cut(wire, "disconnect " + from + " from " + to));
    }
  }

  private void route(SharedLink link, List<String> path, Function<End, String> id, Planned plan) {
    End from = new End(path, Sort.OUTPUT_PORT, link.outputPort());
    String input = link.inputPort();
    List<Target> takers =
        targets.values().stream()
            .filter(it -> it.inputs().contains(input) && link.mayLeadTo(it.name()))
            .toList();
    if (takers.size() != 1) {
      refuse(
          plan,
          from,
          takers.isEmpty()
              ? "no shared flow has an input port \"%s\"; deploy that flow first, as a shared one"
                  .formatted(input)
              : link.ambiguity(takers.stream().map(Target::name).toList()));
    } else {
      Target target = takers.get(0);
      plan.needs().add(FlowId.flow(Member.SHARED + "/" + target.name()));
      String goal = ids.getOrDefault(new End(target.path(), Sort.INPUT_PORT, input), "");
      // A second way beside one that people drew would double the data.
      if (from(id.apply(from)).noneMatch(it -> !it.name().equals(NAME) && leadsTo(it, goal))) {
        way(from, link.target(), new End(target.path(), Sort.INPUT_PORT, input)).stream()
            .filter(hop -> !plan.hops().contains(hop))
            .forEach(plan.hops()::add);
      }
    }
  }

  /** Out of each group around the feed, and into each around the shared flow. */
  private static List<Hop> way(End from, String name, End to) {
    List<End> ends = new ArrayList<>(List.of(from));
    for (int depth = from.group().size() - 1; depth > 0; depth--) {
      ends.add(new End(from.group().subList(0, depth), Sort.OUTPUT_PORT, name));
    }
    for (int depth = 1; depth < to.group().size(); depth++) {
      ends.add(new End(to.group().subList(0, depth), Sort.INPUT_PORT, name));
    }
    ends.add(to);
    return IntStream.range(1, ends.size())
        .mapToObj(i -> new Hop(ends.get(i - 1), ends.get(i)))
        .toList();
  }

  private Stream<Wire> from(String id) {
    return wires.get(id).stream().filter(it -> it.from().equals(id));
  }

  private boolean leadsTo(Wire first, String goal) {
    Traverser<String> onwards =
        Traverser.forGraph(
            id -> ports.containsKey(id) ? from(id).map(Wire::to).toList() : List.of());
    return Iterables.contains(onwards.breadthFirst(first.to()), goal);
  }

  /** The ports that these connections lead to, and all further ones of their ways. */
  public Set<ComponentRef> beyond(List<Cut> cuts) {
    Traverser<String> onwards =
        Traverser.forGraph(
            id -> from(id).filter(it -> it.name().equals(NAME)).map(Wire::to).toList());
    return Streams.stream(onwards.breadthFirst(cuts.stream().map(it -> it.wire().to()).toList()))
        .flatMap(
            id ->
                Optional.ofNullable(ports.get(id))
                    .map(end -> new ComponentRef(end.sort(), id))
                    .stream())
        .collect(toSet());
  }

  /** The port that a hop leads to, if it is there and stopped. */
  public Optional<ComponentRef> stoppedPort(Hop hop) {
    return Optional.ofNullable(ids.get(hop.to()))
        .filter(id -> state.activity().is(RunStatus.STOPPED, id))
        .map(id -> new ComponentRef(hop.to().sort(), id));
  }

  /** Whether every port that these hops lead to runs. */
  public boolean runs(List<Hop> hops) {
    return hops.stream()
        .allMatch(hop -> state.activity().is(RunStatus.RUNNING, ids.getOrDefault(hop.to(), "")));
  }

  private static void refuse(Planned plan, End port, String message) {
    plan.problems().add(Refusals.of("port " + port, message));
  }
}
