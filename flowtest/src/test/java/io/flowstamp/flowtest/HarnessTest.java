package io.flowstamp.flowtest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flowstamp.flowtest.internal.harness.Harness;
import io.flowstamp.internal.tree.Json;
import io.flowstamp.memory.Sketch;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What gets to the server. */
class HarnessTest extends Folder {
  private static final String READER = "org.apache.nifi.csv.CSVReader";
  private static final String CASE = "given: {Get: [{}]}, expect: {Store: []}";

  private Harness harness(String keys) throws IOException {
    return Harness.of(trial(keys), "case", "run ");
  }

  private static String upload(Harness harness) {
    return Json.write(Harness.together(List.of(harness)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ValidateXml       | Schema File      | /etc/a.xsd                  |
          ValidateXml       | Schema File      | C:\\a.xsd                    |
          ValidateXml       | Schema File      | file:///etc/a.xsd           |
          ValidateXml       | Schema File      | file://host/a.xsd           | may be a URL
          ValidateXml       | Schema File      | HTTPS://host/a.xsd          | may be a URL
          ValidateXml       | Schema File      | /a.xsd, jar:ftp://host/a!/b | may be a URL
          ValidateXml       | Schema File      | #{url}                      | may be a URL
          ValidateXml       | Schema File      | ${schema}                   | may be a URL
          ReplaceText       | a                | https://host/               |
          EvaluateXPath     | a                | count(/a[last()]/text())    |
          EvaluateXPath     | a                | fn:doc (/a)                 | other documents
          EvaluateXPath     | Validate DTD     | true                        | name a URL
          EvaluateXQuery    | a                | doc#1(/a)                   | other documents
          EvaluateXQuery    | a                | import module "m"; 1        | other documents
          ValidateJson      | JSON Schema      | {"items": {"$ref": "#/a"}}  |
          ValidateJson      | JSON Schema      | {"items": {"$ref": "a.json"}} | other schemas
          JoltTransformJSON | jolt-custom-class | a.B                        | loads code
          ExecuteScript     | a                | b                           | not known to stay
          org.example.ReplaceText | a          | b                           | not known to stay
          """)
  void onlyWhatIsKnownToBeSafeIsUploaded(String type, String key, String value, String why)
      throws IOException {
    describe(
        type,
        type.equals("ValidateXml")
            ? "'s': {'name': 'Schema File', 'expressionLanguageScope': 'ENVIRONMENT',"
                + " 'resourceDefinition': {'resourceTypes': ['FILE', 'URL']}}"
            : "");
    flow.parameter("context", "url", "http://host/a.xsd");
    step(type, Map.of(key, value));

    Harness harness = harness(CASE);
    if (why == null) {
      assertThat(harness.standIns()).containsOnlyKeys("Store");
      assertThat(upload(harness)).contains(type).doesNotContain("GetFile", "PutFile");
    } else {
      assertThat(harness.standIns().get("Step")).contains(why);
      assertThat(upload(harness)).doesNotContain(type);
    }
  }

  @Test
  void aServiceThatReachesOutIsSentOnlyForWhatIsReal() throws IOException {
    flow.service("Registry", "org.example.Registry", Map.of("Password", "${config.password}"));
    flow.service("Reader", READER, Map.of("schema-registry", "Registry"));
    step("ConvertRecord", Map.of("record-reader", "Reader"));

    Harness harness = harness(CASE);
    assertThat(harness.standIns())
        .containsEntry("Step", "it uses Registry, and Registry is not known to stay within NiFi");
    assertThat(upload(harness)).doesNotContain("Registry", READER);
    assertThatThrownBy(() -> harness(CASE + ", real: Step")).hasMessageContaining("not at hand");

    write("application.properties", "config.root=/data\nconfig.password=hunter22\n");
    assertThat(upload(harness(CASE))).doesNotContain("hunter22");
    assertThat(upload(harness(CASE + ", real: Registry"))).contains("hunter22", "ConvertRecord");
  }

  @Test
  void aServiceOfTheServerIsNeverUsed() throws IOException {
    describe("ConvertRecord", "'r': {'name': 'reader', 'typeProvidedByValue': {'type': 'a.B'}}");
    flow.parameter("context", "reader", "0194e3a1-0000-1000-8000-000000000000");
    step("ConvertRecord", Map.of("reader", "#{reader}"));

    assertThat(harness(CASE).standIns().get("Step")).endsWith("is not the project's");
  }

  @Test
  void aContextIsTheRunsOwnAndHoldsOnlyWhatRunningStepsRead() throws IOException {
    flow.parameter("Production", "word", "hello");
    flow.parameter("Production", "unused", "goodbye");
    step("ReplaceText", Map.of("Replacement Value", "#{word}"));

    Harness harness = harness(CASE);
    assertThat(harness.contexts().keySet()).singleElement().asString().startsWith("run ");
    assertThat(upload(harness)).contains("hello").doesNotContain("goodbye", "Production");
  }

  @Test
  void nothingIsOpenedToOtherServersOrStartsByItself() throws IOException {
    step("ReplaceText", Map.of()).put("scheduledState", "RUNNING");
    Sketch inner = flow.group("Inner");
    inner.inputPort("in").put("allowRemoteAccess", true);
    inner.queue("end", "in");
    flow.connect("Get", "in", "success");
    ObjectNode remote =
        flow.json()
            .withArray("/flowContents/remoteProcessGroups")
            .addObject()
            .put("identifier", "r");
    remote.put("targetUris", "http://127.0.0.1:1/nifi");
    remote.withArray("inputPorts").addObject().put("identifier", "far").put("name", "far");
    flow.connect("Get", "Store", "success")
        .putObject("destination")
        .put("id", "far")
        .put("groupId", "r")
        .put("type", "REMOTE_INPUT_PORT");

    Harness harness = harness("given: {Get: [{}]}, expect: {far: [{}]}");
    assertThat(harness.standIns()).containsEntry("far", "it is a port of another server");
    assertThat(upload(harness))
        .contains("\"name\":\"in\"")
        .doesNotContain("127.0.0.1", "\"allowRemoteAccess\":true", "RUNNING");
  }

  @Test
  void aDisabledStepNeitherRunsNorAnswers() throws IOException {
    step("LogMessage", Map.of()).put("scheduledState", "DISABLED");

    assertThat(harness(CASE + ", mock: {Step: {}}").standIns())
        .containsExactly(Map.entry("Step", "it is disabled"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "${config.api.credential}",
        "${config.api.credential:base64Encode()}",
        "$${config.api.credential}",
        "#{given}"
      })
  void aCredentialIsNeededOnlyWhereAStepIsReal(String value) throws IOException {
    String config = "config.root=/data\nnifi.parameter.given=${config.api.credential}\n";
    flow.parameter("context", "given", "");
    step("ReplaceText", Map.of("Replacement Value", value));
    String real = CASE + ", real: Store";
    write("application.properties", config + "config.api.credential=${API_CREDENTIAL}");

    assertThat(harness(CASE).standIns()).containsOnlyKeys("Store");
    assertThatThrownBy(() -> harness(real))
        .hasMessageContainingAll("Replacement Value", "not at hand");

    write("application.properties", config + "config.api.credential=${API_CREDENTIAL:none}");

    assertThat(harness(real).standIns()).isEmpty();
  }

  @Test
  void soIsOneThatOnlyTheTestReads() throws IOException {
    String reading = "given: {Get: [{content: '${config.api.credential}'}]}, expect: {Store: []}";
    step("ReplaceText", Map.of());
    write("application.properties", "config.root=/data\nconfig.api.credential=${API_CREDENTIAL}");

    assertThat(harness(reading).standIns()).containsOnlyKeys("Store");
    assertThat(harness(CASE + ", real: Store").standIns()).isEmpty();
    assertThatThrownBy(() -> harness(reading + ", real: Store"))
        .hasMessageContainingAll("${config.api.credential}", "not at hand");
  }
}
