package io.flowstamp.deploy.internal.rest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flowstamp.deploy.internal.api.ComponentRef;
import io.flowstamp.deploy.internal.api.NifiApi;
import io.flowstamp.nifi.internal.definition.Sort;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class GuardTest {
  @AutoClose private final MockServer mock = new MockServer();

  @Test
  void stateIsNotClearedOnceTheGuardRefuses() {
    mock.on("processors", MockServer.reply(200, "{}"));
    Rest lost =
        Rest.at(
                URI.create(mock.url()),
                Tls.DEFAULT,
                new Proxies(Map.of()),
                null,
                Duration.ofSeconds(5))
            .guarded(
                () -> {
                  throw new IllegalStateException("lost");
                });
    assertThatThrownBy(() -> new NifiApi(lost).clearState(new ComponentRef(Sort.PROCESSOR, "1")))
        .hasMessage("lost");
    assertThat(mock.requests).isEmpty();
  }
}
