package io.flowstamp.feeds.internal.kylo;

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
}
