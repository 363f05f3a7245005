package io.flowstamp.benchmarks;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.flowstamp.adopt.Extraction;
import io.flowstamp.adopt.Extractor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.IntUnaryOperator;

/** Times extracting a project from 500 copies of 20 processors, beside only reading their file. */
public final class ManyCopies {
  private static final int COPIES = 500;
  private static final int PROCESSORS = 20;
  private static final int PROPERTIES = 10;
  private static final int WARM_UPS = 3;
  private static final int RUNS = 7;
  private static final ObjectMapper JSON = new ObjectMapper();

  private ManyCopies() {}

  /** Prints the medians, and their ratio. Extracting includes the reading. */
  public static void main(String[] args) throws IOException {
    Path scratch = Files.createTempDirectory("flowstamp");
    try {
      compare("a chain", scratch.resolve("chain"), i -> i - 1);
      compare("a star of equal branches", scratch.resolve("star"), i -> 0);
    } finally {
      MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private static void compare(String shape, Path folder, IntUnaryOperator source)
      throws IOException {
    Path file = Files.createDirectories(folder).resolve("canvas.json");
    ObjectNode canvas = JSON.createObjectNode();
    ArrayNode groups =
        canvas.putObject("flowContents").put("name", "Canvas").putArray("processGroups");
    for (int copy = 0; copy < COPIES; copy++) {
      groups.add(copy("table_" + Integer.toString(copy + 500, 36) + "x", copy, source));
    }
    JSON.writeValue(file.toFile(), canvas);
    canvas.removeAll();
    groups.removeAll();
    double[] reading = new double[RUNS];
    double[] extracting = new double[RUNS];
    for (int run = -WARM_UPS; run < RUNS; run++) {
      System.gc();
      long start = System.nanoTime();
      Extractor read = Extractor.of(List.of(file));
      long middle = System.nanoTime();
      Extraction project =
          read.groups(List.of("Load *")).extractTo(folder.resolve("project" + run));
      long end = System.nanoTime();
      if (project.templates().size() != 1) {
        throw new IllegalStateException("expected one template: " + project);
      }
      reading[Math.max(run, 0)] = (middle - start) / 1e6;
      extracting[Math.max(run, 0)] = (end - start) / 1e6;
    }
    System.out.printf(
        Locale.ROOT,
        "%d copies of %d processors in %s, %d MB: reading %.0f ms, extracting %.0f ms, %.1f times%n",
        COPIES,
        PROCESSORS,
        shape,
        Files.size(file) >> 20,
        median(reading),
        median(extracting),
        median(extracting) / median(reading));
  }

  private static double median(double[] times) {
    return Arrays.stream(times).sorted().toArray()[times.length / 2];
  }

  private static ObjectNode copy(String table, int number, IntUnaryOperator source) {
    ObjectNode group = part("Load " + table, "PROCESS_GROUP");
    ArrayNode processors = group.putArray("processors");
    for (int i = 0; i < PROCESSORS; i++) {
      ObjectNode processor = part(i % 5 == 0 ? "Step for " + table : "Step", "PROCESSOR");
      processor.put("type", "org.apache.nifi.processors.standard.PutFile");
      processor
          .putObject("bundle")
          .put("group", "org.apache.nifi")
          .put("artifact", "nifi-standard-nar")
          .put("version", "2.3.0");
      processor
          .put("schedulingPeriod", i == 0 ? number % 7 + " min" : "0 sec")
          .put("schedulingStrategy", "TIMER_DRIVEN");
      processor
          .put("executionNode", "ALL")
          .put("penaltyDuration", "30 sec")
          .put("yieldDuration", "1 sec");
      processor
          .put("bulletinLevel", "WARN")
          .put("concurrentlySchedulableTaskCount", 1)
          .put("scheduledState", "ENABLED");
      for (int n = 0; n < PROPERTIES; n++) {
        String key = "Property " + n;
        String value =
            n > 0
                ? "value " + n
                : i == 1
                    ? "SELECT id, c" + number + " FROM " + table + " WHERE day = '${day}'"
                    : "/data/" + table + "/${uuid}";
        processor.withObjectProperty("properties").put(key, value);
        processor
            .withObjectProperty("propertyDescriptors")
            .putObject(key)
            .put("name", key)
            .put("displayName", key)
            .put("identifiesControllerService", false)
            .put("sensitive", false)
            .put("dynamic", false);
      }
      processors.add(processor);
      if (i > 0) {
        ObjectNode connection = part("", "CONNECTION").put("backPressureObjectThreshold", 10_000);
        connection.put("backPressureDataSizeThreshold", "1 GB").put("flowFileExpiration", "0 sec");
        connection
            .putObject("source")
            .put("type", "PROCESSOR")
            .set("id", processors.get(source.applyAsInt(i)).get("identifier"));
        connection
            .putObject("destination")
            .put("type", "PROCESSOR")
            .set("id", processor.get("identifier"));
        connection.putArray("selectedRelationships").add("success");
        group.withArrayProperty("connections").add(connection);
      }
    }
    return group;
  }

  private static ObjectNode part(String name, String type) {
    ObjectNode part = JSON.createObjectNode().put("identifier", UUID.randomUUID().toString());
    part.put("name", name).put("componentType", type).putObject("position").put("x", 0).put("y", 0);
    return part;
  }
}
