package io.flowstamp.feeds;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.flowstamp.config.Config;
import io.flowstamp.feeds.internal.kylo.SharedLink;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import io.flowstamp.resolve.Change;
import io.flowstamp.resolve.Resolver;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;

class KyloArchiveTest {
  private static final String FLOW =
      """
      <template><name>Ingest</name><snippet><processors><id>1</id><name>Fetch</name><type>a.Fetch</type><config>
        <schedulingPeriod>0 sec</schedulingPeriod><schedulingStrategy>TIMER_DRIVEN</schedulingStrategy><properties>
        <entry><key>Table</key><value>stale</value></entry>
        <entry><key>Mode</key><value>old</value></entry>
        <entry><key>Topic</key><value>old</value></entry>
        <entry><key>Password</key></entry><entry><key>Pool</key><value>id-here</value></entry>
      </properties></config></processors></snippet></template>
      """;
  private static final String REGISTRATION =
      """
      {"reusableTemplateConnections": [{"feedOutputPortName": "out", "reusableTemplateInputPortName": "in"}], "properties": [
        {"processorName": "FETCH", "processorType": "false", "key": "table", "value": "${metadata.systemFeedName}"},
        {"processorName": "Fetch", "key": "Mode", "value": "registered"},
        {"processorName": "Fetch", "key": "Topic", "value": null, "propertyDescriptor": {"required": true}},
        {"processorName": "Fetch", "key": "Pool", "value": "id-there", "propertyDescriptor": {"identifiesControllerService": "a.Pool"}},
        {"processorName": "Fetch", "key": "Password", "value": "{cipher}00ff"},
        {"processorName": "Gone", "key": "Any", "value": "1"}]}
      """;
  private static final String FEED =
      """
      {"feedName": "Users", "schedule": {"schedulingStrategy": "CRON_DRIVEN", "schedulingPeriod": "0 0 12 ? * 2 *"},
       "properties": [{"processorName": "Fetch", "key": "Table", "value": "old_name", "userEditable": false}]}
      """;
  private static final FeedTemplate.Builder BUILDER =
      FeedTemplate.builder(Config.of(Map.of("nifi.fetch.mode", "rule")));

  private static byte[] archive() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Map<String, String> entries =
        Map.of(
            "x/nifiTemplate.xml",
            FLOW,
            "x/template.json",
            REGISTRATION,
            "x/feed.json",
            FEED,
            "x/nifiConnectingReusableTemplate_0.xml",
            FLOW.replace("stale", "${metadata.table}"));
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (Map.Entry<String, String> entry : new TreeMap<>(entries).entrySet()) {
        zip.putNextEntry(new ZipEntry(entry.getKey()));
        zip.write(entry.getValue().getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }

  @Test
  void appliesRegisteredValuesAndTheArchivesFeed() throws IOException {
    FeedTemplate template = BUILDER.compile("a.zip", archive());
    StampedFlow flow = template.stamp(template.feed().orElseThrow());

    assertThat(flow.changes())
        .extracting(Change::key, Change::after)
        .containsExactlyInAnyOrder(
            tuple("Table", "users"),
            tuple("Mode", "registered"),
            tuple("Topic", null),
            tuple("@scheduling_strategy", "CRON_DRIVEN"),
            tuple("@run_schedule", "0 0 12 ? * 2 *"));
    assertThat(flow.problems())
        .extracting(Problem::kind, Problem::severity)
        .containsExactly(
            tuple(Kind.REQUIRED_UNSET, Severity.WARNING),
            tuple(Kind.SECRET_WITHHELD, Severity.NOTE));
    assertThat(template.links()).containsExactly(new SharedLink("out", "in"));
    assertThat(template.sharedFlows().get(0).resolution().orThrow().changes())
        .extracting(Change::after)
        .containsExactly("rule");
  }

  @Test
  void theFeedsQuartzScheduleBecomesNifi2s() throws IOException {
    FeedTemplate template = BUILDER.toJson(true).compile("a.zip", archive());

    assertThat(new String(template.stamp(template.feed().orElseThrow()).bytes(), UTF_8))
        .containsPattern("\"schedulingPeriod\" ?: \"0 0 12 [?*] \\* (1|MON)\"");
  }

  @Test
  void refusesAnArchiveThatIsCutShort() throws IOException {
    byte[] whole = archive();

    for (int length : new int[] {40, whole.length / 2, whole.length - 30}) {
      assertThatThrownBy(() -> BUILDER.compile("a.zip", Arrays.copyOf(whole, length)))
          .hasMessageContainingAll("a.zip", "malformed-input");
    }
  }

  @Test
  void opensAValueThatWasEncryptedForKylo() {
    // AES-256-CBC with a key from PBKDF2-HMAC-SHA1(key, 0xdeadbeef, 1024), made with OpenSSL.
    Config.Builder config =
        Config.builder()
            .set(
                "config.db",
                "{cipher}000102030405060708090a0b0c0d0e0f4258608fd76ecccc0fa15415f07dcb37");
    Resolver right =
        FeedTemplate.builder(config.environment(Map.of("ENCRYPT_KEY", "key")::get).build())
            .resolver();
    Resolver wrong =
        FeedTemplate.builder(config.environment(Map.of("ENCRYPT_KEY", "other")::get).build())
            .resolver();

    assertThat(right.resolve("${config.db}")).isEqualTo("hadoop");
    assertThat(right.explain("${config.db}", Feed.of(Map.of())).shownAfter()).isEqualTo("********");
    assertThatThrownBy(() -> wrong.resolve("${config.db}"))
        .hasMessageContaining("ENCRYPT_KEY does not open it");
  }
}
