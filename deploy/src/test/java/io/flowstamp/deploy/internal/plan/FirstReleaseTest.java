package io.flowstamp.deploy.internal.plan;

import static io.flowstamp.deploy.internal.plan.Stage.RECORDED;
import static io.flowstamp.deploy.internal.plan.Stage.TYPES;
import static io.flowstamp.deploy.internal.plan.Stage.steps;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import io.flowstamp.config.Config;
import io.flowstamp.deploy.internal.api.Activity;
import io.flowstamp.deploy.internal.api.Entity;
import io.flowstamp.deploy.internal.placement.Places;
import io.flowstamp.deploy.internal.plan.FlowPlan.Sync;
import io.flowstamp.deploy.internal.record.FirstMark;
import io.flowstamp.deploy.internal.record.Marks;
import io.flowstamp.deploy.internal.record.Marks.Mark;
import io.flowstamp.deploy.internal.request.WantedState;
import io.flowstamp.deploy.internal.rest.RestJson;
import io.flowstamp.deploy.internal.state.LiveGroup;
import io.flowstamp.deploy.internal.state.Parent;
import io.flowstamp.deploy.internal.state.Parents;
import io.flowstamp.deploy.internal.state.ServerState;
import io.flowstamp.feeds.FeedEntry;
import io.flowstamp.feeds.FeedList;
import io.flowstamp.feeds.FeedTemplate;
import io.flowstamp.internal.input.Limits;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.problem.Kind;
import io.flowstamp.project.Inventory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * What Flowstamp 0.1.0 left on a NiFi 2.3.0, as that server gave it back, with the files it had.
 */
class FirstReleaseTest {
  private static ServerState recorded() {
    FlowDefinition download =
        FlowDefinition.parse(
            "download", Limits.read(RECORDED.resolve("server/download.json")), TYPES);
    Function<String, JsonNode> answer =
        name ->
            RestJson.read(
                Limits.read(RECORDED.resolve("server/" + name + ".json")),
                Kind.MALFORMED_INPUT,
                name,
                "");
    return ServerState.of(
        Stage.catalog("2.3.0"),
        new Parent(download.top().instanceId(), "old", List.of()),
        Parents.of(download),
        Activity.of(answer.apply("status")),
        Entity.listed(Sort.SERVICE, answer.apply("services")),
        Entity.listed(Sort.PARAMETER_CONTEXT, answer.apply("contexts")));
  }

  private static Map<String, FlowPlan> plans(
      String flow, String properties, String feeds, Map<String, String> overrides) {
    Config.Builder config =
        Config.builder().environment(name -> null).file(RECORDED.resolve(properties));
    overrides.forEach(config::set);
    FeedTemplate template =
        FeedTemplate.builder(config.build())
            .descriptors(TYPES)
            .withSecrets(true)
            .toJson(true)
            .compile(RECORDED.resolve(flow));
    try (Stream<FeedEntry> entries = FeedList.of(List.of(RECORDED.resolve(feeds))).stream()) {
      WantedState request = Stage.request(Inventory.of(template, entries));
      return Maps.uniqueIndex(
          Planner.plan(request, recorded(), Set.of()), it -> it.id().toString());
    }
  }

  private static Map<String, FlowPlan> calls(Map<String, String> overrides) {
    return plans("calls.json", "other.properties", "calls.csv", overrides);
  }

  @Test
  void itsGroupsReadAsDeployedAndOnlyTheEditedOneAsEdited() {
    Map<String, Boolean> intact = new TreeMap<>();
    for (LiveGroup group : Places.flows(recorded().top())) {
      Mark mark = Marks.own(group.comments()).orElseThrow();
      intact.put(group.toString(), FirstMark.of(mark).describes(group.definition()));
    }
    assertThat(intact)
        .isEqualTo(
            Map.of(
                "sales/orders",
                true,
                "web_site/users",
                true,
                "db/stock",
                true,
                "web/kept",
                true,
                "web/edited",
                false));
  }

  @Test
  void theyAreRecordedAndNothingElse() {
    List<FlowPlan> plans =
        new ArrayList<>(plans("ingest.json", "application.properties", "feeds", Map.of()).values());
    plans.addAll(plans("tables.xml", "other.properties", "tables.csv", Map.of()).values());
    plans.add(calls(Map.of()).get("web/kept"));
    assertThat(plans)
        .hasSize(4)
        .allSatisfy(
            plan -> {
              assertThat(plan.reasons()).isEmpty();
              assertThat(steps(plan)).containsExactly("Prepare", "Sign", "Finish");
              assertThat(plan.sync()).isEqualTo(Sync.SAME);
            });
  }

  @Test
  void anEditByHandIsStillRefused() {
    FlowPlan plan = calls(Map.of()).get("web/edited");
    assertThat(plan.sync()).isEqualTo(Sync.EDITED);
    assertThat(plan.problems().toString())
        .contains("was edited", "by-hand")
        .doesNotContain("Call again");
  }

  @Test
  void aSecretThatHasChangedSinceIsSent() {
    assertThat(calls(Map.of("config.web.password", "new")).get("web/kept").lines())
        .containsExactly("InvokeHTTP \"Call\", property Request Password: new secret");
    assertThat(calls(Map.of("config.web.key", "new")).get("web/kept").lines())
        .containsExactly(
            "parameter context \"web\" (also used by web/edited), password: new secret");
  }
}
