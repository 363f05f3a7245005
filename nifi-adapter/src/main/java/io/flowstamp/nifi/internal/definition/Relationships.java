package io.flowstamp.nifi.internal.definition;

import com.google.common.collect.ImmutableSetMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.primitives.Ints;
import io.flowstamp.flow.Setting;
import io.flowstamp.internal.names.ClassNames;
import io.flowstamp.nifi.internal.types.ComponentType;
import io.flowstamp.nifi.internal.types.ComponentType.Bundle;
import io.flowstamp.nifi.internal.versions.NifiTarget;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The relationships of processors. Descriptors list those of a processor that was just made; how
 * properties change them is from NiFi's source.
 */
public final class Relationships {
  private static final int MOST_NUMBERED = 1_000;
  private static final Pattern FAILURE =
      Pattern.compile("(?i)fail|retry|error|invalid|denied|not.found");

  /** The types whose relationships depend on their properties, with the one that decides. */
  private static final Map<String, String> DECIDED_BY =
      Map.of(
          "DistributeLoad", "Number of Relationships",
          "ExecuteStreamCommand", "Output Destination Attribute",
          "GeohashRecord", "routing-strategy",
          "LookupRecord", "routing-strategy",
          "QueryRecord", "",
          "RouteOnAttribute", "Routing Strategy",
          "RouteOnContent", "",
          "RouteText", "Routing Strategy");

  /** Those that NiFi terminates by itself, which no manifest tells. The keys are patterns. */
  private static final SetMultimap<String, String> TERMINATED =
      ImmutableSetMultimap.<String, String>builder()
          .putAll("(Start|Get)(Aws\\w+Job|GcpVision)\\w*", "original", "running", "failure")
          .putAll("(Connect|Listen)WebSocket", "disconnected", "success", "failure")
          .putAll("Consume(JMS|MQTT)", "parse.failure")
          .putAll("(ExecuteGraphQuery|EnrichGraph)Record", "response", "failure")
          .putAll("PutElasticsearch(Json|Record)", "errors", "successful_records")
          .putAll("QuerySalesforceObject", "original", "failure")
          .putAll("ExecuteStateless|GetWorkdayReport|JoinEnrichment", "original")
          .putAll("SampleRecord", "original", "success")
          .putAll("RetryFlowFile", "failure")
          .build();

  private Relationships() {}

  /** Whether the properties of a type say which relationships it has. */
  public static boolean vary(String type) {
    return type.startsWith(Bundle.STOCK_GROUP) && DECIDED_BY.containsKey(ClassNames.simple(type));
  }

  /** Whether a name sounds like that of a way which FlowFiles take when something went wrong. */
  public static boolean isFailure(String name) {
    return FAILURE.matcher(name).find();
  }

  /** Those of a step that lead somewhere. */
  public static Set<String> connected(FlowDefinition flow, Element step) {
    Set<String> connected = new TreeSet<>();
    flow.leaving(step).forEach(it -> connected.addAll(it.items(Setting.RELATIONSHIPS)));
    return connected;
  }

  /**
   * Those at which FlowFiles end. NiFi does not terminate what is connected, whatever a file says.
   */
  public static List<String> ends(FlowDefinition flow, Element step) {
    Set<String> connected = connected(flow, step);
    return step.items(Setting.AUTO_TERMINATE).stream()
        .filter(it -> !connected.contains(it))
        .toList();
  }

  /** Those of each processor that are neither connected nor terminated, where descriptors tell. */
  public static SetMultimap<Element, String> loose(FlowDefinition flow) {

    ImmutableSetMultimap.Builder<Element, String> loose = ImmutableSetMultimap.builder();
    NifiTarget target = flow.target();
    for (Element processor : flow.all(Sort.PROCESSOR)) {
      ComponentType type = target.type(processor.type()).orElse(null);
      if (type == null) {
        continue;
      }
      List<String> used =
          Stream.concat(
                  connected(flow, processor).stream(),
                  processor.items(Setting.AUTO_TERMINATE).stream())
              .flatMap(
                  it ->
                      Stream.concat(
                          Stream.of(it), target.currentRelationships(type.name(), it).stream()))
              .toList();
      Set<String> needed = needed(processor, type, target);
      // Another's processor that uses more than it declares has relationships of its own making.
      if (type.name().startsWith(Bundle.STOCK_GROUP) || needed.containsAll(used)) {
        needed.stream().filter(it -> !used.contains(it)).forEach(it -> loose.put(processor, it));
      }
    }
    return loose.build();
  }

  private static Set<String> needed(Element processor, ComponentType type, NifiTarget target) {
    Set<String> all = new TreeSet<>(type.relationships());
    if (!type.name().startsWith(Bundle.STOCK_GROUP)) {
      return all;
    }
    String name = ClassNames.simple(type.name());
    TERMINATED.entries().stream()
        .filter(it -> name.matches(it.getKey()))
        .forEach(it -> all.remove(it.getValue()));
    if (vary(type.name())) {
      String decider = target.currentKey(type.name(), DECIDED_BY.getOrDefault(name, ""));
      String choice = "";
      Set<String> dynamic = new TreeSet<>();
      for (Map.Entry<String, String> it : processor.properties().entrySet()) {
        String key = target.currentKey(type.name(), it.getKey());
        if (key.equals(decider)) {
          choice = it.getValue();
        } else if (!type.properties().containsKey(key) && !target.ignores(type.name(), key)) {
          dynamic.add(key);
        }
      }
      adjust(all, name, choice, dynamic);
    }
    return all;
  }

  private static void adjust(Set<String> all, String type, String choice, Set<String> dynamic) {
    if (choice.contains("#{")) {
      all.clear();
    } else if (type.equals("DistributeLoad")) {
      int count = Math.min(MOST_NUMBERED, Objects.requireNonNullElse(Ints.tryParse(choice), 1));
      IntStream.rangeClosed(1, count).mapToObj(String::valueOf).forEach(all::add);
    } else if (type.equals("ExecuteStreamCommand")) {
      all.removeIf(it -> !choice.isEmpty() && !it.equals("original"));
    } else if (choice.equals("route-to-matched-unmatched") || choice.equals("SPLIT")) {
      all.remove("success");
      all.addAll(List.of("matched", type.equals("LookupRecord") ? "unmatched" : "not matched"));
    } else if (choice.startsWith("Route to 'match")) {
      all.add("matched");
    } else if (type.startsWith("Route") || type.equals("QueryRecord")) {
      all.addAll(dynamic);
    }
  }
}
