package io.flowstamp.nifi.internal.definition;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flowstamp.internal.tree.Json;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.descriptors.Descriptors;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** Small flows for tests. */
final class Sketch {
  private Sketch() {}

  /** A flow from JSON in single quotes. */
  static FlowDefinition flow(String text) {
    return FlowDefinition.parse(
        "flow", text.replace('\'', '"').getBytes(UTF_8), Descriptors.none());
  }

  /** Processors of one type with these connections, in a random order and with random names. */
  static FlowDefinition graph(int size, List<int[]> edges, Random random) {
    List<String> ids = IntStream.range(0, size).mapToObj(i -> "p" + random.nextLong()).toList();
    List<Object> processors = new ArrayList<>();
    ids.forEach(id -> processors.add(Map.of("identifier", id, "name", id, "type", "a.Step")));
    List<Object> connections = new ArrayList<>();
    for (int[] edge : edges) {
      connections.add(
          Map.of(
              "identifier",
              "c" + random.nextLong(),
              "source",
              Map.of("id", ids.get(edge[0])),
              "destination",
              Map.of("id", ids.get(edge[1]))));
    }
    Collections.shuffle(processors, random);
    Collections.shuffle(connections, random);
    return flow(Json.write(Tree.of(Map.of("processors", processors, "connections", connections))));
  }
}
