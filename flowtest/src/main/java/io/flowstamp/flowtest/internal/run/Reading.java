package io.flowstamp.flowtest.internal.run;

import com.fasterxml.jackson.databind.JsonNode;
import io.flowstamp.deploy.internal.api.Activity;
import io.flowstamp.deploy.internal.api.Activity.RunStatus;
import io.flowstamp.deploy.internal.api.ComponentRef;
import io.flowstamp.deploy.internal.rest.RestJson;
import io.flowstamp.nifi.internal.definition.Sort;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * One look at a group with all within it. Unlike a deployment, a test knows components only by
 * their names, and needs to know what has passed through each.
 *
 * @param groups the ids of this group and those within
 * @param steps the processors and ports
 * @param queues the connections, by name
 */
record Reading(String name, List<String> groups, List<Step> steps, Map<String, Queued> queues) {

  /** A processor or port, with the FlowFiles that it has put out in the last five minutes. */
  record Step(ComponentRef ref, String name, RunStatus status, long out, boolean busy) {}

  /** A connection, with the FlowFiles that it holds and those that have entered it. */
  record Queued(String id, long held, long entered) {}

  static Reading of(JsonNode group) {
    Reading reading =
        new Reading(
            RestJson.text(group, "name"), new ArrayList<>(), new ArrayList<>(), new HashMap<>());
    Activity.walk(group, reading::add);
    return reading;
  }

  private void add(Sort sort, JsonNode snapshot) {
    String id = RestJson.text(snapshot, "id");
    String called = RestJson.text(snapshot, "name");
    if (sort == Sort.GROUP) {
      groups.add(id);
    } else if (sort == Sort.CONNECTION) {
      long held = snapshot.path("flowFilesQueued").asLong();
      queues.put(called, new Queued(id, held, snapshot.path("flowFilesIn").asLong()));
    } else {
      // A test waits for a status that it does not know, and does not take the step for settled.
      RunStatus status = RunStatus.of(snapshot, RunStatus.VALIDATING);
      long out = snapshot.path("flowFilesOut").asLong();
      boolean busy = snapshot.path("activeThreadCount").asInt() > 0;
      steps.add(new Step(new ComponentRef(sort, id), called, status, out, busy));
    }
  }

  /** The connection of this name, which a harness has drawn. */
  Queued queue(String queue) {
    return Objects.requireNonNull(queues.get(queue), queue);
  }
}
