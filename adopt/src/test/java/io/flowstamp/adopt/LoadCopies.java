package io.flowstamp.adopt;

import static io.flowstamp.adopt.Sketch.chain;
import static io.flowstamp.adopt.Sketch.flow;
import static io.flowstamp.adopt.Sketch.group;
import static io.flowstamp.adopt.Sketch.processor;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flowstamp.project.Environment;
import io.flowstamp.project.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;

/** Draws copies of a flow that loads a table, and extracts a project from them. */
abstract class LoadCopies {
  @TempDir Path folder;
  final Map<String, String> variables = new HashMap<>();

  /** Proves that the groups among these come back, and gives the number of templates. */
  int extract(ObjectNode... parts) {
    ObjectNode flow = flow(group("Canvas", parts));
    Extraction project =
        Extractor.of(List.of(Sketch.write(folder.resolve("canvas.json"), flow)))
            .groups(List.of("Load *"))
            .extractTo(folder.resolve("project"));
    Environment environment =
        Project.load(folder.resolve("project"))
            .environment()
            .withConfig(it -> it.environment(variables::get));
    assertThat(Sketch.meanings(environment.withSettings(it -> it.withSecrets(true))))
        .containsExactlyInAnyOrderElementsOf(
            flow.at("/flowContents/processGroups")
                .valueStream()
                .map(it -> Sketch.meaning(flow, it))
                .toList());
    return project.templates().size();
  }

  String file(String name) throws IOException {
    return Files.readString(folder.resolve("project").resolve(name));
  }

  static ObjectNode get(String table) {
    return processor("GetFile", "Get", "Input Directory", "/in/" + table);
  }

  static ObjectNode store() {
    return processor("PutFile", "Store", "Directory", "/out");
  }

  static ObjectNode plain(String table) {
    return chain("Load " + table, get(table), store());
  }

  static ObjectNode audited(String table) {
    return chain(
        "Load " + table,
        get(table),
        processor("LogMessage", "Audit", "Message", "got " + table),
        store());
  }
}
