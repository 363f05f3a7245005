package io.flowstamp.feeds.internal.kylo;

/**
 * A connection from a feed to a shared flow, as a Kylo template declares it.
 *
 * @param outputPort the name of the feed's output port
 * @param inputPort the name of the shared flow's input port
 */
public record SharedLink(String outputPort, String inputPort) {}
