package io.flowstamp.project;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Problem;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.io.TempDir;

/** The folder of a user's project. */
abstract class Folder {
  @TempDir Path dir;

  Path file(String name, String... lines) {
    try {
      Files.createDirectories(dir.resolve(name).getParent());
      return Files.writeString(dir.resolve(name), String.join("\n", lines) + "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Project project(String... lines) {
    return Project.load(file(Project.FILE, lines));
  }

  /** A flow with the ports "in" and "failed", and one processor that has this directory. */
  Path flow(String name, String directory) {
    return file(
        name,
        """
        {"flowContents": {"identifier": "g", "name": "Flow",
          "inputPorts": [{"identifier": "i", "name": "in"}],
          "outputPorts": [{"identifier": "o", "name": "failed"}],
          "processors": [{"identifier": "p", "name": "Fetch", "type": "GetFile",
            "schedulingPeriod": "1 min", "schedulingStrategy": "TIMER_DRIVEN",
            "properties": {"Directory": "%s"}}]}}"""
            .formatted(directory));
  }

  /** Each problem as {@code file:line message}, without this folder's path. */
  List<String> told(List<Problem> problems) {
    return problems.stream()
        .map(it -> (it.origin() == null ? it.place() : it.origin()) + " " + it.message())
        .map(text -> text.replace(dir + "/", ""))
        .toList();
  }

  List<String> refusal(ThrowingCallable call) {
    return told(catchThrowableOfType(FlowstampException.class, call).problems());
  }
}
