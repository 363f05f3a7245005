package io.flowstamp.contracts;

import static org.assertj.core.api.Assertions.assertThat;

import io.flowstamp.memory.MemoryNifi;
import io.flowstamp.memory.Sketch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How many feeds {@code deploy --prune} may remove. */
class PruneCommandTest {
  @AutoClose final MemoryNifi nifi = MemoryNifi.start();
  @TempDir Path dir;

  @Test
  void aNumberIsTheLimitEvenIfItIsZero() throws IOException {
    Sketch log = new Sketch("log");
    log.processor("Tick", "GenerateFlowFile", Map.of("Custom Text", "${metadata.feedName}"));
    log.terminate("Tick", "success");
    log.writeTo(Files.createDirectory(dir.resolve("flows")).resolve("log.json"));
    Files.writeString(dir.resolve("flowstamp.yaml"), "name: acme\n");
    Files.writeString(dir.resolve("feeds.csv"), "feedName\na\nb\nc\nd\ne\n");
    Shell shell = new Shell(dir);
    String deploy = "flowstamp deploy --url " + nifi.url();
    shell.run(deploy);

    shell.edit("feeds.csv", "\ne\n", "\n");
    assertThat(shell.run(1, deploy + " --prune=0")).contains("use --prune=1");
    assertThat(shell.run(2, deploy + " --prune=-1")).contains("takes a number of feeds");
    assertThat(shell.run(deploy + " --prune")).contains("1 removed");

    shell.edit("feeds.csv", "\nb\nc\nd\n", "\n");
    assertThat(shell.run(1, deploy + " --prune")).contains("use --prune=3");
    assertThat(shell.run(deploy + " --prune=3")).contains("3 removed");
  }
}
