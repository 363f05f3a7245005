package io.flowstamp.deploy.internal.state;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import io.flowstamp.deploy.internal.api.Activity;
import io.flowstamp.deploy.internal.api.Activity.RunStatus;
import io.flowstamp.deploy.internal.api.ComponentRef;
import io.flowstamp.deploy.internal.record.FlowId;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** What can be started and stopped in a download. A stateless group runs as one piece. */
public final class Runnables {
  private static final Set<Sort> RUNNING =
      Set.of(Sort.PROCESSOR, Sort.INPUT_PORT, Sort.OUTPUT_PORT);

  private Runnables() {}

  /** The processors and local ports that are not disabled. */
  public static List<Element> in(FlowDefinition flow) {
    return flow.elements().stream()
        .filter(it -> RUNNING.contains(it.sort()) && !it.isDisabled())
        .filter(it -> flow.parent(it).filter(parent -> parent.sort() == Sort.GROUP).isPresent())
        .toList();
  }

  /** The services, but for those that only disabled processors use: they were never filled in. */
  public static List<Element> services(FlowDefinition flow) {
    SetMultimap<Element, Boolean> usersDisabled = HashMultimap.create();
    for (Element user : Iterables.concat(flow.all(Sort.PROCESSOR), flow.all(Sort.SERVICE))) {
      user.properties()
          .values()
          .forEach(
              value ->
                  flow.service(user, value)
                      .ifPresent(it -> usersDisabled.put(it, user.isDisabled())));
    }
    return flow.all(Sort.SERVICE).stream()
        .filter(it -> !usersDisabled.get(it).equals(Set.of(true)))
        .toList();
  }

  /** The services of the flow that the components given need, also through others. */
  public static List<Element> servicesOf(FlowDefinition flow, Set<ComponentRef> refs) {
    Traverser<Element> uses =
        Traverser.forGraph(
            user ->
                user.properties().values().stream()
                    .flatMap(it -> flow.service(user, it).stream())
                    .toList());
    List<Element> users =
        Stream.concat(flow.all(Sort.PROCESSOR).stream(), flow.all(Sort.SERVICE).stream())
            .filter(it -> !it.isDisabled() && refs.contains(ComponentRef.of(it)))
            .toList();
    return Streams.stream(uses.breadthFirst(users))
        .filter(it -> it.sort() == Sort.SERVICE)
        .toList();
  }

  /** What starts and stops an element. */
  public static ComponentRef switchOf(FlowDefinition flow, Element element) {
    Element outermost = element;
    for (Element it = element; it != null; it = flow.parent(it).orElse(null)) {
      outermost = it.text("executionEngine").equals("STATELESS") ? it : outermost;
    }
    return ComponentRef.of(outermost);
  }

  /** Whether it is an input port of a shared flow, which is invalid until a feed is wired to it. */
  public static boolean takesFeeds(FlowId id, FlowDefinition flow, Element element) {
    return id.isSharedFlow() && flow.top().children(Sort.INPUT_PORT).contains(element);
  }

  /**
   * Where data comes from: the processors that nothing is connected to, and ports for other
   * servers.
   */
  public static List<Element> inputs(FlowDefinition flow) {
    Set<Element> fed = new HashSet<>();
    for (Element connection : flow.all(Sort.CONNECTION)) {
      flow.destination(connection)
          .filter(it -> !flow.source(connection).equals(Optional.of(it)))
          .ifPresent(fed::add);
    }
    return in(flow).stream()
        .filter(
            it ->
                it.sort() == Sort.PROCESSOR
                    ? !fed.contains(it)
                    : it.sort() == Sort.INPUT_PORT && it.text("allowRemoteAccess").equals("true"))
        .toList();
  }

  /** All the processors, ports and stateless groups that run. */
  public static Set<ComponentRef> running(FlowDefinition flow, Activity activity) {
    return running(flow, in(flow), activity);
  }

  /** What has to stop so that these elements are at rest. */
  public static Set<ComponentRef> running(
      FlowDefinition flow, Collection<Element> elements, Activity activity) {
    Set<ComponentRef> refs = new TreeSet<>();
    for (Element it : elements) {
      if (it.sort() == Sort.SERVICE) {
        refs.add(ComponentRef.of(it));
      }
      if (it.sort() == Sort.SERVICE || activity.is(RunStatus.RUNNING, it.instanceId())) {
        refs.add(switchOf(flow, it));
      }
    }
    return refs;
  }
}
