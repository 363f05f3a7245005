package io.flowstamp.feeds.internal.kylo;

import java.util.List;

/**
 * A connection from a feed to a shared flow.
 *
 * @param outputPort the name of the feed's output port
 * @param sharedFlow the name of the shared flow; empty for whichever has the port, as in Kylo
 * @param inputPort the name of the shared flow's input port
 */
public record SharedLink(String outputPort, String sharedFlow, String inputPort) {
  /** A connection to whichever shared flow has the input port. */
  public SharedLink(String outputPort, String inputPort) {
    this(outputPort, "", inputPort);
  }

  /** Whether it leads to the shared flow of this name, if that has the port. */
  public boolean mayLeadTo(String flow) {
    return sharedFlow.isEmpty() || sharedFlow.equals(flow);
  }

  /** Where it leads, as people write it: {@code flow/port}, or the port alone. */
  public String target() {
    return sharedFlow.isEmpty() ? inputPort : sharedFlow + "/" + inputPort;
  }

  /** Why it cannot be made while it may lead to all of these shared flows. */
  public String ambiguity(List<String> flows) {
    return "the shared flows %s all have an input port \"%s\"; rename all but one"
        .formatted(flows, inputPort);
  }
}
