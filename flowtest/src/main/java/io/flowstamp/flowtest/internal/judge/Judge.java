package io.flowstamp.flowtest.internal.judge;

import static java.util.stream.Collectors.joining;

import io.flowstamp.flowtest.internal.circuit.Node;
import io.flowstamp.flowtest.internal.file.TestLimits;
import io.flowstamp.flowtest.internal.suite.Masking;
import io.flowstamp.flowtest.internal.suite.Trial;
import io.flowstamp.flowtest.internal.suite.Trial.Expectation;
import io.flowstamp.flowtest.internal.suite.Trial.Match;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Holds the FlowFiles of one place against those that are expected there, in any order. */
public final class Judge {
  private static final int SHOWN = 5;
  private static final Set<String> OF_EVERY_FLOWFILE = Set.of("uuid", "path");

  private final List<Match> matches;
  private final List<Arrival> arrivals;
  private final Mismatch[][] mismatches;
  private final Node step;
  private final Masking masking;

  /** For each arrival the match that it serves, or -1. */
  private final int[] served;

  private Judge(Expectation expected, List<Arrival> arrivals, Masking masking) {
    this.matches = expected.flowFiles().stream().limit(TestLimits.LISTED).toList();
    this.arrivals = arrivals;
    this.masking = masking;
    this.step = expected.place().step();
    this.mismatches = new Mismatch[matches.size()][arrivals.size()];
    this.served = new int[arrivals.size()];
    Arrays.fill(served, -1);
  }

  /**
   * What is wrong at a place, in lines; empty if all is as expected.
   *
   * @param count how many FlowFiles are there
   * @param listed gives them, or the first hundred
   */
  public static Optional<String> failure(
      Trial trial,
      Expectation expected,
      long count,
      Supplier<List<Arrival>> listed,
      Masking masking) {
    int wanted = expected.flowFiles().size();
    if (count == wanted && expected.flowFiles().stream().allMatch(Match::isAny)) {
      return Optional.empty();
    }
    String details =
        new Judge(expected, count == 0 ? List.of() : listed.get(), masking).differences();
    if (count == wanted && details.isEmpty()) {
      return Optional.empty();
    }
    String summary =
        count == wanted
            ? "not what was expected"
            : "expected %s, got %s".formatted(flowFiles(wanted), count == 0 ? "none" : count);
    return Optional.of(
        "%s (%s): %s\n%s"
            .formatted(
                trial.nameOf(expected.place()), expected.origin(), summary, details.indent(2)));
  }

  private static String flowFiles(int count) {
    return (count == 0 ? "no" : count) + " FlowFile" + (count > 1 ? "s" : "");
  }

  private String differences() {
    List<Integer> unmet = new ArrayList<>();
    for (int match = 0; match < matches.size(); match++) {
      if (!place(match, new boolean[arrivals.size()])) {
        unmet.add(match);
      }
    }
    List<Integer> spare =
        new ArrayList<>(
            IntStream.range(0, served.length).filter(it -> served[it] < 0).boxed().toList());
    List<Supplier<String>> notes = new ArrayList<>();
    for (int match : unmet) {
      Optional<Integer> nearest =
          spare.stream().min(Comparator.comparingInt(it -> mismatch(match, it).count()));
      nearest.ifPresent(spare::remove);
      String item = "item " + (match + 1);
      if (nearest.isPresent()) {
        Supplier<String> text = mismatch(match, nearest.get())::text;
        notes.add(matches.size() == 1 ? text : () -> item + ":\n" + text.get().indent(2));
      } else if (!arrivals.isEmpty() && !matches.get(match).isAny()) {
        notes.add(() -> item + " did not arrive\n");
      }
    }
    spare.forEach(it -> notes.add(() -> "not expected:\n" + shown(arrivals.get(it)).indent(2)));
    return notes.stream().limit(SHOWN).map(Supplier::get).collect(joining())
        + (notes.size() > SHOWN ? "and more\n" : "");
  }

  /** Finds an arrival for a match, if need be by finding another for the match that has it. */
  private boolean place(int match, boolean[] tried) {
    for (boolean displace : List.of(false, true)) {
      for (int it = 0; it < served.length; it++) {
        if (!tried[it] && (served[it] >= 0) == displace && mismatch(match, it).count() == 0) {
          tried[it] = true;
          if (!displace || place(served[it], tried)) {
            served[it] = match;
            return true;
          }
        }
      }
    }
    return false;
  }

  private Mismatch mismatch(int match, int arrival) {
    if (mismatches[match][arrival] == null) {
      mismatches[match][arrival] =
          new Mismatch(step, matches.get(match), arrivals.get(arrival), masking);
    }
    return mismatches[match][arrival];
  }

  private String shown(Arrival arrival) {
    StringBuilder out = new StringBuilder("+ content: ");
    out.append(
        arrival.size() > TestLimits.SENT_BYTES
            ? arrival.size() + " bytes"
            : Diff.brief(masking.of(arrival.content().get())));
    new TreeMap<>(arrival.attributes().get())
        .forEach(
            (name, value) -> {
              if (!OF_EVERY_FLOWFILE.contains(name)) {
                String safe = masking.of(name, value);
                out.append("\n+ ").append(name).append(": ").append(Diff.brief(safe));
              }
            });
    return out + "\n";
  }
}
