package io.flowstamp.internal.nifitext;

import io.flowstamp.internal.nifitext.Text.Part;
import io.flowstamp.internal.nifitext.Text.Piece;
import io.flowstamp.internal.syntax.Placeholder;
import io.flowstamp.internal.syntax.Placeholder.Form;
import io.flowstamp.internal.syntax.Placeholder.Quote;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes the parts of one NiFi expression, with the values in it quoted as their places need.
 *
 * @param source the text that holds it
 * @param at where it stands
 */
public record ExpressionWriter(String source, Placeholder at) {
  /** A placeholder within the expression, and what it gave. */
  public record Argument(Placeholder at, Text value) {}

  /** The expression from one offset to another, with the arguments that lie between them. */
  public String body(int from, int to, List<Argument> arguments) {
    StringBuilder out = new StringBuilder();
    int done = from;
    for (int i = 0, next; i < arguments.size(); i = next) {
      Placeholder p = arguments.get(i).at();
      Quote quote = p.quote();
      next = i + 1;
      while (quote != null && next < arguments.size() && quote.holds(arguments.get(next).at())) {
        next++;
      }
      out.append(source, done, quote == null ? p.start() : quote.start());
      out.append(
          quote == null
              ? Quoting.argument(arguments.get(i).value())
              : literal(quote, arguments.subList(i, next)));
      done = quote == null ? p.end() : quote.end();
      Text.checkLength(out.length());
    }
    return out.append(source, done, to).toString();
  }

  /** A string literal with values in it: kept as one where it can hold them, else taken apart. */
  private String literal(Quote quote, List<Argument> within) {
    char mark = source.charAt(quote.start());
    StringBuilder inline = new StringBuilder();
    List<String> operands = new ArrayList<>();
    boolean fits = true;
    boolean changed = false;
    int done = quote.start() + 1;
    for (Argument argument : within) {
      Placeholder p = argument.at();
      Text value = argument.value();
      typed(done, p.start(), mark, inline, operands);
      boolean alone = p.start() == quote.start() + 1 && p.end() == quote.end() - 1;
      boolean same =
          !value.isData() && value.toString().equals(source.substring(p.start(), p.end()));
      String inner = same ? value.toString() : inQuotes(value, mark, alone);
      changed |= !same;
      fits &= inner != null;
      Text.checkLength(inline.append(inner).length());
      operands.addAll(Quoting.operands(value));
      done = p.end();
    }
    typed(done, quote.end() - 1, mark, inline, operands);
    return !changed || (fits && Quoting.closes(inline))
        ? mark + inline.toString() + mark
        : Quoting.join(operands);
  }

  private void typed(int from, int to, char mark, StringBuilder inline, List<String> operands) {
    if (from < to) {
      inline.append(source, from, to);
      operands.add(mark + source.substring(from, to) + mark);
    }
  }

  private static @Nullable String inQuotes(Text value, char mark, boolean alone) {
    StringBuilder out = new StringBuilder();
    for (Piece piece : value.pieces()) {
      String text = piece.text();
      boolean joins = !(alone && value.isData()) && Text.isRisky(text);
      String inner =
          switch (piece.part()) {
            case DATA, HOLE -> joins ? null : Quoting.escape(text, mark);
            case SOURCE, UNCLOSED -> text;
            case PARAMETER -> null;
            case OWN_EXPRESSION, EXPRESSION ->
                text.indexOf(mark) < 0
                        && text.indexOf('\\') < 0
                        && !Quoting.endsInQuote(text, text.length() - 1)
                    ? text
                    : null;
          };
      if (inner == null) {
        return null;
      }
      out.append(inner);
    }
    return out.toString();
  }

  /** One of NiFi's own expressions, whose name placeholders built. */
  public Text withBuiltName(Text name, String functions, ExpressionLanguage language) {
    String text = name.toString();
    String subject;
    if (text.equals(source.substring(at.nameStart(), at.nameEnd()))) {
      subject = source.substring(at.body(), at.tail());
    } else if (!name.isData()) {
      subject = Quoting.argument(name);
    } else {
      subject = isScript(text) ? text : Quoting.name(text, language);
    }
    String inner = subject + functions;
    boolean quotedHere = !at.quotedName() && Quoting.endsInQuote(inner, inner.length());
    return Text.of(
        quotedHere || at.dollars() == 0 ? Part.EXPRESSION : Part.OWN_EXPRESSION,
        "${" + inner + "}");
  }

  /** Text around a harmless value is the author's, and may be a script's {@code ${a + b}}. */
  private boolean isScript(String name) {
    if (at.form() != Form.NAME || at.quotedName() || at.dollars() != 1) {
      return false;
    }
    StringBuilder typed = new StringBuilder();
    int from = at.nameStart();
    for (Placeholder p : at.nested()) {
      typed.append(source, from, p.start());
      from = p.end();
    }
    String around = typed.append(source, from, at.nameEnd()).toString();
    return !Quoting.isNamePart(around) && withoutNameParts(name).equals(withoutNameParts(around));
  }

  private static String withoutNameParts(String text) {
    return text.replaceAll("[\\p{L}\\d._-]", "");
  }

  /** Functions for NiFi to apply to a value. */
  public static Text applying(Text subject, String functions) {
    String argument = Quoting.join(Quoting.operands(subject));
    String start =
        argument.startsWith("${")
            ? argument.substring(0, argument.length() - 1)
            : "${literal(" + argument + ")";
    return Text.of(Part.EXPRESSION, start + functions + "}");
  }

  /**
   * What the first function becomes for a missing subject, or null if it has no answer for one. No
   * literal is null, so the subject becomes the empty text, and the function one for that.
   */
  public @Nullable String forMissingSubject() {
    if (at.form() != Form.FUNCTIONS) {
      return null;
    }
    return switch (source.substring(at.tail() + 1, source.indexOf('(', at.tail())).strip()) {
      case "replaceEmpty", "replaceNull" -> "replaceEmpty";
      case "isEmpty", "isNull" -> "isEmpty";
      case "notNull" -> "isEmpty():not";
      default -> null;
    };
  }
}
