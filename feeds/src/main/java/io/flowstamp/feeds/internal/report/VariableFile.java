package io.flowstamp.feeds.internal.report;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.flowstamp.feeds.StampedFlow;
import io.flowstamp.feeds.internal.files.OutputFile;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import io.flowstamp.resolve.Change;
import io.flowstamp.resolve.Deferred;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.TreeMap;

/**
 * The deferred keys of flows stamped with {@link FeedTemplate.Deferral#VARIABLES}, for NiFi 1's
 * {@code nifi.variable.registry.properties}. Not thread-safe.
 */
public final class VariableFile {
  private static final String SHARED_BY_ALL =
      ", and all flows of a server share its variables; put the feed's name into the key";

  private record Variable(Deferred deferred, String flow) {}

  private final Map<String, Variable> variables = new TreeMap<>();
  private final List<Problem> conflicts = new ArrayList<>();

  /** Adds the keys that a flow defers. */
  public void add(StampedFlow flow) {
    for (Change change : flow.resolution().outcomes()) {
      for (Deferred deferred : change.deferred()) {
        Variable earlier =
            variables.putIfAbsent(deferred.name(), new Variable(deferred, flow.name()));
        if (earlier != null && !Objects.equals(earlier.deferred().value(), deferred.value())) {
          String message = deferred + " has another value in " + earlier.flow() + SHARED_BY_ALL;
          conflicts.add(Problem.of(Kind.DUPLICATE_KEY, flow.name(), message).as(Severity.ERROR));
        }
      }
    }
  }

  /**
   * Writes the keys in order, whole or not at all.
   *
   * @throws FlowstampException if two flows need different values for one key
   */
  public void writeTo(Path file) {
    if (!conflicts.isEmpty()) {
      throw new FlowstampException(conflicts);
    }
    StringBuilder text = new StringBuilder();
    boolean secret = false;
    for (Variable variable : variables.values()) {
      String value = variable.deferred().value();
      if (value != null) {
        text.append(line(variable.deferred().name(), value)).append('\n');
        secret |= variable.deferred().sensitive();
      }
    }
    OutputFile.write(file, text.toString().getBytes(ISO_8859_1), secret);
  }

  // One at a time, as Properties keeps no order and starts with the date.
  private static String line(String key, String value) {
    Properties one = new Properties();
    one.setProperty(key, value);
    ByteArrayOutputStream stored = new ByteArrayOutputStream();
    try {
      one.store(stored, null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return stored.toString(ISO_8859_1).lines().reduce("", (earlier, last) -> last);
  }
}
