package io.flowstamp.deploy.internal.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.base.Enums;
import io.flowstamp.deploy.internal.rest.RestJson;
import io.flowstamp.nifi.internal.definition.Sort;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What runs, waits and moves in a group and all within it, from NiFi's status report.
 *
 * @param statuses of the processors and ports, by id
 * @param traffic of each processor, port, connection and group, by id
 * @param versioned the ids of the groups that are under version control
 */
public record Activity(
    Map<String, RunStatus> statuses, Map<String, Traffic> traffic, Set<String> versioned) {
  private static final Pattern WAITING =
      Pattern.compile(
          "Controller Service .*(is (currently )?disabled|is [Ee]nabling|not enabled|is [Dd]isabling)");
  private static final Pattern AGAINST = Pattern.compile("validated against '([\\w-]+)'");

  /** That of nothing. */
  public static final Activity NONE = of(RestJson.object());

  /** How NiFi shows a processor or port. */
  public enum RunStatus {
    RUNNING,
    STOPPED,
    VALIDATING,
    INVALID,
    DISABLED;

    /**
     * Reads the snapshot of a processor or port; a status that is none of these is {@code unknown}.
     */
    public static RunStatus of(JsonNode snapshot, RunStatus unknown) {
      return Enums.getIfPresent(
              RunStatus.class, Ascii.toUpperCase(RestJson.text(snapshot, "runStatus")))
          .or(unknown);
    }
  }

  /**
   * The data of one component.
   *
   * @param out how many FlowFiles have left it in the last five minutes
   * @param bytes their size
   * @param full whether a connection holds as much as it may
   * @param ready whether a connection's next FlowFile is neither penalized nor taken already
   */
  public record Traffic(long queued, long out, long bytes, boolean full, boolean ready) {
    private static final Traffic NONE = of(RestJson.object());

    private static Traffic of(JsonNode it) {
      return new Traffic(
          it.path("flowFilesQueued").asLong(),
          it.path("flowFilesOut").asLong(),
          it.path("bytesOut").asLong(),
          Math.max(it.path("percentUseCount").asInt(), it.path("percentUseBytes").asInt()) >= 100,
          it.path("flowFileAvailability")
              .asText("FLOWFILE_AVAILABLE")
              .equals("FLOWFILE_AVAILABLE"));
    }
  }

  /** Reads NiFi's report. */
  public static Activity of(JsonNode report) {
    Activity all = new Activity(new HashMap<>(), new HashMap<>(), new HashSet<>());
    walk(report.at("/processGroupStatus/aggregateSnapshot"), all::add);
    return all;
  }

  private void add(Sort sort, JsonNode snapshot) {
    String id = RestJson.text(snapshot, "id");
    traffic.put(id, Traffic.of(snapshot));
    if (sort != Sort.GROUP && sort != Sort.CONNECTION) {
      statuses.put(id, RunStatus.of(snapshot, RunStatus.STOPPED));
    } else if (snapshot.hasNonNull("versionedFlowState")) {
      versioned.add(id);
    }
  }

  /** Visits the snapshot of a group, and then those of all that it holds at any depth. */
  public static void walk(JsonNode group, BiConsumer<Sort, JsonNode> visitor) {
    visitor.accept(Sort.GROUP, group);
    snapshots(group, "processor", "processor").forEach(it -> visitor.accept(Sort.PROCESSOR, it));
    snapshots(group, "inputPort", "port").forEach(it -> visitor.accept(Sort.INPUT_PORT, it));
    snapshots(group, "outputPort", "port").forEach(it -> visitor.accept(Sort.OUTPUT_PORT, it));
    snapshots(group, "connection", "connection").forEach(it -> visitor.accept(Sort.CONNECTION, it));
    groupsIn(group).forEach(it -> walk(it, visitor));
  }

  /** The snapshots of the groups that stand directly in one. */
  public static Stream<JsonNode> groupsIn(JsonNode group) {
    return snapshots(group, "processGroup", "processGroup");
  }

  private static Stream<JsonNode> snapshots(JsonNode group, String list, String item) {
    return group
        .path(list + "StatusSnapshots")
        .valueStream()
        .map(it -> it.path(item + "StatusSnapshot"));
  }

  /** Whether the processor or port with this id is in that state. */
  public boolean is(RunStatus status, String id) {
    return statuses.get(id) == status;
  }

  /** The data of the component with this id. */
  public Traffic trafficOf(String id) {
    return traffic.getOrDefault(id, Traffic.NONE);
  }

  /** How many FlowFiles the connection or group with this id holds. */
  public long queuedIn(String id) {
    return trafficOf(id).queued();
  }

  /** Whether NiFi's reason says no more than that a service is not enabled. */
  public static boolean waitsForService(String reason) {
    return WAITING.matcher(reason).find();
  }

  /** The service that such a reason names. */
  public static Optional<ComponentRef> awaitedService(String reason) {
    return AGAINST
        .matcher(reason)
        .results()
        .filter(it -> waitsForService(reason))
        .map(it -> new ComponentRef(Sort.SERVICE, it.group(1)))
        .findFirst();
  }
}
