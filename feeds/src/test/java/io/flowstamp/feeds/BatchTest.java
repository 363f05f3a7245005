package io.flowstamp.feeds;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.flowstamp.config.Config;
import io.flowstamp.feeds.Batch.Outcome;
import io.flowstamp.feeds.Batch.Status;
import io.flowstamp.feeds.internal.report.VariableFile;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BatchTest {
  private static final byte[] FLOW =
      """
      {"flowContents": {"name": "f", "processors": [{"name": "p", "type": "T", "properties": {
        "a": "${metadata.x}/${config.a}", "b": "${metadata.feedName:toUpper()}", "c": "$${config.a}", "Password": "${config.password}"}}]}}
      """
          .getBytes(UTF_8);
  private static final FeedTemplate.Builder BUILDER =
      FeedTemplate.builder(
          Config.of(Map.of("config.a", "A${metadata.x}", "config.password", "pw")));
  private static final FeedTemplate TEMPLATE = BUILDER.compile("f.json", FLOW);

  @TempDir Path dir;

  private List<Outcome> write(List<Path> inputs, Stream<Map<String, String>> feeds) {
    List<Outcome> outcomes = new ArrayList<>();
    new Batch(TEMPLATE, dir, inputs).write(feeds.map(Feed::of).map(FeedEntry::of), outcomes::add);
    return outcomes;
  }

  @Test
  void aFailedFeedKeepsItsFileAndAnUnchangedOneIsLeftAlone() throws IOException {
    write(List.of(), Stream.of("a", "b", "c").map(name -> Map.of("feedName", name, "x", "old")));
    Files.setLastModifiedTime(dir.resolve("a.json"), FileTime.fromMillis(0));

    assertThat(
            write(
                List.of(),
                Stream.of(
                    Map.of("feedName", "a", "x", "old"),
                    Map.of("feedName", "b"),
                    Map.of("feedName", "c", "x", "new"))))
        .extracting(Outcome::status)
        .containsExactly(Status.UNCHANGED, Status.FAILED, Status.WRITTEN);
    assertThat(Files.getLastModifiedTime(dir.resolve("a.json")).toMillis()).isZero();
    assertThat(dir.resolve("b.json")).content().contains("old/Aold");
    assertThat(dir.resolve("c.json")).content().contains("new/Anew");
  }

  @Test
  void refusesNamesThatClashLeaveTheFolderOrHitAnInput() throws IOException {
    Path input = Files.writeString(dir.resolve("input.json"), "mine");
    List<Outcome> outcomes =
        write(
            List.of(input),
            Stream.of("a", "A", "../up", "", "input")
                .map(name -> Map.of("systemFeedName", name, "x", "1")));

    assertThat(
            outcomes.stream()
                .flatMap(o -> o.problems().stream())
                .filter(Problem::isError)
                .map(Problem::kind))
        .containsExactly(
            Kind.DUPLICATE_FEED, Kind.UNUSABLE_NAME, Kind.UNUSABLE_NAME, Kind.UNWRITABLE_OUTPUT);
    assertThat(dir.toFile().list()).containsExactlyInAnyOrder("a.json", "input.json");
    assertThat(input).hasContent("mine");
  }

  @Test
  void reportsInTheOrderOfTheList() {
    List<String> names = IntStream.range(0, 500).mapToObj(i -> "f" + i).toList();

    assertThat(write(List.of(), names.stream().map(name -> Map.of("feedName", name, "x", "1"))))
        .extracting(Outcome::name)
        .isEqualTo(names);
  }

  @Test
  void aFileWithASecretIsTheOwnersAlone() throws IOException {
    assumeTrue(dir.getFileSystem().supportedFileAttributeViews().contains("posix"));
    Feed feed = Feed.of(Map.of("feedName", "a", "x", "1"));
    Path file = dir.resolve("a.json");
    TEMPLATE.stamp(feed).writeTo(file);
    assertThat(file).content().contains("\"Password\": null");

    BUILDER.withSecrets(true).compile("f.json", FLOW).stamp(feed).writeTo(file);

    assertThat(file).content().contains("\"Password\": \"pw\"");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
  }

  @Test
  void twoFeedsCannotGiveOneVariableTwoValues() {
    FeedTemplate template =
        BUILDER.deferral(FeedTemplate.Deferral.VARIABLES).compile("f.json", FLOW);
    VariableFile variables = new VariableFile();
    variables.add(template.stamp(Feed.of(Map.of("feedName", "a", "x", "é:"))));
    variables.writeTo(dir.resolve("v.properties"));
    variables.add(template.stamp(Feed.of(Map.of("feedName", "b", "x", "2"))));

    assertThatThrownBy(() -> variables.writeTo(dir.resolve("v.properties")))
        .hasMessageContaining("config.a has another value in a");
    assertThat(dir.resolve("v.properties")).hasContent("config.a=A\\u00E9\\:");
  }

  @Test
  void sixteenThreadsGiveTheBytesOfOne() throws Exception {
    List<Feed> feeds =
        IntStream.range(0, 300)
            .mapToObj(
                i ->
                    Feed.of(
                        Map.of(
                            "feedName",
                            "f" + i,
                            "x",
                            i % 3 == 0 ? "'" + i : i,
                            "config",
                            i % 5 == 0 ? Map.of("config.a", i) : Map.of())))
            .toList();
    List<String> expected =
        TEMPLATE.stamp(feeds.stream()).map(flow -> new String(flow.bytes(), UTF_8)).toList();
    FeedTemplate fresh = BUILDER.compile("f.json", FLOW);
    Callable<List<String>> task =
        () -> fresh.stamp(feeds.stream()).map(flow -> new String(flow.bytes(), UTF_8)).toList();
    ExecutorService pool = Executors.newFixedThreadPool(16);
    try {
      for (Future<List<String>> result : pool.invokeAll(Collections.nCopies(16, task))) {
        assertThat(result.get()).isEqualTo(expected);
      }
    } finally {
      pool.shutdownNow();
    }
  }

  @Test
  void aDeferredValueCountsWhereTheTextStaysTheSame() throws IOException {
    assumeTrue(dir.getFileSystem().supportedFileAttributeViews().contains("posix"));
    String flow =
        "{\"flowContents\": {\"name\": \"f\", \"processors\": [{\"name\": \"p\", \"type\": \"T\", \"properties\": {\"Password\": \"#{config.password}\"}}]}}";
    FeedTemplate.Builder builder =
        FeedTemplate.builder(
                Config.of(
                    Map.of("config.password", "pw", "nifi.t.password", "$${config.password}")))
            .withSecrets(true);
    Path file = dir.resolve("a.json");

    builder.compile("f.json", flow.getBytes(UTF_8)).stamp().writeTo(file);

    assertThat(file).content().contains("\"pw\"");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
  }
}
