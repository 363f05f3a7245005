package io.flowstamp.flowtest.internal.run;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Maps;
import io.flowstamp.deploy.internal.api.Activity;
import io.flowstamp.deploy.internal.api.Activity.RunStatus;
import io.flowstamp.deploy.internal.api.ComponentRef;
import io.flowstamp.flowtest.internal.harness.Harness;
import io.flowstamp.flowtest.internal.harness.Harness.Queue;
import io.flowstamp.flowtest.internal.judge.Judge;
import io.flowstamp.flowtest.internal.run.Reading.Step;
import io.flowstamp.flowtest.internal.suite.Masking;
import io.flowstamp.flowtest.internal.suite.Trial;
import io.flowstamp.flowtest.internal.suite.Trial.Expectation;
import io.flowstamp.internal.input.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * One trial on a server. All that is given is queued first; then the flow starts, and is watched
 * until it is at rest.
 */
final class Attempt {
  /** NiFi may show a finding from before a service was enabled, until it looks again. */
  private static final Duration REVALIDATION = Duration.ofSeconds(1);

  private static final int BULLETINS_SHOWN = 5;

  private final Trial trial;
  private final Harness harness;
  private final TestApi server;
  private final Masking masking;
  private final Set<ComponentRef> started = new HashSet<>();
  private final Stopwatch invalid = Stopwatch.createUnstarted();
  private final Stopwatch flowing = Stopwatch.createUnstarted();
  private Reading last;
  private Optional<String> fault = Optional.empty();
  private boolean overdue;
  private boolean over;

  Attempt(Trial trial, Harness harness, TestApi server, Reading first) {
    this.trial = trial;
    this.harness = harness;
    this.server = server;
    this.masking = trial.masking().with(harness.secrets());
    this.last = first;
  }

  String name() {
    return harness.name();
  }

  boolean isOver() {
    return over;
  }

  /** Whether its flow runs, so that its own time-out counts. */
  boolean isFlowing() {
    return flowing.isRunning();
  }

  /** Whether a group is among its own. */
  boolean holds(String groupId) {
    return last.groups().contains(groupId);
  }

  /** Ends it, since a processor or service cannot run. */
  void refuse(String component, List<String> reasons) {
    fail(component + " cannot run:\n" + masking.of(String.join("\n", reasons)).indent(2));
  }

  private void fail(String why) {
    fault = fault.or(() -> Optional.of(why));
    end();
  }

  private void end() {
    over = true;
    if (flowing.isRunning()) {
      flowing.stop();
    }
  }

  /** Takes in a new reading, and tells what is to be started now. */
  List<ComponentRef> advance(Reading now) {
    Reading before = last;
    last = now;
    if (isFlowing()) {
      // NiFi reads one queue after the other, so a single look may miss a FlowFile on its way.
      if (moving().isEmpty() && now.queues().equals(before.queues())) {
        end();
      } else if (flowing.elapsed().compareTo(trial.timeout()) > 0) {
        // One that has only just come to rest gets the second look.
        if (overdue || !moving().isEmpty()) {
          fail(restless());
        }
        overdue = true;
      }
      return List.of();
    }
    if (!isValid(now)) {
      return List.of();
    }
    List<Step> due = due(now);
    due.forEach(step -> started.add(step.ref()));
    return due.stream().map(Step::ref).toList();
  }

  private boolean isValid(Reading now) {
    List<Step> faulty =
        now.steps().stream().filter(it -> it.status() == RunStatus.INVALID).toList();
    if (faulty.isEmpty()) {
      invalid.reset();
      return now.steps().stream().noneMatch(it -> it.status() == RunStatus.VALIDATING);
    }
    if (!invalid.isRunning()) {
      invalid.start();
    } else if (invalid.elapsed().compareTo(REVALIDATION) > 0) {
      invalid.reset();
      for (Step step : faulty) {
        List<String> reasons = server.api().get(step.ref()).reasons();
        boolean waits =
            harness.hasServices() && reasons.stream().anyMatch(Activity::waitsForService);
        if (!reasons.isEmpty() && !waits) {
          refuse(step.name(), reasons);
        }
      }
    }
    return false;
  }

  /** The givers of the next turn, once those before are done; after the last, all the rest. */
  private List<Step> due(Reading now) {
    Map<Integer, List<Step>> turns = new TreeMap<>();
    for (Step step : now.steps()) {
      int turn = Harness.turnOf(step.name()).orElse(Integer.MAX_VALUE);
      if (started.contains(step.ref()) && (step.out() == 0 || step.busy())) {
        return List.of();
      } else if (!started.contains(step.ref()) && step.status() == RunStatus.STOPPED) {
        turns.computeIfAbsent(turn, it -> new ArrayList<>()).add(step);
      }
    }
    if (moving().keySet().stream().anyMatch(harness.given()::contains)) {
      return List.of();
    }
    if (Set.of(Integer.MAX_VALUE).containsAll(turns.keySet())) {
      flowing.start();
    }
    return turns.values().stream().findFirst().orElse(List.of());
  }

  /** The queues that hold FlowFiles which are to move on. One that is worked on counts. */
  private Map<String, Queue> moving() {
    return Maps.filterEntries(
        harness.queues(),
        it -> it.getValue().collects().isEmpty() && last.queue(it.getKey()).held() > 0);
  }

  private String restless() {
    List<String> places = new ArrayList<>();
    moving()
        .forEach(
            (name, queue) ->
                places.add(
                    (queue.way().isEmpty() ? "within a mock" : queue.way())
                        + ": "
                        + last.queue(name).held()));
    return "the flow was not at rest after %s\n%s"
        .formatted(Durations.text(trial.timeout()), section("still on their way", places));
  }

  /** Reads what has arrived, and judges it. */
  Verdict verdict() {
    List<String> failures = new ArrayList<>(fault.stream().toList());
    if (failures.isEmpty()) {
      trial.expected().forEach(expected -> judge(expected).ifPresent(failures::add));
    }
    String report = failures.isEmpty() ? "" : String.join("", failures) + ways() + bulletins();

    return new Verdict(trial, report, harness.standIns(), flowing.elapsed());
  }

  private Optional<String> judge(Expectation expected) {
    List<Reading.Queued> queues =
        Maps.filterValues(
                harness.queues(), it -> it.collects().equals(Optional.of(expected.place())))
            .keySet()
            .stream()
            .map(last::queue)
            .filter(queue -> queue.held() > 0)
            .toList();
    return Judge.failure(
        trial,
        expected,
        queues.stream().mapToLong(Reading.Queued::held).sum(),
        () -> queues.stream().flatMap(it -> server.flowFiles(it.id()).stream()).toList(),
        masking);
  }

  private String ways() {
    Map<String, Long> counts = new LinkedHashMap<>();
    harness
        .queues()
        .forEach(
            (name, queue) -> {
              long count = Math.max(last.queue(name).entered(), last.queue(name).held());
              if (count > 0 && !queue.way().isEmpty()) {
                counts.merge(queue.way(), count, Long::sum);
              }
            });
    return section(
        "where the FlowFiles went",
        counts.entrySet().stream().map(it -> it.getKey() + ": " + it.getValue()).toList());
  }

  private String bulletins() {
    return section(
        "NiFi's bulletins",
        server.bulletins(last.groups()).stream()
            .map(masking::of)
            .map(it -> it.replaceAll("\\R\\s+at .*", ""))
            .distinct()
            .limit(BULLETINS_SHOWN)
            .toList());
  }

  private static String section(String title, List<String> lines) {
    return lines.isEmpty() ? "" : title + ":\n" + String.join("\n", lines).indent(2);
  }
}
