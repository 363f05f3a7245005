package io.flowstamp.internal.nifitext;

import io.flowstamp.internal.input.Limits;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import java.util.ArrayList;
import java.util.List;

/**
 * A text in pieces, each of which says what NiFi should make of it.
 *
 * @param pieces none of them empty, and no two of data side by side
 * @param risky whether some of its data could change what NiFi reads
 */
public record Text(List<Piece> pieces, boolean risky) {
  /** The text without pieces. */
  public static final Text EMPTY = new Text(List.of(), false);

  /** What a piece is to NiFi. */
  public enum Part {
    /** Must read back exactly. */
    DATA,
    /** Data that a feed has yet to give; the piece holds the name of the field. */
    HOLE,
    /** The template's own literal text, which stays as it is. */
    SOURCE,
    /** A {@code $} and brace that the template leaves open, and data must not close. */
    UNCLOSED,
    /** An expression that the template's author wrote, or a script's lookalike. */
    OWN_EXPRESSION,
    /** An expression made here, which NiFi has to evaluate. */
    EXPRESSION,
    /** A {@code #{reference}}. */
    PARAMETER
  }

  /** Some characters, and what they are. */
  public record Piece(Part part, String text) {}

  /** A text of one piece. */
  public static Text of(Part part, String text) {
    checkLength(text.length());
    return text.isEmpty()
        ? EMPTY
        : new Text(List.of(new Piece(part, text)), part == Part.DATA && isRisky(text));
  }

  /** Literal text of a template. Without a {@code $} or {@code #} it is as good as data. */
  public static Text source(String text) {
    return text.isEmpty() || text.indexOf('$') >= 0 || text.indexOf('#') >= 0
        ? of(Part.SOURCE, text)
        : new Text(List.of(new Piece(Part.DATA, text)), false);
  }

  /** Whether data could change what NiFi reads, wherever it stood. */
  public static boolean isRisky(String data) {
    return data.indexOf('$') >= 0 || data.indexOf('#') >= 0 || data.startsWith("{");
  }

  static void checkLength(long length) {
    if (length > Limits.VALUE_CHARS) {
      throw new FlowstampException(
          Kind.LIMIT_EXCEEDED, "", "the value grows past the limit of 16 MB");
    }
  }

  /** Whether it has no characters. */
  public boolean isEmpty() {
    return pieces.isEmpty();
  }

  /** Whether nothing in it is meant for NiFi to interpret. */
  public boolean isData() {
    return isEmpty() || isOnly(Part.DATA);
  }

  /** Whether it is one piece of this sort. */
  public boolean isOnly(Part part) {
    return pieces.size() == 1 && pieces.get(0).part() == part;
  }

  /** Whether some piece is of this sort. */
  public boolean has(Part part) {
    for (int i = 0; i < pieces.size(); i++) {
      if (pieces.get(i).part() == part) {
        return true;
      }
    }
    return false;
  }

  /** How many characters it has. */
  public int length() {
    int length = 0;
    for (Piece piece : pieces) {
      length += piece.text().length();
    }
    return length;
  }

  @Override
  public String toString() {
    if (pieces.size() == 1) {
      return pieces.get(0).text();
    }
    StringBuilder out = new StringBuilder(length());
    for (Piece piece : pieces) {
      out.append(piece.text());
    }
    return out.toString();
  }

  /** Puts texts end to end. */
  public static final class Builder {
    private final List<Piece> pieces = new ArrayList<>();

    /** The data since the last piece. */
    final StringBuilder data = new StringBuilder();

    private long length;
    private boolean risky;

    /** Appends a text. */
    public Builder add(Text text) {
      length += text.length();
      checkLength(length);
      risky |= text.risky();
      List<Piece> more = text.pieces();
      for (int i = 0; i < more.size(); i++) {
        boolean mayJoin = i == 0 || i == more.size() - 1;
        if (mayJoin && more.get(i).part() == Part.DATA) {
          data.append(more.get(i).text());
        } else {
          endData();
          pieces.add(more.get(i));
        }
      }
      return this;
    }

    int length() {
      return (int) length;
    }

    /** Makes the end of the data a parameter reference. */
    void markParameter(String reference) {
      data.setLength(data.length() - reference.length());
      endData();
      pieces.add(new Piece(Part.PARAMETER, reference));
    }

    private void endData() {
      if (!data.isEmpty()) {
        pieces.add(new Piece(Part.DATA, data.toString()));
        data.setLength(0);
      }
    }

    /** The text; the builder is spent. */
    public Text build() {
      endData();
      return new Text(List.copyOf(pieces), risky);
    }
  }
}
