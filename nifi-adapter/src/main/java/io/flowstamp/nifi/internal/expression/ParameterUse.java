package io.flowstamp.nifi.internal.expression;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.nifi.parameter.ExpressionLanguageAgnosticParameterParser;
import org.apache.nifi.parameter.ExpressionLanguageAwareParameterParser;
import org.jspecify.annotations.Nullable;

/** One {@code #{name}} in a value, as NiFi's own parsers find it. */
public record ParameterUse(String name, Position position) {
  private static final Pattern ALONE = Pattern.compile("#\\{[^{}]+}");

  /** Where it stands, which counts only in a property that evaluates expressions. */
  public enum Position {
    /** Outside every expression: its value is pasted in, and evaluated with the rest. */
    TEXT,
    /** A subject or an argument: its value is taken as it is. */
    OPERAND,
    /** Within an expression's quotes, where NiFi does not read it. */
    QUOTED
  }

  /** Those of a value, in order. */
  public static List<ParameterUse> in(@Nullable String value) {
    if (value == null || !value.contains("#{")) {
      return List.of();
    }
    Set<Integer> pasted = new HashSet<>();
    new ExpressionLanguageAwareParameterParser()
        .parseTokens(value)
        .forEach(token -> pasted.add(token.getStartOffset()));
    return new ExpressionLanguageAgnosticParameterParser()
        .parseTokens(value).toReferenceList().stream()
            .map(
                it ->
                    new ParameterUse(
                        it.getParameterName().replace("'", ""),
                        position(value, it.getStartOffset(), pasted)))
            .toList();
  }

  /** The names that a value refers to, wherever they stand. */
  public static List<String> namesIn(@Nullable String value) {
    return in(value).stream().map(ParameterUse::name).distinct().toList();
  }

  /** Whether a value is one reference and nothing else. */
  public static boolean isAlone(String value) {
    return value.startsWith("#{") && ALONE.matcher(value).matches();
  }

  /** Whether NiFi reads it, in a property that evaluates expressions or in one that does not. */
  public boolean isRead(boolean evaluated) {
    return !evaluated || position != Position.QUOTED;
  }

  private static Position position(String value, int start, Set<Integer> pasted) {
    if (pasted.contains(start)) {
      return Position.TEXT;
    }
    int before = start - 1;
    while (before > 0 && Character.isWhitespace(value.charAt(before))) {
      before--;
    }
    return before >= 0 && "{(,".indexOf(value.charAt(before)) >= 0
        ? Position.OPERAND
        : Position.QUOTED;
  }
}
