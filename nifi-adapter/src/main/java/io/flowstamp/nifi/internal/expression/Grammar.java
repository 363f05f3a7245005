package io.flowstamp.nifi.internal.expression;

import java.util.Optional;
import java.util.regex.Pattern;
import org.antlr.runtime.ANTLRStringStream;
import org.apache.nifi.attribute.expression.language.Query;
import org.apache.nifi.attribute.expression.language.antlr.AttributeExpressionLexer;

/** What NiFi's parser accepts. */
final class Grammar {
  private static final Pattern NIFI_2_FUNCTION =
      Pattern.compile(
          ":\\s*(replaceByPattern|isValid(Date|Instant)|(plus|minus)(Instant)?Duration|(compact|trim)DelimitedList|unique)\\s*\\(");

  private Grammar() {}

  static boolean needsNifi2(String expression) {
    return NIFI_2_FUNCTION.matcher(expression).find();
  }

  static boolean reserves(String word) {
    return new AttributeExpressionLexer(new ANTLRStringStream(word)).nextToken().getType()
            != AttributeExpressionLexer.ATTRIBUTE_NAME
        || needsNifi2(":" + word + "(");
  }

  static Optional<String> whyInvalid(String value) {
    for (String expression : Query.extractExpressions(value)) {
      try {
        if (!needsNifi2(expression)) {
          new PortableCompiler().compile(expression.substring(expression.indexOf('{') - 1));
        }
      } catch (StackOverflowError e) {
        // This thread's stack says nothing of the server's.
      } catch (RuntimeException e) {
        return Optional.of(reason(e));
      }
    }
    return Optional.empty();
  }

  /** NiFi's message, without the copy of the query that it ends with. */
  static String reason(Throwable failure) {
    Throwable cause = failure;
    while (cause.getCause() != null
        && String.valueOf(cause.getMessage()).startsWith(cause.getCause().getClass().getName())) {
      cause = cause.getCause();
    }
    String message =
        cause.getMessage() == null ? cause.getClass().getSimpleName() : cause.getMessage();
    return message.replaceFirst("(?s)\\.?\\s*Query: .*", "").lines().findFirst().orElse("");
  }
}
