package io.flowstamp.feeds;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.flowstamp.config.Config;
import io.flowstamp.metadata.Feed;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.nifi.internal.document.Flow;
import io.flowstamp.nifi.internal.expression.NifiExpressions;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Problem;
import io.flowstamp.resolve.Change;
import io.flowstamp.resolve.Resolver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/**
 * Only Flowstamp's own errors may come out of its parsers and splicers. A plain run replays the
 * inputs in the resources, which are seeds and past findings; {@code JAZZER_FUZZ=1} searches for
 * more.
 */
class ParserFuzzTest {
  private static final Config CONFIG =
      Config.builder()
          .environment(name -> null)
          .values(
              "fuzz",
              Map.of(
                  "config.a",
                  "A'\"",
                  "config.b",
                  "$nifi{f}${metadata.x}#{p}",
                  "k",
                  "a",
                  "nifi.all_processors.+n",
                  "<\"&",
                  "nifi.all_processors.@enabled",
                  "false"))
          .build();
  private static final Feed FEED =
      Feed.of(Map.of("feedName", "f", "x", "x", "list", List.of(1, Map.of("a", "$"))));
  private static final byte[] FLOW =
      "{\"flowContents\": {\"processors\": [{\"name\": \"p\", \"type\": \"T\", \"properties\": {\"k\": \"${config.a}$${k:-}${metadata.x:-}\"}}]}}"
          .getBytes(UTF_8);

  @TempDir static Path dir;

  private static void readsBack(StampedFlow flow) {
    if (!flow.failed()) {
      assertThat(Flow.parse("out", flow.bytes(), Descriptors.none()).components().size())
          .isGreaterThanOrEqualTo(flow.template().components().size());
    }
  }

  private static void orRefused(Runnable work) {
    try {
      work.run();
    } catch (FlowstampException refusal) {
      assertThat(refusal.problems()).isNotEmpty();
    }
  }

  @FuzzTest(maxDuration = "1m")
  void placeholders(byte[] data) {
    String text = new String(data, UTF_8);
    Config config =
        Config.builder()
            .environment(name -> null)
            .set("config.a", "A'")
            .set("config.b", "${metadata.x}")
            .set("config.t", text)
            .build();
    Resolver resolver = FeedTemplate.builder(config).resolver();
    for (String template : List.of(text, "${config.t}", "${f:append('$${config.t}')}")) {
      Change change = resolver.explain(template, FEED);
      if (change.problems().stream().anyMatch(Problem::isError)) {
        assertThatThrownBy(() -> resolver.resolve(template, FEED))
            .isInstanceOf(FlowstampException.class);
      } else {
        assertThat(resolver.resolve(template, FEED)).isEqualTo(change.after());
      }
    }
    // As a feed's field the same text is data, which NiFi must read back wherever it stands.
    Feed holder = Feed.of(Map.of("x", text));
    for (String template : List.of("${f}${metadata.x}", "${f:append('${metadata.x}')}")) {
      String written = resolver.resolve(template, holder);
      assertThat(NifiExpressions.run(written, true, Map.of("f", "F"), Map.of()))
          .isEqualTo("F" + text);
    }
  }

  @FuzzTest(maxDuration = "1m")
  void flows(byte[] data) {
    FeedTemplate template;
    try {
      template = FeedTemplate.builder(CONFIG).compile("fuzz", data);
    } catch (FlowstampException refusal) {
      return;
    }
    readsBack(template.stamp(FEED));
    orRefused(() -> FeedTemplate.builder(CONFIG).toJson(true).compile("fuzz", data).stamp(FEED));
  }

  @FuzzTest(maxDuration = "1m")
  void configurations(byte[] data) throws IOException {
    for (String name : List.of("c.properties", "c.yaml")) {
      Path file = Files.write(dir.resolve(name), data);
      orRefused(
          () ->
              readsBack(
                  FeedTemplate.builder(Config.builder().file(file).environment(key -> null).build())
                      .compile("f", FLOW)
                      .stamp(FEED)));
    }
  }

  @FuzzTest(maxDuration = "1m")
  void feedLists(byte[] data) throws IOException {
    FeedTemplate template = FeedTemplate.builder(CONFIG).compile("f", FLOW);
    for (String name : List.of("f.csv", "f.yaml", "f.json")) {
      try (Stream<FeedEntry> entries =
          FeedList.of(List.of(Files.write(dir.resolve(name), data))).stream()) {
        entries
            .filter(entry -> entry.problems().isEmpty())
            .forEach(entry -> readsBack(template.stamp(entry.feed())));
      }
    }
  }
}
