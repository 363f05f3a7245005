package io.flowstamp.problem;

import static io.flowstamp.problem.Severity.ERROR;
import static io.flowstamp.problem.Severity.NOTE;
import static io.flowstamp.problem.Severity.WARNING;

import java.util.Locale;

/** The kinds of problem. {@link #toString} is the stable name that reports and the manual use. */
public enum Kind {
  /** A file is missing or cannot be read. */
  UNREADABLE_INPUT(ERROR),
  /** A file is cut short, or is not what it should be. */
  MALFORMED_INPUT(ERROR),
  /** An input is past one of the {@link Limits}. */
  LIMIT_EXCEEDED(ERROR),
  /** A result cannot be stored. */
  UNWRITABLE_OUTPUT(ERROR),
  /** A value holds text that its place in the flow cannot hold. */
  UNWRITABLE_TEXT(ERROR),

  /** A placeholder names a key that no layer has. */
  MISSING_KEY(ERROR),
  /** A placeholder names a field that the feed lacks. */
  MISSING_FIELD(ERROR),
  /** A missing name was left in place, as a lenient run was asked to. */
  LEFT_UNRESOLVED(NOTE),
  /** A design-time placeholder is not closed, or its name is not known until run time. */
  MALFORMED_PLACEHOLDER(ERROR),
  /** Keys refer to each other in a circle. */
  CYCLE(ERROR),
  /** A line of configuration would be misread. */
  MISTYPED_LINE(ERROR),
  /** One file gives a key twice. */
  DUPLICATE_KEY(WARNING),
  /** A key of the feed's own configuration lacks its {@code config.} prefix. */
  UNPREFIXED_KEY(ERROR),
  /** A {@code {cipher}} value cannot be opened. */
  UNDECRYPTABLE(ERROR),
  /** A secret would reach a place that is not sensitive. */
  SECRET_LEAK(ERROR),
  /** A secret was left out of a file. */
  SECRET_WITHHELD(NOTE),
  /** An untrusted feed asks for more than its own data. */
  UNTRUSTED_FEED(ERROR),

  /** A rule or feed entry fits several properties or services equally well. */
  AMBIGUOUS_MATCH(ERROR),
  /** A rule finds components, but its property on none of them. */
  UNMATCHED_RULE(WARNING),
  /** A rule's type or name is close to one in the flows, and matches none. */
  MISSPELT_RULE(WARNING),
  /** A rule loses wherever it matches. */
  SHADOWED_RULE(WARNING),
  /** No checked flow has the component of a rule. */
  UNUSED_RULE(NOTE),
  /** No checked flow uses a {@code config.} key. */
  UNUSED_KEY(NOTE),
  /** A feed's entry or input processor matches nothing. */
  UNMATCHED_FEED_ENTRY(ERROR),
  /** The feed does not say which of several inputs it uses. */
  AMBIGUOUS_INPUT(WARNING),
  /** Two feeds have one name. */
  DUPLICATE_FEED(ERROR),
  /** A feed's name cannot name its file or parameter context. */
  UNUSABLE_NAME(ERROR),

  /** A value is not one that the property or setting allows. */
  NOT_ALLOWABLE(ERROR),
  /** A required property with no default was unset. */
  REQUIRED_UNSET(ERROR),
  /** An expression is left in a property that does not evaluate it. */
  NO_EXPRESSION_LANGUAGE(ERROR),
  /** Text needs escaping, and nothing tells whether the property evaluates expressions. */
  UNKNOWN_EXPRESSION_SUPPORT(ERROR),
  /** NiFi cannot parse or evaluate an expression. */
  INVALID_EXPRESSION(ERROR),
  /** A deferred key would be empty at run time. */
  DEFERRED_WITHOUT_VALUE(ERROR),
  /** A {@code $${x}} names nothing that design time would have resolved. */
  NEEDLESS_ESCAPE(NOTE),

  /** The target NiFi lacks a component's type. */
  UNKNOWN_TYPE(ERROR),
  /** The target NiFi would not honour a schedule. */
  INVALID_SCHEDULE(ERROR),
  /** The target NiFi would drop a variable. */
  IGNORED_VARIABLE(WARNING),
  /** Part of an XML template has no counterpart in a flow definition. */
  NOT_CARRIED_OVER(WARNING),

  /** The server cannot be reached, or refused a request. */
  SERVER_FAILURE(ERROR),
  /** Deploying would damage or misread what the server holds. */
  DEPLOY_REFUSED(ERROR),
  /** A deployed component is invalid, or does not start. */
  NOT_STARTED(ERROR);

  private final Severity severity;

  Kind(Severity severity) {
    this.severity = severity;
  }

  /** How much a problem of this kind usually weighs. */
  public Severity severity() {
    return severity;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
