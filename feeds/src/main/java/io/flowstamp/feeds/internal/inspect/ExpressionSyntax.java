package io.flowstamp.feeds.internal.inspect;

import io.flowstamp.flow.Descriptor;
import io.flowstamp.nifi.internal.expression.NifiExpressions;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Has NiFi's parser read expressions. It is slow to load and to run, so it is asked seldom. */
final class ExpressionSyntax {
  private static final int REMEMBERED = 10_000;

  // None of these can be a word that the language reserves.
  private static final Pattern PLAIN_NAME =
      Pattern.compile("\\$\\{(filename|path|uuid|[a-zA-Z]\\w*[._-][\\w.-]+)}");

  // Feeds differ in such text, which is valid anywhere but as the pattern of a date.
  private static final Pattern PLAIN_TEXT =
      Pattern.compile("(?<!(mat|Date|Instant)\\()'[\\w./ -]+'");

  private final Set<String> valid = ConcurrentHashMap.newKeySet();

  void parse(Subject value, Stamping stamping, Consumer<Problem> findings) {
    if (value.property().descriptor().expressions() != Descriptor.Expressions.EVALUATED) {
      return;
    }
    for (String expression : value.expressions()) {
      if (valid.contains(expression)) {
        continue;
      }
      String shape = PLAIN_TEXT.matcher(expression).replaceAll("'a'");
      Optional<String> reason =
          valid.contains(shape) || PLAIN_NAME.matcher(shape).matches()
              ? Optional.empty()
              : NifiExpressions.whyInvalid(expression);
      if (reason.isPresent()) {
        String message = "NiFi cannot parse an expression in the value";
        findings.accept(
            value.problem(
                Kind.INVALID_EXPRESSION,
                value.isSecret() ? message : message + ": " + reason.get()));
      } else if (valid.size() < REMEMBERED) {
        valid.add(shape);
      }
    }
  }
}
