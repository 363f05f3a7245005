package io.flowstamp.resolve;

import io.flowstamp.problem.Location;
import java.util.Locale;

/**
 * Something that offers a property its value.
 *
 * @param rank its place in the order of precedence
 * @param label a rule's key, or a few words
 * @param origin where it was written
 */
public record Source(Rank rank, String label, Location origin) {
  /** Who wins, highest first. */
  public enum Rank {
    /** The feed's {@code properties}, {@code schedule} or choice of input. */
    FEED,
    /** A value without placeholders that a Kylo template registers. */
    REGISTERED,
    /** A template value that names a {@code config.} key. */
    CONFIG_REFERENCE,
    /** A rule for processors of one type and name, or for services of one name. */
    NAME_RULE,
    /** A rule for processors of one type. */
    TYPE_RULE,
    /** A rule for all processors. */
    ALL_PROCESSORS_RULE,
    /** The template's value. */
    TEMPLATE,
    /** What converting made of the template's value, before anything else had a say. */
    CONVERSION;

    /** Whether the source is a {@code nifi.*} key. */
    public boolean isRule() {
      return this == NAME_RULE || this == TYPE_RULE || this == ALL_PROCESSORS_RULE;
    }

    /**
     * Whether a rule or the feed set the value, each of which has a key of its own for it.
     *
     * @hidden
     */
    public boolean isRuleOrFeed() {
      return isRule() || this == FEED;
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  @Override
  public String toString() {
    return (rank.isRule() ? "rule " : "") + label + " (" + origin + ")";
  }
}
