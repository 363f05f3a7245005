package io.flowstamp.deploy.internal.health;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import io.flowstamp.deploy.internal.api.Activity;
import io.flowstamp.deploy.internal.api.Activity.RunStatus;
import io.flowstamp.deploy.internal.api.Activity.Traffic;
import io.flowstamp.deploy.internal.api.Bulletin;
import io.flowstamp.deploy.internal.health.Diagnosis.Level;
import io.flowstamp.deploy.internal.record.Entry;
import io.flowstamp.deploy.internal.record.FlowId;
import io.flowstamp.deploy.internal.record.Provenance;
import io.flowstamp.deploy.internal.state.LiveGroup;
import io.flowstamp.deploy.internal.state.LiveGroup.Wire;
import io.flowstamp.deploy.internal.state.Runnables;
import io.flowstamp.deploy.internal.state.ServerState;
import io.flowstamp.deploy.internal.state.Service;
import io.flowstamp.internal.input.Durations;
import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The health of any flow below a parent, as a pure function of what the server told at one moment.
 */
public final class Vitals {
  /** What NiFi's counts and bulletins cover. */
  static final Duration LATELY = Duration.ofMinutes(5);

  private static final int LONGEST_QUOTE = 500;

  private static final Pattern BEFORE_CAUSE = Pattern.compile("(?s).*\\w(Exception|Error): ");
  private static final Pattern PARTICULARS = Pattern.compile("\\w*FlowFile\\w*\\[.*?]+|: \\{}$");

  private final ServerState state;
  private final Function<FlowId, Optional<Entry>> record;
  private final Activity activity;
  private final ListMultimap<String, Bulletin> errors;
  private final Instant now;

  /**
   * Takes the server's answers.
   *
   * @param state for the services and the wiring
   * @param record gives the entry of a flow or service
   */
  public Vitals(
      ServerState state,
      Function<FlowId, Optional<Entry>> record,
      Activity activity,
      List<Bulletin> errors,
      Instant now) {
    this.state = state;
    this.record = record;
    this.activity = activity;
    this.errors = Multimaps.index(errors, Bulletin::sourceId);
    this.now = now;
  }

  /**
   * The health of a flow, but for its being late.
   *
   * @param masked takes the flow's own secrets out of a text
   */
  public Diagnosis of(FlowId id, FlowDefinition live, UnaryOperator<String> masked) {
    List<Element> sources = sources(live);
    long flowFiles = sources.stream().mapToLong(it -> traffic(it).out()).sum();
    long bytes = sources.stream().mapToLong(it -> traffic(it).bytes()).sum();
    boolean runs = id.service() || Runnables.in(live).stream().anyMatch(this::runs);
    Finding finding =
        Optional.of(new Finding(Level.IDLE, "it is stopped", ""))
            .filter(it -> !runs)
            .or(() -> failure(id, live, masked))
            .or(() -> stall(id, live, sources))
            .orElseGet(
                () ->
                    new Finding(flowFiles > 0 || moved(live) > 0 ? Level.OK : Level.IDLE, "", ""));
    return new Diagnosis(
        finding.level, finding.reason, finding.cause, flowFiles, bytes, Optional.empty());
  }

  private record Finding(Level level, String reason, String cause) {}

  /** Where data enters a flow. */
  static List<Element> sources(FlowDefinition live) {
    return Stream.concat(
            Runnables.inputs(live).stream(), live.top().children(Sort.INPUT_PORT).stream())
        .distinct()
        .toList();
  }

  private long moved(FlowDefinition live) {
    return live.all(Sort.CONNECTION).stream().mapToLong(it -> traffic(it).out()).sum();
  }

  /** The services outside a flow that it uses, also through others. */
  public List<Service> servicesOf(FlowDefinition live) {
    List<Element> named = live.all(Sort.EXTERNAL_SERVICE);
    LiveGroup group = state.groups().get(live.top().instanceId());
    if (named.isEmpty() || group == null || group.equals(state.top())) {
      return List.of();
    }
    Traverser<Service> uses =
        Traverser.forGraph(
            it ->
                it.component()
                    .path("properties")
                    .valueStream()
                    .map(value -> state.services().get(value.asText()))
                    .filter(Objects::nonNull)
                    .toList());
    return ImmutableList.copyOf(
        uses.breadthFirst(
            state.servicesAbove(group.path()).stream()
                .filter(it -> named.stream().anyMatch(one -> one.name().equals(it.name())))
                .toList()));
  }

  private Optional<Finding> failure(FlowId id, FlowDefinition live, UnaryOperator<String> masked) {
    if (errors.isEmpty()) {
      return Optional.empty();
    }
    List<Service> outside = servicesOf(live);
    // A mended service mends the feeds that use it.
    List<Provenance> deploys =
        Stream.concat(Stream.of(id), outside.stream().map(it -> FlowId.service(it.name())))
            .flatMap(it -> record.apply(it).stream())
            .map(Entry::provenance)
            .filter(it -> now.getEpochSecond() - it.at() < Duration.ofHours(1).toSeconds())
            .toList();
    for (Service service : outside) {
      Optional<Bulletin> error = latest(service.id(), deploys);
      if (error.isPresent()) {
        return error.map(
            it ->
                failing(
                    "service \"" + service.name() + "\"",
                    cause -> service.name(),
                    masked.apply(it.message())));
      }
    }
    for (Element part : live.top().tree()) {
      Optional<Bulletin> error = latest(part.instanceId(), deploys);
      if (error.isPresent()) {
        // A pool logs nothing while its database is away; all that use it do.
        UnaryOperator<String> culprit =
            cause ->
                outsideServiceOf(part, live)
                    .filter(it -> Ascii.toLowerCase(cause).contains("connect"))
                    .orElse(part.name());
        return error.map(it -> failing(live.label(part), culprit, masked.apply(it.message())));
      }
    }
    return Optional.empty();
  }

  private static Optional<String> outsideServiceOf(Element user, FlowDefinition live) {
    return user.properties().values().stream()
        .flatMap(it -> live.service(user, it).stream())
        .filter(it -> it.sort() == Sort.EXTERNAL_SERVICE)
        .map(Element::name)
        .findFirst();
  }

  private Optional<Bulletin> latest(String sourceId, List<Provenance> deploys) {
    return Lists.reverse(errors.get(sourceId)).stream()
        .filter(
            error ->
                deploys.stream()
                    .map(it -> it.bulletins().get(error.node()))
                    .noneMatch(last -> last != null && last.covers(error)))
        .findFirst();
  }

  private static Finding failing(String place, UnaryOperator<String> culprit, String message) {
    String text = Bulletin.withoutSource(Secrets.masked(message)).strip();
    String gist =
        PARTICULARS
            .matcher(BEFORE_CAUSE.matcher(text).replaceFirst(""))
            .replaceAll("")
            .lines()
            .findFirst()
            .orElse("");
    return new Finding(
        Level.FAILING, place + ": " + quoted(text), culprit.apply(gist) + ": " + quoted(gist));
  }

  private static String quoted(String text) {
    return Ascii.truncate(
        CharMatcher.whitespace().trimAndCollapseFrom(text, ' '), LONGEST_QUOTE, "...");
  }

  private Optional<Finding> stall(FlowId id, FlowDefinition live, List<Element> sources) {
    if (sources.stream().noneMatch(this::runs)) {
      return Optional.empty();
    }
    for (Element connection : live.all(Sort.CONNECTION)) {
      Traffic queue = traffic(connection);
      Element next = live.destination(connection).orElse(null);
      if (queue.queued() > 0 && next != null) {
        Optional<Finding> found =
            waitingBefore(next.instanceId(), live.label(next), queue.queued());
        if (found.isPresent()) {
          return found;
        } else if (queue.full()
            && queue.out() == 0
            && queue.ready()
            && !hasCauseToWait(next, live)) {
          String cause = "the queue before " + live.label(next) + " is full, and does not move";
          return Optional.of(new Finding(Level.STALLED, cause, cause));
        }
      }
    }
    return id.isFeed() ? onTheWayOut(live) : Optional.empty();
  }

  private Optional<Finding> waitingBefore(String id, String label, long queued) {
    return Stream.of(RunStatus.STOPPED, RunStatus.INVALID)
        .filter(it -> activity.is(it, id))
        .map(it -> label + ", which is " + Ascii.toLowerCase(it.name()))
        .map(
            it ->
                new Finding(
                    Level.STALLED,
                    queued + " FlowFile(s) wait before " + it,
                    "FlowFiles wait before " + it))
        .findFirst();
  }

  /** What a feed hands to a shared flow waits outside both. */
  private Optional<Finding> onTheWayOut(FlowDefinition live) {
    Traverser<String> onwards =
        Traverser.forGraph(port -> Lists.transform(state.wiresFrom(port), Wire::to));
    return Streams.stream(
            onwards.breadthFirst(
                Lists.transform(live.top().children(Sort.OUTPUT_PORT), Element::instanceId)))
        .flatMap(port -> state.wiresFrom(port).stream())
        .filter(it -> activity.queuedIn(it.id()) > 0)
        .flatMap(
            it ->
                waitingBefore(
                    it.to(), "a port on the way to a shared flow", activity.queuedIn(it.id()))
                    .stream())
        .findFirst();
  }

  /** A step that runs seldom is not due yet, and one that is held back has its cause further on. */
  private boolean hasCauseToWait(Element step, FlowDefinition live) {
    return step.text("schedulingStrategy").equals("CRON_DRIVEN")
        || Durations.parse(step.text("schedulingPeriod"))
            .filter(it -> it.compareTo(LATELY) >= 0)
            .isPresent()
        || live.all(Sort.CONNECTION).stream()
            .anyMatch(
                it ->
                    live.source(it).equals(Optional.of(step))
                        && !live.destination(it).equals(Optional.of(step))
                        && traffic(it).full());
  }

  private boolean runs(Element part) {
    return activity.is(RunStatus.RUNNING, part.instanceId());
  }

  private Traffic traffic(Element element) {
    return activity.trafficOf(element.instanceId());
  }
}
