package io.flowstamp.resolve;

import io.flowstamp.internal.config.Entry;
import io.flowstamp.resolve.Source.Rank;
import org.jspecify.annotations.Nullable;

/**
 * A value that one source has for a property: a rule, or a text.
 *
 * @param entry whether it is an entry of a feed or a Kylo template, which may wait to be filled in
 */
record Offer(Source source, @Nullable Entry rule, String text, Dialect dialect, boolean entry)
    implements Comparable<Offer> {
  static Offer rule(Rank rank, Entry rule) {
    Source source = new Source(rank, rule.key(), rule.origin());
    return new Offer(source, rule, "", Dialect.CONFIGURATION, false);
  }

  static Offer text(Source source, String text, Dialect dialect, boolean entry) {
    return new Offer(source, null, text, dialect, entry);
  }

  /** The winner first. Two spellings of one rule are settled like two values of one key. */
  @Override
  public int compareTo(Offer other) {
    int byRank = source.rank().compareTo(other.source.rank());
    return byRank != 0 || rule == null || other.rule == null
        ? byRank
        : Boolean.compare(other.rule.outranks(rule), rule.outranks(other.rule));
  }
}
