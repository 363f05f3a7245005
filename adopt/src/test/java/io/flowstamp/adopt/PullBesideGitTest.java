package io.flowstamp.adopt;

import static io.flowstamp.adopt.Sketch.group;
import static io.flowstamp.adopt.Sketch.processor;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowstamp.deploy.Deployer;
import io.flowstamp.deploy.NifiServer;
import io.flowstamp.deploy.Outcome;
import io.flowstamp.memory.MemoryNifi;
import io.flowstamp.project.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PullBesideGitTest {
  @AutoClose private final MemoryNifi nifi = MemoryNifi.start();
  private final NifiServer server = NifiServer.at(nifi.url().toString());

  @TempDir Path folder;
  private EditedProject project;
  private Path template;

  @BeforeEach
  void deploy() {
    project = new EditedProject(folder);
    project.write(Project.FILE, "name: test\nenvironments: {prod: {parent: p}}");
    template =
        project.write(
            "flows/load.json",
            Sketch.flow(
                group("Load", processor("PutFile", "Store", "Directory", "/out", "Note", "old"))));
    project.write("feeds.csv", "feedName\na\nb\n");
    assertThat(Deployer.to(server).deploy(project.environment())).noneMatch(Outcome::failed);
  }

  private void editByHand(Map<String, String> properties) {
    nifi.edit(nifi.pathOf("p", "a", "Store"), Map.of("config", Map.of("properties", properties)));
  }

  private void editInGit(String old, String now) throws IOException {
    Files.writeString(template, Files.readString(template).replace(old, now));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void takesTheEditAndKeepsWhatGitHasChanged(boolean feedOnly) throws IOException {
    editByHand(Map.of("Directory", "/hot"));
    editInGit("old", "new");
    assertThat(Puller.into(project.environment()).feedOnly(feedOnly).pull("a", server).isComplete())
        .isTrue();
    assertThat(Deployer.to(server).deploy(project.environment())).noneMatch(Outcome::failed);
    assertThat(nifi.valueInUse(nifi.pathOf("p", "a", "Store"), "Directory")).hasValue("/hot");
    assertThat(nifi.valueInUse(nifi.pathOf("p", "a", "Store"), "Note")).hasValue("new");
    assertThat(project.value("b", "Store", "Directory")).isEqualTo(feedOnly ? "/out" : "/hot");
  }

  @Test
  void refusesOnlyTheValueThatBothHaveChanged() throws IOException {
    editByHand(Map.of("Directory", "/hot", "Note", "mine"));
    editInGit("old", "new");
    Pull pull = Puller.into(project.environment()).pull("a", server);
    assertThat(pull.problems())
        .singleElement()
        .asString()
        .contains("Store\" / Note", "git has changed the value too");
    assertThat(project.value("a", "Store", "Note") + project.value("a", "Store", "Directory"))
        .isEqualTo("new/hot");
  }

  @ParameterizedTest
  @CsvSource({"first-one, the value comes from", "second-one, git has changed the value too"})
  void aValueThatReadsACredentialIsMaskedInARefusal(String inGit, String why) throws IOException {
    project.write("application.properties", "config.api.token.prod=first-one");
    editInGit("old", "${config.api.token.prod}");
    assertThat(Deployer.to(server).deploy(project.environment())).noneMatch(Outcome::failed);
    editByHand(Map.of("Note", "rotated-by-hand"));
    project.write("application.properties", "config.api.token.prod=" + inGit);

    Pull pull = Puller.into(project.environment()).pull("a", server);

    assertThat(pull.toString())
        .contains(why)
        .doesNotContain("rotated-by-hand", "first-one", "second-one");
  }
}
