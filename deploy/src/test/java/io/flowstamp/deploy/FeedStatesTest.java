package io.flowstamp.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.flowstamp.deploy.internal.rest.MockServer;
import io.flowstamp.memory.MemoryNifi;
import io.flowstamp.memory.Sketch;
import io.flowstamp.problem.Problem;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FeedStatesTest {
  @AutoClose private Listers project;

  @BeforeEach
  void deployTwoFeeds(@TempDir Path dir) {
    project = new Listers(dir, "a", "b").running();
  }

  private FeedStates states(String... feeds) {
    return project.deployer.only(List.of(feeds)).states(project.environment());
  }

  @Test
  void showTellsHowFarEachHasReadAndNoSecret() {
    project.nifi.setStoredState(project.path("b", "List"), Map.of("access.token", "s3cret"));
    assertThat(states().show())
        .map(it -> it.feed() + " " + it.summary())
        .containsExactly(
            "sales/a listed what was modified up to 1970-01-01T00:00:07Z",
            "sales/b access.token = ********");
    assertThatThrownBy(() -> states("sales/c").show())
        .hasMessageContaining("no feed has such a name");
  }

  @Test
  void resetClearsOnlyTheNamedFeedAndWhatRanRunsAgain() {
    assertThat(states("a").reset()).singleElement().matches(it -> !it.failed());
    assertThat(states().show()).map(FeedState::summary).first().isEqualTo("nothing read yet");
    assertThat(states("b").show().get(0).local()).isNotEmpty();
    assertThat(project.state("a", "List")).isEqualTo("RUNNING");
    assertThat(project.errors(it -> it.start(true))).isEmpty();
  }

  @Test
  void saveRefusesAFeedThatReadsOrHoldsFlowFiles() {
    Path file = project.dir.resolve("state.json");
    assertThatThrownBy(() -> states().save(file, false))
        .hasMessageContaining("still reads")
        .hasMessageContaining("--stop");
    project.nifi.setState(project.path("a", "List"), "STOPPED");
    project.nifi.setQueued(project.path("a", "List-Tag"), 3);
    assertThatThrownBy(() -> states("a").save(file, false)).hasMessageContaining("3 FlowFile");
    assertThat(file).doesNotExist();
  }

  @Test
  void aListingCannotBeCarriedOverSoItsFeedStaysStoppedUntilItIsReset() {
    Path file = project.dir.resolve("state.json");
    project.nifi.setStoredState(project.path("b", "List"), Map.of("access.token", "s3cret"));
    assertThat(states().save(file, true)).containsExactly("sales/a", "sales/b");
    assertThat(file).content().contains("\"flowstampState\" : 1", "7000").doesNotContain("s3cret");
    assertThat(project.errors(it -> it.start(true))).contains("somebody has stopped");

    Deployer moved = project.deployer.parent("new").start(true);
    for (Deployer run : List.of(moved.state(file), moved.state(file), moved)) {
      assertThat(Listers.problems(run.deploy(project.environment()), Problem::isError))
          .contains("ListFile \"List\"", "state reset sales/a", "state reset sales/b");
    }
    String list = project.nifi.pathOf("new", "sales", "a", "List");
    assertThat(project.nifi.starts(list)).isZero();
    moved.only(List.of("a")).states(project.environment()).reset();
    assertThat(moved.deploy(project.environment()))
        .filteredOn(Outcome::failed)
        .map(Outcome::name)
        .containsExactly("sales/b");
    assertThat(project.nifi.starts(list)).isOne();
  }

  @Test
  void aReaderOfATableGoesOnAfterItsMaximumAndTheSeedIsNoEdit() {
    Sketch flow = new Sketch("load");
    GuardsTest.readATable(flow);
    project
        .write("flows/table.json", new String(flow.bytes(), UTF_8))
        .config("config.table=T", "config.size=0")
        .feeds("a", "b", "t,sales,t,,,,table")
        .deploy(it -> it);
    project.nifi.setStoredState(
        project.path("t", "Query"), Map.of("t@!@id", "48211", "old@!@id", "9"));
    assertThat(states("t").show().get(0).summary()).isEqualTo("old.ID up to 9, t.ID up to 48211");
    Path file = project.dir.resolve("state.json");
    states("t").save(file, false);
    Deployer moved = project.deployer.parent("new").only(List.of("t")).start(true);
    assertThat(moved.state(file).deploy(project.environment())).noneMatch(Outcome::failed);
    String query = project.nifi.pathOf("new", "sales", "t", "Query");
    project.config("config.table=T", "config.size=9");
    assertThat(moved.overwrite(true).deploy(project.environment())).noneMatch(Outcome::failed);
    assertThat(project.nifi.valueInUse(query, "initial.maxvalue.id")).contains("48211");
    assertThat(moved.states(project.environment()).reset()).noneMatch(Outcome::failed);
    assertThat(project.nifi.valueInUse(query, "initial.maxvalue.id")).isEmpty();
    assertThat(moved.status(project.environment()))
        .allMatch(it -> it.isSound() && it.state() == FeedStatus.State.RUNNING);
    moved.states(project.environment()).save(file, true);
    Deployer all = project.deployer.parent("new").start(true);
    assertThat(Listers.problems(all.deploy(project.environment()), Problem::isError))
        .as("with its service disabled, the reader is invalid")
        .contains("somebody has stopped");
  }

  @Test
  void aSavedStateIsRefusedOnceTheOldFeedHasReadOnAndForAFeedThatIsThere() {
    Path file = project.dir.resolve("state.json");
    states().save(file, true);
    project.nifi.setState(project.path("a", "List"), "RUNNING");
    project.nifi.setStoredState(project.path("b", "List"), Map.of("listing.timestamp", "8000"));
    assertThat(project.deploy(it -> it.parent("new").state(file)))
        .hasSize(2)
        .allSatisfy(it -> assertThat(it.problems().toString()).contains("save again"));
    assertThat(project.errors(it -> it.state(file))).contains("deployed here already");
  }

  @Test
  void aFileOfAnotherKindOrOfALaterReleaseIsRefused() {
    Path file = project.dir.resolve("state.json");
    project.write("state.json", "{}");
    assertThatThrownBy(() -> project.deploy(it -> it.state(file)))
        .hasMessageContaining("no file of flowstamp state save");
    project.write("state.json", "{\"flowstampState\": 2}");
    assertThatThrownBy(() -> project.deploy(it -> it.state(file)))
        .hasMessageContaining("a later release");
  }

  @Test
  void aDryRunTellsOfAResetAndChangesNothing() {
    FeedStates dry = project.deployer.dryRun(true).only(List.of("a")).states(project.environment());
    project.nifi.takeRequests();
    assertThat(dry.reset())
        .map(Outcome::toString)
        .containsExactly("would be updated sales/a\n  clear the state of ListFile \"List\"");
    assertThatThrownBy(() -> dry.save(project.dir.resolve("state.json"), true))
        .hasMessageContaining("dry run");
    assertThat(project.nifi.takeRequests()).noneMatch(it -> it.writes());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void resetReleasesAMovedFeedThatHasNoStateToClear(boolean tracksEntities) {
    Path file = project.dir.resolve("state.json");
    states().save(file, true);
    Sketch flow = new Sketch("load");
    if (tracksEntities) {
      flow.processor(
          "List", "ListFile", Map.of("Input Directory", "/in", "Listing Strategy", "entities"));
    } else {
      flow.processor("Make", "GenerateFlowFile", Map.of());
    }
    flow.writeTo(project.dir.resolve("flows/load.json"));
    Deployer moved = project.deployer.parent("new").only(List.of("a"));
    assertThat(Listers.problems(moved.state(file).deploy(project.environment()), it -> true))
        .contains("state reset sales/a");
    assertThat(moved.states(project.environment()).reset())
        .singleElement()
        .matches(it -> !it.failed() && it.status() == Outcome.Status.UPDATED);
    assertThat(Listers.problems(moved.deploy(project.environment()), it -> true))
        .doesNotContain("state reset");
    assertThat(moved.states(project.environment()).reset().get(0).failed())
        .as("only a release excuses a cache")
        .isEqualTo(tracksEntities);
  }

  @Test
  void theFileOfAnotherProjectIsRefusedUnlessThatIsThisOneRenamed() {
    Path file = project.dir.resolve("state.json");
    states().save(file, true);
    project.write("flowstamp.yaml", "name: shop\nenvironments: {prod: {parent: new}}\n");
    assertThatThrownBy(() -> project.deploy(it -> it.state(file)))
        .hasMessageContaining("formerly: acme");
    project.write(
        "flowstamp.yaml", "name: shop\nformerly: acme\nenvironments: {prod: {parent: new}}\n");
    assertThat(project.deploy(it -> it.state(file)))
        .map(Outcome::status)
        .containsOnly(Outcome.Status.CREATED);
  }

  @Test
  void theOldServerIsAskedThroughTheProxiesOfTheNewOne() {
    Path file = project.dir.resolve("state.json");
    states().save(file, true);
    try (MemoryNifi fresh = MemoryNifi.start();
        MockServer proxy = new MockServer()) {
      proxy.on("", MockServer.reply(200, "{\"component\": {\"state\": \"RUNNING\"}}"));
      NifiServer server =
          NifiServer.at(fresh.url().toString())
              .proxies(Map.of("HTTP_PROXY", proxy.url(), "NO_PROXY", fresh.url().getAuthority()));
      assertThat(
              Listers.problems(
                  Deployer.to(server).state(file).deploy(project.environment()), Problem::isError))
          .contains("the old feed runs");
    }
  }

  @Test
  void withoutTheRecordAPastedCopyIsNotTakenForItsFeed() {
    MemoryNifi nifi = project.nifi;
    nifi.importInto(project.path(), "Copy of a", nifi.get(project.path("a") + "/download"));
    JsonNode label = nifi.get(nifi.pathOf("feeds") + "/labels").at("/labels/0");
    nifi.delete(
        "/labels/" + label.path("id").asText() + "?version=" + label.at("/revision/version"));
    assertThat(states("a").show()).singleElement().matches(it -> !it.local().isEmpty());
    nifi.edit(project.path("a"), Map.of("name", "renamed"));
    assertThatThrownBy(() -> states("a").show())
        .hasMessageContaining("all have the mark of sales/a");
  }
}
