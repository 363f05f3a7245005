package io.flowstamp.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StampFeedsTest {
  @Test
  void writesAFlowForEachFeed(@TempDir Path out) {
    StampFeeds.main(new String[] {"ingest", out.toString()});

    assertThat(out.resolve("web_site.users.json"))
        .content()
        .contains("\"landing.USERS\"", "#{config.users.input-dir}");
    assertThat(out.resolve("sales.orders.json")).content().contains("\"sales.ORDERS\"", "\"2555\"");
  }
}
