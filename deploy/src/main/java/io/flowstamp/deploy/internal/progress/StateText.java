package io.flowstamp.deploy.internal.progress;

import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import io.flowstamp.deploy.internal.api.ComponentState;
import io.flowstamp.internal.names.Phrases;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.state.StateJudge;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A component's state in a few words for people. */
public final class StateText {
  private static final int MOST_ENTRIES = 3;

  private StateText() {}

  /** That of a component of a live flow. */
  public static String of(Element component, FlowDefinition live, ComponentState state) {
    if (StateJudge.keepsStateElsewhere(component, live.target())) {
      return "it tracks what it has listed in a cache, which NiFi does not show";
    }
    List<String> parts = new ArrayList<>();
    if (!state.cluster().isEmpty()) {
      parts.add(of(state.cluster(), component, live));
    }
    state
        .local()
        .forEach(
            (node, entries) ->
                parts.add(
                    (node.isEmpty() ? "" : "on " + node + ": ") + of(entries, component, live)));
    if (state.isEmpty()) {
      List<String> seeds =
          StateJudge.seeds(component).entrySet().stream()
              .map(it -> it.getKey() + " " + it.getValue())
              .toList();
      parts.add(
          "nothing read yet"
              + (seeds.isEmpty() ? "" : "; starts after " + String.join(", ", seeds)));
    }
    return String.join("; ", parts)
        + (state.isWhole() ? "" : " (NiFi gave only a part of its " + state.total() + " entries)");
  }

  private static String of(Map<String, String> entries, Element component, FlowDefinition live) {
    Long listed =
        Longs.tryParse(
            entries.getOrDefault(
                "listing.timestamp", entries.getOrDefault("currentTimestamp", "")));
    if (listed != null) {
      return "listed what was modified up to " + Instant.ofEpochMilli(listed);
    } else if (entries.containsKey("binlog.filename")) {
      return "binlog "
          + entries.get("binlog.filename")
          + " up to "
          + entries.get("binlog.position");
    } else if (StateJudge.isSeedable(component)) {
      return maxima(entries, StateJudge.columns(component, live.target()));
    }
    List<String> tails =
        entries.keySet().stream()
            .filter(it -> it.matches("file\\.\\d+\\.filename"))
            .map(
                it ->
                    entries.get(it)
                        + " up to byte "
                        + entries.get(it.replace("filename", "position")))
            .toList();
    return Phrases.few(
        tails.isEmpty()
            ? entries.entrySet().stream().map(it -> it.getKey() + " = " + it.getValue()).toList()
            : tails,
        MOST_ENTRIES);
  }

  /** The keys are in lower case, so each column is spelt as the property has it. */
  private static String maxima(Map<String, String> entries, List<String> columns) {
    boolean oneTable =
        entries.keySet().stream()
                .map(it -> it.replaceFirst(StateJudge.BETWEEN + ".*", ""))
                .distinct()
                .count()
            == 1;
    List<String> lines = new ArrayList<>();
    entries.forEach(
        (key, value) -> {
          List<String> halves = Splitter.on(StateJudge.BETWEEN).splitToList(key);
          String column = halves.get(halves.size() - 1);
          String spelt =
              columns.stream().filter(column::equalsIgnoreCase).findFirst().orElse(column);
          lines.add(
              (oneTable || halves.size() == 1 ? "" : halves.get(0) + ".")
                  + spelt
                  + " up to "
                  + value);
        });
    return Phrases.few(lines, MOST_ENTRIES);
  }
}
