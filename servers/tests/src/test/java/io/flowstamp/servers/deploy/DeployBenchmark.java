package io.flowstamp.servers.deploy;

import static io.flowstamp.deploy.Outcome.Status.CREATED;
import static io.flowstamp.deploy.Outcome.Status.UNCHANGED;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import io.flowstamp.deploy.Outcome;
import io.flowstamp.feeds.FeedTemplate;
import io.flowstamp.feeds.StampedFlow;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.servers.Nifi;
import io.flowstamp.servers.OnBothServers;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;

/**
 * Times 200 feeds beside plain uploads. It runs only when named: {@code -Dit.test=DeployBenchmark}.
 */
class DeployBenchmark {
  @TempDir Path dir;

  @OnBothServers
  void twoHundredFeeds(Nifi nifi) {
    Descriptors descriptors = Descriptors.parse("manifest", nifi.runtimeManifest());
    for (int round = 1; round <= 5; round++) {
      Project plain = project(nifi);
      FeedTemplate template = plain.builder().descriptors(descriptors).compile(plain.flow);
      List<byte[]> files =
          plain
              .entries()
              .map(entry -> template.stamp(entry.feed()))
              .map(StampedFlow::bytes)
              .toList();
      Stopwatch uploads = Stopwatch.createStarted();
      for (int i = 0; i < files.size(); i++) {
        plain.parent.upload(plain.feeds.get(i), files.get(i));
      }
      uploads.stop();
      clear(plain);

      Project deployed = project(nifi);
      System.out.printf(
          "%s, round %d: uploads %s, first deploy %s, unchanged %s%n",
          nifi, round, uploads, time(deployed, CREATED), time(deployed, UNCHANGED));
      clear(deployed);
    }
  }

  private Project project(Nifi nifi) {
    Project project = new Project(nifi, dir).template(FeedsIT.ingest());
    project.feeds = IntStream.range(0, 200).mapToObj(i -> "feed" + i).toList();
    project.config.put("config.out", "/out");
    project.feeds.forEach(
        feed -> project.config.put("config." + feed + ".input-dir", "/in/" + feed));
    return project;
  }

  private static Stopwatch time(Project project, Outcome.Status status) {
    Stopwatch watch = Stopwatch.createStarted();
    List<Outcome> outcomes = project.run(deployer -> deployer);
    watch.stop();
    assertThat(outcomes).hasSize(200).allMatch(outcome -> outcome.status() == status);
    return watch;
  }

  /** NiFi slows down as its canvas fills, so each measurement starts on an empty one. */
  private static void clear(Project project) {
    Nifi nifi = project.nifi;
    nifi.delete(
        project.parent.path()
            + "?version="
            + nifi.get(project.parent.path()).at("/revision/version"));
    for (var context : nifi.get("/flow/parameter-contexts").path("parameterContexts")) {
      nifi.delete(
          "/parameter-contexts/"
              + context.path("id").asText()
              + "?version="
              + context.at("/revision/version"));
    }
  }
}
