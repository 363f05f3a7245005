package io.flowstamp.resolve;

import io.flowstamp.internal.input.Limits;
import io.flowstamp.internal.syntax.Placeholder;
import io.flowstamp.internal.syntax.Placeholder.Form;
import io.flowstamp.internal.syntax.Placeholder.Quote;
import io.flowstamp.problem.Kind;
import io.flowstamp.resolve.Evaluation.Use;
import io.flowstamp.resolve.Lookup.Found;
import io.flowstamp.resolve.Text.Part;
import io.flowstamp.resolve.Text.Piece;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes one placeholder as a NiFi expression, with the design-time values in it quoted. */
final class NifiWriter {
  private final Evaluation evaluation;
  private final Lookup lookup;
  private final Use use;
  private final Placeholder at;

  /** Whether something in what was written is known only at run time. */
  private boolean waits;

  NifiWriter(Evaluation evaluation, Use use) {
    this.evaluation = evaluation;
    this.lookup = evaluation.lookup;
    this.use = use;
    this.at = use.at();
  }

  /** One of NiFi's own expressions, or the content of {@code $nifi{…}}. */
  void own(Text out) {
    Text built = use.built();
    String inner;
    if (built == null) {
      inner = body(at.body(), at.end() - 1);
    } else if (built.toString().equals(use.text(at.nameStart(), at.nameEnd()))) {
      inner = use.text(at.body(), at.tail()) + body(at.tail(), at.end() - 1);
    } else {
      inner = subject(built) + body(at.tail(), at.end() - 1);
    }
    boolean quotedHere =
        built != null && !at.quotedName() && Quoting.endsInQuote(inner, inner.length());
    out.append(
        quotedHere || at.dollars() == 0 ? Part.EXPRESSION : Part.OWN_EXPRESSION,
        "${" + inner + "}");
  }

  private String subject(Text name) {
    if (name.isData()) {
      String text = name.toString();
      // Text around a harmless value is the author's, and may be a script's ${a + b}.
      return at.form() == Form.NAME && !at.quotedName() && at.dollars() == 1 && isScript(text)
          ? text
          : Quoting.name(text, lookup.resolver.language());
    }
    return Quoting.argument(name);
  }

  private boolean isScript(String name) {
    StringBuilder typed = new StringBuilder();
    int from = at.nameStart();
    for (Placeholder p : at.nested()) {
      typed.append(use.source(), from, p.start());
      from = p.end();
    }
    String around = typed.append(use.source(), from, at.nameEnd()).toString();
    return !Quoting.isNamePart(around) && withoutNameParts(name).equals(withoutNameParts(around));
  }

  private static String withoutNameParts(String text) {
    return text.replaceAll("[\\p{L}\\d._-]", "");
  }

  /** A name of ours that NiFi reads as an attribute or variable. */
  void attribute(String name, Part part, Text out) {
    boolean asTyped = use.built() == null && (at.quotedName() || part == Part.OWN_EXPRESSION);
    String subject =
        asTyped ? use.text(at.body(), at.tail()) : Quoting.name(name, lookup.resolver.language());
    out.append(
        use.dialect() == Dialect.TEMPLATE ? part : Part.EXPRESSION,
        "${" + subject + tail(name) + "}");
  }

  /** The functions after the name; a default becomes one. */
  String tail(String name) {
    if (at.form() != Form.DEFAULT) {
      return body(at.tail(), at.end() - 1);
    }
    Text fallback = new Text();
    evaluation.expressionDepth++;
    evaluation.fallback(use, name, fallback);
    evaluation.expressionDepth--;
    return ":replaceNull(" + Quoting.argument(fallback) + ")";
  }

  /** Whether the first function has an answer for a missing subject. */
  boolean toleratesMissing() {
    return at.form() == Form.FUNCTIONS && forMissing() != null;
  }

  // No literal is null, so a missing subject becomes the empty text, and its function one for that.
  private @Nullable String forMissing() {
    return switch (use.text(at.tail() + 1, use.source().indexOf('(', at.tail())).strip()) {
      case "replaceEmpty", "replaceNull" -> "replaceEmpty";
      case "isEmpty", "isNull" -> "isEmpty";
      case "notNull" -> "isEmpty():not";
      default -> null;
    };
  }

  /** A design-time name with functions: their result if it is known now, else an expression. */
  void functions(String name, Text out) {
    Text subject = new Text();
    int unresolved = lookup.unresolved;
    evaluation.expressionDepth++;
    Found found = evaluation.find(use, name, subject);
    evaluation.expressionDepth--;
    if (found == Found.MISSING && (!toleratesMissing() || evaluation.lacksFeed(name))) {
      evaluation.missing(use, name, out);
      return;
    }
    String functions = body(at.tail(), at.end() - 1);
    if (found != Found.VALUE && toleratesMissing()) {
      functions = ":" + forMissing() + functions.substring(functions.indexOf('('));
    }
    boolean known =
        !evaluation.needsFeed(subject.toString())
            && !evaluation.needsFeed(functions)
            && lookup.unresolved == unresolved
            && subject.isData()
            && !waits;
    String result = known ? apply(subject.toString(), functions) : null;
    if (result != null) {
      out.data(result);
    } else {
      List<String> operands = Quoting.operands(subject);
      String argument = Quoting.join(operands);
      boolean chained = argument.startsWith("${");
      out.append(
          Part.EXPRESSION,
          (chained ? argument.substring(0, argument.length() - 1) : "${literal(" + argument + ")")
              + functions
              + "}");
    }
  }

  private @Nullable String apply(String subject, String functions) {
    try {
      return lookup.resolver.language().apply(subject, functions);
    } catch (IllegalArgumentException e) {
      // NiFi's reason may quote the subject or an argument.
      boolean quiet = lookup.secret != null || evaluation.withinSecret();
      evaluation.report(
          Kind.INVALID_EXPRESSION,
          "NiFi cannot evaluate this expression" + (quiet ? "" : ": " + e.getMessage()),
          use);
      return "";
    }
  }

  /** Part of an expression, with the placeholders in it resolved. */
  private String body(int from, int to) {
    StringBuilder out = new StringBuilder();
    List<Placeholder> nested = at.nested();
    int done = from;
    evaluation.expressionDepth++;
    for (int i = 0; i < nested.size(); i++) {
      Placeholder p = nested.get(i);
      Quote quote = p.quote();
      if (p.start() < done || p.start() >= to) {
        continue;
      }
      out.append(use.source(), done, quote == null ? p.start() : quote.start());
      out.append(quote == null ? Quoting.argument(value(p)) : quoted(quote, i));
      done = quote == null ? p.end() : quote.end();
      if (out.length() > Limits.VALUE_CHARS) {
        throw Text.tooLong();
      }
    }
    evaluation.expressionDepth--;
    return out.append(use.source(), done, to).toString();
  }

  private Text value(Placeholder p) {
    Text value = new Text();
    evaluation.placeholder(use.source(), p, use.dialect(), value);
    waits |=
        value.has(Part.PARAMETER)
            || (value.has(Part.OWN_EXPRESSION) && p.name() != null && !p.name().contains("("));
    return value;
  }

  /** A string literal with values in it: kept as one where it can hold them, else taken apart. */
  private String quoted(Quote quote, int first) {
    char mark = use.source().charAt(quote.start());
    boolean alone = true;
    StringBuilder inline = new StringBuilder();
    boolean fits = true;
    boolean changed = false;
    List<String> operands = new ArrayList<>();
    int done = quote.start() + 1;
    for (int i = first; i < at.nested().size() && quote.equals(at.nested().get(i).quote()); i++) {
      Placeholder p = at.nested().get(i);
      typed(done, p.start(), mark, inline, operands);
      alone &= p.start() == quote.start() + 1 && p.end() == quote.end() - 1;
      Text value = value(p);
      boolean same = value.toString().equals(use.text(p.start(), p.end())) && !value.isData();
      String inner = same ? value.toString() : inQuotes(value, mark, alone);
      changed |= !same;
      fits &= inner != null;
      inline.append(inner);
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
      inline.append(use.source(), from, to);
      operands.add(mark + use.text(from, to) + mark);
    }
  }

  private static @Nullable String inQuotes(Text value, char mark, boolean alone) {
    StringBuilder out = new StringBuilder();
    for (Piece piece : value.pieces()) {
      String text = piece.text();
      boolean joins = !(alone && value.isData()) && Text.isRisky(text);
      String inner =
          switch (piece.part()) {
            case DATA -> joins ? null : Quoting.escape(text, mark);
            case SOURCE -> text;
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
}
