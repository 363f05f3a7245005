package io.flowstamp.adopt.internal.text;

import static java.util.Comparator.comparingInt;
import static java.util.Comparator.comparingLong;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multiset;
import com.google.common.collect.SetMultimap;
import io.flowstamp.adopt.internal.text.Gap.Known;
import io.flowstamp.adopt.internal.text.Piece.Fixed;
import io.flowstamp.adopt.internal.text.Piece.Hole;
import io.flowstamp.adopt.internal.text.Piece.Word;
import io.flowstamp.internal.nifitext.NifiText;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Cuts all the texts that differ within a family, with as few words as explain them.
 *
 * <p>Each text has a few gaps. Known words are peeled off them, and what is left over in most gaps
 * becomes the next word. A cut that shares nothing has gained nothing, and is undone.
 */
public final class Cutter {
  private static final Pattern QUANTITY = Pattern.compile("[\\d.]+ \\p{Alpha}+");
  private static final int SHORT_TEXT = 60;
  private static final int FEWEST_FIXED_LETTERS = 4;

  /** How readily a text is cut. */
  public enum Grain {
    /** Never: it is one of a few choices, or a schedule. */
    WHOLE,
    /** Only where a word recurs: half a name tells a reader nothing. */
    NAME,
    /** Wherever the copies share enough. */
    TEXT
  }

  /**
   * A text that differs.
   *
   * @param topic what it is, such as a property's key; texts that say little share a word only if
   *     they have one topic
   */
  public record Text(Column column, String topic, Grain grain) {}

  private final List<Known> known = new ArrayList<>();
  private final Map<Text, Gap> gaps = new LinkedHashMap<>();
  private final Multiset<Column> found = HashMultiset.create();
  private final Set<Word> shared = new HashSet<>();

  private Cutter() {}

  /**
   * The pieces of each text.
   *
   * @param given words that cost no field, such as the feeds' own names
   */
  public static Map<Text, List<Piece>> cut(Collection<Text> texts, List<Word> given) {
    Cutter cutter = new Cutter();
    Map<Text, List<Column>> parts = new LinkedHashMap<>();
    texts.forEach(text -> parts.computeIfAbsent(text, cutter::findGaps));
    cutter.learn(given);
    cutter.explain();
    cutter.shared.addAll(given);
    Map<Text, List<Piece>> cuts = new LinkedHashMap<>();
    parts.forEach((text, its) -> cuts.put(text, cutter.pieces(text, its)));
    return cuts;
  }

  private List<Column> findGaps(Text text) {
    boolean whole = text.grain() == Grain.WHOLE || isQuantity(text.column());
    List<Column> parts = whole ? Gaps.whole(text.column()) : Gaps.in(text.column());
    for (int i = 1; i < parts.size(); i += 2) {
      found.add(gap(text, parts.get(i)).whole());
    }
    return parts;
  }

  private static boolean isQuantity(Column column) {
    return column.all(text -> QUANTITY.matcher(text).matches());
  }

  private Gap gap(Text text, Column differing) {
    boolean opaque = differing.any(NifiText::hasExpression);
    boolean divisible = !opaque && text.grain() != Grain.WHOLE;
    return gaps.computeIfAbsent(
        new Text(differing, opaque ? "" : text.topic(), divisible ? Grain.TEXT : Grain.WHOLE),
        key -> new Gap(differing, key.topic(), divisible));
  }

  private void learn(List<Word> words) {
    for (Respelling spelling : Respelling.values()) {
      for (Word word : words) {
        Column texts = spelling.of(word.column());
        boolean isNew = !texts.equals(word.column()) && !texts.any(String::isEmpty);
        if (!texts.isFixed() && (spelling == Respelling.SAME || isNew)) {
          known.add(new Known(new Hole(word, spelling), texts));
        }
      }
    }
  }

  private void explain() {
    Map<Gap, Column> open = new LinkedHashMap<>();
    for (Gap gap : gaps.values()) {
      gap.peel(known);
      open.put(gap, Respelling.folded(gap.rest()));
    }
    open.keySet().removeIf(Gap::isExplained);
    while (!open.isEmpty()) {
      Word word = mostTelling(open).settle();
      if (word.scope().isEmpty() && !word.column().any(NifiText::hasExpression)) {
        int from = known.size();
        learn(List.of(word));
        List<Known> fresh = known.subList(from, known.size());
        open.replaceAll(
            (gap, folded) -> {
              if (!gap.peel(fresh)) {
                return folded;
              }
              gap.peel(known);
              return Respelling.folded(gap.rest());
            });
      }
      open.keySet().removeIf(Gap::isExplained);
    }
    SetMultimap<Word, Column> uses = HashMultimap.create();
    gaps.values().forEach(gap -> words(gap.pieces()).forEach(word -> uses.put(word, gap.whole())));
    uses.keySet().stream().filter(word -> uses.get(word).size() > 1).forEach(shared::add);
  }

  /** Of the rests that recur most, the shortest, in the spelling that gives the other spellings. */
  private static Gap mostTelling(Map<Gap, Column> open) {
    SetMultimap<Column, Gap> alike = LinkedHashMultimap.create();
    open.forEach((gap, folded) -> alike.put(folded, gap));
    Column best =
        Collections.min(
            alike.keySet(),
            comparingInt((Column rest) -> -alike.get(rest).size())
                .thenComparingLong(Column::length));
    Map<Column, Gap> spellings = new LinkedHashMap<>();
    alike.get(best).forEach(gap -> spellings.putIfAbsent(gap.rest(), gap));
    return Collections.min(
        spellings.values(),
        comparingLong(
            gap -> {
              Set<Column> others = new HashSet<>(spellings.keySet());
              for (Respelling spelling : Respelling.values()) {
                others.remove(spelling.of(gap.rest()));
              }
              return others.size();
            }));
  }

  private static List<Word> words(List<Piece> pieces) {
    return pieces.stream().filter(Hole.class::isInstance).map(it -> ((Hole) it).word()).toList();
  }

  private List<Piece> pieces(Text text, List<Column> parts) {
    List<Piece> pieces = new ArrayList<>();
    for (int i = 0; i < parts.size(); i++) {
      if (i % 2 == 1) {
        pieces.addAll(kept(gap(text, parts.get(i))));
      } else if (!parts.get(i).get(0).isEmpty()) {
        pieces.add(new Fixed(parts.get(i).get(0)));
      }
    }
    List<Word> words = words(pieces);
    if (pieces.size() == 1 || words.stream().anyMatch(this::recurs)) {
      return pieces;
    }
    long letters = 0;
    for (int i = 0; i < parts.size(); i += 2) {
      letters += parts.get(i).get(0).chars().filter(Character::isLetterOrDigit).count();
    }
    boolean scraps =
        ((words.size() > 1 && letters < (long) FEWEST_FIXED_LETTERS * words.size())
                || words.get(0).column().any(String::isEmpty))
            && text.column().all(it -> it.length() < SHORT_TEXT);
    boolean keepsExpression = text.column().any(NifiText::hasExpression) && !scraps;
    boolean worthIt = text.grain() == Grain.TEXT && !scraps && letters >= FEWEST_FIXED_LETTERS;
    return worthIt || keepsExpression
        ? pieces
        : List.of(new Gap(text.column(), text.topic(), true).undivided());
  }

  private boolean recurs(Word word) {
    return shared.contains(word) || found.count(word.column()) > 1;
  }

  /** A gap stays divided if that shares a word, and leaves none that some copies lack. */
  private List<Piece> kept(Gap gap) {
    List<Word> words = words(gap.pieces());
    boolean gains =
        words.stream().anyMatch(shared::contains)
            && words.stream()
                .allMatch(word -> shared.contains(word) || !word.column().any(String::isEmpty));
    return gains ? gap.pieces() : List.of(gap.undivided());
  }
}
