package io.flowstamp.servers.deploy;

import static io.flowstamp.deploy.Outcome.Status.CREATED;
import static io.flowstamp.deploy.Outcome.Status.UNCHANGED;
import static io.flowstamp.deploy.Outcome.Status.UPDATED;
import static io.flowstamp.servers.Nifi.eventually;
import static io.flowstamp.servers.deploy.Project.generating;
import static io.flowstamp.servers.deploy.Project.report;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowstamp.deploy.Outcome;
import io.flowstamp.memory.Sketch;
import io.flowstamp.servers.Nifi;
import io.flowstamp.servers.NifiVersion;
import io.flowstamp.servers.OnBothServers;
import io.flowstamp.servers.extensions.FixedWords;
import io.flowstamp.servers.extensions.Say;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Controller services, inside and outside a feed, and what starting reports. */
class ServicesIT {
  private static final String WORDS = FixedWords.class.getName();

  @TempDir Path dir;

  /** A flow that queues the word of the service {@code inside}, or of one outside if named. */
  private static Sketch saying(String service, String word) {
    Sketch flow = new Sketch("saying");
    flow.processor("say", Say.class.getName(), Map.of("words", "inside"))
        .put("schedulingPeriod", "1 hour");
    flow.queue("done", "say", "success");
    if (service.equals("inside")) {
      flow.service("inside", WORDS, Map.of("word", word));
    } else {
      flow.outsideService("say", "words", service);
    }
    return flow;
  }

  private static Sketch holding(String... services) {
    Sketch parent = new Sketch("parent");
    for (int i = 0; i < services.length; i++) {
      parent
          .service("service " + i, WORDS, Map.of("word", "from " + services[i]))
          .put("name", services[i])
          .putObject("bundle")
          .put("group", "default")
          .put("artifact", "tests")
          .put("version", "unversioned");
    }
    return parent;
  }

  @OnBothServers
  void startingEnablesServicesThatNeedEachOther(Nifi nifi) throws IOException {
    try (Project project = new Project(nifi, dir)) {
      for (String word : List.of("one", "two")) {
        Sketch flow = saying("inside", word);
        flow.json()
            .withObject("/flowContents/controllerServices/0/properties")
            .put("words", "further");
        flow.service("further", WORDS, Map.of("word", "!")).put("scheduledState", "ENABLED");
        if (word.equals("one")) {
          project.template(flow).deploy(CREATED);
          assertThat(project.feed().services())
              .allMatch(it -> it.at("/component/state").asText().equals("DISABLED"));
          project.start(UNCHANGED);
          project.done(1);
        } else {
          project.template(flow).deploy(UPDATED);
        }
      }
      assertThat(project.done(2)).containsExactly("one!", "two!");
      project.settled();
    }
  }

  @OnBothServers
  void aPropertyMovesBetweenOutsideServicesAndInside(Nifi nifi) throws IOException {
    try (Project project = new Project(nifi, dir, holding("a", "b"))) {
      project.parent.start();
      project.template(saying("a", "")).start(CREATED);
      project.done(1);
      project.settled();
      assertThat(project.template(saying("b", "")).deploy(UPDATED)).contains("words: a -> b");
      project.done(2);
      project.template(saying("inside", "own")).run(it -> it.start(true));
      assertThat(project.done(3)).containsExactly("from a", "from b", "own");
      project.settled();
    }
  }

  @OnBothServers
  void anOutsideServiceMustBeTheOnlyOneOfItsName(Nifi nifi) throws IOException {
    try (Project project = new Project(nifi, dir, holding("twin", "twin", "pool"))) {
      assertThat(project.template(saying("twin", "")).refused()).contains("2 services \"twin\"");
      assertThat(project.template(saying("poll", "")).refused())
          .contains("a service \"poll\"", "did you mean pool");
    }
  }

  @OnBothServers
  void aDisabledOutsideServiceIsReportedAndLeftAlone(Nifi nifi) {
    try (Project project = new Project(nifi, dir, holding("a")).template(saying("a", ""))) {
      assertThat(report(project.run(it -> it.start(true)))).contains("not-started", "is disabled");
      assertThat(project.parent.services().get(0).at("/component/state").asText())
          .isEqualTo("DISABLED");
    }
  }

  @OnBothServers
  void aProcessorStartsThatNifiValidatesWellAfterItsServiceIsEnabled(Nifi nifi) {
    try (Project project = new Project(nifi, dir).template(saying("inside", FixedWords.SLOW))) {
      project.start(CREATED);
      assertThat(project.done(1)).containsExactly(FixedWords.SLOW);
    }
  }

  @OnBothServers
  void aServiceStuckEnablingIsReportedWithItsBulletinButNoSecret(Nifi nifi) {
    Sketch flow = saying("inside", FixedWords.STUCK);
    flow.json()
        .withObject("/flowContents/controllerServices/0/properties")
        .put("password", "s3cret");
    try (Project project = new Project(nifi, dir).template(flow)) {
      assertThat(report(project.run(it -> it.start(true))))
          .contains("FixedWords \"inside\"", "stuck enabling", "cannot log in with ********")
          .doesNotContain("s3cret");
      project.template(saying("inside", "mended")).start(UPDATED);
      assertThat(project.done(1)).containsExactly("mended");
    }
  }

  @OnBothServers
  void theServiceOfADisabledInputNeedNotBeValid(Nifi nifi) throws IOException {
    Sketch flow = generating("one");
    flow.service("unfilled", WORDS, Map.of());
    flow.processor("say", Say.class.getName(), Map.of("words", "unfilled"))
        .put("scheduledState", "DISABLED");
    try (Project project = new Project(nifi, dir).template(flow)) {
      project.start(CREATED);
      project.settled();
    }
  }

  @Test
  void aStatelessGroupStartsAsOnePiece() throws IOException {
    Sketch flow = new Sketch("stateless");
    Sketch inner = flow.group("inner");
    flow.json().withObject("/flowContents/processGroups/0").put("executionEngine", "STATELESS");
    flow.processor("make", "GenerateFlowFile", Map.of()).put("schedulingPeriod", "1 hour");
    inner.inputPort("in");
    inner.outputPort("out");
    inner.connect("in", "out");
    flow.connect("make", "in", "success");
    flow.queue("done", "out");
    try (Project project = new Project(Nifi.of(NifiVersion.V2), dir).template(flow)) {
      project.start(CREATED);
      assertThat(project.done(1)).hasSize(1);
      project.settled();
    }
  }

  @OnBothServers
  void anInvalidProcessorFailsTheStartWithNifisReason(Nifi nifi) {
    Sketch flow = generating("one");
    Sketch nested = flow.group("nested");
    nested.processor("put", "PutFile", Map.of());
    nested.terminate("put", "success", "failure");
    try (Project project = new Project(nifi, dir).template(flow)) {
      List<Outcome> outcomes = project.run(it -> it.start(true));
      assertThat(outcomes).allMatch(Outcome::failed);
      assertThat(report(outcomes)).contains("created", "PutFile \"put\"", "Directory is required");
    }
  }

  @OnBothServers
  void anUpdateThatStopsAProcessorSaysSo(Nifi nifi) {
    try (Project project = new Project(nifi, dir).template(generating("one"))) {
      project.start(CREATED);
      Sketch flow = generating("one");
      flow.json().withObject("/flowContents/processors/0/properties").put("Batch Size", "many");

      List<Outcome> outcomes = project.template(flow).run(it -> it);
      assertThat(outcomes).allMatch(Outcome::failed);
      assertThat(report(outcomes)).contains("not-started", "'Batch Size' validated against 'many'");
      project.template(generating("two")).start(UPDATED);
      eventually(() -> assertThat(project.done(1)).contains("two"));
    }
  }
}
