package io.flowstamp.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flowstamp.nifi.internal.expression.NifiExpressions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs {@code cases.json}: each case is one property of one component, and what must become of it.
 */
class SpecificationTest extends Project {
  static Stream<Named<JsonNode>> cases() throws IOException {
    return JSON.readTree(SpecificationTest.class.getResource("/cases.json").openStream())
        .valueStream()
        .map(c -> Named.of(c.get("name").asText(), c));
  }

  private static List<String> texts(JsonNode list) {
    return list.valueStream().map(JsonNode::asText).toList();
  }

  private Path flowOf(JsonNode example, String key) {
    ObjectNode root = JSON.createObjectNode();
    ObjectNode group = root.putObject("flowContents").put("name", "case");
    JsonNode given = example.path("component");
    ObjectNode component =
        group.withArray(given.has("service") ? "controllerServices" : "processors").addObject();
    component
        .put("type", given.path("type").asText(UPDATE_ATTRIBUTE))
        .put("name", given.path("name").asText("My Processor"));
    String value = example.get("value").asText();
    if (!value.equals("ABSENT")) {
      component
          .putObject("propertyDescriptors")
          .putObject(key)
          .put("displayName", example.path("displayName").asText(key))
          .put("sensitive", example.has("sensitive"));
    }
    if (!value.equals("ABSENT") && !value.equals("DECLARED")) {
      component.putObject("properties").set(key, example.get("value"));
    }
    if (example.has("others")) {
      group
          .withArray("processors")
          .addObject()
          .put("type", UPDATE_ATTRIBUTE)
          .put("name", "Setter")
          .set("properties", example.get("others"));
    }
    return file("flow.json", root.toPrettyString());
  }

  @ParameterizedTest
  @MethodSource("cases")
  void holds(JsonNode example) throws IOException {
    String key = example.path("key").asText("value");
    Path out = dir.resolve("out.json");
    List<Object> args = new ArrayList<>(texts(example.path("flags")));
    if (example.has("feed")) {
      args.add("-f=" + file("feed.json", example.get("feed").toString()));
    }
    Path config = file("app.properties", texts(example.path("config")).toArray(String[]::new));

    Run run =
        Run.of("resolve", flowOf(example, key), "-c", config, "-o", out, "--runtime", "keep", args);

    String written = Files.exists(out) ? Files.readString(out) : "";
    assertThat(run + written)
        .doesNotContain(example.path("never").asText("\tat "))
        .contains(example.path("says").asText());
    assertThat(run.status()).as(run.err()).isEqualTo(example.has("error") ? 1 : 0);
    if (example.has("error")) {
      assertThat(out).doesNotExist();
      assertThat(run.err()).contains(texts(example.get("error")));
      return;
    }
    String value = JSON.readTree(written).findPath("properties").path(key).textValue();
    if (example.has("holds")) {
      assertThat(value).contains(example.get("holds").asText());
    } else if (example.has("atRunTime")) {
      Map<String, String> attributes = new HashMap<>();
      example
          .path("attributes")
          .properties()
          .forEach(a -> attributes.put(a.getKey(), a.getValue().asText()));
      assertThat(NifiExpressions.run(value, true, attributes, Map.of()))
          .isEqualTo(example.get("atRunTime").asText());
    } else {
      assertThat(value).isEqualTo(example.get("expect").textValue());
    }
  }
}
