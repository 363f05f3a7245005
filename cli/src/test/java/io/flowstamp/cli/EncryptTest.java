package io.flowstamp.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowstamp.config.Config;
import io.flowstamp.feeds.FeedTemplate;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.Map;
import org.junit.jupiter.api.Test;

class EncryptTest {
  private static final Map<String, String> KEY = Map.of("ENCRYPT_KEY", "only-for-this-test");

  private static Run encrypt(String input, Map<String, String> environment) {
    InputStream before = System.in;
    System.setIn(new ByteArrayInputStream(input.getBytes(UTF_8)));
    try {
      return Run.with(environment, false, "encrypt");
    } finally {
      System.setIn(before);
    }
  }

  @Test
  void printsAValueThatTheConfigurationOpens() {
    String value = encrypt(" hüsh \r\n", KEY).out().strip();
    Config config = Config.builder().set("a", value).environment(KEY::get).build();

    assertThat(value).matches("\\{cipher}\\p{XDigit}+");
    assertThat(FeedTemplate.builder(config).resolver().resolve("${a}")).isEqualTo(" hüsh ");
  }

  @Test
  void needsAKeyAndASecret() {
    assertThat(encrypt("hush", Map.of()))
        .matches(run -> run.status() == 1 && run.err().contains("ENCRYPT_KEY"));
    assertThat(encrypt("\n", KEY)).matches(run -> run.status() == 1 && run.err().contains("empty"));
  }
}
