package io.flowstamp.internal.nifitext;

import io.flowstamp.internal.syntax.ParsedText;
import io.flowstamp.internal.syntax.Placeholder;
import io.flowstamp.internal.syntax.Placeholder.Form;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Text as NiFi holds it, with its expressions and parameter references, and how to write it so that
 * resolving gives it back.
 */
public final class NifiText {
  /** Tells our placeholders from NiFi's while a text is put together; no written text has it. */
  private static final String OURS = "${\uE000";

  private static final Pattern REFERENCE = Pattern.compile("#+\\{[^{}]*+}");
  private static final Pattern PLAIN_ARGUMENT = Pattern.compile("[^'\"\\\\$#{}\\r\\n]+");

  /** An expression or parameter reference, from its first sign to just after its brace. */
  public record Span(int start, int end) {}

  private NifiText() {}

  /** A design-time placeholder that may stand amid NiFi's text until that is written. */
  public static String placeholder(String body) {
    return OURS + body + "}";
  }

  /** Whether a text is more than data, and so cannot be the value of a feed's field. */
  public static boolean hasExpression(String text) {
    return text.contains("${") || text.contains("#{");
  }

  /** The value of a template that resolves to this text. */
  public static String asTemplate(String text) {
    return written(text, false);
  }

  /** The value of a configuration key or rule that resolves to this text. */
  public static String asConfiguration(String text) {
    return written(text, true);
  }

  private static String written(String text, boolean configuration) {
    if (!text.contains("${")) {
      return text;
    }
    StringBuilder out = new StringBuilder();
    int done = protect(text, ParsedText.parse(text).placeholders(), configuration, 0, out);
    return out.append(text, done, text.length()).toString().replace(OURS, "${");
  }

  private static int protect(
      String text, List<Placeholder> found, boolean configuration, int from, StringBuilder out) {
    int done = from;
    for (Placeholder p : found) {
      int brace = p.body() - 1;
      out.append(text, done, brace);
      if (losesDollar(text, p)) {
        out.append('$');
      } else if (configuration && p.dollars() == 1 && !text.startsWith(OURS, p.start())) {
        out.append("nifi");
      }
      done = protect(text, p.nested(), false, brace, out);
    }
    return done;
  }

  private static boolean losesDollar(String text, Placeholder p) {
    boolean named =
        !p.quotedName()
            && (text.startsWith("config.", p.nameStart())
                || text.startsWith("metadata.", p.nameStart()));
    return named || (p.dollars() > 1 && p.form() != Form.DEFAULT && p.form() != Form.UNCLOSED);
  }

  /** The outermost expressions and parameter references, in order. */
  public static List<Span> spans(String text) {
    if (!hasExpression(text)) {
      return List.of();
    }
    List<Span> all = new ArrayList<>();
    ParsedText.parse(text).placeholders().forEach(p -> all.add(new Span(p.start(), p.end())));
    REFERENCE.matcher(text).results().forEach(r -> all.add(new Span(r.start(), r.end())));
    all.sort(Comparator.comparingInt(Span::start));
    List<Span> outermost = new ArrayList<>();
    for (Span span : all) {
      if (outermost.isEmpty() || outermost.get(outermost.size() - 1).end() <= span.start()) {
        outermost.add(span);
      }
    }
    return outermost;
  }

  /**
   * Whether a placeholder can take the place of a part: one that holds its expressions whole, or
   * plain words within a quoted argument or a parameter's name.
   */
  public static boolean canReplace(String text, int start, int end) {
    for (Span span : spans(text)) {
      boolean startsInside = span.start() < start && start < span.end();
      boolean endsInside = span.start() < end && end < span.end();
      if (startsInside || endsInside) {
        return startsInside
            && endsInside
            && PLAIN_ARGUMENT.matcher(text).region(start, end).matches()
            && (text.charAt(span.start()) == '#' || isQuoted(text, span.start(), start));
      }
    }
    return true;
  }

  private static boolean isQuoted(String text, int from, int at) {
    char open = 0;
    for (int i = from; i < at; i++) {
      char c = text.charAt(i);
      if (open == 0 ? c == '\'' || c == '"' : c == open) {
        open = open == 0 ? c : 0;
      }
    }
    return open != 0;
  }
}
