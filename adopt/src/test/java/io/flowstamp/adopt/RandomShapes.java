package io.flowstamp.adopt;

import static io.flowstamp.adopt.Sketch.add;
import static io.flowstamp.adopt.Sketch.link;
import static io.flowstamp.adopt.Sketch.processor;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Copies of a chain with optional steps, services and a branch for each table, drawn by hand. */
final class RandomShapes {
  private static final List<String> TYPES =
      List.of("UpdateAttribute", "ReplaceText", "SplitJson", "PutSQL", "LogMessage");
  private static final List<String> TABLES =
      List.of("orders", "items", "stock", "Leads", "fx_rates", "東京");

  private static final List<String> PRIORITIZERS =
      List.of("org.apache.nifi.prioritizer.FirstInFirstOutPrioritizer", "com.acme.Rush");

  private record Step(String type, String name, String value, boolean optional) {
    ObjectNode of(String word) {
      return processor(
          type, name.replace("%", word), "Value", value.replace("%", word), "Note", "");
    }
  }

  private final RandomFlows flows;
  private final Random random;
  private final List<Step> trunk = new ArrayList<>();
  private final List<Step> branch = new ArrayList<>();

  RandomShapes(long seed) {
    flows = new RandomFlows(seed);
    random = flows.random;
    for (int i = 0, steps = 3 + random.nextInt(5); i < steps; i++) {
      trunk.add(step(flows.any(TYPES), i, i % 2 == 1 && random.nextInt(3) > 0));
    }
    for (int i = random.nextInt(3); i > 0; i--) {
      branch.add(step(i == 1 ? "PutFile" : "ConvertRecord", i, false));
    }
  }

  private Step step(String type, int number, boolean optional) {
    String name = flows.any(List.of(type, "Step " + number, "Do % " + number));
    String value =
        flows.any(List.of("fixed " + number, "/data/" + number + "/%", "${a:equals('%')}", "${%}"));
    return new Step(type, name, value, optional);
  }

  /**
   * Some copies, in which all lists are in a random order.
   *
   * @param orderly whether the first has every step, and none was edited out of the shape
   * @param rerouted whether they differ in where FlowFiles go, too
   */
  ObjectNode[] copies(boolean orderly, boolean rerouted) throws IOException {
    ObjectNode[] copies = new ObjectNode[2 + random.nextInt(4)];
    for (int i = 0; i < copies.length; i++) {
      ObjectNode copy = copy("site" + i, orderly && i == 0);
      if (rerouted) {
        copy.withArray("/processors/0/autoTerminatedRelationships").add("empty");
        reroute(copy);
        reroute(copy);
      }
      for (int edits = orderly ? 0 : random.nextInt(3); edits > 0; edits--) {
        edit(copy);
      }
      copies[i] = flows.scrambled(copy);
    }
    return copies;
  }

  private ObjectNode copy(String name, boolean whole) {
    ObjectNode last = processor("GetFile", "Get", "Input Directory", "/in/" + name);
    ObjectNode copy = Sketch.group("Load " + name, last);
    for (Step step : trunk) {
      if (whole || !step.optional() || random.nextBoolean()) {
        ObjectNode next = step.of(name);
        add(copy, next, link(last, next));
        last = next;
      }
    }
    if (random.nextInt(3) == 0) {
      add(copy, Sketch.service("Cache", "Spare", "Size", "10"));
    }
    if (branch.isEmpty()) {
      last.withArray("autoTerminatedRelationships").add("success");
      return copy;
    }
    ObjectNode fan = processor("MergeContent", "Fan");
    add(copy, fan, link(last, fan));
    List<String> tables = new ArrayList<>(TABLES);
    Collections.shuffle(tables, random);
    for (String table : tables.subList(0, 1 + random.nextInt(4))) {
      last = fan;
      for (Step step : branch) {
        ObjectNode next = step.of(table);
        add(copy, next, link(last, next));
        last = next;
      }
    }
    return copy;
  }

  /** Changes the first step, which every copy has once, or the queue behind it. */
  private void reroute(ObjectNode copy) {
    ObjectNode first = (ObjectNode) copy.at("/processors/0");
    ObjectNode queue = (ObjectNode) copy.at("/connections/0");
    ArrayNode ends = first.withArray("autoTerminatedRelationships");
    switch (random.nextInt(5)) {
      case 0 ->
          first.putArray("retriedRelationships").add(flows.any(List.of("failure", "not found")));
      case 1 -> ends.add("original " + random.nextInt(99) + "-" + ends.size());
      case 2 -> queue.putArray("prioritizers").add(flows.any(PRIORITIZERS));
      case 3 -> {
        queue.putArray("selectedRelationships").add("success").add("empty");
        ends.removeIf(it -> it.asText().equals("empty"));
      }
      default -> {
        String kind = flows.any(List.of("FUNNEL", "OUTPUT_PORT"));
        ObjectNode end =
            Sketch.node(kind, kind.equals("FUNNEL") ? "" : "Out " + copy.get("connections").size());
        add(copy, end, link(first, end, "success"));
      }
    }
  }

  private void edit(ObjectNode copy) {
    List<JsonNode> steps = copy.get("processors").valueStream().toList();
    JsonNode one = flows.any(steps);
    ObjectNode fresh =
        random.nextInt(4) == 0 ? Sketch.node("FUNNEL", "") : processor(flows.any(TYPES), "Extra");
    // NiFi does not end a relationship that gets a connection.
    ((ObjectNode) one).putArray("autoTerminatedRelationships");
    switch (random.nextInt(7)) {
      case 0 -> add(copy, link(one, flows.any(steps), flows.any(List.of("failure", "original"))));
      case 1 -> add(copy, fresh, link(one, fresh, flows.any(List.of("failure", "success"))));
      case 2 ->
          add(
              copy,
              Sketch.chain("Inner", processor("GetFile", "Get"), processor("PutFile", "Put")));
      case 3 -> one.withObject("properties").putNull("Note");
      case 4 -> one.withObject("properties").put("Note", "odd");
      case 5 -> ((ObjectNode) one).putArray("retriedRelationships").add("failure");
      default ->
          copy.withArray("connections").remove(random.nextInt(copy.get("connections").size()));
    }
  }
}
