package io.flowstamp.resolve;

import io.flowstamp.internal.nifitext.ExpressionWriter;
import io.flowstamp.internal.nifitext.Text;
import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.internal.syntax.Placeholder;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Problem.Excerpt;
import io.flowstamp.resolve.Scope.Chain;
import org.jspecify.annotations.Nullable;

/**
 * A placeholder in its text.
 *
 * @param built its name, if placeholders built it
 */
record Use(String source, Placeholder at, Scope scope, @Nullable Text built) {
  private static final int SURROUNDINGS = 2_000;

  Dialect dialect() {
    return scope.dialect();
  }

  String text(int from, int to) {
    return source.substring(from, to);
  }

  String whole() {
    return text(at.start(), at.end());
  }

  ExpressionWriter writer() {
    return new ExpressionWriter(source, at);
  }

  /** The line of the key that holds it. */
  Location origin() {
    return scope.chain() == null ? Location.of("the configuration") : scope.chain().key().origin();
  }

  /** A problem that points at the name, and at the line of the key that holds it. */
  Problem problem(Kind kind, String message) {
    Chain chain = scope.chain();
    // Only so much of a long text, which may have many problems; it may hold a secret default.
    int from = Math.max(0, at.nameStart() - SURROUNDINGS);
    String near = text(from, Math.min(source.length(), at.nameStart() + SURROUNDINGS));
    boolean hidden = scope.secret() || Secrets.hasSecretDefault(near);
    return new Problem(
        kind,
        kind.severity(),
        "",
        chain == null ? message : "in " + chain.key().key() + ": " + message,
        chain == null ? null : chain.key().origin(),
        hidden ? null : Excerpt.of(near, at.nameStart() - from, at.nameEnd() - from));
  }
}
