package io.flowstamp.project;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProjectFileTest extends Folder {
  @Test
  void readsEveryKey() {
    file("conf/a.yml", "config.a: 1");
    file("conf/a-eu.yml", "config.a: 2");
    Environment prod =
        project(
                "name: acme",
                "config: conf\\a.yml",
                "environments:",
                "  dev:",
                "  prod: {url: 'https://nifi.example.com', parent: team/ingest, profiles: eu,",
                "    descriptors: nifi/prod.json.gz, ca: ca.pem}")
            .environment("prod");
    assertThat(prod.project().environments()).map(Environment::name).containsExactly("dev", "prod");
    assertThat(prod.url()).contains("https://nifi.example.com");
    assertThat(prod.parent()).contains("team/ingest");
    assertThat(prod.ca()).contains(dir.resolve("ca.pem"));
    assertThat(prod.descriptorsFile()).isEqualTo(dir.resolve("nifi/prod.json.gz"));
    assertThat(prod.config().files())
        .containsExactly(dir.resolve("conf/a.yml"), dir.resolve("conf/a-eu.yml"));
  }

  @Test
  void tellsAllMistakesAtOnceInTheOrderOfTheFile() {
    assertThat(
            refusal(
                () ->
                    project(
                        "name: acme",
                        "feed: feeds.csv",
                        "services: pool.json",
                        "connect:",
                        "  load: errors/in",
                        "environments:",
                        "  dev:",
                        "    uri: http://127.0.0.1",
                        "    parent: [a, b]")))
        .containsExactly(
            "flowstamp.yaml:2 the project has no key feed; did you mean feeds?",
            "flowstamp.yaml:3 there is no file or folder pool.json",
            "flowstamp.yaml:5 expected template/output port: shared flow/input port",
            "flowstamp.yaml:8 the environment dev has no key uri; did you mean url?",
            "flowstamp.yaml:9 parent takes one value");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "'' | 1 the project needs a name",
        "name: a;enviroments:;;  dev: {} | 2 the project has no key enviroments; did you mean",
        "name: a;name: b | 2 name is given twice",
        "name: a;---;name: b | 3 a second YAML document",
        "name: a;environments: [dev, prod] | 2 environments takes lines",
        "name: a;environments: {dev: {parent:x}} | 2 the environment dev has no key parent:x; put a space",
        "name: a;environments: {dev: {url: nifi.example.com}} | 2 url takes an address",
        "name: a;environments:; dev:;  parent: ${TEAM} | 4 placeholders are not resolved",
        "name: a;environments:; dev:; url: http://h | 4 url is a key of an environment; indent it",
        "name: a;environments: {../dev: {}} | 2 an environment needs a name",
        "name: a;\tflows: x | 2 not valid YAML"
      })
  void namesTheLineAndTheCause(String lines, String told) {
    assertThat(refusal(() -> project(lines.split(";"))))
        .singleElement()
        .asString()
        .startsWith("flowstamp.yaml:" + told);
  }

  @Test
  void neverRepeatsALoginInAnAddress() {
    assertThat(refusal(() -> project("name: a", "environments: {dev: {url: 'https://u:pw@h'}}")))
        .singleElement()
        .asString()
        .contains("without a login")
        .doesNotContain("pw");
  }

  @Test
  void readsTheFileAsEditorsSaveIt() throws IOException {
    String text = "---\r\nname: café  \r\n\r\nenvironments:\r\n    dev: {} # later\r\n";
    for (byte[] bytes : List.of(("\uFEFF" + text).getBytes(UTF_8), text.getBytes(UTF_16))) {
      Files.write(dir.resolve("flowstamp.yml"), bytes);
      assertThat(Project.load(dir).environment()).hasToString("café in dev");
    }
    file(Project.FILE, "name: other");
    assertThat(refusal(() -> Project.load(dir)))
        .containsExactly("flowstamp.yml there is a flowstamp.yaml beside it; keep one");
  }

  @Test
  void isFoundFromBelowAndKeepsRelativePathsRelative() {
    assertThat(Project.find(Path.of("../examples/warehouse/flows/shared")).file())
        .isEqualTo(Path.of("../examples/warehouse/flowstamp.yaml"));
    assertThat(Project.locate(dir)).isEmpty();
  }

  @Test
  void anEnvironmentIsNamedUnlessItIsTheOnlyOne() {
    assertThat(project("name: a").environment().name()).isEqualTo("default");
    Project two = project("name: a", "environments: {dev: {}, prod: {}}");
    assertThat(refusal(two::environment).get(0)).endsWith("choose dev or prod");
    assertThat(refusal(() -> two.environment("prd")).get(0)).endsWith("did you mean prod?");
  }

  @Test
  void theOwnProfileIsOptionalAndAListedOneIsNot() {
    Path base = file("application.properties", "config.a=1");
    Path prod = file("application-prod.properties", "config.a=2");
    Project project = project("name: a", "environments: {dev: {}, prod: {}, eu: {profiles: [eu]}}");
    assertThat(project.environment("dev").config().files()).containsExactly(base);
    assertThat(project.environment("prod").config().files()).containsExactly(base, prod);
    assertThat(refusal(project.environment("eu")::config).get(0))
        .startsWith("flowstamp.yaml:2 ")
        .contains("application-eu");
  }

  @Test
  void aProfileNeedsNoBaseFileAndMayBeADocument() {
    Path prod = file("application-prod.properties", "config.a=2");
    Project project = project("name: a", "environments: {prod: {}}");
    assertThat(project.environment().config().files()).containsExactly(prod);
    file("application.yml", "---", "spring.config.activate.on-profile: dev", "config.a: 3");
    Environment dev = project("name: a", "environments: {dev: {}}").environment();
    assertThat(dev.builder().resolver().explain("${config.a}", null).after()).isEqualTo("3");
  }

  @Test
  void aProfileThatMissesItsEnvironmentByASlipIsRefused() {
    file("application-prd.properties", "config.a=2");
    assertThat(refusal(() -> project("name: a", "environments:", "  prod:", "    parent: p")))
        .singleElement()
        .asString()
        .startsWith("flowstamp.yaml:3 prod would not read application-prd.properties");
    assertThat(project("name: a", "environments: {prod: {}, prd: {}}").environments()).hasSize(2);
  }
}
