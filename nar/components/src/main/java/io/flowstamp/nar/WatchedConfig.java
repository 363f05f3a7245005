package io.flowstamp.nar;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.flowstamp.config.Config;
import io.flowstamp.internal.config.Entry;
import io.flowstamp.internal.input.Limits;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.nifi.logging.ComponentLog;
import org.jspecify.annotations.Nullable;

/** The last good state of a set of files. One thread refreshes it, and any may read it. */
final class WatchedConfig {
  private final Config.Builder files;
  private final ComponentLog log;
  private final Set<String> foreignSlips;
  private volatile Config config;
  private HashCode adopted;
  private @Nullable HashCode seen;

  /** Throws {@link FlowstampException} if there is no good state to start from. */
  WatchedConfig(Config.Builder files, ComponentLog log) {
    this.files = files;
    this.log = log;
    // The digest comes first, so that an edit between the two is taken for a change.
    this.adopted = digest(files.build());
    Config first = files.build();
    // A file may hold keys for other programs, but a slip that comes later is taken for a mistake.
    this.foreignSlips =
        slips(first)
            .map(Entry::key)
            .filter(key -> !key.startsWith("config.") && !Config.isRule(key))
            .collect(Collectors.toSet());
    this.config = sound(first);
  }

  Config config() {
    return config;
  }

  /**
   * Reads the files again, which also finds siblings that came or went. A change counts once two
   * readings in a row agree: half of a properties file is a valid one.
   */
  void refresh() {
    HashCode before = seen;
    seen = null;
    try {
      Config read = sound(files.build());
      seen = digest(read);
      if (seen.equals(before) && !seen.equals(adopted)) {
        adopted = seen;
        config = read;
        log.info("Reloaded {}", read.files());
      }
    } catch (FlowstampException e) {
      log.error("Keeping the last good configuration:\n{}", e.getMessage());
    } catch (RuntimeException e) {
      // Thrown on, it would end the refreshing in silence.
      log.error("Keeping the last good configuration", e);
    }
  }

  private static Stream<Config> layers(Config config) {
    return Stream.concat(
        Stream.of(config), config.categories().stream().sorted().map(config::withCategory));
  }

  private static Stream<Entry> slips(Config config) {
    return layers(config)
        .flatMap(layer -> layer.topLayer().stream())
        .filter(key -> key.slip().isPresent() && !key.isMounted());
  }

  private Config sound(Config config) {
    Stream<Problem> mistyped =
        slips(config)
            .filter(key -> !foreignSlips.contains(key.key()))
            .map(
                key ->
                    Problem.of(
                        Kind.MISTYPED_LINE,
                        key.origin(),
                        key.key() + ": " + key.slip().orElseThrow()));
    List<Problem> errors =
        Stream.concat(layers(config).flatMap(layer -> layer.problems().stream()), mistyped)
            .filter(Problem::isError)
            .distinct()
            .toList();
    if (!errors.isEmpty()) {
      throw new FlowstampException(errors);
    }
    return config;
  }

  // Of the contents, as a file's time and size can survive an edit.
  private static HashCode digest(Config config) {
    Hasher digest = Hashing.sha256().newHasher();
    for (Path file : config.files().stream().sorted().toList()) {
      byte[] content = Limits.read(file);
      digest.putString(file.toString(), UTF_8).putInt(content.length).putBytes(content);
    }
    return digest.hash();
  }
}
