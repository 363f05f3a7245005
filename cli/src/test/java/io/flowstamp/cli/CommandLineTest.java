package io.flowstamp.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommandLineTest extends Project {
  private Path flow;
  private Path config;
  private Path feed;

  @BeforeEach
  void writeProject() {
    flow =
        flow(
            "my flow.json",
            processor(
                UPDATE_ATTRIBUTE,
                "Tag",
                Map.of(
                    "dir",
                    "${config.root}/${metadata.feedName}",
                    "size",
                    "1",
                    "in",
                    "$${config.in}")));
    config =
        file(
            "app.properties",
            "config.root=/data",
            "config.in=/in",
            "nifi.all_processors.size=2",
            "nifi.updateattribute.size=3");
    file("app-prod.properties", "config.in=/srv/in", "nifi.updateattribute.size=4");
    feed = file("users.yaml", "feedName: users");
  }

  @Test
  void resolveWritesTheFlowToStandardOutputAndNothingElse() throws IOException {
    Run run = Run.of("resolve", flow, "-c", config, "-f", feed);

    assertThat(run.err()).isEmpty();
    assertThat(JSON.readTree(run.out()).findPath("properties").toString())
        .isEqualTo("{\"dir\":\"/data/users\",\"in\":\"#{config.in}\",\"size\":\"3\"}");
  }

  @Test
  void aListFillsAFolderAndOneBadFeedStopsNoOther() {
    Path list =
        file(
            "feeds.csv",
            "feedName,category.name,config.root",
            "a,Web Site,",
            "b,,${nowhere}",
            "c,,/own");

    Run run = Run.of("resolve", flow, "-c", config, "-f", list, "-o", dir.resolve("out"));

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err())
        .contains("error: b: ", "feeds.csv:3", "nowhere", "2 written, 0 unchanged, 1 failed");
    assertThat(dir.resolve("out").toFile().list())
        .containsExactlyInAnyOrder("web_site.a.json", "c.json");
  }

  @Test
  void gzipInGzipOut() throws IOException {
    Path zipped = dir.resolve("flow.json.gz");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(zipped))) {
      Files.copy(flow, out);
    }

    Run.of("resolve", zipped, "-c", config, "-f", feed, "-o", dir + "/out/");

    try (InputStream in =
        new GZIPInputStream(Files.newInputStream(dir.resolve("out/users.json.gz")))) {
      assertThat(JSON.readTree(in).findPath("dir").asText()).isEqualTo("/data/users");
    }
  }

  @Test
  void aRuntimeFileHoldsTheKeptKeys() {
    Run run =
        Run.of(
            "resolve",
            flow,
            "-c",
            config,
            "-f",
            feed,
            "--runtime-file",
            dir.resolve("vars.properties"));

    assertThat(run.out()).contains("\"${config.in}\"").doesNotContain("parameterContext");
    assertThat(dir.resolve("vars.properties")).hasContent("config.in=/in");
  }

  @Test
  void badInputsAreReportedTogetherAndLeaveTheOutputAlone() {
    Path out = file("out.json", "old");

    Run run =
        Run.of(
            "resolve",
            file("cut.json", "{\"flowContents\": {"),
            "-c",
            dir.resolve("none.properties"),
            "-f",
            file("f.json", "[1]"),
            "-o",
            out);

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err())
        .contains(
            "none.properties",
            "no such file",
            "cut.json:2",
            "ends too early",
            "f.json:1",
            "expected a feed")
        .doesNotContain("\tat ");
    assertThat(out).hasContent("old");
  }

  @Test
  void neverWritesOverAnInput() throws IOException {
    for (Path input :
        List.of(
            flow,
            feed,
            dir.resolve("app-prod.properties"),
            Files.createSymbolicLink(dir.resolve("link"), config))) {
      String before = Files.readString(input);

      assertThat(Run.of("resolve", flow, "-c", config, "-p", "prod", "-f", feed, "-o", input).err())
          .contains("is an input");
      assertThat(input).hasContent(before);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "resolv",
        "resolve",
        "resolve f --nope",
        "resolve f --set x",
        "resolve f --with-secrets",
        "eval x -a k=v",
        "deploy f"
      })
  void aWrongCallExitsWithTwo(String call) {
    Run run = Run.of(call.isEmpty() ? List.of() : List.of(call.split(" ")));

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains("--help");
  }

  @ParameterizedTest
  @ValueSource(strings = {"resolve", "explain", "check", "eval", "deploy"})
  void helpHasExamples(String command) {
    assertThat(Run.of(command, "--help").out())
        .contains("Examples:", "  flowstamp " + command + " ")
        .doesNotContain("null");
  }

  @Test
  void colourIsOnlyForATerminal() {
    Object[] call = {"explain", flow, "-c", config};

    assertThat(Run.with(Map.of(), true, call).err()).contains("\033[31merror");
    assertThat(Run.with(Map.of("NO_COLOR", "1"), true, call).toString()).doesNotContain("\033");
    assertThat(Run.of(call).toString()).doesNotContain("\033");
  }

  @Test
  void explainTellsWhoWonAndWhoLost() throws IOException {
    JsonNode size =
        JSON.readTree(
                Run.of("explain", flow, "-c", config, "-p", "prod", "-f", feed, "--format", "json")
                    .out())
            .at("/changes/2");

    assertThat(size.get("before").asText() + size.get("after").asText()).isEqualTo("14");
    assertThat(size.at("/source/file").asText()).endsWith("app-prod.properties");
    assertThat(size.get("lost").findValuesAsText("rank"))
        .containsExactly("type-rule", "all-processors-rule", "template");
    assertThat(Run.of("explain", flow, "-c", config, "-f", feed).out())
        .contains("after   /data/users", "reads   config.root (" + config + ":1)");
  }

  @Test
  void explainAgainstShowsOnlyWhatDiffersDeferredValuesToo() {
    assertThat(Run.of("explain", flow, "-c", config, "-f", feed, "--against", "prod").out())
        .contains(
            "with config.in = /in\n",
            "with config.in = /srv/in\n",
            "base  3",
            "prod  4",
            "2 differences")
        .doesNotContain("/ dir");
  }

  @Test
  void evalGoesOnAsNifiWould() {
    String text = "$${config.in:toUpper()}/${metadata.feedName}/${filename}";

    assertThat(Run.of("eval", text, "-c", config, "-f", feed).out())
        .isEqualToIgnoringNewLines("${config.in:toUpper()}/users/${filename}");
    assertThat(
            Run.of("eval", text, "-c", config, "-f", feed, "--run", "--attribute", "filename=a")
                .out())
        .isEqualToIgnoringNewLines("/IN/users/a");
  }
}
