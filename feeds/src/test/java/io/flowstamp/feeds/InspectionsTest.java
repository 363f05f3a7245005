package io.flowstamp.feeds;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowstamp.config.Config;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.resolve.Option;
import io.flowstamp.resolve.Resolver;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InspectionsTest {
  private static final String FLOW =
      """
      {"flowContents": {"name": "f", "parameterContextName": "Own", "processors": [
        {"name": "Tag", "type": "a.UpdateAttribute", "properties": {"k": "%s", "config.set": "1"},
         "schedulingStrategy": "TIMER_DRIVEN", "schedulingPeriod": "1 sec"}]},
       "parameterContexts": {
        "Own": {"name": "Own", "inheritedParameterContexts": ["Base"], "parameters": [{"name": "dir", "value": "/a"}]},
        "Base": {"name": "Base", "parameters": [{"name": "pw", "sensitive": true}]},
        "Other": {"name": "Other", "parameters": [{"name": "far", "value": "1"}]}}}
      """;
  private static final FeedTemplate.Builder BUILDER =
      FeedTemplate.builder(Config.of(Map.of("config.a", "A")));

  private static FeedTemplate compile(FeedTemplate.Builder builder, String value) {
    return builder.compile("f.json", FLOW.formatted(value).getBytes(UTF_8));
  }

  private static String found(FeedTemplate template, Map<String, ?> feed) {
    return String.join(
        ", ",
        template.stamp(Feed.of(feed)).problems().stream()
            .map(p -> p.severity() + " " + p.kind())
            .toList());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "${a b}|warning invalid-expression",
        "${config.a}${a:nope()}|error invalid-expression",
        "${metadata.feedName}${a:nope()}|error invalid-expression",
        "#{dri}|warning unknown-parameter",
        "#{far}|warning unknown-parameter",
        "#{${metadata.feedName}}|warning unknown-parameter",
        "#{dir} #{pw} ##{no} ${a:append('#{no}')} $${config.a}|``",
        "${metdata.feedName}|error empty-at-run-time",
        "${a:append(${cnofig.a})}|error empty-at-run-time",
        "${configs.b}|note empty-at-run-time",
        "${http.method} ${mime.type}|``"
      })
  void stampingFindsWhatNifiWouldRefuseOrMisread(String value, String findings) {
    assertThat(found(compile(BUILDER, value), Map.of("feedName", "u"))).isEqualTo(findings);
  }

  @Test
  void aKeptKeyIsNotedUnlessTheFlowSetsIt() {
    FeedTemplate.Builder keeping = BUILDER.deferral(FeedTemplate.Deferral.KEEP);

    assertThat(found(compile(keeping, "$${config.a}"), Map.of()))
        .isEqualTo("note empty-at-run-time");
    assertThat(found(compile(keeping, "$${config.set}"), Map.of())).isEmpty();
  }

  @Test
  void eachFeedGetsItsOwnFindings() {
    FeedTemplate matching = compile(BUILDER, "${a:matches('${metadata.x}')}");
    FeedTemplate broken = compile(BUILDER.with(Option.STRICT), "${a b}");

    assertThat(found(matching, Map.of("x", "a.csv"))).isEmpty();
    assertThat(found(matching, Map.of("x", "*.csv"))).isEqualTo("error invalid-expression");
    assertThat(found(broken, Map.of("config", Map.of("nifi.updateattribute.k", "1")))).isEmpty();
    assertThat(found(broken, Map.of())).isEqualTo("error invalid-expression");
  }

  @Test
  void aCronScheduleNeedsItsStrategy() {
    FeedTemplate template = compile(BUILDER, "");
    String cron = "0 0 6 * * ?";

    assertThat(found(template, Map.of("schedule.schedulingPeriod", cron)))
        .isEqualTo("error invalid-schedule");
    assertThat(
            found(
                template,
                Map.of(
                    "schedule.schedulingPeriod",
                    cron,
                    "schedule.schedulingStrategy",
                    "CRON_DRIVEN")))
        .isEmpty();
  }

  @Test
  void theLastWordOnSecretsAndDeferralCounts() {
    Resolver resolver =
        BUILDER
            .with(Option.WITHHOLD_SECRETS, Option.DEFER_TO_VARIABLES)
            .withSecrets(true)
            .deferral(FeedTemplate.Deferral.KEEP)
            .resolver();

    assertThat(Option.values()).noneMatch(resolver::has);
  }

  @Test
  void whatIsLeftOutHasNoFindings() {
    Map<String, String> absent = Map.of("nifi.updateattribute.@present", "${metadata.wanted}");
    FeedTemplate template = compile(FeedTemplate.builder(Config.of(absent)), "#{dri}");

    assertThat(found(template, Map.of("wanted", false))).isEmpty();
    assertThat(found(template, Map.of("wanted", true))).isEqualTo("warning unknown-parameter");
  }

  @Test
  void aSoundFeedDoesNotVouchForTheParameterOfTheNext() {
    FeedTemplate template = compile(BUILDER, "#{${metadata.x}}");

    assertThat(found(template, Map.of("x", "dir"))).isEmpty();
    assertThat(found(template, Map.of("x", "dri"))).isEqualTo("warning unknown-parameter");
    assertThat(found(compile(BUILDER, ""), Map.of("schedule.schedulingPeriod", "#{evry}")))
        .isEqualTo("warning unknown-parameter");
  }

  @Test
  void aRefusedFeedIsNotInspected() {
    Feed feed = Feed.of(Map.of("config", Map.of("dir", "x"))).untrusted();

    assertThat(compile(BUILDER, "${metdata.a}").stamp(feed).problems())
        .map(Problem::kind)
        .containsExactly(Kind.UNTRUSTED_FEED);
  }
}
