package io.flowstamp.nifi.internal.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The table of NiFi's stock types, as docs/nifi-history.md describes it. Only the lines of a type
 * that is asked for are decoded. This package does without lambdas and regular expressions, which
 * would cost a fresh JVM more than the lookup itself.
 */
public final class NifiHistory {
  private static final byte[] TABLE = load();

  // Each flow that is read asks again. Only stock types are kept, so the table bounds it.
  private static final Map<List<?>, KnownType> DECODED = new ConcurrentHashMap<>();

  private NifiHistory() {}

  /** The newest release that the table knows. */
  public static String newest() {
    String head = line(0);
    return head.substring(head.lastIndexOf(' ') + 1);
  }

  /**
   * What is known of a type.
   *
   * @param type any class name that it has had
   * @param version the release to see it from; one outside the table counts as the nearest inside
   * @return empty if it is no stock type
   */
  public static Optional<KnownType> find(String type, String version) {
    List<?> key = List.of(type, version);
    KnownType known = DECODED.get(key);
    if (known != null) {
      return Optional.of(known);
    }
    Optional<KnownType> found = decode(type, version);
    if (found.isPresent()) {
      DECODED.put(key, found.get());
    }
    return found;
  }

  private static Optional<KnownType> decode(String type, String version) {
    List<Fact> facts = facts(type);
    if (facts.isEmpty()) {
      return Optional.empty();
    }
    return facts.get(0).kind().equals("see")
        ? find(facts.get(0).name(0), version)
        : Optional.of(new TypeEntry(facts).at(Fact.number(version)));
  }

  /** Bisects the bytes. The comments at the head sort before every class name. */
  private static List<Fact> facts(String type) {
    int low = 0;
    int high = TABLE.length;
    while (low < high) {
      int middle = (low + high) >>> 1;
      int start = middle;
      while (start > 0 && (TABLE[start - 1] != '\n' || TABLE[start] == '\t')) {
        start--;
      }
      int order = line(start).compareTo(type);
      if (order == 0) {
        return factsAt(next(start));
      } else if (order < 0) {
        low = middle + 1;
      } else {
        high = start;
      }
    }
    return List.of();
  }

  private static List<Fact> factsAt(int start) {
    List<Fact> facts = new ArrayList<>();
    for (int at = start; at < TABLE.length && TABLE[at] == '\t'; at = next(at)) {
      facts.add(Fact.parse(line(at)));
    }
    return facts;
  }

  private static String line(int start) {
    return new String(TABLE, start, next(start) - 1 - start, UTF_8);
  }

  private static int next(int start) {
    int end = start;
    while (TABLE[end] != '\n') {
      end++;
    }
    return end + 1;
  }

  private static byte[] load() {
    try (InputStream table = NifiHistory.class.getResourceAsStream("nifi-history.tsv")) {
      return requireNonNull(table, "nifi-history.tsv").readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
