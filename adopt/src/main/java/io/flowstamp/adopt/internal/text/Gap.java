package io.flowstamp.adopt.internal.text;

import io.flowstamp.adopt.internal.text.Piece.Fixed;
import io.flowstamp.adopt.internal.text.Piece.Hole;
import io.flowstamp.adopt.internal.text.Piece.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A place where the copies differ, while known words are peeled off both its ends. */
final class Gap {
  private static final Pattern SAYS_LITTLE = Pattern.compile("(?i)true|false|\\d{0,2}");

  /** A known word in one spelling, and the texts that this gives. */
  record Known(Hole hole, Column texts) {}

  private final Column whole;
  private final String topic;
  private final boolean divisible;
  private final List<Piece> pieces = new ArrayList<>();

  /** Where among the pieces the rest belongs. */
  private int middle;

  private Column rest;

  /**
   * Starts with nothing explained.
   *
   * @param topic the scope of its word, if that says little
   * @param divisible whether it may be made of several pieces
   */
  Gap(Column whole, String topic, boolean divisible) {
    this.whole = whole;
    this.topic = topic;
    this.divisible = divisible;
    this.rest = whole;
  }

  Column whole() {
    return whole;
  }

  /** What no word explains so far. */
  Column rest() {
    return rest;
  }

  boolean isExplained() {
    return rest.all(String::isEmpty);
  }

  /** The pieces of a gap that is explained. */
  List<Piece> pieces() {
    return pieces;
  }

  /** Takes off all that these words explain; says whether that was anything. */
  boolean peel(List<Known> words) {
    int before = pieces.size();
    boolean progress = divisible;
    while (progress && !isExplained()) {
      progress = peelWord(words, true) || peelWord(words, false) || peelFixed();
    }
    return pieces.size() > before;
  }

  private boolean peelWord(List<Known> words, boolean front) {
    Known longest = null;
    for (Known word : words) {
      if (touches(word.texts(), front)
          && (longest == null || word.texts().length() > longest.texts().length())) {
        longest = word;
      }
    }
    if (longest != null) {
      take(longest.hole(), longest.texts(), front);
    }
    return longest != null;
  }

  private boolean touches(Column word, boolean front) {
    for (int i = 0; i < rest.size(); i++) {
      String text = rest.get(i);
      int length = word.get(i).length();
      if (!text.startsWith(word.get(i), front ? 0 : text.length() - length)
          || !Column.isBreak(text, front ? length : text.length() - length)) {
        return false;
      }
    }
    return true;
  }

  private boolean peelFixed() {
    String first = rest.get(0);
    int start = rest.isFixed() ? first.length() : rest.sharedStart();
    String fixed =
        start > 0 ? first.substring(0, start) : first.substring(first.length() - rest.sharedEnd());
    if (!fixed.isEmpty()) {
      take(new Fixed(fixed), rest.map(text -> fixed), start > 0);
    }
    return !fixed.isEmpty();
  }

  private void take(Piece piece, Column texts, boolean front) {
    pieces.add(front ? middle++ : middle, piece);
    Column from = rest;
    rest =
        Column.of(
            from.size(),
            i ->
                front
                    ? from.get(i).substring(texts.get(i).length())
                    : from.get(i).substring(0, from.get(i).length() - texts.get(i).length()));
  }

  /** Makes the rest a word of its own. */
  Word settle() {
    Word word = wordOf(rest);
    take(new Hole(word, Respelling.SAME), rest, true);
    return word;
  }

  /** All of it as one hole. */
  Hole undivided() {
    return new Hole(wordOf(whole), Respelling.SAME);
  }

  private Word wordOf(Column texts) {
    boolean little =
        texts.all(text -> SAYS_LITTLE.matcher(text).matches())
            && texts.texts().stream().distinct().count() < 3;
    return new Word(texts, little || !divisible ? topic : "");
  }
}
