package io.flowstamp.feeds;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowstamp.config.Config;
import io.flowstamp.internal.tree.Json;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.metadata.Feed;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.resolve.Change;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rules, feed entries and secrets keep working across NiFi's renames. */
class FormerNamesTest {
  private static final String HTTP = "org.apache.nifi.processors.standard.InvokeHTTP";
  private static final String SQL = "org.apache.nifi.processors.standard.ExecuteSQL";

  @ParameterizedTest
  @CsvSource({
    "1.23.0, SQL select query, nifi.executesql.sql_query",
    "1.23.0, SQL select query, nifi.executesql.+SQL Query",
    "1.23.0, SQL select query, nifi.all_processors.sql_query",
    "2.11.0, SQL Query, nifi.executesql.sql_select_query",
    "2.11.0, SQL Query, nifi.executesql.+SQL select query",
    "2.3.0, esql-max-rows, nifi.executesql.max_rows_per_flowfile",
    "2.11.0, Max Rows Per FlowFile, nifi.executesql.esql-max-rows"
  })
  void aRuleByAnyNameSetsTheKeyThatTheFlowHolds(String release, String key, String rule) {
    StampedFlow stamped = compile(builder(rule, "7"), SQL, release, Map.of(key, "1")).stamp();
    assertThat(stamped.problems()).isEmpty();
    assertThat(stamped.changes()).extracting(Change::key).containsExactly(key);
  }

  @ParameterizedTest
  @CsvSource({"1.23.0, Remote URL", "2.3.0, HTTP URL"})
  void aPropertyThatTheFlowOmitsGetsTheKeyOfItsNifi(String release, String key) {
    for (String rule : List.of("nifi.invokehttp.http_url", "nifi.invokehttp.remote_url")) {
      assertThat(compile(builder(rule, "u"), HTTP, release, Map.of()).stamp().changes())
          .extracting(Change::key)
          .containsExactly(key);
    }
  }

  @ParameterizedTest
  @CsvSource({"nifi.invokehttp.htp_url, http_url", "nifi.invokehttp.remote_ulr, remote_url"})
  void aSlipFromAPropertyThatTheFlowOmitsIsAnError(String rule, String meant) {
    assertThat(compile(builder(rule, "u"), HTTP, "1.23.0", Map.of()).stamp().problems())
        .singleElement()
        .matches(Problem::isError)
        .matches(it -> it.message().contains("did you mean " + meant));
  }

  @Test
  void aFeedEntryMayUseTheNewName() {
    Feed feed =
        Feed.of(
            Map.of(
                "feedName",
                "f",
                "properties",
                List.of(Map.of("processorName", "P", "key", "HTTP URL", "value", "u"))));
    assertThat(
            compile(builder("a", "b"), HTTP, "1.23.0", Map.of("Remote URL", "dev"))
                .stamp(feed)
                .changes())
        .extracting(Change::key)
        .containsExactly("Remote URL");
  }

  @Test
  void aSecretIsOneUnderItsFormerName() {
    String type = "org.apache.nifi.processors.azure.eventhub.ConsumeAzureEventHub";
    Map<String, String> held = Map.of("event-hub-shared-access-policy-primary-key", "${config.k}");
    assertThat(compile(builder("config.k", "hush"), type, "1.23.0", held).stamp().changes())
        .singleElement()
        .matches(Change::isWithheld);
  }

  @Test
  void nothingIsAddedBesideAKeyThatNothingExplains() {
    String manifest =
        """
        {"bundles": [{"componentManifest": {"processors": [{"type": "a.Own", "propertyDescriptors": {"Path": {"name": "Path"}}}]}}]}""";
    FeedTemplate.Builder builder =
        builder("nifi.own.path", "/b")
            .descriptors(Descriptors.parse("m", manifest.getBytes(UTF_8)));
    assertThat(compile(builder, "a.Own", "2.3.0", Map.of("old-folder", "/a")).stamp().problems())
        .singleElement()
        .matches(Problem::isError)
        .asString()
        .contains("old-folder");
    assertThat(compile(builder, "a.Own", "2.3.0", Map.of()).stamp().problems()).isEmpty();
  }

  @Test
  void whatConvertingLosesIsAnErrorUntilARuleReplacesIt() {
    Map<String, String> held = Map.of("Remote URL", "/${now():format('yyyy-u')}");
    assertThat(compile(builder("a", "b").toJson(true), HTTP, "1.23.0", held).stamp().problems())
        .singleElement()
        .matches(problem -> problem.isError() && problem.kind() == Kind.NOT_CARRIED_OVER);
    assertThat(
            compile(builder("nifi.invokehttp.http_url", "/").toJson(true), HTTP, "1.23.0", held)
                .stamp()
                .problems())
        .isEmpty();
  }

  @Test
  void aValueThatWouldBecomeAHeaderIsRefusedWhoeverSetsIt() {
    Map<String, String> held = Map.of("Proxy Host", "proxy");
    for (String rule : List.of("a", "nifi.invokehttp.proxy_host")) {
      assertThat(compile(builder(rule, "b").toJson(true), HTTP, "1.23.0", held).stamp().problems())
          .singleElement()
          .matches(Problem::isError)
          .asString()
          .contains("Proxy Host", "dynamic property");
    }
    assertThat(
            compile(builder("nifi.invokehttp.proxy_host", "").toJson(true), HTTP, "1.23.0", held)
                .stamp()
                .problems())
        .isEmpty();
    assertThat(compile(builder("a", "b"), HTTP, "1.23.0", held).stamp().problems()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"1.23.0, false, 4", "1.23.0, true, 4", "2.3.0, false, 1970"})
  void aDesignTimeDateKeepsTheMeaningOfItsFlow(String release, boolean toJson, String expected) {
    Map<String, String> held = Map.of("X-Day", "${config.t:format('u','UTC')}");
    assertThat(
            compile(builder("config.t", "0").toJson(toJson), HTTP, release, held).stamp().changes())
        .extracting(Change::after)
        .containsExactly(expected);
  }

  private static FeedTemplate.Builder builder(String key, String value) {
    return FeedTemplate.builder(Config.of(Map.of(key, value)));
  }

  private static FeedTemplate compile(
      FeedTemplate.Builder builder, String type, String release, Map<String, String> properties) {
    Map<String, String> bundle =
        Map.of("group", "org.apache.nifi", "artifact", "nifi-standard-nar", "version", release);
    Map<String, Object> processor =
        Map.of(
            "identifier",
            "p",
            "name",
            "P",
            "type",
            type,
            "bundle",
            bundle,
            "properties",
            properties);
    Tree flow =
        Tree.of(Map.of("flowContents", Map.of("name", "F", "processors", List.of(processor))));
    return builder.compile("f.json", Json.write(flow).getBytes(UTF_8));
  }
}
