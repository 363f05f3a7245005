package io.flowstamp.deploy.internal.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SealTest {
  @Test
  void dependsOnTheKeyThePlaceAndTheSecret() {
    Seal seal = Seal.among(Map.of());
    seal.prepare(Stream.of("one", "two"));
    Seal readBack = Seal.among(Map.of(Seal.CONTEXT, seal.context()));

    assertThat(readBack.of("here", "one")).isEqualTo(seal.of("here", "one"));
    assertThat(
            List.of(
                seal.of("here", "one"),
                seal.of("there", "one"),
                seal.of("here", "two"),
                Seal.among(Map.of()).of("here", "one")))
        .doesNotHaveDuplicates();
  }
}
