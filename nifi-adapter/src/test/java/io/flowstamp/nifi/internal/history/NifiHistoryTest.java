package io.flowstamp.nifi.internal.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import io.flowstamp.nifi.internal.history.KnownType.Presence;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NifiHistoryTest {
  private static KnownType type(String name, String version) {
    return NifiHistory.find("org.apache.nifi." + name, version).orElseThrow();
  }

  @Test
  void findsEveryTypeOfTheTableAndNoOther() throws IOException {
    List<String> names =
        Resources.readLines(NifiHistory.class.getResource("nifi-history.tsv"), UTF_8).stream()
            .filter(line -> !line.startsWith("\t") && !line.startsWith("#"))
            .toList();

    assertThat(names).hasSizeGreaterThan(600).isSorted();
    for (String name : names) {
      assertThat(NifiHistory.find(name, NifiHistory.newest())).as(name).isPresent();
      assertThat(NifiHistory.find(name + "!", "2.3.0")).isEmpty();
    }
    for (String name : List.of("", "# newest " + NifiHistory.newest(), "com.example.Own", "zzz")) {
      assertThat(NifiHistory.find(name, "2.3.0")).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "1.18.0, Remote URL",
    "1.28.1, Remote URL",
    "2, HTTP URL",
    "2.0.0-M4, HTTP URL",
    "2.3.0.4.1-7, HTTP URL",
    "9.0.0, HTTP URL"
  })
  void eachKeyLeadsToTheOneOfTheRelease(String version, String key) {
    KnownType http = type("processors.standard.InvokeHTTP", version);

    assertThat(http.presence()).isEqualTo(Presence.PRESENT);
    assertThat(http.property("Remote URL")).isEqualTo(http.property("HTTP URL"));
    assertThat(http.property("Remote URL").orElseThrow().name()).isEqualTo(key);
  }

  @Test
  void aSecretIsOneUnderEachKey() {
    KnownProperty key =
        type("processors.azure.eventhub.ConsumeAzureEventHub", "2.11.0")
            .property("event-hub-shared-access-policy-primary-key")
            .orElseThrow();

    assertThat(key.name()).isEqualTo("Shared Access Policy Key");
    assertThat(key.sensitive()).isTrue();
  }

  @Test
  void knowsWhatAnImportDoes() {
    KnownType http = type("processors.standard.InvokeHTTP", "2.3.0");
    KnownProperty password = http.property("invokehttp-proxy-password").orElseThrow();

    assertThat(password.declared()).isFalse();
    assertThat(password.sensitive()).isTrue();
    assertThat(http.migration().removed()).contains("Proxy Type").doesNotContain(password.name());
    assertThat(http.migration().consulted()).contains(password.name());
    assertThat(http.migration().createdServices())
        .containsExactly("org.apache.nifi.proxy.StandardProxyConfigurationService");
    assertThat(
            type("processors.elasticsearch.PutElasticsearchJson", "2.3.0")
                .migration()
                .relationships())
        .containsEntry("success", List.of("original"));
  }

  @Test
  void aKeyThatBecameTwoIsAmbiguousOnlyFromThenOn() {
    KnownType before = type("processors.standard.ListenSyslog", "2.6.0");
    KnownType after = type("processors.standard.ListenSyslog", "2.7.0");

    assertThat(before.property("UDP Port").orElseThrow().name()).isEqualTo("Port");
    assertThat(after.property("Port")).isEmpty();
    assertThat(after.property("UDP Port").orElseThrow().keys()).containsExactly("UDP Port", "Port");
  }

  @Test
  void aMovedTypeIsFoundByEitherName() {
    KnownType jolt = type("processors.standard.JoltTransformJSON", "2.3.0");

    assertThat(jolt.name()).isEqualTo("org.apache.nifi.processors.jolt.JoltTransformJSON");
    assertThat(jolt.bundle()).isEqualTo("nifi-jolt-nar");
    assertThat(jolt.property("jolt-spec").orElseThrow().name()).isEqualTo("Jolt Specification");
    assertThat(type("processors.jolt.JoltTransformJSON", "1.28.1").bundle())
        .isEqualTo("nifi-standard-nar");
  }

  @Test
  void anAbsentTypeIsDescribedAsTheNearestReleaseHasIt() {
    KnownType removed = type("processors.standard.GetHTTP", "2.3.0");
    KnownType coming = type("kafka.processors.ConsumeKafka", "1.28.1");

    assertThat(removed.presence()).isEqualTo(Presence.REMOVED);
    assertThat(removed.successors())
        .containsExactly("org.apache.nifi.processors.standard.InvokeHTTP");
    assertThat(removed.property("Password").orElseThrow().declared()).isTrue();
    assertThat(coming.presence()).isEqualTo(Presence.NOT_YET);
    assertThat(coming.property("Topics").orElseThrow().declared()).isTrue();
  }

  @Test
  void knowsWhatClearsState() {
    KnownType list = type("processors.standard.ListFile", "2.3.0");

    assertThat(list.stateful()).isTrue();
    assertThat(list.property("Input Directory").orElseThrow().clearsState()).isTrue();
    assertThat(list.property("Include File Attributes").orElseThrow().clearsState()).isFalse();
  }
}
