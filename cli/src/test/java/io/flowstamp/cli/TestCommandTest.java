package io.flowstamp.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code test} and {@code check} do with test files while there is no server. */
class TestCommandTest {
  private static final Path EXAMPLES = Path.of("../examples");

  @TempDir Path dir;

  @Test
  void theExamplesTestsHaveNoMistake() {
    for (String project : List.of("warehouse", "ingest/project.yaml")) {
      Run run = Run.of("check", "--project", EXAMPLES.resolve(project));
      assertThat(run.err()).as(run.out()).containsPattern("\\b0 errors");
      assertThat(run.status()).as(run.out()).isZero();
    }
  }

  @Test
  void aFirstTestPassesTheCheckUntilItHasASlip() throws IOException {
    Files.writeString(dir.resolve("flowstamp.yaml"), "name: p\nenvironments: {dev: {}, prod: {}}");
    for (String file : List.of("application.properties", "flows/ingest.json")) {
      Files.createDirectories(dir.resolve(file).getParent());
      Files.copy(
          EXAMPLES.resolve("ingest").resolve(Path.of(file).getFileName()), dir.resolve(file));
    }
    Files.writeString(
        dir.resolve("feeds.csv"), "feedName,category,tier,description\nusers,web,gold,x\n");

    assertThat(Run.of("test", "--init", "ingest", "--project", dir).err()).contains("Wrote");
    assertThat(Run.of("check", "--project", dir).out()).doesNotContain("ingest.yaml");

    Path test = dir.resolve("tests/ingest.yaml");
    Files.writeString(test, Files.readString(test).replace("Quarantine", "Quarantaine"));
    Run check = Run.of("check", "--project", dir);
    assertThat(check.status()).isOne();
    assertThat(check.out()).containsOnlyOnce("did you mean Quarantine?").contains("ingest.yaml:");
  }
}
