package io.flowstamp.servers;

import static io.flowstamp.servers.Nifi.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import io.flowstamp.config.Config;
import io.flowstamp.feeds.FeedList;
import io.flowstamp.feeds.FeedTemplate;
import io.flowstamp.metadata.Feed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The example, resolved as the README does and uploaded. It needs NiFi 2's UpdateAttribute. */
class ExampleIT {
  private static final Path EXAMPLE = Path.of("../../examples/ingest");

  @ParameterizedTest
  @CsvSource({"users, web_site", "orders, sales"})
  void isValidAndMovesAFile(String name, String category, @TempDir Path root) throws IOException {
    Config config =
        Config.builder()
            .file(EXAMPLE.resolve("application.properties"))
            .profile("dev")
            .set("config.root", root.toString())
            .build();
    Feed feed = FeedList.single(EXAMPLE.resolve("feeds/" + name + ".yaml"));
    byte[] flow = FeedTemplate.compile(EXAMPLE.resolve("ingest.json"), config).stamp(feed).bytes();
    Path in = Files.createDirectories(root.resolve("in").resolve(name));
    Path dropped = Files.writeString(in.resolve("day.csv"), "id\n1\n");

    Nifi nifi = Nifi.of(NifiVersion.V2);
    try (Group group = nifi.upload(flow)) {
      // This profile has no database: the audit is disabled, and its service must stay so.
      eventually(() -> assertThat(unfit(group)).containsExactly("Record arrival: DISABLED"));
      nifi.put("/flow" + group.path(), Map.of("id", group.id(), "state", "RUNNING"));

      Path archived = root.resolve(Path.of("archive", category, name, name + "-day.csv"));
      eventually(() -> assertThat(archived).hasContent("id\n1\n"));
      assertThat(dropped).doesNotExist();
    }
  }

  /** The processors and services that cannot run. NiFi does not validate a disabled processor. */
  private static List<String> unfit(Group group) {
    List<String> unfit = new ArrayList<>();
    for (JsonNode entity : Iterables.concat(group.all("processors"), group.services())) {
      JsonNode component = entity.path("component");
      String name = component.path("name").asText();
      if (component.has("config") && component.path("state").asText().equals("DISABLED")) {
        unfit.add(name + ": DISABLED");
      } else if (!component.path("validationStatus").asText().equals("VALID")) {
        unfit.add(name + ": " + component.path("validationErrors"));
      }
    }
    return unfit;
  }
}
