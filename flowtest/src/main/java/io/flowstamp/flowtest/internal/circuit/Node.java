package io.flowstamp.flowtest.internal.circuit;

import io.flowstamp.flow.Setting;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.nifi.internal.types.ComponentType;
import java.util.List;
import java.util.Optional;

/** A processor, port, funnel, service or group of one of a circuit's flows. */
public record Node(Stamp stamp, Element element) {

  /** What it is. */
  public Sort sort() {
    return element.sort();
  }

  /** Its name, or for a funnel its sort. */
  public String name() {
    return element.name().isEmpty() ? element.kind() : element.name();
  }

  /** The group or remote group around it; none for the top of its flow. */
  public Optional<Node> parent() {
    return stamp.flow().parent(element).map(it -> new Node(stamp, it));
  }

  /** The group in which the connections that leave it are drawn; none for the one above the top. */
  public Optional<Node> canvas() {
    return sort() == Sort.OUTPUT_PORT ? parent().flatMap(Node::parent) : parent();
  }

  /** Whether it is a port of another server. */
  public boolean isRemote() {
    return parent().filter(it -> it.sort() == Sort.REMOTE_GROUP).isPresent();
  }

  /** Whether it does not run when it is deployed. */
  public boolean isDisabled() {
    return element.isDisabled();
  }

  /** The relationships that end with it. */
  public List<String> terminated() {
    return element.items(Setting.AUTO_TERMINATE);
  }

  /** What the server tells of its type. */
  public Optional<ComponentType> type() {
    return stamp.flow().target().type(element.type());
  }

  /** Its properties, and what they draw on. */
  public NodeProperties properties() {
    return new NodeProperties(this);
  }

  /** The groups around it, nearest first. */
  List<Node> ancestors() {
    return stamp.flow().ancestors(element).stream().map(it -> new Node(stamp, it)).toList();
  }
}
