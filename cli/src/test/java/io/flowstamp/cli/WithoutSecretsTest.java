package io.flowstamp.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reports need no secrets, and show none that they have. */
class WithoutSecretsTest extends Project {
  private Path flow() {
    return flow(
        "f.json",
        processor("a.Put", "Put", Map.of("Password", "${config.login}", "Url", "$${config.url}")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"${DB_PASSWORD}", "${env:LOGIN}", "${file:none}", "{cipher}00ff"})
  void checkAndExplainSayThatTheyComparedNone(String secret) {
    Path config = file("a.properties", "config.url=u", "config.login=" + secret);

    for (String command : List.of("check", "explain")) {
      Run run = Run.of(command, flow(), "-c", config);
      assertThat(run.status()).as(run.toString()).isZero();
      assertThat(run.out() + run.err()).containsOnlyOnce("neither checked nor compared");
    }
  }

  @Test
  void aMissingVariableIsReportedOnceForAllFeeds() {
    Path config = file("a.properties", "config.url=${HOST}", "config.login=${HOST}");

    Run run =
        Run.of(
            "resolve",
            flow(),
            "-c",
            config,
            "-f",
            file("f.csv", "feedName", "a", "b"),
            "-o",
            dir.resolve("out"));

    assertThat(run.err())
        .containsOnlyOnce("missing-variable")
        .contains("HOST is not set", "2 failed");
  }

  @ParameterizedTest
  @ValueSource(strings = {"config.url=jdbc:x://h?password=hush", "config.url=${DB_PASS}"})
  void whatLooksSecretIsMasked(String line) {
    List<Object> inputs =
        List.of("-c", file("a.properties", "config.login=", "DB_PASS=hush", line));

    assertThat(
            List.of(
                Run.of("explain", flow(), inputs),
                Run.of("explain", flow(), inputs, "--format=json"),
                Run.of("eval", "${config.url}", inputs),
                Run.of("eval", "$${config.url}", inputs, "--run")))
        .allSatisfy(run -> assertThat(run.out()).contains("********").doesNotContain("hush"));
  }
}
