package io.flowstamp.internal.nifitext;

import io.flowstamp.flow.Descriptor.Expressions;
import io.flowstamp.internal.input.Limits;
import io.flowstamp.internal.nifitext.Text.Part;
import io.flowstamp.internal.nifitext.Text.Piece;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.util.BitSet;

/**
 * Writes a value so that NiFi reads its data back exactly. NiFi's own {@code $$} and {@code ##} are
 * no use where expressions are evaluated: what they do depends on the rest of the value, and the
 * second drops the text before it. So a character in the way becomes {@code ${literal('$')}}.
 */
public final class Escaping {
  private final String value;
  private final BitSet data = new BitSet();
  private final BitSet made = new BitSet();

  private Escaping(Text text) {
    this.value = text.toString();
    int at = 0;
    for (Piece piece : text.pieces()) {
      int end = at + piece.text().length();
      data.set(at, end, piece.part() == Part.DATA || piece.part() == Part.HOLE);
      made.set(at, end, piece.part() == Part.EXPRESSION);
      at = end;
    }
  }

  /** The text as it has to stand at its destination. */
  public static String write(Text text, Destination destination) {
    if (isInert(text)) {
      return text.toString();
    }
    Escaping escaping = new Escaping(text);
    String written =
        destination.expressions() == Expressions.NOT_EVALUATED
            ? escaping.exact(destination)
            : escaping.evaluated(text, destination);
    Text.checkLength(written.length());
    return written;
  }

  /** Whether a text is written as it is, and so is any that is made of such texts. */
  public static boolean isInert(Text text) {
    return !text.risky() && !text.has(Part.UNCLOSED) && !text.has(Part.EXPRESSION);
  }

  /** The problem of an expression in a property without Expression Language. */
  public static Problem notEvaluated() {
    return Problem.of(
        Kind.NO_EXPRESSION_LANGUAGE,
        "",
        "an expression is left for run time, but NiFi does not evaluate Expression Language here");
  }

  /** The refusal of text whose escaping depends on what nothing tells. */
  public static FlowstampException unknownSupport(Destination destination) {
    String where =
        destination.readsParameters() ? "this property" : "each property that uses this parameter";
    return new FlowstampException(
        Kind.UNKNOWN_EXPRESSION_SUPPORT,
        "",
        "the value holds $ or # signs that need escaping if "
            + where
            + " supports Expression Language, and nothing tells;"
            + " give the descriptors of your NiFi"
            + (destination.readsParameters()
                ? ""
                : ", and if some do and some do not, use two parameters"));
  }

  private String evaluated(Text text, Destination destination) {
    BitSet hazards = hazards();
    if (!hazards.isEmpty() && destination.expressions() == Expressions.UNKNOWN) {
      throw unknownSupport(destination);
    }
    boolean closes =
        destination.expressions() == Expressions.EVALUATED
            && text.has(Part.UNCLOSED)
            && data.stream().anyMatch(i -> value.charAt(i) == '}');
    if (closes || (text.has(Part.UNCLOSED) && !hazards.isEmpty())) {
      throw unwritable(
          "the template leaves a ${ open, which would change how NiFi reads the text after it; close it");
    }
    StringBuilder out = new StringBuilder(value.length() + 16);
    for (int i = 0; i < value.length() && out.length() <= Limits.VALUE_CHARS; ) {
      int end = Math.max(i + 1, hazards.nextClearBit(i));
      if (made.get(i)
          && value.charAt(i) == '}'
          && Quoting.endsInQuote(value, i)
          && leadsToDollar(i, hazards)) {
        // Any other character ends the count, so that the next ${ is not taken for an escape.
        out.append(' ');
      }
      if (hazards.get(i)) {
        out.append("${literal(")
            .append(Quoting.literal(value.substring(i, end), '\''))
            .append(")}");
      } else {
        out.append(value.charAt(i));
      }
      i = end;
    }
    return out.toString();
  }

  private boolean leadsToDollar(int from, BitSet hazards) {
    int i = from;
    while (i < value.length() && "{}\\".indexOf(value.charAt(i)) >= 0) {
      i++;
    }
    return hazards.get(i) || value.startsWith("$", i);
  }

  private BitSet hazards() {
    BitSet hazards = new BitSet();
    boolean expressions = false;
    for (int brace = value.indexOf('{'); brace >= 0; brace = value.indexOf('{', brace + 1)) {
      // NiFi's scanners pass over a stray }, so that to them #}{p} is a reference too.
      int i = brace - 1;
      for (; i >= 0 && (value.charAt(i) == '#' || value.charAt(i) == '}'); i--) {
        hazards.set(i, value.charAt(i) == '#' && (data.get(i) || data.get(brace)));
      }
      if (i >= 0 && value.charAt(i) == '$') {
        expressions = true;
        hazards.set(i, data.get(brace));
      }
    }
    if (expressions || !hazards.isEmpty()) {
      // NiFi counts dollar signs across braces, quotes and backslashes, and its search for
      // parameters counts every one.
      boolean parameters = value.contains("#{");
      for (int i = value.indexOf('$'); i >= 0; i = value.indexOf('$', i + 1)) {
        boolean joins =
            (i + 1 < value.length() && "${}\\'\"".indexOf(value.charAt(i + 1)) >= 0)
                || value.startsWith("$", i - 1);
        if (data.get(i) && (joins || parameters || hazards.get(i + 1))) {
          hazards.set(i);
        }
      }
    }
    return hazards;
  }

  /**
   * Without Expression Language only {@code #{…}} has a meaning, and doubling the signs undoes it.
   */
  private String exact(Destination destination) {
    if (!destination.readsParameters()) {
      return value;
    }
    StringBuilder out = new StringBuilder();
    int at = 0;
    for (int sign = value.indexOf("#{"); sign >= 0; sign = value.indexOf("#{", at)) {
      int close = value.indexOf('}', sign);
      if (close < 0) {
        break;
      }
      int run = sign + 1;
      while (run > at && value.charAt(run - 1) == '#') {
        run--;
      }
      boolean literal = data.get(sign) || data.get(sign + 1);
      int doubled = literal ? sign + 1 - run : data.get(run, sign).cardinality();
      if (doubled > 0 && destination.group().parameterContext() == null) {
        throw unwritable(
            "NiFi would read #{…} in the value as a parameter, and undoes its escape only in a group with a"
                + " parameter context; bind one to the group");
      }
      int hidden = value.indexOf("#{", sign + 2);
      if (literal && hidden >= 0 && hidden < close && !data.get(hidden)) {
        throw unwritable("an unclosed #{ in the value would hide the parameter reference after it");
      }
      // Within an escaped reference NiFi halves every pair of signs.
      String rest = value.substring(sign + 1, close + 1);
      out.append(value, at, sign + 1)
          .append("#".repeat(doubled))
          .append(literal ? rest.replace("#", "##") : rest);
      at = close + 1;
    }
    return out.append(value, at, value.length()).toString();
  }

  private static FlowstampException unwritable(String message) {
    return new FlowstampException(Kind.UNWRITABLE_TEXT, "", message);
  }
}
