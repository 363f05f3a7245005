package io.flowstamp.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flowstamp.config.Config;
import io.flowstamp.flow.Component;
import io.flowstamp.metadata.Feed;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/**
 * A generated flow with its configuration and feeds. At scale 1 it has 320 properties in 20
 * processors: 40 read the feed, 15 the configuration, 10 are set by rules, and 35 hold NiFi's own
 * expressions.
 */
final class Workload {
  static final int FEEDS = 1024;

  private static final List<String> READING_FEED =
      List.of(
          "${metadata.systemFeedName}",
          "${metadata.category.systemName}",
          "${metadata.categoryAndFeedName}",
          "${metadata.table.targetFormat}",
          "${metadata.description}",
          "${metadata.systemFeedName}_invalid",
          "${config.key0}/${metadata.category.systemName}/${metadata.systemFeedName}",
          "/archive/${metadata.dataOwner}/${filename}");
  private static final List<String> NIFI_OWN =
      List.of("${filename}", "${path}/${uuid}.csv", "${fileSize:gt(0)}");
  private static final List<String> LITERALS =
      List.of(
          "false",
          "UTF-8",
          "30 sec",
          "/etc/hadoop/conf/core-site.xml",
          "100",
          "Use the default strategy");

  final List<Component> components = new ArrayList<>();
  final List<String> values = new ArrayList<>();
  final Map<String, String> keys = new LinkedHashMap<>();
  final Map<String, String> rules = new LinkedHashMap<>();
  final List<Map<String, Object>> feedFields = new ArrayList<>();
  final Feed[] feeds = new Feed[FEEDS];

  /** What a peer looks names up in: each feed's fields and all keys, in one flat map. */
  final List<Map<String, String>> flat = new ArrayList<>();

  Workload(int scale) {
    for (int key = 0; key < 15 * scale; key++) {
      keys.put("config.key" + key, "/warehouse/zone" + key);
    }
    Random random = new Random(1);
    for (int processor = 0; processor < 20 * scale; processor++) {
      Map<String, String> properties = new LinkedHashMap<>();
      for (int i = 0; i < 16; i++) {
        properties.put(
            List.of("Source", "Target", "Maximum", "Kerberos").get(i % 4) + " Setting " + i,
            value(processor, i, random));
      }
      if (processor % 2 == 0) {
        rules.put(
            "nifi.step" + processor % 7 + "[step_" + processor + "].kerberos_setting_15",
            "ruled " + processor);
      }
      values.addAll(properties.values());
      components.add(
          Component.processor("com.example.Step" + processor % 7, "Step " + processor, properties));
    }
    for (int i = 0; i < FEEDS; i++) {
      addFeed(i, random);
    }
  }

  private static String value(int processor, int property, Random random) {
    if (property < 2) {
      return READING_FEED.get((2 * processor + property) % READING_FEED.size());
    } else if (property == 2 && processor % 4 != 3) {
      return "${config.key"
          + (processor - processor / 4)
          + "}"
          + (random.nextBoolean() ? "" : "/data");
    }
    List<String> choices =
        property == 3 || (property == 4 && processor % 4 != 3) ? NIFI_OWN : LITERALS;
    return choices.get(random.nextInt(choices.size()));
  }

  private void addFeed(int i, Random random) {
    Map<String, Object> fields = fieldsOf(i, random);
    Map<String, String> names = new HashMap<>(keys);
    if (i % 10 == 0) {
      Map<String, String> own = Map.of("config.key" + random.nextInt(15), "/own/" + i);
      fields.put("config", own);
      names.putAll(own);
    }
    feeds[i] = Feed.of(fields);
    for (String name :
        List.of(
            "systemFeedName",
            "category.systemName",
            "categoryAndFeedName",
            "table.targetFormat",
            "description",
            "dataOwner")) {
      names.put("metadata." + name, feeds[i].field("metadata." + name).text());
    }
    feedFields.add(fields);
    flat.add(names);
  }

  static Map<String, Object> fieldsOf(int i, Random random) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("feedName", "Orders " + i);
    fields.put("category", Map.of("name", "Region " + random.nextInt(30)));
    fields.put("description", "Daily orders of shop " + random.nextInt(100_000));
    fields.put("dataOwner", "team" + random.nextInt(50));
    fields.put(
        "table",
        Map.of("targetFormat", random.nextBoolean() ? "STORED AS ORC" : "STORED AS PARQUET"));
    return fields;
  }

  Config config() {
    return Config.builder().values("keys", keys).values("rules", rules).build();
  }

  List<String> configLines() {
    return Stream.concat(keys.entrySet().stream(), rules.entrySet().stream())
        .map(Object::toString)
        .toList();
  }

  /** The flow as NiFi would export it, about 100 KB at scale 1. */
  byte[] json() {
    ObjectNode root = new ObjectMapper().createObjectNode();
    ArrayNode processors =
        root.putObject("flowContents").put("name", "Workload").putArray("processors");
    for (Component component : components) {
      ObjectNode node =
          processors
              .addObject()
              .put("identifier", component.id())
              .put("name", component.name())
              .put("type", component.type());
      node.putObject("position").put("x", 120.0).put("y", 640.0);
      node.putObject("bundle")
          .put("group", "com.example")
          .put("artifact", "steps-nar")
          .put("version", "1.0");
      ObjectNode properties = node.putObject("properties");
      ObjectNode descriptors = node.putObject("propertyDescriptors");
      component
          .properties()
          .forEach(
              p -> {
                properties.put(p.key(), p.value());
                descriptors
                    .putObject(p.key())
                    .put("name", p.key())
                    .put("displayName", p.key())
                    .put("identifiesControllerService", false)
                    .put("sensitive", false)
                    .put("dynamic", false);
              });
      node.put("schedulingPeriod", "0 sec")
          .put("schedulingStrategy", "TIMER_DRIVEN")
          .put("comments", "")
          .put("scheduledState", "ENABLED");
    }
    return root.toPrettyString().getBytes(UTF_8);
  }

  /** The same flow as an XML template of NiFi 1. */
  byte[] xml() {
    StringBuilder out =
        new StringBuilder(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<template>\n<name>Workload</name>\n<snippet>\n");
    String indent = "\n" + " ".repeat(12);
    for (Component component : components) {
      out.append("<processors>\n<id>")
          .append(component.id())
          .append("</id>\n<config>\n<descriptors>");
      component
          .properties()
          .forEach(
              p ->
                  out.append(
                      String.join(
                          indent,
                          "",
                          "<entry>",
                          "<key>" + p.key() + "</key>",
                          "<value>",
                          "<name>" + p.key() + "</name>",
                          "</value>",
                          "</entry>")));
      out.append("</descriptors>\n<properties>");
      component
          .properties()
          .forEach(
              p ->
                  out.append(
                      String.join(
                          indent,
                          "",
                          "<entry>",
                          "<key>" + p.key() + "</key>",
                          "<value>" + p.value() + "</value>",
                          "</entry>")));
      out.append("</properties>\n</config>\n<name>")
          .append(component.name())
          .append("</name>\n<type>")
          .append(component.type())
          .append("</type>\n</processors>\n");
    }
    return out.append("</snippet>\n</template>\n").toString().getBytes(UTF_8);
  }

  static void requireEqual(Object expected, Object actual) {
    if (!expected.equals(actual)) {
      throw new IllegalStateException("results differ: " + expected + " and " + actual);
    }
  }
}
