package io.flowstamp.cli;

import io.flowstamp.feeds.FeedTemplate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option {@code --to}. */
final class Conversion {
  enum Format {
    JSON
  }

  @Option(
      names = "--to",
      paramLabel = "json",
      description = "Convert XML templates and NiFi 1 flows for NiFi 2.")
  @Nullable Format format;

  FeedTemplate.Builder applyTo(FeedTemplate.Builder builder) {
    return builder.toJson(format == Format.JSON);
  }
}
