package io.flowstamp.flowtest.internal.harness;

import io.flowstamp.deploy.internal.api.Trees;
import io.flowstamp.flowtest.internal.suite.Trial;
import io.flowstamp.flowtest.internal.suite.Trial.Place;
import io.flowstamp.internal.tree.Tree;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;

/**
 * What one trial uploads: the steps that its FlowFiles can reach and that may run, with queues in
 * place of all others. A stand-in is not in it, nor a service that only stand-ins use, so no slip
 * of the runner can start one.
 *
 * @param group the process group, as a flow definition holds it
 * @param contexts the parameter contexts that it names, by name
 * @param outsideServices those that real steps find above the group, by identifier
 * @param queues its connections, by name
 * @param given the names of the queues from which a funnel takes given FlowFiles
 * @param standIns the processors and remote ports that are not in it, each with the reason
 * @param secrets the secrets of its real steps
 * @param weight about how many components' worth of work it is for the server
 */
public record Harness(
    Tree group,
    Map<String, Tree> contexts,
    Map<String, String> outsideServices,
    Map<String, Queue> queues,
    Set<String> given,
    Map<String, String> standIns,
    Set<String> secrets,
    boolean hasServices,
    int weight) {

  /** How the names of a harness's own processors and ports begin. */
  static final String OWN = "flowstamp: ";

  static final String GIVER = OWN + "given ";

  /**
   * One connection.
   *
   * @param collects the place whose FlowFiles stay in it; empty if they are to move on
   * @param way from where to where it leads, as a report tells it; empty for a mere copy
   */
  public record Queue(Optional<Place> collects, String way) {}

  /**
   * Rewrites a trial's flows.
   *
   * @param name that of its group, which no other harness of an upload has
   * @param contextPrefix how the names of its parameter contexts begin
   * @throws FlowstampException if what is real lacks a secret or a parameter
   */
  public static Harness of(Trial trial, String name, String contextPrefix) {
    if (!trial.real().isEmpty() && !trial.lacking().isEmpty()) {
      throw Copies.credentialLacks("", trial.lacking().get(0));
    }
    return new Rewrite(trial, name, contextPrefix).harness();
  }

  /** The flow definition that holds these harnesses side by side. */
  public static Tree together(List<Harness> harnesses) {
    Map<String, Tree> contexts = new TreeMap<>();
    Map<String, String> services = new TreeMap<>();
    for (Harness harness : harnesses) {
      contexts.putAll(harness.contexts);
      services.putAll(harness.outsideServices);
    }
    Map<String, Object> top =
        Map.of(
            "identifier", "cases",
            "variables", Map.of(),
            "processGroups", harnesses.stream().map(Harness::group).toList());
    return Tree.of(
        Map.of(
            "flowContents", top,
            "parameterContexts", contexts,
            "externalControllerServices", Trees.external(services)));
  }

  /** The name of its group. */
  public String name() {
    return group.get("name").text();
  }

  /**
   * For a processor of this name that makes given FlowFiles, its turn from 0. Each runs once, and
   * after those of the turn before, which keeps the FlowFiles in order.
   */
  public static OptionalInt turnOf(String processor) {
    return processor.startsWith(GIVER)
        ? OptionalInt.of(Integer.parseInt(processor.substring(GIVER.length())))
        : OptionalInt.empty();
  }

  /** Its name, never its values. */
  @Override
  public String toString() {
    return name();
  }
}
