package io.flowstamp.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowstamp.internal.input.Limits;
import io.flowstamp.memory.Fate;
import io.flowstamp.memory.Request;
import io.flowstamp.memory.Sketch;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A deploy masks what other reports mask, and can take back all that they show. */
class MaskingTest {
  private static final String PREFIX = "nifi.logattribute[tag].log_prefix=";

  @AutoClose private Listers project;
  private final List<String> said = new CopyOnWriteArrayList<>();

  @BeforeEach
  void deployOneFeed(@TempDir Path dir) {
    project = new Listers(dir, "a").running();
  }

  /** Deploys in a wave, and gives all that a person gets to read. */
  private String deploy() {
    said.clear();
    List<Outcome> outcomes =
        project.deploy(it -> it.watch(Duration.ofMillis(1)).onWave(said::add, seconds -> {}));
    return outcomes + Listers.problems(outcomes, it -> true) + said;
  }

  /** The pages of the record that were written since this was last asked. */
  private String written() throws IOException {
    StringBuilder pages = new StringBuilder();
    for (Request request : project.nifi.takeRequests()) {
      Matcher page = Pattern.compile("flowstamp-page-0\":\"([^\"]+)").matcher(request.body());
      if (page.find()) {
        pages.append(
            new String(Limits.gunzip("page", Base64.getDecoder().decode(page.group(1))), UTF_8));
      }
    }
    return pages.toString();
  }

  @ParameterizedTest
  @ValueSource(strings = {"${config.text}", "$${config.text}"})
  void aValueThatReadsASecretLookingKeyIsNeitherShownNorRecorded(String value) throws IOException {
    for (String text : List.of("${config.accountKey}-1", "${config.accountKey}-2", "plain")) {
      project.config("config.accountKey=Hunter2", "config.text=" + text, PREFIX + value);
      assertThat(project.deployer.status(project.environment()).toString())
          .doesNotContain("Hunter2");
      assertThat(deploy()).contains("updated").doesNotContain("Hunter2", "error");
      assertThat(written()).contains("trial").doesNotContain("Hunter2");
    }
    assertThat(said)
        .anyMatch(it -> it.startsWith("cannot be taken back") && it.endsWith("******** -> plain"));
  }

  @ParameterizedTest
  @CsvSource({"Use Default Credentials, false, true", "csv.token, comma, tab"})
  void aHarmlessValueIsShownAndTakenBackWhateverItsName(String name, String good, String bad) {
    project.template(
        "load",
        flow -> {
          flow.processor(
              "Set",
              "org.apache.nifi.processors.attributes.UpdateAttribute",
              Map.of(name, "${config.value}"));
          flow.connect("Tag", "Set", "success");
          flow.terminate("Set", "success");
        });
    String listed = "flowstamp.not-secrets=csv.token";
    assertThat(project.config(listed, "config.value=" + good).errors(it -> it)).isEmpty();
    project.config(listed, "config.value=" + bad);
    assertThat(project.deploy(it -> it.dryRun(true)).toString()).contains(good + " -> " + bad);
    String set = project.path("a", "Set");
    project.nifi.intercept(
        request -> {
          if (request.path().contains("bulletin-board")
              && project.nifi.valueInUse(set, name).orElse("").equals(bad)) {
            project.nifi.addBulletin(set, "ERROR", "broken");
          }
          return Fate.PASSED;
        });
    assertThat(deploy()).contains("was taken back").doesNotContain("cannot be taken back");
    assertThat(project.nifi.valueInUse(set, name)).contains(good);
  }

  @Test
  void aSecretThatIsRemovedIsSaidToBeLost() {
    project
        .config("config.password=Hunter2", "config.user=me")
        .template("load", flow -> send(flow, Map.of("Password", "$${config.password}")));
    assertThat(project.errors(it -> it)).isEmpty();
    project.template("load", flow -> send(flow, Map.of()));
    assertThat(deploy()).doesNotContain("Hunter2");
    assertThat(said)
        .anyMatch(
            it ->
                it.startsWith("cannot be taken back")
                    && it.endsWith("config.password: secret removed"));
  }

  private static void send(Sketch flow, Map<String, String> more) {
    Map<String, String> properties = new HashMap<>(more);
    properties.putAll(Map.of("Hostname", "127.0.0.1", "Username", "$${config.user}"));
    flow.processor("Send", "PutFTP", properties);
    flow.connect("Tag", "Send", "success");
    flow.terminate("Send", "success", "failure", "reject");
  }

  @Test
  void aMaskedValueIsNotShownWhereNifiFindsItInvalid() {
    project
        .feeds("a,sales,a,,stopped,,load")
        .config("config.accountKey=Hunter2", PREFIX + "${config.accountKey}");
    assertThat(project.errors(it -> it)).isEmpty();
    // The NiFi in memory judges only choices, and the resolver lets no wrong one through.
    project.nifi.edit(
        project.path("a", "Tag"),
        Map.of("config", Map.of("properties", Map.of("Log Level", "Hunter2"))));
    assertThat(project.deployer.status(project.environment()).toString())
        .contains("validated against '********'")
        .doesNotContain("Hunter2");
  }
}
