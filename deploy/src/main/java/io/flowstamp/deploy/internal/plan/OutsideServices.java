package io.flowstamp.deploy.internal.plan;

import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Iterables;
import com.google.common.graph.Traverser;
import io.flowstamp.deploy.internal.drift.LiveComparison;
import io.flowstamp.deploy.internal.request.Refusals;
import io.flowstamp.deploy.internal.request.Wanted;
import io.flowstamp.deploy.internal.state.Service;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.problem.Problem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The services outside a flow that it refers to. NiFi would take a name that fits none or several
 * and leave the property dangling, so each is looked up here and sent by its id.
 *
 * @param found the services above the flow, by the name or id that the flow gives
 * @param shared the names of the run's shared services that the flow needs, also through others
 */
record OutsideServices(
    LiveComparison comparison,
    Map<String, Service> found,
    Set<String> shared,
    List<Problem> problems) {

  /**
   * Looks up those of a flow.
   *
   * @param above the services that it can reach
   * @param ofRun the run's shared services by name, which may be yet to be created
   */
  static OutsideServices of(
      LiveComparison comparison, List<Service> above, Map<String, Wanted> ofRun) {
    Wanted wanted = comparison.wanted();
    OutsideServices references =
        new OutsideServices(comparison, new HashMap<>(), new TreeSet<>(), new ArrayList<>());
    for (Element user :
        Iterables.concat(wanted.flow().all(Sort.PROCESSOR), wanted.flow().all(Sort.SERVICE))) {
      user.properties()
          .forEach(
              (key, value) ->
                  wanted
                      .outside(user, key, value)
                      .ifPresent(name -> references.look(user, key, name, above, ofRun)));
    }
    Traverser<String> uses =
        Traverser.forGraph(name -> Objects.requireNonNull(ofRun.get(name)).uses(ofRun.keySet()));
    Iterables.addAll(references.shared, uses.breadthFirst(List.copyOf(references.shared)));
    return references;
  }

  private void look(
      Element user, String key, String name, List<Service> above, Map<String, Wanted> ofRun) {
    List<Service> fitting =
        above.stream().filter(it -> it.name().equals(name) || it.id().equals(name)).toList();
    boolean isShared = ofRun.containsKey(name);
    if (isShared && !user.isDisabled()) {
      shared.add(name);
    }
    if (fitting.size() == 1) {
      found.put(name, fitting.get(0));
    } else if (!user.isDisabled() && !(isShared && fitting.isEmpty())) {
      List<String> names =
          Stream.concat(above.stream().map(Service::name), ofRun.keySet().stream()).toList();
      String message =
          fitting.isEmpty()
              ? "no group above this one has a service \"%s\"; add it there%s"
                  .formatted(name, Nearest.offer(name, names))
              : "the groups above this one have %d services \"%s\"; rename all but one"
                  .formatted(fitting.size(), name);
      problems.add(Refusals.of(comparison.wanted().flow().label(user) + " / " + key, message));
    }
  }

  /** The names of the services that were found, by id. */
  Map<String, String> outsideServices() {
    return found.values().stream().collect(toMap(Service::id, Service::name, (one, other) -> one));
  }

  /** A property's value as an import takes it: the flow's own services go by identifier. */
  String inImport(Element user, String key, String value) {
    Wanted wanted = comparison.wanted();
    return wanted
        .inside(user, value)
        .map(comparison::identifier)
        .or(() -> wanted.outside(user, key, value).map(found::get).map(Service::id))
        .orElse(value);
  }
}
