package io.flowstamp.adopt.internal.extract;

import io.flowstamp.adopt.internal.text.Column;
import io.flowstamp.adopt.internal.text.Piece.Word;
import io.flowstamp.internal.nifitext.NifiText;
import io.flowstamp.internal.syntax.ListSyntax;
import io.flowstamp.metadata.Feed;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.Sort;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** The list of a repeated branch: what it is called, and what each feed gives for its items. */
final class Items {
  private static final int LONGEST_NAME = 80;
  private static final int FEW_FIELDS = 3;
  private static final Pattern IN_A_KEY = Pattern.compile("[\\p{L}\\p{N}_-]+");
  private static final Pattern SAYS_NOTHING = Pattern.compile("title|number|.*name");

  private final Section section;
  private final String list;
  private final Word identity;
  private final boolean numbered;
  private final boolean objects;
  private final NamePool taken = new NamePool(List.of());
  private final Map<String, Column> cells = new LinkedHashMap<>();
  private final Map<Word, String> keys = new HashMap<>();
  private boolean configures;

  /**
   * Finds the word that names an item.
   *
   * @param wishes a name for each word that differs within a feed, the most used first
   * @param keyed whether some key of configuration is to differ from item to item
   */
  Items(Section section, Map<Word, String> wishes, boolean keyed, NamePool fields) {
    this.section = section;
    List<Word> data =
        wishes.keySet().stream().filter(it -> !it.column().any(NifiText::hasExpression)).toList();
    boolean inKeys = keyed || data.size() < wishes.size();
    Optional<Word> telling =
        data.stream()
            .filter(it -> namesItems(it.column()))
            .filter(it -> !inKeys || it.column().all(IN_A_KEY.asMatchPredicate()))
            .findFirst();
    this.numbered = telling.isEmpty();
    this.identity = telling.orElseGet(this::numbers);
    this.objects = data.size() > (numbered ? 0 : 1);
    String wish = wishes.getOrDefault(identity, "number");
    boolean vague = SAYS_NOTHING.matcher(wish).matches();
    this.list = fields.claim(NamePool.camel(vague ? "branches" : plural(wish)));
    define(identity, vague && !numbered ? "name" : wish, identity.column());
  }

  private boolean namesItems(Column texts) {
    return texts.all(it -> !it.isBlank() && it.length() <= LONGEST_NAME && !it.contains("\n"))
        && section.byFeed(texts.texts()).stream()
            .allMatch(own -> new HashSet<>(own).size() == own.size());
  }

  private Word numbers() {
    List<Integer> feeds = section.feeds();
    return new Word(
        Column.of(feeds.size(), row -> String.valueOf(row + 1 - feeds.indexOf(feeds.get(row)))),
        "number");
  }

  private static String plural(String noun) {
    return noun.endsWith("s")
        ? noun
        : noun.replaceFirst("(?<![aeiou])y$", "ie").replaceFirst("(x|ch|sh)$", "$1e") + "s";
  }

  /** The name of the feed's field. */
  String list() {
    return list;
  }

  /** The name in a placeholder for a word that is data. An empty cell is not given. */
  String define(Word word, String wish, Column given) {
    String key = keys.computeIfAbsent(word, it -> taken.claim(NamePool.camel(wish)));
    cells.putIfAbsent(key, given);
    return each() + (objects ? "." + key : "");
  }

  boolean isIdentity(Word word) {
    return identity.equals(word);
  }

  private String each() {
    return Feed.PREFIX + list + ListSyntax.EACH;
  }

  /**
   * Makes a key of configuration one for each item, such as {@code config.orders.query}.
   *
   * @param columns takes the cells of those keys
   * @return its name in a placeholder
   */
  String configure(String key, Column given, Map<String, Column> columns) {
    configures = true;
    String rest = key.substring("config".length());
    Map<String, List<String>> all = new LinkedHashMap<>();
    for (int row = 0; row < given.size(); row++) {
      all.computeIfAbsent(
              identity.column().get(row),
              it -> new ArrayList<>(Collections.nCopies(section.size(), "")))
          .set(section.feeds().get(row), given.get(row));
    }
    all.forEach((item, ofFeeds) -> columns.put("config." + item + rest, new Column(ofFeeds)));
    return "config." + NifiText.placeholder(define(identity, "", given)) + rest;
  }

  /** Has the template repeat each element, which it does by a list in its name. */
  void repeat(TemplateJson json) {
    for (Element element : section.outermost()) {
      String name = json.nameOf(element);
      if (!name.contains(each())) {
        String key = taken.claim(NamePool.camel(element.kind() + " name"));
        json.rename(element, "${" + each() + "." + key + ":-" + name + "}");
      }
    }
  }

  /** The items of each feed: texts, or maps of texts. */
  List<List<Object>> values() {
    List<Object> items = new ArrayList<>();
    for (int row = 0; row < section.feeds().size(); row++) {
      Map<String, String> item = new LinkedHashMap<>();
      for (var column : cells.entrySet()) {
        item.put(column.getKey(), column.getValue().get(row));
      }
      item.values().removeIf(String::isEmpty);
      items.add(objects ? item : identity.column().get(row));
    }
    return section.byFeed(items);
  }

  /** Whether a person would write this list, where each branch could stand in the template. */
  boolean isWorthIt() {
    int items = section.feeds().size() / section.size();
    long steps =
        section.lineup().elements().stream().filter(it -> it.sort() == Sort.PROCESSOR).count();
    boolean alike =
        section.byFeed(identity.column().texts()).stream().map(Set::copyOf).distinct().count() == 1;
    return !section.isEven()
        || (!numbered
            && !configures
            && (section.size() == 1 || !alike)
            && items * steps > 2
            && cells.size()
                <= Math.max(FEW_FIELDS - (items > 2 ? 0 : 1), Math.min(items, 2 * FEW_FIELDS)));
  }
}
