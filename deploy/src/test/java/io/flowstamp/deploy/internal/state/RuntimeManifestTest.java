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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RuntimeManifestTest {
  private static final String PATH = "flow/runtime-manifest";
  private static final Reply WHOLE = manifest("a.Get", "a.Put");

  @AutoClose private final MockServer mock = new MockServer();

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
        List.of(manifest("a.Put"), reply(500, "busy"), WHOLE, manifest("a.Get"), WHOLE));
  }

  @ParameterizedTest
  @MethodSource("answers")
  void anAnswerCountsOnceAnotherAgreesWithIt(List<Reply> answers) {
    mock.on(PATH, answers.toArray(Reply[]::new));
    assertThat(RuntimeManifest.read(mock.nifi().connect()).descriptors().typeNames())
        .containsExactlyInAnyOrder("a.Get", "a.Put");
    assertThat(mock.requests).hasSameSizeAs(answers);
  }

  @Test
  void aServerThatNeverRepeatsItselfIsGivenUp() {
    mock.on(PATH, request -> manifest("a.Type" + mock.requests.size()));
    Rest rest = mock.nifi().timeout(Duration.ofSeconds(1)).connect();
    assertThatThrownBy(() -> RuntimeManifest.read(rest)).hasMessageContaining("the same way twice");
  }
}
