package io.flowstamp.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.io.TempDir;

/** A user's folder of files. */
abstract class Project {
  static final ObjectMapper JSON = new ObjectMapper();
  static final String UPDATE_ATTRIBUTE = "org.apache.nifi.processors.attributes.UpdateAttribute";

  @TempDir Path dir;

  Path file(String name, String... lines) {
    try {
      Files.createDirectories(dir.resolve(name).getParent());
      return Files.writeString(dir.resolve(name), String.join("\n", lines) + "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Path flow(String name, Object... processors) {
    return file(
        name,
        JSON.valueToTree(
                Map.of("flowContents", Map.of("name", name, "processors", List.of(processors))))
            .toPrettyString());
  }

  static Map<String, Object> processor(String type, String name, Map<String, String> properties) {
    return Map.of(
        "identifier", name, "type", type, "name", name, "properties", new TreeMap<>(properties));
  }
}
