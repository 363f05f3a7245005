package io.flowstamp.adopt.internal.shape;

import io.flowstamp.flow.Setting;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.document.Rewiring;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * A connection between two nodes.
 *
 * @param group where it stands
 * @param routes its relationships, with an asterisk for each that a dynamic property makes
 */
record Link(Element connection, Element group, Element from, Element to, List<String> routes) {

  /** None if the flow lacks one of its ends. */
  static Optional<Link> of(FlowDefinition flow, Element connection) {
    Optional<Element> from = flow.source(connection);
    Optional<Element> to = flow.destination(connection);
    if (from.isEmpty() || to.isEmpty()) {
      return Optional.empty();
    }
    Set<String> keys = from.get().properties().keySet();
    List<String> routes =
        relationships(connection).stream()
            .map(it -> keys.contains(it) ? "*" : it)
            .sorted()
            .toList();
    return Optional.of(
        new Link(connection, flow.parent(connection).orElseThrow(), from.get(), to.get(), routes));
  }

  static List<String> relationships(Element connection) {
    return connection.items(Setting.RELATIONSHIPS);
  }

  List<String> relationships() {
    return relationships(connection);
  }

  /** Whether FlowFiles that came to a bypassed step would go on along it. */
  boolean leadsOn() {
    return !from.equals(to)
        && relationships().stream().anyMatch(route -> Rewiring.leadsOn(from.kind(), route));
  }

  /** The same between other nodes. */
  Link with(UnaryOperator<Element> node) {
    return new Link(connection, node.apply(group), node.apply(from), node.apply(to), routes);
  }

  Link to(Element other) {
    return new Link(connection, group, from, other, routes);
  }

  /** Equal for links that differ at most in their relationships. */
  List<Object> ends() {
    return List.of(from, to);
  }

  /** Equal for links that may stand for each other. */
  List<Object> way() {
    return List.of(from, routes, to);
  }
}
