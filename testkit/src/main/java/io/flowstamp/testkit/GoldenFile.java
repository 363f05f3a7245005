package io.flowstamp.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import io.flowstamp.feeds.internal.files.OutputFile;
import io.flowstamp.internal.input.Limits;
import io.flowstamp.problem.FlowstampException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Compares a flow with the file that was approved for it. */
final class GoldenFile {
  private static final int CONTEXT = 3;
  private static final int MOST_LINES = 200;

  private GoldenFile() {}

  /** The flow must be known to hold no secret. */
  static void check(FlowUnderTest flow, Path file) {
    byte[] stamped = flow.stamped().bytes();
    if (flow.updatesGoldenFiles) {
      OutputFile.write(file, stamped, false);
      return;
    }
    if (!Files.exists(file)) {
      throw failure(flow, file + " does not exist", List.of());
    }
    byte[] approved = Limits.read(file);
    List<String> expected = lines(approved);
    List<String> actual = lines(stamped);
    if (expected.equals(actual)) {
      return;
    }
    // A diff would show a secret that is in the file, however it got there.
    List<String> leaks;
    try {
      leaks = flow.secrets.leaks(file.toString(), approved);
    } catch (FlowstampException e) {
      throw failure(flow, file + " is no flow", e.problems());
    }
    if (!leaks.isEmpty()) {
      throw failure(flow, file + " holds secrets", leaks);
    }
    List<String> diff =
        UnifiedDiffUtils.generateUnifiedDiff(
            file.toString(), flow.toString(), expected, DiffUtils.diff(expected, actual), CONTEXT);
    String cut = diff.size() > MOST_LINES ? " (first " + MOST_LINES + " lines of the diff)" : "";
    throw failure(
        flow, "the flow differs from " + file + cut, diff.stream().limit(MOST_LINES).toList());
  }

  // Line ends do not count, since git may change them on checkout.
  private static List<String> lines(byte[] bytes) {
    return new String(bytes, UTF_8).lines().toList();
  }

  private static AssertionError failure(FlowUnderTest flow, String what, List<?> details) {
    return flow.failure(
        what + "; to approve the flow, run with -D" + TemplateKit.UPDATE + "=true", details);
  }
}
