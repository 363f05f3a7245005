package io.flowstamp.resolve;

import io.flowstamp.flow.Component;
import io.flowstamp.flow.Setting;
import io.flowstamp.internal.kylo.PropertyEntry;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.internal.rules.Spelling;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import io.flowstamp.resolve.ComponentIndex.Place;
import io.flowstamp.resolve.Source.Rank;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** What a feed's {@code properties}, {@code schedule} and choice of input ask of the processors. */
final class FeedEntries {
  /** By component, then by property or setting. */
  final Map<Integer, Map<String, Offer>> offers = new TreeMap<>();

  final List<Problem> problems = new ArrayList<>();

  private final ComponentIndex flow;
  private final Feed feed;

  /** The names that the template reads. */
  private final Set<String> read;

  private FeedEntries(ComponentIndex flow, Feed feed, Set<String> read) {
    this.flow = flow;
    this.feed = feed;
    this.read = read;
  }

  static FeedEntries of(ComponentIndex flow, Feed feed, Set<String> read) {
    FeedEntries entries = new FeedEntries(flow, feed, read);
    feed.properties().forEach(entries::entry);
    entries.input();
    return entries;
  }

  private void entry(PropertyEntry entry) {
    List<Place> places = flow.places(entry);
    Location at = entry.origin();
    boolean valueless = entry.fields().get("value").shape() == Tree.Shape.ABSENT;
    if (entry.processorName().isEmpty() || entry.key().isEmpty() || valueless) {
      report(
          Kind.MALFORMED_INPUT,
          at,
          "an entry of properties needs a processorName, a key and a value");
    } else if (places.isEmpty()) {
      report(Kind.UNMATCHED_FEED_ENTRY, at, whyUnmatched(entry.processorName(), entry.key()));
    } else if (places.size() > 1 && places.get(0).component() == places.get(1).component()) {
      report(Kind.AMBIGUOUS_MATCH, at, entry + " fits several properties; spell the key exactly");
    } else {
      Source source = new Source(Rank.FEED, "the feed's properties", at);
      places.removeIf(place -> isStale(entry, place));
      places.forEach(place -> offer(place, source, entry.value()));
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

  private String whyUnmatched(String name, String key) {
    List<String> names = new ArrayList<>();
    for (int named : flow.processorsNamed(name)) {
      flow.components.get(named).properties().forEach(property -> names.add(property.key()));
    }
    if (!flow.processorsNamed(name).isEmpty()) {
      return "the processor " + name + " has no property " + key + Nearest.offer(key, names);
    }
    flow.components.stream().filter(c -> c.role().isProcessor()).forEach(c -> names.add(c.name()));
    return "no processor is named " + name + Nearest.offer(name, names);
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
        isOne(chosen) ? chosen : inputs(c -> c.type().equals(type) || c.simpleType().equals(type));
    chosen = isOne(chosen) ? chosen : flow.inputs;
    if (!isOne(chosen)) {
      noInput(name, schedule);
      return;
    }
    Set<Integer> taken = Set.copyOf(chosen);
    for (int other : isOne(flow.inputs) ? List.<Integer>of() : flow.inputs) {
      // A rule may still disable the chosen one, as an environment's last word.
      Rank rank = taken.contains(other) ? Rank.TEMPLATE : Rank.FEED;
      Source source = new Source(rank, "the feed's choice of input", feed.originOf(name));
      offer(
          new Place(other, Setting.ENABLED.toString()),
          source,
          String.valueOf(taken.contains(other)));
    }
    for (int input : chosen) {
      if (!flow.components.get(input).simpleType().equals("TriggerFeed")) {
        schedule.fields().forEach((field, value) -> schedule(input, field, value));
      }
    }
  }

  /** Whether these are one processor, or the copies of one. */
  private boolean isOne(List<Integer> inputs) {
    return inputs.stream()
            .map(
                i -> {
                  Component input = flow.components.get(i);
                  return input.copy().items().isEmpty() ? i : input.originalKey();
                })
            .distinct()
            .count()
        == 1;
  }

  /** A name of Kylo's may be stale, which is harmless as long as nothing else is asked. */
  private void noInput(Tree name, Tree schedule) {
    List<String> names =
        flow.inputs.stream().map(i -> flow.components.get(i).name()).distinct().toList();
    boolean dropped =
        schedule.fields().entrySet().stream()
            .anyMatch(field -> isAsked(field.getKey(), field.getValue()));
    boolean slip =
        names.stream()
            .anyMatch(real -> Nearest.isSlip(Spelling.of(name.text()), Spelling.of(real)));
    String mend =
        names.isEmpty()
            ? "the top group has no input processor"
            : "set inputProcessorName to one of " + names;
    String lost =
        dropped ? "no input can take the schedule: " : "no input was chosen, and none disabled: ";
    Problem problem =
        Problem.of(Kind.AMBIGUOUS_INPUT, feed.originOf(dropped ? schedule : name), lost + mend);
    if (dropped || slip) {
      problems.add(problem.as(Severity.ERROR));
    } else if (!name.text().isEmpty()
        || !feed.field("metadata.inputProcessorType").text().isEmpty()) {
      problems.add(problem);
    }
  }

  /** Whether a field of the schedule has a value that the template does not read by itself. */
  private boolean isAsked(String field, Tree value) {
    return !value.text().isEmpty() && !read.contains("metadata.schedule." + field);
  }

  private List<Integer> inputs(Predicate<Component> fits) {
    return flow.inputs.stream().filter(i -> fits.test(flow.components.get(i))).toList();
  }

  private void schedule(int input, String field, Tree value) {
    Setting setting = Setting.OF_SCHEDULE.get(field);
    if (setting != null && !value.text().isEmpty()) {
      Source source = new Source(Rank.FEED, "the feed's schedule", feed.originOf(value));
      offer(new Place(input, setting.toString()), source, value.text());
    } else if (setting == null && isAsked(field, value)) {
      String meant = Nearest.offer(field, Setting.OF_SCHEDULE.keySet());
      String mend = meant.isEmpty() ? "; it has " + Setting.OF_SCHEDULE.keySet() : meant;
      report(Kind.UNMATCHED_FEED_ENTRY, feed.originOf(value), "a schedule has no " + field + mend);
    }
  }

  private void offer(Place place, Source source, String text) {
    Dialect dialect = feed.isTrusted() ? Dialect.TEMPLATE : Dialect.UNTRUSTED;
    offers
        .computeIfAbsent(place.component(), component -> new LinkedHashMap<>())
        .put(place.key(), Offer.text(source, text, dialect, true));
  }

  private void report(Kind kind, Location origin, String message) {
    problems.add(Problem.of(kind, origin, message));
  }
}
