package io.flowstamp.history;

import com.github.javaparser.ast.Node;
import com.github.javaparser.ast.expr.MethodCallExpr;
import com.github.javaparser.ast.expr.MethodReferenceExpr;
import io.flowstamp.history.source.Release;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * How many of the migration calls in a release's extensions the table accounts for. They are
 * counted in the text, so that one which was never reached counts too.
 *
 * @param missed the others, each with its file and the cause
 */
record Coverage(int calls, List<String> missed) {

  static Coverage of(Release release, ComponentReader reader) {
    int calls = 0;
    List<String> missed = new ArrayList<>();
    for (String path : release.extensionFiles().filter(Coverage::isMainJava).toList()) {
      if (Migration.CALLS.stream().noneMatch(release.text(path)::contains)) {
        continue;
      }
      for (Node call : release.parse(path).findAll(Node.class, Coverage::migrates)) {
        calls++;
        Optional<Boolean> resolved = reader.resolved(call);
        if (!resolved.orElse(false)) {
          String cause = resolved.isEmpty() ? "no component reaches it" : "a name is unknown";
          missed.add(path.substring(path.lastIndexOf('/') + 1) + ": " + call + ": " + cause);
        }
      }
    }
    return new Coverage(calls, missed);
  }

  private static boolean isMainJava(String path) {
    return path.contains("/src/main/java/") && path.endsWith(".java");
  }

  private static boolean migrates(Node node) {
    return (node instanceof MethodCallExpr call && Migration.CALLS.contains(call.getNameAsString()))
        || (node instanceof MethodReferenceExpr reference
            && Migration.CALLS.contains(reference.getIdentifier()));
  }

  String summary() {
    int resolved = calls - missed.size();
    return String.format(
        Locale.ROOT,
        "resolved %d of %d migration calls (%.1f%%)",
        resolved,
        calls,
        100.0 * resolved / Math.max(calls, 1));
  }
}
