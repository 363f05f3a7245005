package io.flowstamp.deploy.internal.state;

import static io.flowstamp.deploy.internal.rest.MockServer.reply;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flowstamp.deploy.internal.rest.MockServer;
import io.flowstamp.deploy.internal.rest.MockServer.Reply;
import io.flowstamp.deploy.internal.rest.Rest;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class RuntimeManifestTest {
  private static final String PATH = "flow/runtime-manifest";
  private static final Reply WHOLE = manifest("a.Get", "a.Put");
  private static final Reply HOLLOW = manifest();
  private static final Reply REFUSED = reply(400, "Can not get java.util.List field");

  @AutoClose private final MockServer mock = new MockServer();

  @BeforeEach
  void listTheTypes() {
    mock.on(
        "flow/processor-types",
        reply(
            200,
            """
            {"processorTypes": [
              {"type": "a.Get", "bundle": {"group": "a", "artifact": "a", "version": "1"}},
              {"type": "b.Own", "bundle": {"group": "b", "artifact": "undescribed", "version": "1"}}]}"""));
    mock.on("flow/controller-service-types", reply(200, "{}"));
  }

  private List<String> asked() {
    return mock.log().stream().filter(it -> it.endsWith(PATH)).toList();
  }

  private static Reply manifest(String... types) {
    return reply(
        200,
        """
        {"runtimeManifest": {"version": "2.3.0", "bundles": [{"group": "a", "artifact": "a",
          "version": "1", "componentManifest": {"processors": [%s]}}]}}"""
            .formatted(
                Stream.of(types).map("{\"type\": \"%s\"}"::formatted).collect(joining(","))));
  }

  static Stream<List<Reply>> answers() {
    return Stream.of(
        List.of(WHOLE, WHOLE),
        List.of(WHOLE, manifest("a.Put", "a.Get")),
        List.of(manifest("a.Get"), WHOLE, WHOLE),
        List.of(WHOLE, manifest("a.Get"), WHOLE),
        List.of(HOLLOW, HOLLOW, HOLLOW, WHOLE, WHOLE),
        List.of(REFUSED, WHOLE, REFUSED, REFUSED, WHOLE),
        List.of(WHOLE, reply(409, "already exists"), WHOLE),
        List.of(reply(200, "{\"runtimeManifest\": {\"bundles\": [{"), WHOLE, WHOLE),
        List.of(manifest("a.Put"), reply(500, "busy"), WHOLE, manifest("a.Get"), WHOLE));
  }

  @ParameterizedTest
  @MethodSource("answers")
  void anAnswerCountsOnceAnotherAgreesWithIt(List<Reply> answers) {
    mock.on(PATH, answers.toArray(Reply[]::new));
    assertThat(RuntimeManifest.read(mock.nifi().connect()).descriptors().typeNames())
        .containsExactlyInAnyOrder("a.Get", "a.Put");
    assertThat(asked()).hasSameSizeAs(answers);
  }

  @Test
  void aBundleThatNeverDescribesItsTypesIsBelievedInTheEnd() {
    mock.on(PATH, manifest("a.Put"));
    RuntimeManifest manifest = RuntimeManifest.read(mock.nifi().connect());
    assertThat(manifest.descriptors().typeNames()).containsExactly("a.Put");
    assertThat(manifest.bundles().keySet()).containsExactly("a.Get", "b.Own");
  }

  @ParameterizedTest
  @CsvSource({"400, 4", "403, 1", "404, 1"})
  void aRefusalThatStaysIsReportedInNifisWords(int status, int times) {
    mock.on(PATH, reply(status, "not today"));
    Rest rest = mock.nifi().connect();
    assertThatThrownBy(() -> RuntimeManifest.read(rest)).hasMessageContaining("not today");
    assertThat(asked()).hasSize(times);
  }

  @Test
  void aServerThatNeverRepeatsItselfIsGivenUp() {
    mock.on(PATH, request -> manifest("a.Type" + mock.requests.size()));
    Rest rest = mock.nifi().timeout(Duration.ofSeconds(1)).connect();
    assertThatThrownBy(() -> RuntimeManifest.read(rest)).hasMessageContaining("the same way twice");
  }
}
