package io.flowstamp.cli;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The option {@code --only}. */
final class Selection {
  @Option(
      names = "--only",
      paramLabel = "PATTERN",
      description = "Only these feeds, such as orders or 'sales/*'; may be repeated.")
  List<String> patterns = new ArrayList<>();
}
