package io.flowstamp.feeds;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flowstamp.config.Config;
import io.flowstamp.feeds.FeedTemplate.Deferral;
import io.flowstamp.metadata.Feed;
import io.flowstamp.nifi.internal.expression.NifiExpressions;
import io.flowstamp.resolve.Option;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs {@code cases.json}: each case is one property of one component, and what must become of it
 * when deferred keys are kept. The same holds when they become parameters, as they do by default,
 * but for what {@code byDefault} says.
 */
class SpecificationTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String UPDATE_ATTRIBUTE =
      "org.apache.nifi.processors.attributes.UpdateAttribute";

  @TempDir Path dir;

  static Stream<Arguments> cases() throws IOException {
    return JSON.readTree(SpecificationTest.class.getResource("/cases.json").openStream())
        .valueStream()
        .map(example -> Named.of(example.get("name").asText(), example))
        .flatMap(
            named ->
                Stream.of(Deferral.KEEP, Deferral.PARAMETERS)
                    .map(mode -> Arguments.of(named, mode)));
  }

  private static List<String> texts(JsonNode list) {
    return list.valueStream().map(JsonNode::asText).toList();
  }

  private static byte[] flowOf(JsonNode example, String key) {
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
    return root.toPrettyString().getBytes(UTF_8);
  }

  private FeedTemplate.Builder builderOf(JsonNode example) throws IOException {
    List<String> flags = texts(example.path("flags"));
    Config.Builder config = Config.builder().environment(name -> null);
    config.file(Files.write(dir.resolve("app.properties"), texts(example.path("config"))));
    if (flags.contains("--set")) {
      String[] pair = flags.get(flags.indexOf("--set") + 1).split("=", 2);
      config.set(pair[0], pair[1]);
    }
    return FeedTemplate.builder(config.build())
        .withSecrets(flags.contains("--with-secrets"))
        .with(
            Stream.of(Option.values())
                .filter(option -> flags.contains("--" + option.name().toLowerCase(Locale.ROOT)))
                .toArray(Option[]::new));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void holds(JsonNode example, Deferral mode) throws IOException {
    String key = example.path("key").asText("value");
    JsonNode wanted =
        mode == Deferral.PARAMETERS && example.has("byDefault")
            ? example.get("byDefault")
            : example;
    FeedTemplate template =
        builderOf(example).deferral(mode).compile("flow.json", flowOf(example, key));

    StampedFlow flow =
        example.has("feed")
            ? template.stamp(
                Feed.fromJson("feed.json", JSON.writeValueAsBytes(example.get("feed"))))
            : template.stamp();

    String said = flow.problems().toString();
    String written = flow.failed() ? "" : new String(flow.bytes(), UTF_8);
    assertThat(said).contains(example.path("says").asText()).doesNotContainPattern(" --?[a-z]");
    if (example.has("never")) {
      assertThat(said + flow.changes() + written).doesNotContain(example.get("never").asText());
    }
    assertThat(flow.failed()).as(said).isEqualTo(wanted.has("error"));
    if (wanted.has("error")) {
      // The command line adds the words that name its options.
      assertThat(texts(wanted.get("error")))
          .allMatch(word -> word.startsWith("--") || said.contains(word), said);
      return;
    }
    String value = JSON.readTree(written).findPath("properties").path(key).textValue();
    if (wanted.has("holds")) {
      assertThat(value).contains(wanted.get("holds").asText());
    } else if (wanted.has("atRunTime")) {
      Map<String, String> attributes = new HashMap<>();
      example
          .path("attributes")
          .properties()
          .forEach(a -> attributes.put(a.getKey(), a.getValue().asText()));
      assertThat(NifiExpressions.run(value, true, attributes, Map.of()))
          .isEqualTo(wanted.get("atRunTime").asText());
    } else {
      assertThat(value).isEqualTo(wanted.get("expect").textValue());
    }
  }
}
