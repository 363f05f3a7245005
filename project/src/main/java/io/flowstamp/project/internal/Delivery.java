package io.flowstamp.project.internal;

import io.flowstamp.feeds.FeedTemplate;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.resolve.Option;
import java.nio.file.Path;
import java.util.function.UnaryOperator;

/**
 * How templates are compiled for a server. Every command that speaks of a deployment uses this. The
 * test kit does not, since its golden files keep the format of their templates.
 */
public enum Delivery implements UnaryOperator<FeedTemplate.Builder> {
  /** For no server: a flow stays as its file has it. */
  NONE,
  /** Flow definitions for the descriptors' NiFi, with their secrets. */
  REAL,
  /** The same, but a secret that is not at hand is left out. */
  DRY_RUN,
  /** As a dry run that compares with no server, and so needs no credential either. */
  FORETOLD,
  /** The same, where nothing tells which NiFi the server is: each flow stays with its own. */
  UNKNOWN_SERVER;

  /** That of a command which asks no server, and knows this of it. */
  public static Delivery foretold(Descriptors known) {
    return known.nifiMajorVersion().isPresent() ? FORETOLD : UNKNOWN_SERVER;
  }

  @Override
  public FeedTemplate.Builder apply(FeedTemplate.Builder builder) {
    if (this == NONE) {
      return builder;
    }
    FeedTemplate.Builder whole =
        (this == UNKNOWN_SERVER ? builder : builder.toJson(true)).withSecrets(true);
    if (this == REAL) {
      return whole;
    }
    FeedTemplate.Builder dry = whole.with(Option.WITHOUT_SECRETS);
    return this == DRY_RUN ? dry : dry.with(Option.WITHOUT_CREDENTIALS);
  }

  /** Compiles a file with a builder that this was applied to. */
  public FeedTemplate compile(FeedTemplate.Builder builder, Path file) {
    FeedTemplate template = builder.compile(file);
    // No server is sent XML, and only JSON has a place for the values of deferred keys.
    return this == UNKNOWN_SERVER && template.flow().isXml()
        ? builder
            .descriptors(Descriptors.ofRelease(template.flow().release()))
            .toJson(true)
            .compile(file)
        : template;
  }
}
