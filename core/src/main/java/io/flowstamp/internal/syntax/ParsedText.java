package io.flowstamp.internal.syntax;

import io.flowstamp.problem.FlowstampException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A text and the placeholders in it. All that lies between them is literal.
 *
 * @param source the text
 * @param placeholders the outermost ones, in order
 */
public record ParsedText(String source, List<Placeholder> placeholders) {
  /**
   * Parses a value of a flow.
   *
   * @throws FlowstampException if placeholders nest past the limit
   */
  public static ParsedText parse(String source) {
    return new ParsedText(source, new Parser(source, false).parse());
  }

  /** Parses a value of configuration, where {@code $nifi{…}} has a meaning too. */
  public static ParsedText parseConfiguration(String source) {
    return new ParsedText(source, new Parser(source, true).parse());
  }

  /** The name of the placeholder that is all of a text, with or without a default; or null. */
  public static @Nullable String soleName(String source) {
    Matcher sole =
        Pattern.compile("\\$\\$?\\{\\s*(?:env:(?=[A-Z]))?([^\\s${}:]+)\\s*(:[^{}(]*)?}")
            .matcher(source);
    return sole.matches() && !sole.group(1).equals("file") ? sole.group(1) : null;
  }

  /** Whether some placeholder of a text, resolved now or deferred, has a name that starts so. */
  public static boolean names(String source, String prefix) {
    try {
      return source.contains(prefix) && names(source, parse(source).placeholders(), prefix);
    } catch (FlowstampException reportedWhenEvaluated) {
      return false;
    }
  }

  private static boolean names(String source, List<Placeholder> candidates, String prefix) {
    for (Placeholder p : candidates) {
      boolean live = p.dollars() == 2 || (p.dollars() == 1 && !p.quotedName());
      if ((live && source.startsWith(prefix, p.nameStart())) || names(source, p.nested(), prefix)) {
        return true;
      }
    }
    return false;
  }
}
