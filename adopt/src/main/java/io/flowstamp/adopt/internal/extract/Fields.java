package io.flowstamp.adopt.internal.extract;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import io.flowstamp.adopt.internal.extract.FieldNames.Use;
import io.flowstamp.adopt.internal.text.Column;
import io.flowstamp.adopt.internal.text.Piece;
import io.flowstamp.adopt.internal.text.Piece.Fixed;
import io.flowstamp.adopt.internal.text.Piece.Hole;
import io.flowstamp.adopt.internal.text.Piece.Word;
import io.flowstamp.adopt.internal.text.Respelling;
import io.flowstamp.internal.nifitext.NifiText;
import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.metadata.Feed;
import io.flowstamp.nifi.internal.definition.Sort;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Gives each word of a template a name. Data becomes a field of the feed. A text with NiFi's
 * expressions cannot, since a field is never more than data, and becomes a key of configuration.
 */
final class Fields {
  /** What a feed's own entries are called, and so no field may be. */
  private static final List<String> RESERVED =
      List.of(
          "feedName",
          "systemFeedName",
          "categoryAndFeedName",
          "category",
          "templateName",
          "config",
          "properties",
          "schedule",
          "deploy",
          "inputProcessorName",
          "inputProcessorType",
          "nifi");

  private static final Pattern PLAIN_DEFAULT = Pattern.compile("[\\w.*/?][\\w .,*/?-]{0,39}");

  private final NamePool fields;
  private final NamePool keys;
  private final boolean ofFeeds;
  private final Map<Word, String> names;
  private final Map<Word, String> defaults = new HashMap<>();
  private final Map<String, Column> columns;
  private final @Nullable Section section;
  private @Nullable Items items;
  private final Map<String, Column> secrets = new LinkedHashMap<>();
  private final Map<String, String> renamed = new HashMap<>();

  /**
   * Starts without any field.
   *
   * @param given the placeholders of the words that need no field
   * @param keys the keys of the whole project
   * @param ofFeeds whether the copies are feeds, and not environments
   */
  Fields(Map<Word, String> given, NamePool keys, boolean ofFeeds) {
    this.names = new LinkedHashMap<>(given);
    this.keys = keys;
    this.ofFeeds = ofFeeds;
    this.fields = new NamePool(RESERVED);
    this.columns = new LinkedHashMap<>();
    this.section = null;
  }

  /** The fields of a section, which may use those that the whole has so far. */
  Fields(Fields whole, Section section) {
    this.names = new LinkedHashMap<>();
    this.keys = whole.keys;
    this.ofFeeds = whole.ofFeeds;
    this.fields = whole.fields;
    this.columns = whole.columns;
    this.section = section;
    whole.names.forEach(
        (word, name) -> {
          Word ofRows = new Word(section.ofRows(word.column()), word.scope());
          // A word with a default takes no functions.
          if (!whole.defaults.containsKey(word)) {
            names.putIfAbsent(ofRows, name);
          }
        });
  }

  /** The words that have a name. */
  List<Word> words() {
    return List.copyOf(names.keySet());
  }

  /** The list of a section that is repeated, once it is filled. */
  Optional<Items> items() {
    return Optional.ofNullable(items);
  }

  /** A field of the feed's with these cells; gives its name in a placeholder. */
  String add(String wish, Column cells) {
    String name = fields.claim(NamePool.camel(wish));
    columns.put(name, cells);
    return Feed.PREFIX + name;
  }

  /** A name for a list of the feed's. */
  String claim(String wish) {
    return fields.claim(wish);
  }

  /** Takes the keys of secrets whose variables differ from row to row. */
  void addSecrets(Map<String, Column> variables) {
    secrets.putAll(variables);
  }

  /** The cells of each field and key that was needed; an empty one is not given. */
  Map<String, Column> columns() {
    return columns;
  }

  /**
   * The text of each slot, with placeholders in its holes.
   *
   * @param owners what people call the element of a slot
   */
  IdentityHashMap<Slot, String> fill(
      List<Map.Entry<Slot, List<Piece>>> cuts, Function<Slot, String> owners) {
    ListMultimap<Word, Use> uses = LinkedListMultimap.create();
    Set<Word> respelt = new HashSet<>();
    for (var cut : cuts) {
      StringBuilder before = new StringBuilder();
      for (Piece piece : cut.getValue()) {
        if (piece instanceof Hole hole) {
          boolean alone = cut.getValue().size() == 1;
          uses.put(
              hole.word(),
              new Use(cut.getKey(), before.toString(), alone, owners.apply(cut.getKey())));
          if (hole.spelling() != Respelling.SAME) {
            respelt.add(hole.word());
          }
        }
        before.append(
            piece instanceof Hole hole ? hole.word().column().get(0) : ((Fixed) piece).text());
      }
    }
    uses.keySet().removeAll(names.keySet());
    Map<Word, String> wishes = FieldNames.of(uses);
    if (section != null && section.repeated()) {
      Map<Word, String> ofItems = new LinkedHashMap<>();
      wishes.entrySet().stream()
          .filter(it -> ofFeeds(it.getKey().column()).isEmpty())
          .sorted(Comparator.comparingInt(it -> -uses.get(it.getKey()).size()))
          .forEach(it -> ofItems.put(it.getKey(), it.getValue()));
      boolean keyed = secrets.values().stream().anyMatch(it -> ofFeeds(it).isEmpty());
      items = new Items(section, ofItems, keyed, fields);
    }
    wishes.forEach(
        (word, wish) ->
            define(word, wish, usual(word, uses.get(word)).filter(it -> !respelt.contains(word))));
    secrets.forEach((key, variables) -> renamed.put(key, configure(key, variables)));
    IdentityHashMap<Slot, String> texts = new IdentityHashMap<>();
    cuts.forEach(cut -> texts.put(cut.getKey(), text(cut.getValue())));
    return texts;
  }

  /** A text in which each secret that differs from item to item is the item's. */
  String withSecrets(String text) {
    String result = text;
    for (var key : renamed.entrySet()) {
      result =
          result.replace(NifiText.placeholder(key.getKey()), NifiText.placeholder(key.getValue()));
    }
    return result;
  }

  private Optional<Column> ofFeeds(Column cells) {
    return section == null ? Optional.of(cells) : section.ofFeeds(cells);
  }

  private String configure(String key, Column cells) {
    Optional<Column> own = ofFeeds(cells);
    own.ifPresent(it -> columns.put(key, it));
    return own.isPresent() ? key : Objects.requireNonNull(items).configure(key, cells, columns);
  }

  private void define(Word word, String wish, Optional<String> usual) {
    Column values = word.column();
    boolean field = ofFeeds && !values.any(NifiText::hasExpression);
    // Such a name would make a secret of the value, which could then go nowhere.
    String plain = Secrets.readsAsSecret(wish) ? wish + " value" : wish;

    Optional<String> fallback =
        !ofFeeds
            ? Optional.empty()
            : values.any(String::isEmpty)
                ? Optional.of("")
                : usual.filter(it -> items == null || !items.isIdentity(word));
    fallback.ifPresent(text -> defaults.put(word, text));
    Column cells = values.map(text -> text.equals(fallback.orElse("")) ? "" : text);
    names.put(
        word,
        field
            ? ofFeeds(cells)
                .map(own -> add(plain, own))
                .orElseGet(() -> Objects.requireNonNull(items).define(word, plain, cells))
            : configure(
                keys.claim("config." + NamePool.hyphenated(plain)),
                cells.map(NifiText::asConfiguration)));
  }

  /** What most copies have stays in the template, and the list shows only what is unusual. */
  private Optional<String> usual(Word word, List<Use> uses) {
    Column values = word.column();
    // A connection that only goes along with its end is still resolved.
    boolean needed =
        section != null
            && !section.repeated()
            && uses.stream().anyMatch(it -> it.slot().element().sort() == Sort.CONNECTION);
    boolean alone = uses.stream().allMatch(Use::alone);
    return Optional.of(values.commonest())
        .filter(
            text ->
                needed
                    || (alone && 2 * Collections.frequency(values.texts(), text) > values.size()))
        .filter(PLAIN_DEFAULT.asMatchPredicate());
  }

  private String text(List<Piece> pieces) {
    StringBuilder text = new StringBuilder();
    for (Piece piece : pieces) {
      if (piece instanceof Hole hole) {
        String fallback = defaults.get(hole.word());
        String tail = fallback == null ? hole.spelling().functions() : ":-" + fallback;
        text.append(NifiText.placeholder(names.get(hole.word()) + tail));
      } else {
        text.append(((Fixed) piece).text());
      }
    }
    return text.toString();
  }
}
