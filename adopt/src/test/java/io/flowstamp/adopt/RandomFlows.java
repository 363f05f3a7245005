package io.flowstamp.adopt;

import static io.flowstamp.adopt.Sketch.add;
import static io.flowstamp.adopt.Sketch.link;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flowstamp.project.Environment;
import io.flowstamp.project.Project;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.regex.Pattern;

/** Projects of one random template and random feeds, the same for each seed but for identifiers. */
final class RandomFlows {
  private static final List<String> TYPES =
      List.of("GetFile", "PutFile", "UpdateAttribute", "ExecuteSQL");
  private static final List<String> TEXTS =
      List.of(
          "plain",
          "/data/",
          " ",
          ", ",
          "_",
          "SELECT * FROM ",
          "\n",
          "(x)",
          "\"",
          "é",
          "${filename}",
          "${now():format('yyyy')}",
          "${metadata.feedName}",
          "${metadata.feedName:toUpper()}",
          "${metadata.one}",
          "${metadata.two}",
          "${config.own}",
          "${name:equals('${metadata.feedName}')}");
  private static final List<String> WORDS =
      List.of("red", "Dark Blue", "a_b", "7", "x,y", "true", "it's", "東京", "c:\\d", "$.path");
  private static final List<String> KEYS =
      List.of("$nifi{a}", "$nifi{b:trim()}/c", "text", "$nifi{UUID()}");
  private static final Pattern ID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  final Random random;

  RandomFlows(long seed) {
    this.random = new Random(seed);
  }

  <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Writes the project, whose template is {@code flows/job.json}. */
  Environment project(Path folder) {
    ObjectNode top = group("Job ${metadata.feedName}", 2 + random.nextInt(6));
    if (random.nextBoolean()) {
      add(top, group("Inner", 1 + random.nextInt(3)));
    }
    List<Object> feeds = new ArrayList<>();
    for (String name :
        List.of("orders", "Users", "line_items", "stock", "fx").subList(0, 2 + random.nextInt(4))) {
      Map<String, Object> feed = new LinkedHashMap<>(Map.of("feedName", name));
      feed.put("one", any(WORDS));
      feed.put("two", any(WORDS));
      feed.put("every", any(List.of("1 sec", "5 min")));
      feed.put("config", Map.of("config.own", any(KEYS)));
      feeds.add(feed);
    }
    Sketch.write(folder.resolve("flows/job.json"), Sketch.flow(top));
    Sketch.write(folder.resolve("feeds.json"), feeds);
    return Project.load(Sketch.write(folder.resolve(Project.FILE), "name: test")).environment();
  }

  private ObjectNode group(String name, int size) {
    ObjectNode service = Sketch.service("Pool", "Pool of " + name, "Address", text());
    ObjectNode group = Sketch.group(name, service);
    List<ObjectNode> processors = new ArrayList<>();
    for (int i = 0; i < size; i++) {
      ObjectNode processor =
          Sketch.processor(
              any(TYPES),
              any(List.of("Step", "Step " + i, "Do ${metadata.feedName}")),
              "First",
              text());
      if (random.nextBoolean()) {
        processor.withObject("properties").put("Second", text()).put("Pool", Sketch.id(service));
      }
      if (random.nextInt(4) == 0) {
        processor.put("schedulingPeriod", "${metadata.every}");
      }
      add(group, processor);
      for (int links = processors.isEmpty() ? 0 : random.nextInt(3); links > 0; links--) {
        add(group, link(any(processors), processor, any(List.of("success", "failure"))));
      }
      processors.add(processor);
    }
    return group;
  }

  private String text() {
    StringBuilder text = new StringBuilder();
    for (int n = 1 + random.nextInt(4); n > 0; n--) {
      text.append(any(TEXTS));
    }
    return text.toString();
  }

  /** The same group with other identifiers, and all its lists in another order. */
  ObjectNode scrambled(JsonNode group) throws IOException {
    Map<String, String> ids = new HashMap<>();
    String json =
        ID.matcher(group.toString())
            .replaceAll(
                old ->
                    ids.computeIfAbsent(
                        old.group(),
                        it -> new UUID(random.nextLong(), random.nextLong()).toString()));
    ObjectNode copy = (ObjectNode) Sketch.JSON.readTree(json);
    shuffle(copy);
    return copy;
  }

  private void shuffle(JsonNode group) {
    for (String name :
        List.of("processors", "connections", "controllerServices", "processGroups")) {
      ArrayNode list = (ArrayNode) group.get(name);
      List<JsonNode> items = new ArrayList<>(list.valueStream().toList());
      Collections.shuffle(items, random);
      list.removeAll().addAll(items);
    }
    group.get("processGroups").forEach(this::shuffle);
  }
}
