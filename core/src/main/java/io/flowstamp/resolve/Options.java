package io.flowstamp.resolve;

import io.flowstamp.internal.nifitext.ExpressionLanguage;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import java.util.Set;
import java.util.function.UnaryOperator;

/** All that a resolver is told beside its configuration. */
record Options(
    Set<Option> chosen,
    ExpressionLanguage language,
    UnaryOperator<String> decryptor,
    UnaryOperator<String> cron) {
  static final Options DEFAULT =
      new Options(
          Set.of(),
          ExpressionLanguage.NONE,
          cipherText -> {
            throw new IllegalArgumentException(
                "this resolver has no decryptor for a key such as ENCRYPT_KEY");
          },
          UnaryOperator.identity());

  boolean has(Option option) {
    return chosen.contains(option);
  }

  Problem weigh(Problem problem) {
    return problem.severity() == Severity.WARNING && has(Option.STRICT)
        ? problem.as(Severity.ERROR)
        : problem;
  }
}
