package io.flowstamp.adopt;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flowstamp.project.Environment;
import io.flowstamp.project.Member;
import io.flowstamp.project.Project;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ExtractorPropertiesTest {
  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("seeds", 100));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void stampedFeedsComeBackFromOneTemplate(long seed, @TempDir Path folder) throws IOException {
    RandomFlows flows = new RandomFlows(seed);
    Environment original = flows.project(folder.resolve("original"));
    ObjectNode canvas = Sketch.group("Canvas");
    for (Member feed : original.inventory().feeds()) {
      Sketch.add(canvas, flows.scrambled(Sketch.stamp(feed).get("flowContents")));
    }

    Extraction project =
        Extractor.of(List.of(Sketch.write(folder.resolve("canvas.json"), Sketch.flow(canvas))))
            .groups(List.of("Job *"))
            .extractTo(folder.resolve("extracted"));

    assertThat(Sketch.meanings(Project.load(folder.resolve("extracted")).environment()))
        .containsExactlyInAnyOrderElementsOf(Sketch.meanings(original));
    assertThat(project.templates()).as("%s", project.notes()).hasSize(1);
  }
}
