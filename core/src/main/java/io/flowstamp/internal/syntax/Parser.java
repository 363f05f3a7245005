package io.flowstamp.internal.syntax;

import io.flowstamp.internal.input.Limits;
import io.flowstamp.internal.syntax.Placeholder.Form;
import io.flowstamp.internal.syntax.Placeholder.Quote;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds where each placeholder ends. Every text parses: what is not closed is not an error here.
 */
final class Parser {
  private static final String NIFI = "$nifi{";
  private static final List<Placeholder> NONE = List.of();

  private final String text;
  private final boolean configuration;
  private int depth;
  private int nameDepth;

  // Text after an unclosed brace is read again; without this, nested ones take exponential time.
  private @Nullable BitSet unclosed;

  Parser(String text, boolean configuration) {
    this.text = text;
    this.configuration = configuration;
  }

  List<Placeholder> parse() {
    List<Placeholder> found = NONE;
    for (int i = text.indexOf('$'); i >= 0; ) {
      Placeholder p = placeholder(i, text.length());
      found = p == null ? found : plus(found, p);
      i = text.indexOf('$', after(p, i));
    }
    return found;
  }

  /** The placeholder that starts with the dollar sign at {@code start}, if one does. */
  private @Nullable Placeholder placeholder(int start, int limit) {
    int brace = pastDollars(start);
    boolean nifi = configuration && text.startsWith(NIFI, start);
    if (!nifi && (brace >= limit || text.charAt(brace) != '{')) {
      return null;
    }
    int body = nifi ? start + NIFI.length() : brace + 1;
    if (unclosed == null || !unclosed.get(start)) {
      if (++depth > Limits.EXPRESSION_DEPTH || nameDepth >= Limits.PLACEHOLDER_DEPTH) {
        throw new FlowstampException(
            Kind.LIMIT_EXCEEDED,
            "",
            "more than the limit of 64 levels of placeholders in a name, or 500 in an expression");
      }
      Placeholder p = named(start, body, limit);
      depth--;
      if (p != null) {
        return p;
      }
      unclosed = unclosed == null ? new BitSet() : unclosed;
      unclosed.set(start);
    }
    int name = pastSpace(body, limit);
    return make(Form.UNCLOSED, new Head(start, body, name, name, name), body, NONE);
  }

  /** The offsets of a placeholder, as far as the end of its name. */
  private record Head(int start, int body, int nameStart, int nameEnd, int tail) {}

  private Placeholder make(Form form, Head h, int end, List<Placeholder> nested) {
    boolean named = form != Form.UNCLOSED && form != Form.EXPRESSION;
    boolean built = !nested.isEmpty() && nested.get(0).start() < h.tail();
    return new Placeholder(
        form,
        text.charAt(h.body() - 2) == '$' ? h.body() - h.start() - 1 : 0,
        h.start(),
        h.body(),
        h.nameStart(),
        h.nameEnd(),
        h.tail(),
        end,
        named && !built ? text.substring(h.nameStart(), h.nameEnd()) : null,
        named && isQuote(text.charAt(h.nameStart() - 1)),
        nested,
        null);
  }

  private @Nullable Placeholder named(int start, int body, int limit) {
    int nameStart = pastSpace(body, limit);
    List<Placeholder> nested = NONE;
    boolean call = false;
    for (int i = nameStart; i < limit; ) {
      char c = text.charAt(i);
      if (c > ':' && c < '{') {
        i++;
      } else if (c == '}' || c == ':') {
        int nameEnd = i;
        while (nameEnd > nameStart && text.charAt(nameEnd - 1) <= ' ') {
          nameEnd--;
        }
        return withTail(new Head(start, body, nameStart, nameEnd, i), limit, nested);
      } else if (isQuote(c) && i == nameStart) {
        return quotedName(start, body, i, limit);
      } else if (isQuote(c) || c == '{' || (c == '$' && call)) {
        return nameless(start, body, i, limit, nested);
      } else if (c == '$') {
        nameDepth++;
        Placeholder p = placeholder(i, limit);
        nameDepth--;
        nested = p == null ? nested : plus(nested, p);
        i = after(p, i);
      } else {
        call |= c == '(';
        i++;
      }
    }
    return null;
  }

  private @Nullable Placeholder quotedName(int start, int body, int quote, int limit) {
    List<Placeholder> nested = new ArrayList<>();
    int end = literal(quote, limit, nested);
    int tail = end < 0 ? limit : pastSpace(end, limit);
    if (tail == limit) {
      return null;
    }
    return text.charAt(tail) == '}' || text.charAt(tail) == ':'
        ? withTail(new Head(start, body, quote + 1, end - 1, tail), limit, nested)
        : nameless(start, body, tail, limit, nested);
  }

  private @Nullable Placeholder withTail(Head head, int limit, List<Placeholder> inName) {
    int rest = head.tail() + 1;
    if (text.charAt(head.tail()) == '}') {
      return make(Form.NAME, head, rest, inName);
    }
    Form form = startsFunction(rest, limit) ? Form.FUNCTIONS : Form.DEFAULT;
    List<Placeholder> nested = new ArrayList<>(inName);
    int end = close(rest, limit, form == Form.FUNCTIONS, nested);
    return end < 0 ? null : make(form, head, end, nested);
  }

  private @Nullable Placeholder nameless(
      int start, int body, int from, int limit, List<Placeholder> before) {
    List<Placeholder> nested = new ArrayList<>(before);
    int end = close(from, limit, true, nested);
    return end < 0
        ? null
        : make(Form.EXPRESSION, new Head(start, body, body, body, body), end, nested);
  }

  /** Just after the brace that closes the current placeholder, or -1. A default has no quotes. */
  private int close(int from, int limit, boolean expression, List<Placeholder> nested) {
    int braces = 0;
    for (int i = from; i >= 0 && i < limit; ) {
      char c = text.charAt(i);
      if (c == '$') {
        Placeholder p = placeholder(i, limit);
        if (p != null) {
          nested.add(p);
        }
        i = after(p, i);
      } else if (expression && isQuote(c)) {
        i = literal(i, limit, nested);
      } else if (c == '}' && braces-- == 0) {
        return i + 1;
      } else {
        braces += c == '{' ? 1 : 0;
        i++;
      }
    }
    return -1;
  }

  /** Just after the string literal that opens at {@code open}, or -1. */
  private int literal(int open, int limit, List<Placeholder> nested) {
    int first = nested.size();
    int close = closingQuote(open, open + 1, limit);
    for (int i = open + 1; i < close; ) {
      if (text.charAt(i) != '$') {
        i++;
        continue;
      }
      // Ours are gone before NiFi reads the literal, so they may use its quote character.
      int brace = pastDollars(i);
      boolean ours = text.startsWith("{config.", brace) || text.startsWith("{metadata.", brace);
      Placeholder p = placeholder(i, ours ? limit : close);
      if (p != null) {
        nested.add(p);
      }
      i = after(p, i);
      close = i > close ? closingQuote(open, i, limit) : close;
    }
    if (close < 0) {
      return -1;
    }
    for (int n = first; n < nested.size(); n++) {
      nested.set(n, nested.get(n).within(new Quote(open, close + 1)));
    }
    return close + 1;
  }

  private int closingQuote(int open, int from, int limit) {
    for (int i = from; i < limit; i += text.charAt(i) == '\\' ? 2 : 1) {
      if (text.charAt(i) == text.charAt(open)) {
        return i;
      }
    }
    return -1;
  }

  private boolean startsFunction(int from, int limit) {
    int name = pastSpace(from, limit);
    int i = name;
    while (i < limit && Character.isLetterOrDigit(text.charAt(i))) {
      i++;
    }
    return i > name
        && Character.isLetter(text.charAt(name))
        && text.startsWith("(", Character.isLowerCase(text.charAt(name)) ? pastSpace(i, limit) : i);
  }

  private int after(@Nullable Placeholder p, int dollar) {
    if (p != null) {
      return p.end();
    }
    int end = pastDollars(dollar);
    return configuration && end - 1 > dollar && text.startsWith(NIFI, end - 1) ? end - 1 : end;
  }

  private int pastDollars(int from) {
    int i = from;
    while (i < text.length() && text.charAt(i) == '$') {
      i++;
    }
    return i;
  }

  private int pastSpace(int from, int limit) {
    int i = from;
    while (i < limit && text.charAt(i) <= ' ') {
      i++;
    }
    return i;
  }

  private static boolean isQuote(char c) {
    return c == '\'' || c == '"';
  }

  private static List<Placeholder> plus(List<Placeholder> list, Placeholder p) {
    List<Placeholder> grown = list.isEmpty() ? new ArrayList<>(4) : list;
    grown.add(p);
    return grown;
  }
}
