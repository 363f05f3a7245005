package io.flowstamp.resolve;

import io.flowstamp.flow.Descriptor.Expressions;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Limits;
import io.flowstamp.resolve.Text.Part;
import io.flowstamp.resolve.Text.Piece;
import java.util.BitSet;

/**
 * Writes a value so that NiFi reads its data back exactly. NiFi's own {@code $$} and {@code ##} are
 * no use where expressions are evaluated: what they do depends on the rest of the value, and the
 * second drops the text before it. So a character in the way becomes {@code ${literal('$')}}.
 */
final class Escaping {
  private final String value;
  private final BitSet data = new BitSet();
  private final BitSet made = new BitSet();

  private Escaping(Text text) {
    this.value = text.toString();
    int at = 0;
    for (Piece piece : text.pieces()) {
      int end = at + piece.text().length();
      data.set(at, end, piece.part() == Part.DATA);
      made.set(at, end, piece.part() == Part.EXPRESSION);
      at = end;
    }
  }

  static String write(Text text, Target target) {
    if (!text.isRisky() && !text.isUnclosed() && !text.has(Part.EXPRESSION)) {
      return text.toString();
    }
    Escaping escaping = new Escaping(text);
    String written =
        target.expressions() == Expressions.NOT_EVALUATED
            ? escaping.exact(target)
            : escaping.evaluated(text, target);
    if (written.length() > Limits.VALUE_CHARS) {
      throw Text.tooLong();
    }
    return written;
  }

  static FlowstampException unknownSupport() {
    return new FlowstampException(
        Kind.UNKNOWN_EXPRESSION_SUPPORT,
        "",
        "the value holds $ or # signs that need escaping if this property supports Expression Language,"
            + " and nothing tells whether it does; pass --descriptors with the NARs or the runtime"
            + " manifest of your NiFi");
  }

  private String evaluated(Text text, Target target) {
    BitSet hazards = hazards();
    if (!hazards.isEmpty() && target.expressions() == Expressions.UNKNOWN) {
      throw unknownSupport();
    }
    if (text.isUnclosed() && !hazards.isEmpty()) {
      throw unwritable("the template leaves a ${ open, after which NiFi sees no escape; close it");
    }
    StringBuilder out = new StringBuilder(value.length() + 16);
    for (int i = 0; i < value.length() && out.length() <= Limits.VALUE_CHARS; ) {
      int end = Math.max(i + 1, hazards.nextClearBit(i));
      boolean opens =
          hazards.get(i) || (value.charAt(i) == '$' && (made.get(i) || (i > 0 && made.get(i - 1))));
      if (opens
          && i > 1
          && !data.get(i - 1)
          && (value.startsWith("'}", i - 2) || value.startsWith("\"}", i - 2))) {
        // NiFi goes on counting dollar signs past ${'name'}, and would take the next for an escape.
        out.insert(out.length() - 1, ' ');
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

  private BitSet hazards() {
    BitSet hazards = new BitSet();
    for (int brace = value.indexOf('{'); brace >= 0; brace = value.indexOf('{', brace + 1)) {
      int signs = brace;
      while (signs > 0 && data.get(signs - 1) && value.charAt(signs - 1) == '#') {
        signs--;
      }
      hazards.set(signs, brace);
      if (data.get(brace)
          && signs > 0
          && !data.get(signs - 1)
          && "$#".indexOf(value.charAt(signs - 1)) >= 0
          && signs == brace) {
        throw unwritable(
            "the value starts with { right after a $ or # of the template; put something between them");
      }
      // Data before a parameter reference must not turn its # into an escape.
      for (int i = brace - 2;
          i >= 0
              && !data.get(brace)
              && value.charAt(i + 1) == '#'
              && data.get(i)
              && value.charAt(i) == '#';
          i--) {
        hazards.set(i);
      }
    }
    boolean parameters = value.contains("#{");
    if (!hazards.isEmpty() || value.contains("${")) {
      // NiFi counts dollar signs across braces, quotes and backslashes, and its search for
      // parameters counts every one.
      for (int i = value.indexOf('$'); i >= 0; i = value.indexOf('$', i + 1)) {
        boolean joins =
            (i + 1 < value.length() && "${}\\'\"".indexOf(value.charAt(i + 1)) >= 0)
                || (i > 0 && value.charAt(i - 1) == '$');
        hazards.set(i, data.get(i) && (joins || parameters));
      }
    }
    return hazards;
  }

  /**
   * Without Expression Language only {@code #{…}} has a meaning, and doubling the signs undoes it.
   */
  private String exact(Target target) {
    if (!target.readsParameters()) {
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
      int doubled = data.get(run, sign + 1).cardinality();
      if (doubled > 0 && target.group().parameterContext() == null) {
        throw unwritable(
            "NiFi would read #{…} in the value as a parameter, and undoes its escape only in a group with a"
                + " parameter context; bind one to the group");
      }
      int hidden = value.indexOf("#{", sign + 2);
      if (data.get(sign) && hidden >= 0 && hidden < close && !data.get(hidden)) {
        throw unwritable("an unclosed #{ in the value would hide the parameter reference after it");
      }
      out.append(value, at, run).append("#".repeat(doubled)).append(value, run, close + 1);
      at = close + 1;
    }
    return out.append(value, at, value.length()).toString();
  }

  private static FlowstampException unwritable(String message) {
    return new FlowstampException(Kind.UNWRITABLE_TEXT, "", message);
  }
}
