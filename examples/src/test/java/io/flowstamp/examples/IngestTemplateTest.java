package io.flowstamp.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.Kind;
import io.flowstamp.resolve.Source.Rank;
import io.flowstamp.testkit.FlowUnderTest;
import io.flowstamp.testkit.TemplateKit;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.RegisterExtension;

class IngestTemplateTest {
  @RegisterExtension
  static final TemplateKit INGEST =
      TemplateKit.of("ingest/ingest.json")
          .config("ingest/application.properties")
          .feeds("ingest/feeds")
          .environment("AUDIT_DB_PASSWORD", "only-for-this-test");

  @TestFactory
  Stream<DynamicTest> everyFeedIsReadyToDeploy() {
    return INGEST.forEachFeed(
        List.of("dev", "prod"),
        flow ->
            assertThat(flow)
                .hasNoProblems()
                .hasNoUnresolvedPlaceholders()
                .leaksNoSecrets()
                .matchesGoldenFileIn("src/test/resources/golden"));
  }

  @Test
  void productionArchivesUnderData() {
    assertThat(INGEST.stamp("sales.orders", "prod"))
        .property("Archive", "Directory")
        .hasValue("/data/archive/sales/orders")
        .comesFrom("application-prod.properties");
  }

  @Test
  void feedBeatsTheRuleForAllProcessors() {
    assertThat(INGEST.stamp("sales.orders"))
        .property("Pick up files", "Batch Size")
        .hasValue("500")
        .comesFrom(Rank.FEED);
  }

  @Test
  void nifiNamesFilesAfterTheFeed() {
    FlowUnderTest users = INGEST.stamp("web_site.users", "prod");
    assertThat(users)
        .property("Tag", "filename")
        .evaluatesTo("users-may.csv", Map.of("filename", "may.csv"));
    assertThat(users)
        .property("Pick up files", "Input Directory")
        .hasValue("#{config.users.input-dir}")
        .evaluatesTo("/data/in/users");
  }

  @Test
  void unknownTierIsRefused() {
    Feed feed = Feed.of(Map.of("feedName", "Orders", "category", "Sales", "tier", "silver"));
    assertThat(INGEST.stamp(feed)).hasProblem(Kind.MISSING_KEY, "config.retention.silver");
  }
}
