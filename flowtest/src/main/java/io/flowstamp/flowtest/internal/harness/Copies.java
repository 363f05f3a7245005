package io.flowstamp.flowtest.internal.harness;

import io.flowstamp.flowtest.internal.circuit.Circuit.ServiceUse;
import io.flowstamp.flowtest.internal.circuit.Node;
import io.flowstamp.flowtest.internal.circuit.NodeProperties;
import io.flowstamp.flowtest.internal.circuit.Stamp;
import io.flowstamp.flowtest.internal.harness.Sheet.End;
import io.flowstamp.flowtest.internal.suite.Trial;
import io.flowstamp.internal.rules.Spelling;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.document.Format;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Puts a trial's own copies of steps on its sheets, with their groups, services and parameters. */
final class Copies {
  private static final int BINS_IN_A_TIMEOUT = 10;

  private final Trial trial;
  private final Parts parts;
  private final Sheet top;
  private final Map<Node, Sheet> sheets = new HashMap<>();
  private final Map<Node, End> services = new HashMap<>();
  private final Set<Node> begun = new HashSet<>();
  private final Map<String, String> outsideServices = new TreeMap<>();
  private final Set<String> secrets = new HashSet<>();

  Copies(Trial trial, Parts parts, String name) {
    this.trial = trial;
    this.parts = parts;
    // The shared services stand above all flows, as they do in the parent.
    Optional<Node> above = trial.circuit().services().map(Stamp::top);
    this.top = new Sheet(name, name, above.map(it -> it.element().properties()).orElse(Map.of()));
    above.ifPresent(group -> sheets.put(group, top));
  }

  Sheet top() {
    return top;
  }

  /** The sheet of a group; without one, that above all flows. */
  Sheet sheet(Optional<Node> group) {
    if (group.isEmpty()) {
      return top;
    }
    Node node = group.get();
    Sheet sheet = sheets.get(node);
    if (sheet == null) {
      sheet = sheet(node.parent()).group(node.name(), node.element().properties());
      sheets.put(node, sheet);
    }
    return sheet;
  }

  /** Adds a processor, port, funnel or service. */
  End add(Node node) {
    Tree json =
        switch (node.sort()) {
          case PROCESSOR, SERVICE -> configured(node);
          case FUNNEL -> Tree.of(Map.of());
          default -> Parts.port(node.sort(), node.name(), true);
        };
    return sheet(node.parent()).add(node.sort(), json);
  }

  private Tree configured(Node node) {
    NodeProperties known = node.properties();
    requireValues(node, known);
    Map<String, String> properties = node.element().properties();
    Map<String, Object> descriptors = new HashMap<>();
    for (String key : known.secretKeys()) {
      secrets.add(Objects.requireNonNull(known.values().get(key)));
      descriptors.put(key, Map.of("name", key, "sensitive", true));
    }
    for (ServiceUse use : trial.circuit().servicesOf(node)) {
      properties.put(use.key(), idOf(use));
      descriptors.put(use.key(), Map.of("name", use.key(), "identifiesControllerService", true));
    }
    // All that a case gives is there at once, so a bin that waits longer gets no fuller.
    String soon = trial.timeout().dividedBy(BINS_IN_A_TIMEOUT).toMillis() + " millis";
    if (node.element().kind().startsWith("Merge")) {
      properties.replaceAll(
          (key, value) -> Spelling.loose(key).equals("max_bin_age") ? soon : value);
    }
    // Even an escaped reference reads differently in a group without a context.
    if (node.parent().filter(it -> !it.element().text(Format.CONTEXT).isEmpty()).isPresent()
        && Stream.concat(
                properties.values().stream(), Stream.of(node.element().text("annotationData")))
            .anyMatch(value -> value.contains("#{"))) {
      sheet(node.parent()).bind(known.parameters());
    }
    return parts.copy(node.element(), properties, descriptors);
  }

  /** A mask does no harm within NiFi, but any step may hand it on to one that reaches out. */
  static FlowstampException credentialLacks(String place, String within) {
    return new FlowstampException(
        Kind.MISSING_VARIABLE,
        place,
        "the case has real steps, and the credential in %s is not at hand; set its variable"
            .formatted(within));
  }

  private void requireValues(Node node, NodeProperties known) {
    if (!known.lackingSecrets().isEmpty()) {
      String key = known.lackingSecrets().iterator().next();
      throw refusal(
          Kind.MISSING_VARIABLE,
          node,
          "it is real, and its secret %s is not at hand; set its variable, file or key"
              .formatted(known.descriptor(key).displayName()));
    }
    if (!trial.real().isEmpty() && !known.lackingCredentials().isEmpty()) {
      String key = known.lackingCredentials().iterator().next();
      throw credentialLacks(trial.circuit().names().of(node), known.descriptor(key).displayName());
    }
    if (!known.serverParameters().isEmpty()) {
      String name = known.serverParameters().get(0);
      throw refusal(
          Kind.NOT_ALLOWABLE,
          node,
          "it cannot be real, since only the server's own context has the parameter " + name);
    }
  }

  private String idOf(ServiceUse use) {
    if (use.service().isEmpty()) {
      outsideServices.put(use.name(), use.name());
      return use.name();
    }
    Node service = use.service().get();
    if (!services.containsKey(service)) {
      if (!begun.add(service)) {
        throw refusal(Kind.CYCLE, service, "this service uses itself");
      }
      services.put(service, add(service));
    }
    return Objects.requireNonNull(services.get(service)).id();
  }

  private FlowstampException refusal(Kind kind, Node node, String message) {
    return new FlowstampException(kind, trial.circuit().names().of(node), message);
  }

  boolean hasServices() {
    return !services.isEmpty();
  }

  Map<String, String> outsideServices() {
    return outsideServices;
  }

  Set<String> secrets() {
    return secrets;
  }
}
