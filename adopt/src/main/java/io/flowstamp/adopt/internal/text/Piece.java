package io.flowstamp.adopt.internal.text;

/** One part of a text that was cut. */
public sealed interface Piece {
  /** What all copies share. */
  record Fixed(String text) implements Piece {}

  /** Where each copy has its own text: a word, as it is or spelt in another way. */
  record Hole(Word word, Respelling spelling) implements Piece {}

  /**
   * The texts of one field. Equal words are one field, however many holes they fill.
   *
   * @param column what each copy has
   * @param scope empty, unless the texts say too little to tell one field from another: two
   *     properties that are both {@code true, false} need have nothing to do with each other
   */
  record Word(Column column, String scope) {
    /** A word that is the same field wherever it stands. */
    public static Word of(Column column) {
      return new Word(column, "");
    }
  }
}
