package io.flowstamp.resolve;

import io.flowstamp.internal.nifitext.Text;
import io.flowstamp.internal.nifitext.Text.Part;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What evaluating gives: a text, and all that went into it.
 *
 * @param reads every name that was asked for, in order; a layer that sets one may change the value
 * @param deferred the keys that it leaves for run time
 * @param problems what is wrong, without its place in the flow
 * @param secret the name of the first secret that went into it
 * @param known false if a name had no value, or a field that no feed has given yet decides the text
 */
record Value(
    Text text,
    Map<String, Read> reads,
    List<Deferred> deferred,
    List<Problem> problems,
    @Nullable String secret,
    boolean known) {
  static final Value EMPTY = of(Text.EMPTY);
  static final int MOST_PROBLEMS = 20;

  /**
   * One name that was asked for.
   *
   * @param reference null if it is no key
   * @param feedSpecific whether the answer came from the feed, or a layer of its own or its
   *     category
   * @param text what it gave; null for a secret
   */
  record Read(@Nullable Reference reference, boolean feedSpecific, @Nullable Text text) {
    static final Read MISS = new Read(null, false, null);
  }

  static Value of(Text text) {
    return new Value(text, Map.of(), List.of(), List.of(), null, true);
  }

  /** This value, which a layer that makes a key of this name would change. */
  Value asking(String name) {
    if (reads.containsKey(name)) {
      return this;
    }
    Map<String, Read> all = new LinkedHashMap<>(reads);
    all.put(name, Read.MISS);
    return new Value(text, all, deferred, problems, secret, known);
  }

  /** This value as the answer for a name. */
  Value readAs(Reference reference, boolean feedSpecific) {
    Read read = new Read(reference, feedSpecific, secret == null ? text : null);
    Map<String, Read> all = Map.of(reference.name(), read);
    if (!reads.isEmpty()) {
      all = new LinkedHashMap<>(all);
      for (Map.Entry<String, Read> part : reads.entrySet()) {
        // What a secret is made of gives it away.
        Read own = part.getValue();
        all.putIfAbsent(
            part.getKey(),
            secret == null ? own : new Read(own.reference(), own.feedSpecific(), null));
      }
    }
    return new Value(text, all, deferred, problems, secret, known);
  }

  /** Only what it read, for a report to show; nothing that is written depends on it. */
  Value asMentioned(boolean settled) {
    Map<String, Read> mentioned = new LinkedHashMap<>();
    reads.forEach(
        (name, read) -> mentioned.put(name, new Read(read.reference(), false, read.text())));
    return new Value(Text.EMPTY, mentioned, List.of(), List.of(), null, known || settled);
  }

  /** No text, because of this problem. */
  static Value failure(Problem problem) {
    return new Value(Text.EMPTY, Map.of(), List.of(), List.of(problem), null, false);
  }

  /** Another text, made from this one. A hole does not survive that. */
  Value into(Text other) {
    return new Value(other, reads, deferred, problems, secret, known && !text.has(Part.HOLE));
  }

  /** Only what went into it. */
  Value withoutText() {
    return into(Text.EMPTY);
  }

  Value withSecret(@Nullable String name) {
    return new Value(text, reads, deferred, problems, name, known);
  }

  /** This value, a secret by this name if {@code is} and it was none before. */
  Value secretIf(boolean is, String name) {
    boolean revealing = !text.isEmpty() && !text.isOnly(Part.PARAMETER);
    return is && revealing && secret == null ? withSecret(name) : this;
  }

  Value deferring(Deferred key) {
    return new Value(text, reads, union(deferred, List.of(key)), problems, secret, known);
  }

  Value noting(Problem problem) {
    return new Value(text, reads, deferred, union(problems, List.of(problem)), secret, known);
  }

  Value plus(Value next) {
    return new Builder().add(this).add(next).build();
  }

  /** The fields of the feed among the names that it read. */
  List<String> fields() {
    List<String> fields = new ArrayList<>(0);
    for (Map.Entry<String, Read> read : reads.entrySet()) {
      if (read.getValue().reference() != null && read.getKey().startsWith(Feed.PREFIX)) {
        fields.add(read.getKey());
      }
    }
    return fields;
  }

  /** Whether a mask stands in it for a secret that is not at hand. */
  boolean lacksSecret() {
    return !known && problems.stream().anyMatch(problem -> problem.kind() == Kind.MISSING_SECRET);
  }

  boolean failed() {
    return Problem.anyError(problems);
  }

  private static <T> List<T> union(List<T> some, List<T> more) {
    if (some.isEmpty() || more.isEmpty()) {
      return some.isEmpty() ? more : some;
    }
    List<T> all = new ArrayList<>(some);
    more.stream().filter(item -> !some.contains(item)).forEach(all::add);
    return all;
  }

  /** Puts values end to end. */
  static final class Builder {
    final Text.Builder text = new Text.Builder();
    private final Map<String, Read> reads = new LinkedHashMap<>(4);
    private List<Deferred> deferred = List.of();
    private List<Problem> problems = List.of();
    private @Nullable String secret;
    private boolean known = true;

    Builder add(Value value) {
      text.add(value.text);
      for (Map.Entry<String, Read> read : value.reads.entrySet()) {
        if (read.getValue().reference() != null || !reads.containsKey(read.getKey())) {
          reads.put(read.getKey(), read.getValue());
        }
      }
      deferred = union(deferred, value.deferred);
      boolean enough =
          !value.lacksSecret()
              && problems.size() >= MOST_PROBLEMS
              && (!value.failed() || Problem.anyError(problems));
      problems = enough ? problems : union(problems, value.problems);
      secret = secret == null ? value.secret : secret;
      known &= value.known;
      return this;
    }

    Value build() {
      return new Value(text.build(), reads, deferred, problems, secret, known);
    }
  }
}
