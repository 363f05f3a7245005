package io.flowstamp.deploy;

import static io.flowstamp.deploy.WiredProject.PARENT;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.flowstamp.deploy.Outcome.Status;
import io.flowstamp.memory.Fate;
import io.flowstamp.memory.MemoryNifi;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the record has to outlast, and what people do beside a run. */
class RecordTest {
  private static final String KEY = "Encryption Key";

  @AutoClose private final MemoryNifi nifi = MemoryNifi.start();
  private final Deployer deployer = Deployer.to(NifiServer.at(nifi.url().toString()));
  private WiredProject project;

  @BeforeEach
  void deploy(@TempDir Path dir) {
    project = new WiredProject(dir);
    succeeds(deployer);
  }

  private List<Outcome> succeeds(Deployer deployer) {
    nifi.takeRequests();
    List<Outcome> outcomes = deployer.deploy(project.save());
    assertThat(outcomes.stream().filter(Outcome::failed).map(Outcome::problems)).isEmpty();
    return outcomes;
  }

  private String fails(Deployer deployer) {
    List<Outcome> failed =
        deployer.deploy(project.save()).stream().filter(Outcome::failed).toList();
    assertThat(failed).isNotEmpty();
    return failed.stream().map(it -> it.problems().toString()).collect(joining("\n"));
  }

  private String orders(String... names) {
    return nifi.pathOf(
        Stream.concat(Stream.of(PARENT, "sales", "orders"), Stream.of(names))
            .toArray(String[]::new));
  }

  private boolean exists(String path) {
    return nifi.attempt("GET", path, "").status() == 200;
  }

  private void delete(String kind, JsonNode entity) {
    nifi.delete(
        "/%s/%s?version=%s"
            .formatted(kind, entity.path("id").asText(), entity.at("/revision/version")));
  }

  private JsonNode context(String name) {
    return nifi.get("/flow/parameter-contexts")
        .path("parameterContexts")
        .valueStream()
        .filter(it -> it.at("/component/name").asText().equals(name))
        .findFirst()
        .orElseThrow();
  }

  private void rotateSecrets() {
    nifi.edit(orders("Own"), Map.of("properties", Map.of(KEY, "rotated")));
    Map<String, ?> parameter =
        Map.of("name", "config.second.password", "value", "rotated", "sensitive", true);
    nifi.edit(
        "/parameter-contexts/" + context("sales.orders").path("id").asText(),
        Map.of("parameters", List.of(Map.of("parameter", parameter))));
  }

  private List<String> secrets() {
    return List.of(
        nifi.valueInUse(orders("Own"), KEY).orElse(""),
        nifi.valueInUse(orders("Send"), "Password").orElse(""));
  }

  private void deleteRecord() {
    nifi.get(nifi.pathOf(PARENT) + "/labels").path("labels").forEach(it -> delete("labels", it));
  }

  /** Adds a group to the feed just before the nth request of this kind arrives. */
  private void addGroupBefore(int nth, String request) {
    String feed = orders();
    before(nth, request, () -> nifi.create(feed + "/process-groups", Map.of("name", "Mine")));
  }

  private void before(int nth, String request, Runnable deed) {
    AtomicInteger seen = new AtomicInteger();
    nifi.intercept(
        it -> {
          if (it.toString().matches(request) && seen.incrementAndGet() == nth) {
            deed.run();
          }
          return Fate.PASSED;
        });
  }

  @Test
  void aSharedFlowsPortStartsWithItsFirstFeedAndStaysStoppedByHand() {
    Deployer starting = deployer.start(true);
    succeeds(starting);
    String port = nifi.pathOf(PARENT, "shared", "sink", "in");
    MemoryNifi.Snapshot started = nifi.snapshot();
    succeeds(starting);
    assertThat(nifi.takeRequests()).map(Object::toString).allMatch(it -> it.startsWith("GET"));

    nifi.restore(started);
    nifi.setState(port, "STOPPED");
    assertThat(fails(starting)).contains("somebody has stopped");
    assertThat(nifi.get(port).at("/component/state").asText()).isEqualTo("STOPPED");
    succeeds(starting.only(List.of("shared/sink")));
    assertThat(nifi.get(port).at("/component/state").asText()).isEqualTo("RUNNING");
  }

  @Test
  void rewrittenCommentsLoseNothing() {
    rotateSecrets();
    Stream.of(nifi.pathOf(PARENT), orders())
        .forEach(it -> nifi.edit(it, Map.of("comments", "Ours.")));
    project.config.put("keys", "new");
    succeeds(deployer);
    assertThat(nifi.valueInUse(orders("Tag"), "Keys")).contains("new");
    assertThat(secrets()).containsOnly("rotated");
    assertThat(nifi.get(orders()).at("/component/comments").asText()).startsWith("Ours.");
  }

  @Test
  void withoutTheKeyNoSecretIsSentUntilOverwrite() {
    rotateSecrets();
    delete("parameter-contexts", context("flowstamp-key"));
    for (int run = 0; run < 2; run++) {
      assertThat(fails(deployer)).contains("--overwrite");
      assertThat(secrets()).containsOnly("rotated");
    }
    succeeds(deployer.overwrite(true));
    assertThat(secrets()).containsOnly(WiredProject.PASSWORD);
    assertThat(succeeds(deployer)).map(Outcome::status).containsOnly(Status.UNCHANGED);
  }

  @Test
  void withoutTheKeyASecretParameterAloneIsNotSentEither() {
    project.config.put("first.password", "");
    succeeds(deployer);
    rotateSecrets();
    delete("parameter-contexts", context("flowstamp-key"));
    for (int run = 0; run < 2; run++) {
      assertThat(fails(deployer)).contains("config.second.password", "--overwrite");
      assertThat(secrets()).containsOnly("rotated");
    }
  }

  @Test
  void withoutTheRecordDifferencesAreEditsAndNoSecretIsSentUntilOverwrite() {
    String lister = orders("List");
    rotateSecrets();
    deleteRecord();
    for (int run = 0; run < 2; run++) {
      assertThat(fails(deployer)).contains(KEY, "--overwrite");
    }
    project.config.put("keys", "new");
    assertThat(fails(deployer)).contains("Keys", "--overwrite");
    assertThat(secrets()).containsOnly("rotated");
    succeeds(deployer.overwrite(true));
    assertThat(orders("List")).isEqualTo(lister);
    assertThat(nifi.valueInUse(orders("Tag"), "Keys")).contains("new");
    assertThat(succeeds(deployer)).map(Outcome::status).containsOnly(Status.UNCHANGED);
  }

  @Test
  void aPastedCopyIsPeoplesAndDoesNotKeepTheOriginalFromBeingPruned() {
    String original = orders();
    String copy =
        nifi.importInto(
            nifi.pathOf(PARENT, "sales"), "Copy of orders", nifi.get(original + "/download"));
    List<String> pasted = nifi.outline(copy);
    project.config.put("keys", "new");
    succeeds(deployer);
    project.feeds.remove("orders,sales,");
    succeeds(deployer.prune(true));
    assertThat(exists(original)).isFalse();
    succeeds(deployer.prune(true));
    assertThat(nifi.outline(copy)).isEqualTo(pasted);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aGroupThatIsAddedBeforeTheLastLookIsKept(boolean pruned) {
    // The first such request comes before the server is read at all.
    addGroupBefore(2, "GET /flow/history.*count=1");
    assertThat(changeOrPrune(pruned)).contains("Mine");
    assertThat(exists(orders("Mine"))).isTrue();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aGroupThatIsAddedAfterTheLastLookIsNamed(boolean pruned) {
    addGroupBefore(1, "POST %s/replace-requests|DELETE %1$s.*".formatted(orders()));
    assertThat(changeOrPrune(pruned)).contains("Mine", "it is gone");
  }

  private String changeOrPrune(boolean pruned) {
    if (pruned) {
      project.feeds.remove("orders,sales,");
    } else {

      project.logs = true;
    }
    return fails(deployer.prune(pruned));
  }

  @Test
  void aTypedSecretIsNotLostWhenItsComponentIsRegrouped() {
    project.config.put("first.password", "");
    succeeds(deployer);
    nifi.edit(orders("Own"), Map.of("properties", Map.of(KEY, "typed")));
    project.regrouped = true;
    assertThat(fails(deployer)).contains(KEY);
    assertThat(nifi.valueInUse(orders("Own"), KEY)).contains("typed");
  }

  @Test
  void aFeedMayHaveTheNameThatReportsGiveASharedService() {
    project.feeds.add("common,services,");
    succeeds(deployer);
    project.config.putAll(Map.of("shared", "new", "keys", "new"));
    succeeds(deployer);
    assertThat(nifi.valueInUse(nifi.pathOf(PARENT, "services", "common", "Tag"), "Keys"))
        .contains("new");
    project.feeds.remove("common,services,");
    succeeds(deployer.prune(true));
    assertThat(nifi.valueInUse(nifi.pathOf(PARENT, "common"), "Configuration Files"))
        .contains("new");
  }

  @Test
  void aChangedValueCostsItsOwnRequestAndAtMostOneMoreForEachFeed() {
    List<Integer> requests = new ArrayList<>();
    for (int round = 0; round < 2; round++) {
      IntStream.range(0, 10)
          .forEach(it -> project.feeds.add("feed" + project.feeds.size() + ",sales,"));
      succeeds(deployer);
      project.config.put("keys", "round" + round);
      succeeds(deployer);
      requests.add(nifi.takeRequests().size());
    }
    assertThat(requests.get(1) - requests.get(0)).isBetween(10, 20);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theParentIsReadAgainUnderTheLockOnlyIfSomebodyHasDoneAThing(boolean stopped) {
    succeeds(deployer.start(true));
    String parent = nifi.pathOf(PARENT);
    String lister = orders("List");
    if (stopped) {
      before(1, "PUT " + parent, () -> nifi.setState(lister, "STOPPED"));
    }
    project.config.put("keys", "new");
    succeeds(deployer);
    assertThat(nifi.takeRequests())
        .filteredOn(it -> it.path().equals("/flow/parameter-contexts"))
        .hasSize(stopped ? 2 : 1);
  }

  @Test
  void withoutTheRecordOnlyTheCommentsOfTheFeedsOwnGroupAreNoEdit() {
    nifi.edit(orders("Tag"), Map.of("config", Map.of("comments", "Mine.")));
    String notes = "Ours.\n" + nifi.get(orders()).at("/component/comments").asText();
    nifi.edit(orders(), Map.of("comments", notes));
    deleteRecord();
    assertThat(fails(deployer)).contains("Mine.").doesNotContain("Ours.");
    succeeds(deployer.overwrite(true));
    assertThat(nifi.get(orders("Tag")).at("/component/config/comments").asText()).isEmpty();
    assertThat(nifi.get(orders()).at("/component/comments").asText()).startsWith("Ours.");
  }

  @Test
  void aHistoryThatDoesNotReachBackToTheLastLookIsWarnedOf() {
    String busy =
        "/process-groups/"
            + nifi.create("/process-groups/root/process-groups", Map.of("name", "Busy"))
                .path("id")
                .asText();
    before(
        1,
        "POST .*/replace-requests",
        () ->
            IntStream.range(0, 200)
                .forEach(it -> nifi.edit(busy, Map.of("comments", "Edit " + it))));
    project.logs = true;
    assertThat(Listers.problems(succeeds(deployer), it -> true))
        .containsOnlyOnce("history does not tell");
  }
}
