package io.flowstamp.servers.deploy;

import static io.flowstamp.deploy.Outcome.Status.CREATED;
import static io.flowstamp.deploy.Outcome.Status.FAILED;
import static io.flowstamp.deploy.Outcome.Status.UNCHANGED;
import static io.flowstamp.deploy.Outcome.Status.UPDATED;
import static io.flowstamp.servers.Nifi.eventually;
import static io.flowstamp.servers.deploy.Project.generating;
import static io.flowstamp.servers.deploy.Project.report;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowstamp.deploy.Outcome;
import io.flowstamp.memory.Sketch;
import io.flowstamp.servers.Group;
import io.flowstamp.servers.Nifi;
import io.flowstamp.servers.OnBothServers;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;

/** The everyday round: feeds whose folders are run-time parameters. */
class FeedsIT {
  @TempDir Path dir;

  static Sketch ingest() {
    Sketch flow = new Sketch("ingest");
    flow.processor(
        "get",
        "GetFile",
        Map.of("Input Directory", "$${config.${metadata.systemFeedName}.input-dir}"));
    flow.processor(
        "put", "PutFile", Map.of("Directory", "${config.out}/${metadata.systemFeedName}"));
    flow.connect("get", "put", "success");
    flow.terminate("put", "success", "failure");
    return flow;
  }

  @OnBothServers
  void filesArriveANewFolderIsReadAndAThirdRunChangesNothing(Nifi nifi) throws IOException {
    try (Project project = new Project(nifi, dir).template(ingest())) {
      project.feeds = List.of("orders", "users");
      project.config.put("config.out", dir.resolve("out").toString());
      for (String feed : project.feeds) {
        project.config.put("config." + feed + ".input-dir", project.folder(feed).toString());
        project.drop(feed, "first of " + feed);
      }
      project.start(CREATED, CREATED);
      eventually(() -> assertThat(dir.resolve("out/orders/first of orders")).exists());
      eventually(() -> assertThat(dir.resolve("out/users/first of users")).exists());

      project.config.put("config.users.input-dir", project.folder("moved").toString());
      assertThat(project.deploy(UNCHANGED, UPDATED)).contains("config.users.input-dir", "moved");
      project.drop("moved", "second");
      eventually(() -> assertThat(dir.resolve("out/users/second")).exists());
      project.settled();
    }
  }

  @OnBothServers
  void uploadsSideBySideMakeTheirCommonContextOnce(Nifi nifi) throws IOException {
    deployMany(nifi, dir);
  }

  static void deployMany(Nifi nifi, Path dir) throws IOException {
    try (Project project = new Project(nifi, dir)) {
      Sketch flow = generating("#{word}");
      flow.parameter(project.name, "word", "hello");
      project.template(flow).feeds = IntStream.range(0, 43).mapToObj(it -> "feed" + it).toList();

      assertThat(project.run(it -> it.start(true)))
          .hasSize(43)
          .allMatch(it -> it.status() == CREATED && !it.failed());

      assertThat(project.parent.all("processGroups")).as("with their category").hasSize(44);
      assertThat(project.context(project.name).at("/component/boundProcessGroups")).hasSize(43);
      project.settled();
    }
  }

  @OnBothServers
  void theSameFeedBelowAnotherParentDoesNotTakeOverItsContext(Nifi nifi) throws IOException {
    try (Project project = new Project(nifi, dir).template(generating("$${config.word}"))) {
      project.config.put("config.word", "live");
      project.deploy(CREATED);
      Group staging = project.parent.upload("staging", new Sketch("empty").bytes());
      project.config.put("config.word", "test");

      project.expect(it -> it.parent(staging.id()).overwrite(true), CREATED);
      String context = project.name + ".orders";
      assertThat(project.parameters(context)).containsEntry("config.word", "live");
      assertThat(project.parameters(context + " (staging)")).containsEntry("config.word", "test");
      project.expect(it -> it.parent(staging.id()), UNCHANGED);
    }
  }

  @OnBothServers
  void aFeedThatDoesNotResolveFailsAlone(Nifi nifi) {
    try (Project project =
        new Project(nifi, dir).template(generating("${config.${metadata.systemFeedName}.word}"))) {
      project.feeds = List.of("orders", "users");
      project.config.put("config.users.word", "hello");
      List<Outcome> outcomes = project.run(it -> it);
      assertThat(outcomes).extracting(Outcome::status).containsExactly(FAILED, CREATED);
      assertThat(report(outcomes)).contains("missing-key", "config.orders.word");
    }
  }
}
