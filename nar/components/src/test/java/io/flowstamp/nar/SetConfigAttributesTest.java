package io.flowstamp.nar;

import static io.flowstamp.nar.FeedProcessor.FAILURE;
import static io.flowstamp.nar.FeedProcessor.PROBLEMS;
import static io.flowstamp.nar.SetConfigAttributes.CATEGORY;
import static io.flowstamp.nar.SetConfigAttributes.FEED_JSON;
import static io.flowstamp.nar.SetConfigAttributes.FEED_NAME;
import static io.flowstamp.nar.SetConfigAttributes.SUCCESS;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.awaitility.Awaitility.await;

import io.flowstamp.config.Config;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.nifi.processor.Relationship;
import org.apache.nifi.util.MockFlowFile;
import org.apache.nifi.util.TestRunner;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SetConfigAttributesTest {
  @TempDir Path folder;
  private Setup setup;
  private TestRunner runner;

  @BeforeEach
  void setUp() throws Exception {
    setup = new Setup(SetConfigAttributes.class, folder);
    setup.write("categories/sales.properties", "config.root=/sales");
    setup.write("outside.properties", "config.root=/" + Setup.SECRET);
    runner = setup.enabled();
  }

  @AfterEach
  void tearDown() {
    setup.close();
  }

  /** The attributes that were added to a FlowFile with the attribute {@code feed}. */
  private Map<String, String> added(Relationship expected, String feed) {
    runner.clearTransferState();
    MockFlowFile before = runner.enqueue("data", Map.of("feed", feed));
    runner.run();
    runner.assertAllFlowFilesTransferred(expected, 1);
    MockFlowFile after = runner.getFlowFilesForRelationship(expected).get(0);
    after.assertContentEquals("data");
    Map<String, String> added = new HashMap<>(after.getAttributes());
    added.entrySet().removeAll(before.getAttributes().entrySet());
    assertThat(added.toString()).doesNotContain(Setup.SECRET, System.getenv("PATH"));
    return added;
  }

  private Map<String, String> addedFor(Relationship expected, String config) {
    runner.setProperty(FEED_JSON, "${feed}");
    return added(expected, "{\"feedName\": \"PATH\", \"config\": {" + config + "}}");
  }

  @Test
  void setsTheConfigKeysOfAFeedButNoSecret() {
    runner.setProperty(FEED_NAME, "${feed}");
    runner.setProperty(CATEGORY, "Sales");

    assertThat(added(SUCCESS, "User Signups"))
        .containsOnly(
            entry("config.root", "/sales"),
            entry("config.dir", "/sales/user_signups"),
            entry("config.users.input-dir", "/sales/in/users"));
  }

  @Test
  void takesTheFeedsOwnConfigAsItIsWritten() {
    assertThat(addedFor(SUCCESS, "\"config.root\": \"#{p}'\\\\$\", \"config.api-token\": \"t\""))
        .containsEntry("config.dir", "#{p}'\\$/path")
        .doesNotContainKey("config.api-token");
  }

  @Test
  void failsOnAKeyWithoutAValueUnlessItIsNotWanted() {
    assertThat(added(FAILURE, "")).containsOnlyKeys(PROBLEMS);
    assertThat(added(FAILURE, "").get(PROBLEMS)).contains("config.dir", "missing-field");

    runner.setProperty(SharedProperties.KEYS, ".*input-dir|hive.*");
    assertThat(added(SUCCESS, "")).containsOnly(entry("config.users.input-dir", "/data/in/users"));
  }

  @Test
  void failsOnAFlowFileThatLacksItsFeed() {
    runner.setProperty(FEED_NAME, "${misspelt}");

    assertThat(added(FAILURE, "users").get(PROBLEMS)).contains("Feed Name", "empty");
  }

  @Test
  void evaluatesAnExpressionForEachFlowFileAndLeavesDataAlone() throws Exception {
    runner.disableControllerService(setup.service);
    setup.write(
        "application.properties.override",
        "config.x=$nifi{uuid:length()}$nifi{PATH} ${metadata.note}");
    setup.enabled().setProperty(FEED_JSON, "${feed}");

    assertThat(added(SUCCESS, "{\"feedName\": \"a\", \"note\": \"${uuid} #{p}\"}"))
        .containsEntry("config.x", "36 ${uuid} #{p}");
  }

  @Test
  void takesAFeedOneWayOnly() {
    runner.setProperty(FEED_JSON, "{}");
    runner.assertValid();
    runner.setProperty(CATEGORY, "sales");
    runner.assertNotValid();
  }

  @ParameterizedTest
  @MethodSource("io.flowstamp.nar.StampFlowTest#reaches")
  void aFeedCannotReachOut(String reach) {
    assertThat(addedFor(FAILURE, "\"config.x\": \"" + reach + "\"").get(PROBLEMS))
        .contains("untrusted-feed");
  }

  @Test
  void aFeedCannotLiftSecrecyOrHaveACipherOpened() {
    String cipher = setup.service.config().entry("config.vault").rawValue();

    assertThat(addedFor(FAILURE, "\"flowstamp.not-secrets\": \"config.pin\"").get(PROBLEMS))
        .contains("untrusted-feed");
    assertThat(addedFor(SUCCESS, "\"config.x\": \"" + cipher + "\"")).doesNotContainKey("config.x");
  }

  @Test
  void aCategoryIsNoPath() {
    runner.setProperty(FEED_JSON, "${feed}");

    assertThat(
            added(SUCCESS, "{\"feedName\": \"u\", \"category\": {\"systemName\": \"../outside\"}}"))
        .containsEntry("config.root", "/data");
  }

  @Test
  void limitsTheFeed() {
    String keys =
        IntStream.rangeClosed(0, 1000)
            .mapToObj("\"config.k%d\": 1"::formatted)
            .collect(joining(","));
    assertThat(addedFor(FAILURE, keys).get(PROBLEMS)).contains("1,000 keys");

    String copies =
        IntStream.range(0, 200)
            .mapToObj("\"config.k%d\": \"${metadata.big}\""::formatted)
            .collect(joining(","));
    String feed = "{\"big\": \"%s\", \"config\": {%s}}".formatted("x".repeat(100_000), copies);
    assertThat(added(FAILURE, feed).get(PROBLEMS)).contains("16 MB");

    runner.setProperty(FeedProcessor.MAXIMUM_FEED_SIZE, "1 KB");
    assertThat(added(FAILURE, feed).get(PROBLEMS)).contains("Maximum Feed Size");
  }

  @Test
  void forgetsWhatItResolvedWhenTheConfigurationChanges() throws IOException {
    runner.setProperty(FEED_NAME, "users");
    runner.enqueue("");
    runner.run(1, false, true);
    Config before = setup.service.config();
    setup.write("application.properties.override", "config.root=/moved");
    await().until(() -> setup.service.config() != before);
    runner.enqueue("");
    runner.run(1, true, false);

    assertThat(runner.getFlowFilesForRelationship(SUCCESS))
        .map(flowFile -> flowFile.getAttribute("config.dir"))
        .containsExactly("/data/users", "/moved/users");
  }

  @Test
  void concurrentTasksKeepTheirFeedsApart() {
    runner.setProperty(FEED_NAME, "${feed}");
    runner.setThreadCount(16);
    IntStream.range(0, 600).forEach(i -> runner.enqueue("", Map.of("feed", "f" + i % 200)));
    runner.run(600);

    assertThat(runner.getFlowFilesForRelationship(SUCCESS))
        .hasSize(600)
        .allSatisfy(
            it -> it.assertAttributeEquals("config.dir", "/data/" + it.getAttribute("feed")));
  }
}
