package io.flowstamp.flow;

import com.google.common.base.CharMatcher;
import com.google.common.base.Enums;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import io.flowstamp.internal.input.Durations;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a rule with {@code @} sets, as opposed to a property. */
public enum Setting {
  /** A time period, or a cron schedule. */
  RUN_SCHEDULE(
      "schedulingPeriod",
      new Form(Form.PERIOD.pattern(), Form.PERIOD.expected() + ", or a cron schedule")),
  /** How the run schedule is read. */
  SCHEDULING_STRATEGY(
      "schedulingStrategy", "TIMER_DRIVEN", "CRON_DRIVEN", "EVENT_DRIVEN", "PRIMARY_NODE_ONLY"),
  /** How many threads may run the processor. */
  CONCURRENT_TASKS(
      "concurrentlySchedulableTaskCount", new Form("[1-9][0-9]{0,5}", "a whole number from 1")),
  /** Which nodes of a cluster run it. */
  EXECUTION_NODE("executionNode", "ALL", "PRIMARY"),
  /** How long a penalized FlowFile waits. */
  PENALTY_DURATION("penaltyDuration", Form.PERIOD),
  /** How long the processor rests after it yields. */
  YIELD_DURATION("yieldDuration", Form.PERIOD),
  /** The lowest level that makes a bulletin. */
  BULLETIN_LEVEL("bulletinLevel", "DEBUG", "INFO", "WARN", "ERROR", "NONE"),
  /** Whether the component may run. */
  ENABLED("scheduledState", "true", "false"),
  /** Whether a processor, service, group, port or connection is in the flow at all. */
  PRESENT("", "true", "false"),
  /** Whether a processor is left out, so that what led to it leads where it led. */
  BYPASS("", "true", "false"),
  /** How many FlowFiles a connection holds before its source waits. */
  BACK_PRESSURE_COUNT(
      "backPressureObjectThreshold", new Form("0|[1-9][0-9]{0,17}", "a whole number")),
  /** How much data a connection holds before its source waits. */
  BACK_PRESSURE_SIZE(
      "backPressureDataSizeThreshold",
      new Form("(?i)[0-9]+(\\.[0-9]+)?\\s*[KMGT]?B", "a size such as 1 GB")),
  /** How old a FlowFile in a connection may get. */
  EXPIRATION("flowFileExpiration", Form.PERIOD),
  /** How a connection spreads FlowFiles over a cluster. */
  LOAD_BALANCE_STRATEGY(
      "loadBalanceStrategy",
      "DO_NOT_LOAD_BALANCE",
      "PARTITION_BY_ATTRIBUTE",
      "ROUND_ROBIN",
      "SINGLE_NODE"),
  /** The addresses of a remote group, with commas. */
  URL(
      "targetUris",
      new Form(
          "https?://[^\\s,]+(\\s*,\\s*https?://[^\\s,]+)*",
          "an address such as https://host:8443/nifi")),
  /** The relationships at which a processor's FlowFiles end, with commas. */
  AUTO_TERMINATE("autoTerminatedRelationships", Form.NAMES),
  /** The relationships that a processor retries, with commas. */
  RETRY("retriedRelationships", Form.NAMES),
  /** The relationships that a connection takes, with commas. */
  RELATIONSHIPS(
      "selectedRelationships",
      new Form("(?!none$)" + Form.NAMES.pattern(), "at least one relationship")),
  /** The classes that order a connection's queue, with commas. NiFi's own need no package. */
  PRIORITIZERS(
      "prioritizers",
      new Form(
          "none|(((FirstInFirstOut|(New|Old)estFlowFileFirst|PriorityAttribute)Prioritizer|\\w+\\.[\\w.$]+)(\\s*,\\s*|$))+",
          "none, or some of FirstInFirstOutPrioritizer, NewestFlowFileFirstPrioritizer,"
              + " OldestFlowFileFirstPrioritizer, PriorityAttributePrioritizer and classes with their package"));

  /**
   * What each field of a feed's {@code schedule} sets.
   *
   * @hidden
   */
  public static final ImmutableMap<String, Setting> OF_SCHEDULE =
      ImmutableMap.of(
          "schedulingPeriod", RUN_SCHEDULE,
          "schedulingStrategy", SCHEDULING_STRATEGY,
          "concurrentTasks", CONCURRENT_TASKS,
          "executionNode", EXECUTION_NODE);

  private static final String NONE = "none";
  private static final String OF_NIFI = "org.apache.nifi.prioritizer.";
  private static final Splitter WORDS =
      Splitter.on(CharMatcher.anyOf(" \t\n\013\f\r")).omitEmptyStrings();

  private record Form(String pattern, String expected) {
    static final Form PERIOD =
        new Form("(?i)[0-9.]+\\s*(" + Durations.UNIT_PATTERN + ")", "a time period such as 30 sec");
    static final Form NAMES = new Form("(?s)[\\s,]*+.+", "relationships with commas, or none");
  }

  private final String field;
  private final String choices;

  @SuppressWarnings("ImmutableEnumChecker") // A record of two texts.
  private final Form form;

  Setting(String field, Form form) {
    this.field = field;
    this.choices = "";
    this.form = form;
  }

  Setting(String field, String... choices) {
    this.field = field;
    this.choices = String.join(" ", choices);
    this.form = new Form(String.join("|", choices), "one of " + String.join(", ", choices));
  }

  /** The setting that a rule's key such as {@code @run_schedule} names, or null. */
  public static @Nullable Setting of(String key) {
    return key.startsWith("@")
        ? Enums.getIfPresent(Setting.class, key.substring(1).toUpperCase(Locale.ROOT)).orNull()
        : null;
  }

  /**
   * Whether a {@link #RUN_SCHEDULE} is meant as a cron schedule, and not as a time period.
   *
   * @hidden
   */
  public static boolean isCron(String schedule) {
    return Iterables.size(WORDS.split(schedule)) >= 5;
  }

  /** Whether it tells if a component is in the flow, and so is no field of that. */
  public boolean isStructural() {
    return field.isEmpty();
  }

  /**
   * Whether its field holds a list.
   *
   * @hidden
   */
  public boolean isList() {
    return compareTo(AUTO_TERMINATE) >= 0;
  }

  /**
   * What a value of a {@linkplain #isList list} means, as a flow holds it.
   *
   * @hidden
   */
  public List<String> items(String value) {
    return Splitter.on(',')
        .trimResults()
        .omitEmptyStrings()
        .splitToStream(value.equals(NONE) ? "" : value)
        .map(it -> this == PRIORITIZERS && !it.contains(".") ? OF_NIFI + it : it)
        .distinct()
        .toList();
  }

  /**
   * The value that means these {@link #items}.
   *
   * @hidden
   */
  public String spell(List<String> items) {
    return items.isEmpty() ? NONE : String.join(", ", items).replace(OF_NIFI, "");
  }

  /**
   * The field of a flow definition that holds it; empty if it {@link #isStructural}.
   *
   * @hidden
   */
  public String field() {
    return field;
  }

  /**
   * What it takes, in words; empty if a value is of that form. A cron schedule is of none.
   *
   * @hidden
   */
  public Optional<String> expectedInsteadOf(String value) {
    return value.matches(form.pattern()) ? Optional.empty() : Optional.of(form.expected());
  }

  /** The only values that it takes, or none. */
  public List<String> choices() {
    return choices.isEmpty() ? List.of() : List.of(choices.split(" "));
  }

  /** The key that a rule uses, such as {@code @run_schedule}. */
  @Override
  public String toString() {
    return "@" + name().toLowerCase(Locale.ROOT);
  }
}
