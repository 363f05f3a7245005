package io.flowstamp.flowtest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowstamp.flowtest.internal.judge.Arrival;
import io.flowstamp.flowtest.internal.judge.Judge;
import io.flowstamp.flowtest.internal.suite.Trial;
import io.flowstamp.internal.tree.Json;
import io.flowstamp.internal.tree.Tree;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JudgeTest extends Folder {
  @BeforeEach
  void withAStep() {
    step("ReplaceText", Map.of());
  }

  private static Arrival arrival(String content) {
    byte[] bytes = content.getBytes(UTF_8);
    return new Arrival(bytes.length, () -> Map.of("filename", "a.csv"), () -> bytes);
  }

  private String failure(String expected, Arrival... arrivals) throws IOException {
    Trial trial = trial("given: {Get: [{}]}, expect: {Store: [" + expected + "]}");
    return Judge.failure(
            trial,
            trial.expected().get(0),
            arrivals.length,
            () -> List.of(arrivals),
            trial.masking())
        .map(it -> it.replaceFirst(" \\(.*\\)", ""))
        .orElse("");
  }

  @Test
  void aLooseMatchLeavesTheFlowFileThatAStrictOneNeeds() throws IOException {
    assertThat(failure("{contains: a}, {content: ab}", arrival("ab"), arrival("ac"))).isEmpty();
    assertThat(failure("{content: ab}, {content: ab}", arrival("ab"), arrival("ac")))
        .isEqualTo(
            """
            Store: not what was expected
              item 2:
                content:
                  - ab
                  + ac
            """);
  }

  @Test
  void jsonIsComparedByValue() throws IOException {
    Arrival json = arrival("{ \"b\": [1.50, null],\n\"a\": \"7\" }");

    assertThat(failure("{json: {a: '7', b: [1.5, ~]}}", json)).isEmpty();
    assertThat(failure("{json: '{\"a\":\"7\",\"b\":[15e-1,null]}'}", json)).isEmpty();
    assertThat(failure("{json: {a: 7, b: [1.5, ~]}}", json))
        .contains("-   \"a\" : 7,", "+   \"a\" : \"7\",");
    assertThat(failure("{json: {a: '7', b: [~, 1.5]}}", json)).isNotEmpty();
    assertThat(failure("{json: {a: 1}}", arrival("{\"a\": 1} x"))).contains("not valid JSON");
  }

  @Test
  void attributesAndPropertiesAreCompared() throws IOException {
    Arrival file = arrival("");

    assertThat(failure("{attributes: {x: ~}, properties: {directory: /data/a.csv}}", file))
        .isEmpty();
    assertThat(failure("{attributes: {filename: ~}, properties: {Directory: /data}}", file))
        .contains("attribute filename:\n    - (unset)\n    + a.csv", "- /data\n    + /data/a.csv");
  }

  @Test
  void aDifferenceThatIsHardToSeeIsShown() throws IOException {
    String start = "x".repeat(5_000);

    assertThat(failure("{content: a}", arrival("a\r\n"))).contains("- a\n", "+ a\\r\\n");
    assertThat(failure("{content: " + start + "a}", arrival(start + "b")))
        .containsPattern("- …x+a\n +\\+ …x+b\n")
        .hasSizeLessThan(300);
    assertThat(failure("{content: a}", new Arrival(2, Map::of, () -> new byte[] {'a', -1})))
        .contains("from byte 1 on", "+ ff (2 bytes)");
  }

  @Test
  void whatIsNotExpectedIsShownAndWhatIsHugeIsNotFetched() throws IOException {
    Arrival huge =
        new Arrival(
            100 << 20,
            Map::of,
            () -> {
              throw new AssertionError("fetched");
            });

    assertThat(failure("", arrival("a")))
        .isEqualTo(
            """
            Store: expected no FlowFile, got 1
              not expected:
                + content: a
                + filename: a.csv
            """);
    assertThat(failure("{attributes: {a: ~}}", huge)).isEmpty();
    assertThat(failure("{contains: a}", huge)).contains("past the limit of 64 MB");
  }

  @Test
  void aCredentialThatTheFlowOrTheTestReadsIsMaskedBeforeItIsCut() throws IOException {
    String credential = "k3y\"" + "z".repeat(200) + "\nk3y";
    write(
        "application.properties",
        "config.root=/${config.api.credential}\nconfig.own.credential=k3y-of-the-test\n"
            + "config.api.credential="
            + credential.replace("\n", "\\n"));
    Arrival text = arrival("sent " + credential);
    Arrival json = arrival("[" + Json.write(Tree.of(credential)) + "]");

    assertThat(
            List.of(
                failure("{content: a}", text),
                failure("{contains: absent}", text),
                failure("{json: [1]}", text),
                failure("{json: [1]}", json),
                failure("", text),
                failure("{properties: {Directory: a}}", text),
                failure("", new Arrival(0, () -> Map.of("note", credential), () -> new byte[0])),
                failure("{content: '${config.own.credential}'}", arrival("a")),
                failure("{content: a}", arrival("sftp://me:k3y@host"))))
        .allSatisfy(it -> assertThat(it).contains("********").doesNotContain("k3y", "zz"));
  }

  @Test
  void aCredentialIsMaskedAmongOtherBytesAndWhereAFunctionChangedIt() throws IOException {
    write(
        "application.properties",
        "config.root=${config.api.credential:toUpper()}\nconfig.api.credential=k3y");
    Arrival binary = new Arrival(4, Map::of, () -> new byte[] {-1, 'k', '3', 'y'});

    assertThat(failure("{content: a}", binary)).contains("+ ff 2a").doesNotContain("6b 33");
    assertThat(failure("{properties: {Directory: a}}", binary)).doesNotContain("K3Y");
  }

  @ParameterizedTest
  @CsvSource({"me:,bWU6********", "you:,eW91Om********Q==", "them:,dGhlbTp********E="})
  void aCredentialIsMaskedInBase64WhateverPrecedesIt(String login, String shown)
      throws IOException {
    write(
        "application.properties",
        "config.root=/${config.api.credential}\nconfig.api.credential=k3y-of-theirs-a");
    String sent = Base64.getEncoder().encodeToString((login + "k3y-of-theirs-a").getBytes(UTF_8));

    assertThat(failure("{content: a}", arrival(sent))).contains("+ " + shown);
  }

  @Test
  void aDifferenceWithinAMaskStillFails() throws IOException {
    assertThat(failure("{content: 'sftp://me:one@host'}", arrival("sftp://me:two@host")))
        .contains("they differ in a part that is not shown");
  }
}
