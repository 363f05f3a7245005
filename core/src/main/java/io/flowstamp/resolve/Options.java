package io.flowstamp.resolve;

import io.flowstamp.internal.nifitext.ExpressionLanguage;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * All that a resolver is told beside its configuration.
 *
 * @param servicesAbove the names of the controller services that its flows will find around them
 */
record Options(
    Set<Option> chosen,
    ExpressionLanguage language,
    UnaryOperator<String> decryptor,
    UnaryOperator<String> cron,
    List<String> servicesAbove) {
  static final Options DEFAULT =
      new Options(
          Set.of(),
          ExpressionLanguage.NONE,
          cipherText -> {
            throw new IllegalArgumentException(
                "this resolver has no decryptor for a key such as ENCRYPT_KEY");
          },
          UnaryOperator.identity(),
          List.of());

  Options choosing(Set<Option> other) {
    return new Options(other, language, decryptor, cron, servicesAbove);
  }

  Options with(ExpressionLanguage other) {
    return new Options(chosen, other, decryptor, cron, servicesAbove);
  }

  Options decryptingWith(UnaryOperator<String> other) {
    return new Options(chosen, language, other, cron, servicesAbove);
  }

  Options translatingCronWith(UnaryOperator<String> other) {
    return new Options(chosen, language, decryptor, other, servicesAbove);
  }

  Options below(List<String> services) {
    return new Options(chosen, language, decryptor, cron, List.copyOf(services));
  }

  boolean has(Option option) {
    return chosen.contains(option);
  }

  Problem weigh(Problem problem) {
    return problem.severity() == Severity.WARNING && has(Option.STRICT)
        ? problem.as(Severity.ERROR)
        : problem;
  }
}
