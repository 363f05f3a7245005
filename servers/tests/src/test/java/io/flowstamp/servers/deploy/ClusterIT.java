package io.flowstamp.servers.deploy;

import static io.flowstamp.deploy.Outcome.Status.CREATED;
import static io.flowstamp.deploy.Outcome.Status.UNCHANGED;
import static io.flowstamp.servers.Nifi.eventually;
import static io.flowstamp.servers.deploy.Project.generating;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowstamp.deploy.NifiServer;
import io.flowstamp.deploy.Outcome;
import io.flowstamp.memory.Fate;
import io.flowstamp.memory.Sketch;
import io.flowstamp.servers.Cluster;
import io.flowstamp.servers.Nifi;
import io.flowstamp.servers.Relay;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two nodes of NiFi 2. */
class ClusterIT {
  private static Cluster cluster;

  @TempDir Path dir;

  @BeforeAll
  static void start() throws Exception {
    cluster = Cluster.start();
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void anIngressThatPinsByCookieKeepsEachRunOnOneNode() throws IOException {
    List<Nifi> nodes = List.of(cluster.first(), cluster.second());
    try (Ingest feed = Ingest.planned(cluster.first());
        Relay ingress = Relay.to(nodes, request -> Fate.PASSED)) {
      feed.project.server = NifiServer.at(ingress.url());
      feed.set("stage", "$${config.word}").start();
      for (String word : List.of("one", "two")) {
        feed.set("word", word).set("password", word + word).detours++;
        feed.schedule = 100 + feed.detours + " millis";
        feed.run(it -> it.start(true)).succeeds();
        assertThat(feed.sendOne()).hasContent(word);
        assertThat(feed.passwordInUse()).isEqualTo(word + word);
      }
      assertThat(ingress.unpinned()).as("the first request of each run").isEqualTo(3);
      feed.flows().settled();
    }
  }

  @Test
  void twoRunsOnTwoNodesDoubleNothing() {
    try (Project project = new Project(cluster.first(), dir).template(generating("hello"))) {
      project.feeds = List.of("a", "b");
      assertThat(ParentIT.twoAtOnce(project, cluster.first(), cluster.second()))
          .extracting(Outcome::status)
          .containsExactlyInAnyOrder(CREATED, CREATED, UNCHANGED, UNCHANGED);
      assertThat(project.parent.all("processGroups")).hasSize(3);
    }
  }

  @Test
  void uploadsSideBySideReachBothNodes() throws IOException {
    FeedsIT.deployMany(cluster.first(), dir);
  }

  @Test
  void aNodeIsLostInOneUpdateAndReturnsInTheNext() throws Exception {
    try (Ingest feed = Ingest.running(cluster.first())) {
      AtomicInteger changes = new AtomicInteger();
      try (Relay relay =
          Relay.to(
              cluster.first(),
              request -> {
                if (request.writesBelow(feed.project.parent.id())
                    && changes.incrementAndGet() == 3) {
                  cluster.loseSecond();
                }
                return Fate.PASSED;
              })) {
        feed.project.server = patient(relay);
        feed.set("stage", "2").set("limit", "50").run().succeeds();
      }
      cluster.awaitConnected(1);
      assertThat(feed.sendOne()).hasContent("2");

      FutureTask<Void> rejoining =
          new FutureTask<>(
              () -> {
                cluster.regainSecond();
                return null;
              });
      changes.set(0);
      try (Relay relay =
          Relay.to(
              cluster.first(),
              request -> {
                if (request.writesBelow(feed.project.parent.id())
                    && changes.incrementAndGet() == 2) {
                  new Thread(rejoining).start();
                  cluster.awaitSecondKnocking();
                }
                return Fate.PASSED;
              })) {
        feed.project.server = patient(relay);
        feed.set("stage", "3").detours++;
        feed.run(it -> it.start(true)).succeeds();
      }
      rejoining.get();
      assertThat(feed.sendOne()).hasContent("3");
      feed.flows().settled();
    }
  }

  /** Electing a new coordinator and taking a node back both take their time. */
  private static NifiServer patient(Relay relay) {
    return NifiServer.at(relay.url()).timeout(Duration.ofMinutes(3));
  }

  @Test
  void theNarServesItsConfigurationOnEachNode() throws IOException {
    Path file = Files.writeString(dir.resolve("nodes.properties"), "config.greeting=hello");
    File out = dir.resolve("out").toFile();
    Sketch flow = new Sketch("greeting");
    flow.service(
        "config",
        "io.flowstamp.nar.LayeredConfigService",
        Map.of("Configuration Files", file.toString()));
    flow.processor("make", "GenerateFlowFile", Map.of()).put("schedulingPeriod", "1 hour");
    flow.processor(
        "set",
        "io.flowstamp.nar.SetConfigAttributes",
        Map.of("Configuration Service", "config", "Feed Name", "orders"));
    flow.processor("store", "PutFile", Map.of("Directory", "${config.out}"));
    flow.connect("make", "set", "success");
    flow.connect("set", "store", "success");
    flow.terminate("set", "failure");
    flow.terminate("store", "success", "failure");
    try (Project project = new Project(cluster.second(), dir).template(flow)) {
      project.config.put("config.out", out + "/$nifi{config.greeting}");
      project.start(CREATED);
      eventually(() -> assertThat(new File(out, "hello").list()).hasSize(2));
    }
  }

  @Test
  void eachHealthShowsOnTwoNodes() throws IOException {
    HealthIT.show(cluster.first(), dir);
  }
}
