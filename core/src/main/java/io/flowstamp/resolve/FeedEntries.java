package io.flowstamp.resolve;

import io.flowstamp.flow.Component;
import io.flowstamp.flow.Property;
import io.flowstamp.flow.Setting;
import io.flowstamp.internal.kylo.PropertyEntry;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.internal.rules.Spelling;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import io.flowstamp.problem.Problem;
import io.flowstamp.resolve.ComponentIndex.Place;
import io.flowstamp.resolve.Source.Rank;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** What a feed's {@code properties}, {@code schedule} and choice of input ask of the processors. */
final class FeedEntries {
  private static final Map<String, Setting> SCHEDULE =
      Map.of(
          "schedulingPeriod",
          Setting.RUN_SCHEDULE,
          "schedulingStrategy",
          Setting.SCHEDULING_STRATEGY,
          "concurrentTasks",
          Setting.CONCURRENT_TASKS,
          "executionNode",
          Setting.EXECUTION_NODE);

  /** By component, then by property or setting. */
  final Map<Integer, Map<String, Offer>> offers = new TreeMap<>();

  final List<Problem> problems = new ArrayList<>();

  private final ComponentIndex flow;
  private final Feed feed;

  private FeedEntries(ComponentIndex flow, Feed feed) {
    this.flow = flow;
    this.feed = feed;
  }

  static FeedEntries of(ComponentIndex flow, Feed feed) {
    FeedEntries entries = new FeedEntries(flow, feed);
    feed.properties().forEach(entries::entry);
    entries.input();
    return entries;
  }

  private void entry(PropertyEntry entry) {
    List<Place> places = flow.places(entry);
    if (entry.processorName().isEmpty()
        || entry.key().isEmpty()
        || entry.fields().get("value").shape() == Tree.Shape.ABSENT) {
      report(
          Kind.MALFORMED_INPUT,
          entry.origin(),
          "an entry of properties needs a processorName, a key and a value");
    } else if (places.isEmpty()) {
      report(Kind.UNMATCHED_FEED_ENTRY, entry.origin(), whyUnmatched(entry));
    } else if (places.size() > 1 && places.get(0).component() == places.get(1).component()) {
      report(
          Kind.AMBIGUOUS_MATCH,
          entry.origin(),
          entry + " fits several properties; spell the key exactly");
    } else {
      places.stream()
          .filter(place -> !isStale(entry, place))
          .forEach(
              place ->
                  offer(place, Rank.FEED, "the feed's properties", entry.origin(), entry.value()));
    }
  }

  /** Kylo's exports repeat old results, hold the ids of another server, and blank their secrets. */
  private boolean isStale(PropertyEntry entry, Place place) {
    PropertyEntry registered = flow.registered(place);
    boolean derived =
        entry.fields().get("userEditable").is(false)
            && registered != null
            && registered.value().contains("${metadata.");
    boolean blanked =
        entry.value().isEmpty()
            && (entry.fields().get("sensitive").is(true)
                || entry.descriptor().get("sensitive").is(true));
    return derived || blanked || entry.holdsForeignId();
  }

  private String whyUnmatched(PropertyEntry entry) {
    List<Integer> named = flow.processorsNamed(entry.processorName());
    if (named.isEmpty()) {
      List<String> names =
          flow.components.stream()
              .filter(c -> c.role().isProcessor())
              .map(Component::name)
              .toList();
      return "no processor is named "
          + entry.processorName()
          + Nearest.offer(entry.processorName(), names);
    }
    List<String> keys =
        named.stream()
            .flatMap(i -> flow.components.get(i).properties().stream())
            .map(Property::key)
            .toList();
    return "the processor "
        + entry.processorName()
        + " has no property "
        + entry.key()
        + Nearest.offer(entry.key(), keys);
  }

  private void input() {
    Tree name = feed.field("metadata.inputProcessorName");
    String type = feed.field("metadata.inputProcessorType").text();
    Tree schedule = feed.field("metadata.schedule");
    if (name.text().isEmpty()
        && type.isEmpty()
        && schedule.fields().values().stream().allMatch(field -> field.text().isEmpty())) {
      return;
    }
    List<Integer> chosen = inputs(c -> Spelling.of(c.name()).equals(Spelling.of(name.text())));
    chosen =
        chosen.size() == 1
            ? chosen
            : inputs(c -> c.type().equals(type) || c.simpleType().equals(type));
    chosen = chosen.size() == 1 ? chosen : flow.inputs;
    if (chosen.size() != 1) {
      List<String> names = flow.inputs.stream().map(i -> flow.components.get(i).name()).toList();
      report(
          Kind.AMBIGUOUS_INPUT,
          feed.originOf(name),
          "nothing was scheduled or disabled: "
              + (names.isEmpty()
                  ? "the top group has no input processor"
                  : "set inputProcessorName to one of " + names));
      return;
    }
    int input = chosen.get(0);
    for (int other : flow.inputs.size() > 1 ? flow.inputs : List.<Integer>of()) {
      // A rule may still disable the chosen one, as an environment's last word.
      offer(
          new Place(other, Setting.ENABLED.toString()),
          other == input ? Rank.TEMPLATE : Rank.FEED,
          "the feed's choice of input",
          feed.originOf(name),
          String.valueOf(other == input));
    }
    if (!flow.components.get(input).simpleType().equals("TriggerFeed")) {
      schedule.fields().forEach((field, value) -> schedule(input, field, value));
    }
  }

  private List<Integer> inputs(Predicate<Component> fits) {
    return flow.inputs.stream().filter(i -> fits.test(flow.components.get(i))).toList();
  }

  private void schedule(int input, String field, Tree value) {
    Setting setting = SCHEDULE.get(field);
    if (setting != null && !value.text().isEmpty()) {
      offer(
          new Place(input, setting.toString()),
          Rank.FEED,
          "the feed's schedule",
          feed.originOf(value),
          value.text());
    } else if (setting == null && !Nearest.to(field, SCHEDULE.keySet()).isEmpty()) {
      report(
          Kind.UNMATCHED_FEED_ENTRY,
          feed.originOf(value),
          "a schedule has no " + field + Nearest.offer(field, SCHEDULE.keySet()));
    }
  }

  private void offer(Place place, Rank rank, String label, Location origin, String text) {
    Offer offer =
        Offer.text(
            new Source(rank, label, origin),
            text,
            feed.isTrusted() ? Dialect.TEMPLATE : Dialect.UNTRUSTED,
            true);
    offers
        .computeIfAbsent(place.component(), component -> new LinkedHashMap<>())
        .put(place.key(), offer);
  }

  private void report(Kind kind, Location origin, String message) {
    problems.add(Problem.of(kind, origin, message));
  }
}
