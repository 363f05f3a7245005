package io.flowstamp.cli;

import io.flowstamp.problem.Location;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import io.flowstamp.project.internal.check.Finding;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Findings as the workflow commands that GitHub shows beside the lines of a pull request. */
final class Annotations {
  private Annotations() {}

  /**
   * One line for each finding.
   *
   * @param workspace the top of the checkout, from which GitHub reads the paths
   */
  static String of(List<Finding> findings, String sort, @Nullable String workspace) {
    StringBuilder out = new StringBuilder();
    for (Finding finding : findings) {
      Problem problem = finding.problem();
      String text =
          Stream.of(problem.place(), problem.message(), finding.reach(sort))
              .filter(line -> !line.isEmpty())
              .collect(Collectors.joining("\n"));
      out.append("::")
          .append(problem.severity() == Severity.NOTE ? "notice" : problem.severity())
          .append(' ')
          .append(finding.culprit().map(origin -> position(origin, workspace)).orElse(""))
          .append("title=")
          .append(problem.kind())
          .append("::")
          .append(escaped(text))
          .append('\n');
    }
    return out.toString();
  }

  private static String position(Location origin, @Nullable String workspace) {
    // The lines of an entry in an archive are not those of the archive.
    String file = origin.file().replaceFirst("(?i)(?<=\\.zip)!.*", "");
    int line = file.equals(origin.file()) ? Math.max(1, origin.line()) : 1;
    if (file.startsWith("--")) {
      return "";
    }
    Path path = Path.of(file).toAbsolutePath().normalize();
    if (workspace != null && path.startsWith(workspace)) {
      file = Path.of(workspace).relativize(path).toString();
    }
    file = Path.of(file).normalize().toString().replace(File.separatorChar, '/');
    return "file=" + escaped(file).replace(":", "%3A").replace(",", "%2C") + ",line=" + line + ",";
  }

  // A flow's text must not be able to start a command of its own on the next line.
  private static String escaped(String text) {
    return Console.printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"));
  }
}
