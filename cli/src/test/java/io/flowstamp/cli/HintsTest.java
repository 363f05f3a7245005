package io.flowstamp.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The command line adds its options to the problems of the libraries. */
class HintsTest extends Project {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "Args|${metadata.feedName}|1|--shared",
        "Args|${config.text}|1|--descriptors",
        "Args|$${config.absent}|1|--runtime keep",
        "Password|${config.password}|0|--with-secrets"
      })
  void namesTheOptionThatHelps(String key, String value, int status, String option) {
    Path flow = flow("f.json", processor("a.Run", "Run", Map.of(key, value)));
    Path config = file("a.properties", "config.text=${}", "config.password=hush");

    Run run = Run.of("resolve", flow, "-c", config);

    assertThat(run.status()).as(run.err()).isEqualTo(status);
    assertThat(run.err()).containsOnlyOnce(option);
  }
}
