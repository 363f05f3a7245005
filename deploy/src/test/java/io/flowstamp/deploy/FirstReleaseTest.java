package io.flowstamp.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flowstamp.nifi.descriptors.Descriptors;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** What Flowstamp 0.1.0 left on a NiFi 2.3.0, as that server gave it back. */
class FirstReleaseTest {
  private static final Path SERVER = Path.of("src/test/resources/io/flowstamp/deploy/v010/server");

  @Test
  void itsGroupsReadAsDeployedAndOnlyTheEditedOneAsEdited() throws IOException {
    Descriptors types = Descriptors.load(List.of(SERVER.resolve("types.json")));
    ObjectMapper mapper = new ObjectMapper();
    Map<String, Boolean> intact = new TreeMap<>();
    JsonNode download = mapper.readTree(SERVER.resolve("download.json").toFile());
    for (JsonNode category : download.at("/flowContents/processGroups")) {
      for (JsonNode group : category.path("processGroups")) {
        ObjectNode snapshot = mapper.createObjectNode().set("flowContents", group);
        Definition flow = new Definition(snapshot, types, Set.of());
        intact.put(
            group.path("name").asText(),
            flow.mark().orElseThrow().settings().equals(Settings.digest(flow)));
      }
    }
    assertThat(intact)
        .isEqualTo(
            Map.of("orders", true, "users", true, "stock", true, "kept", true, "edited", false));
  }
}
