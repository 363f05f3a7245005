package io.flowstamp.resolve;

import io.flowstamp.internal.config.Entry;
import io.flowstamp.internal.syntax.Template;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.resolve.Source.Rank;
import org.jspecify.annotations.Nullable;

/** A value that one source has for a property: a rule, or a text. */
final class Offer implements Comparable<Offer> {
  final Source source;
  final @Nullable Entry rule;
  final String text;
  final Dialect dialect;

  /**
   * Whether it is an entry of a feed or of a Kylo template, which may be waiting to be filled in.
   */
  final boolean entry;

  private volatile @Nullable Template template;

  private Offer(Source source, @Nullable Entry rule, String text, Dialect dialect, boolean entry) {
    this.source = source;
    this.rule = rule;
    this.text = text;
    this.dialect = dialect;
    this.entry = entry;
  }

  static Offer rule(Rank rank, Entry rule) {
    return new Offer(
        new Source(rank, rule.key(), rule.origin()), rule, "", Dialect.CONFIGURATION, false);
  }

  static Offer text(Source source, String text, Dialect dialect, boolean entry) {
    return new Offer(source, null, text, dialect, entry);
  }

  /** This offer, raised above the rules if it names a {@code config.} key. */
  Offer rankedAsTemplate() {
    try {
      if (!text.contains(Names.CONFIG) || !template().names(Names.CONFIG)) {
        return this;
      }
    } catch (FlowstampException tooDeep) {
      // Evaluation reports it, with the place.
      return this;
    }
    Offer raised =
        text(
            new Source(Rank.CONFIG_REFERENCE, source.label(), source.origin()),
            text,
            dialect,
            entry);
    raised.template = template;
    return raised;
  }

  boolean isEncrypted() {
    return entry && dialect == Dialect.TEMPLATE && Entry.isEncrypted(text);
  }

  Template template() {
    Template parsed = template;
    if (parsed == null) {
      parsed = Template.parse(text);
      template = parsed;
    }
    return parsed;
  }

  /** The winner first. Two spellings of one rule are settled like two values of one key. */
  @Override
  public int compareTo(Offer other) {
    int byRank = source.rank().compareTo(other.source.rank());
    if (byRank != 0 || rule == null || other.rule == null) {
      return byRank;
    }
    return Boolean.compare(other.rule.outranks(rule), rule.outranks(other.rule));
  }
}
