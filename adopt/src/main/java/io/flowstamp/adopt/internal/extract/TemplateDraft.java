package io.flowstamp.adopt.internal.extract;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import io.flowstamp.adopt.internal.extract.Slot.Part;
import io.flowstamp.adopt.internal.extract.Tactics.Tactic;
import io.flowstamp.adopt.internal.text.Column;
import io.flowstamp.adopt.internal.text.Cutter;
import io.flowstamp.adopt.internal.text.Cutter.Grain;
import io.flowstamp.adopt.internal.text.Cutter.Text;
import io.flowstamp.adopt.internal.text.Piece;
import io.flowstamp.adopt.internal.text.Piece.Word;
import io.flowstamp.adopt.internal.text.PlainSecrets;
import io.flowstamp.internal.nifitext.NifiText;
import io.flowstamp.internal.rules.Spelling;
import io.flowstamp.internal.syntax.ListSyntax;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.metadata.Feed;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.Relationships;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.nifi.internal.document.Format;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Decides, for each value of one lineup, what the template says and what each copy must give. */
final class TemplateDraft {
  /**
   * What all templates of a project have in common.
   *
   * @param copies those of all templates
   * @param shared the services that the project holds above those
   * @param ofFeeds whether the copies are feeds, and not environments
   * @param parameterRules whether parameters are set by rules, and not by placeholders
   */
  record Conventions(
      List<Copy> copies,
      List<Element> shared,
      boolean ofFeeds,
      boolean parameterRules,
      NamePool keys,
      SecretVariables secrets,
      Tactics tactics) {}

  /** One copy in so many is an exception. */
  private static final int FEW = 4;

  private final Lineup lineup;
  private final Conventions conventions;
  private final Map<Element, String> owners = new HashMap<>();
  private final boolean whole;
  private final List<TemplateDraft> sections = new ArrayList<>();
  private final List<Slot> fixed = new ArrayList<>();
  private final List<Slot> ruled = new ArrayList<>();
  private final List<Slot> respaced = new ArrayList<>();
  private final ListMultimap<Element, Slot> variables = LinkedListMultimap.create();
  private final List<Slot> overridden = new ArrayList<>();
  private final List<Map.Entry<Slot, Text>> differing = new ArrayList<>();
  private final Map<String, Column> secrets = new LinkedHashMap<>();

  private int ofShapes;

  /** The cells of each field, key and rule, for each copy; an empty one is not given. */
  final Map<String, Column> columns = new LinkedHashMap<>();

  /** Rules with the same value for all copies. */
  final Map<String, String> rules = new LinkedHashMap<>();

  /** For each copy, its entries of a feed's {@code properties}. */
  final List<List<Map<String, String>>> entries = new ArrayList<>();

  /** The items of each list, for each copy. */
  final Map<String, List<List<Object>>> lists = new LinkedHashMap<>();

  /** The lists that are harder to read than their branches. */
  final List<Section> needless = new ArrayList<>();

  /** Drafts a whole template, or else a section of one, in which no rule sets a value. */
  private TemplateDraft(Lineup lineup, List<Slot> slots, Conventions conventions, boolean whole) {
    this.lineup = lineup;
    this.conventions = conventions;
    this.whole = whole;
    lineup.copies().forEach(copy -> entries.add(new ArrayList<>()));
    slots.stream().filter(Slot::isName).forEach(slot -> owners.put(slot.element(), owner(slot)));
    for (Slot slot : slots) {
      sort(conventions.secrets().conceal(lineup, slot, ownerOf(slot), secrets));
    }
  }

  /** Drafts a template from its own slots and those of each section, in their order. */
  static TemplateDraft of(
      Lineup lineup, List<Slot> slots, List<List<Slot>> ofSections, Conventions conventions) {
    TemplateDraft draft = new TemplateDraft(lineup, slots, conventions, true);
    ofSections.forEach(
        own -> {
          Lineup rows = lineup.sections().get(draft.sections.size()).lineup();
          draft.sections.add(new TemplateDraft(rows, own, conventions, false));
        });
    return draft;
  }

  /** The words that the names of an element share, or else its type. */
  private static String owner(Slot name) {
    List<String> words = new ArrayList<>(NamePool.words(PlainSecrets.masked(name.column().get(0))));
    name.values().stream()
        .distinct()
        .limit(20)
        .forEach(other -> words.retainAll(NamePool.words(Objects.toString(other, ""))));
    return words.isEmpty() ? name.kind() : String.join(" ", words);
  }

  private String ownerOf(Slot slot) {
    return owners.getOrDefault(slot.element(), slot.kind());
  }

  private void sort(Slot slot) {
    Tactic tactic = conventions.tactics().of(lineup.shape(), slot);
    boolean secret = slot.element().descriptor(slot.key()).sensitive();
    if (slot.part() == Part.STRUCTURE) {
      return;
    } else if (whole && tactic == Tactic.CUT && !secret && wantsRule(slot)) {
      ruled.add(slot);
    } else if (whole && conventions.ofFeeds() && tactic == Tactic.CUT && isVariableOfSome(slot)) {
      variables.put(slot.element(), slot);
    } else if (!slot.differs()) {
      fixed.add(slot);
    } else if (tactic == Tactic.OVERRIDE && mayOverride(slot)) {
      overridden.add(slot);
    } else {
      addDiffering(slot, tactic);
    }
  }

  private void addDiffering(Slot slot, Tactic tactic) {
    boolean choice = slot.part() == Part.SERVICE || isChoice(slot);
    Grain grain =
        tactic != Tactic.CUT || choice ? Grain.WHOLE : slot.isName() ? Grain.NAME : Grain.TEXT;
    Column texts = slot.column();
    Column even = grain == Grain.WHOLE ? texts : texts.evened();
    Column odd = Column.of(texts.size(), i -> even.get(i).equals(texts.get(i)) ? "" : texts.get(i));
    int count = odd.size() - Collections.frequency(odd.texts(), "");
    String topic = slot.part() == Part.SERVICE ? "service" : slot.key();
    if (even.equals(texts)) {
      differing.add(Map.entry(slot, new Text(texts, topic, grain)));
    } else if (!areExceptions(count, texts.size())
        || !whole
        || !mayOverride(slot)
        || !conventions.ofFeeds()) {
      differing.add(Map.entry(slot, new Text(texts, topic, Grain.WHOLE)));
    } else {
      // The few that are spaced in their own way give their whole text.
      respaced.add(slot.with(new ArrayList<>(odd.texts())));
      sort(slot.with(new ArrayList<>(even.texts())));
    }
  }

  /** Whether these are some, but only a few of all. */
  static boolean areExceptions(int some, int all) {
    return some > 0 && FEW * some <= all;
  }

  private boolean mayOverride(Slot slot) {
    return (whole || conventions.ofFeeds())
        && slot.element().sort() == Sort.PROCESSOR
        && slot.part() == Part.VALUE;
  }

  private static boolean isVariableOfSome(Slot slot) {
    return slot.part() == Part.EXTRA && slot.element().sort() == Sort.GROUP;
  }

  /** No value unsets a variable, so those that only some copies have are a list of each feed. */
  private void listVariables(
      TemplateJson json, Fields fields, Element group, Collection<Slot> slots) {
    String list = fields.claim("variables");
    slots.forEach(json::remove);
    String each = "${" + Feed.PREFIX + list + ListSyntax.EACH;
    json.set(new Slot(group, Part.VALUE, each + ".name}", Arrays.asList("")), each + ".value}");
    List<List<Object>> all = new ArrayList<>();
    for (int i = 0; i < lineup.size(); i++) {
      List<Object> own = new ArrayList<>();
      for (Slot slot : slots) {
        Optional.ofNullable(slot.values().get(i))
            .ifPresent(value -> own.add(ImmutableMap.of("name", slot.key(), "value", value)));
      }
      all.add(own);
    }
    lists.put(list, all);
  }

  private static boolean isChoice(Slot slot) {
    return slot.part() == Part.SETTING
        && !List.of("name", "annotationData", "targetUris", "parameterGroupName", Format.CONTEXT)
            .contains(slot.key());
  }

  private boolean wantsRule(Slot slot) {
    if (slot.element().sort() == Sort.GROUP) {
      return false;
    } else if (slot.isParameter()) {
      boolean given = !slot.column().any(String::isEmpty);
      return slot.part() == Part.EXTRA || (conventions.parameterRules() && given);
    }
    long holders = slot.values().stream().filter(Objects::nonNull).count();
    return slot.part() == Part.EXTRA
        && 2 * holders <= lineup.size()
        && namesakes(slot.element(), true) == 1
        // A connection in the template needs the property that makes its relationship.
        && !Relationships.connected(lineup.model(), slot.element()).contains(slot.key());
  }

  private long namesakes(Element element, boolean byName) {
    return lineup.model().all(element.sort()).stream()
        .filter(it -> element.sort() == Sort.SERVICE || it.kind().equals(element.kind()))
        .filter(it -> !byName || Spelling.of(it.name()).equals(Spelling.of(element.name())))
        .count();
  }

  /** The pieces of each text that differs, if these words cost no field. */
  Map<Text, List<Piece>> cut(Collection<Word> given) {
    return Cutter.cut(differing.stream().map(Map.Entry::getValue).toList(), List.copyOf(given));
  }

  /** Names the fields, fills the columns, and gives the template. */
  Tree finish(Map<Word, String> given, Map<Text, List<Piece>> cuts, Prose prose) {
    Fields fields = new Fields(given, conventions.keys(), conventions.ofFeeds());
    TemplateJson json = new TemplateJson(lineup, prose);
    fill(json, fields, cuts);
    for (int i = 0; i < sections.size(); i++) {
      Section section = lineup.sections().get(i);
      Fields own = new Fields(fields, section);
      sections.get(i).fill(json, own, sections.get(i).cut(own.words()));
      own.items()
          .ifPresent(
              items -> {
                items.repeat(json);
                lists.put(items.list(), items.values());
                needless.addAll(items.isWorthIt() ? List.of() : List.of(section));
              });
      addOverrides(json, section, sections.get(i));
    }
    variables.asMap().forEach((group, slots) -> listVariables(json, fields, group, slots));
    List<Slot> keys = new ArrayList<>(keys());
    for (int i = 0; i < sections.size(); i++) {
      Section section = lineup.sections().get(i);
      for (Slot key : section.repeated() ? List.<Slot>of() : sections.get(i).keys()) {
        section
            .ofFeeds(key.column())
            .ifPresent(it -> keys.add(key.with(new ArrayList<>(it.texts()))));
      }
    }
    int before = fields.columns().size();
    rules.putAll(
        new ShapeRules(lineup, new OwnLists(lineup, keys), json, fields, conventions).write());
    ofShapes = fields.columns().size() - before;
    columns.putAll(fields.columns());
    ruled.forEach(slot -> addRule(json, slot));
    overridden.forEach(slot -> override(json, slot));
    respaced.forEach(slot -> addEntries(json, slot, ""));
    return json.write();
  }

  private void addOverrides(TemplateJson json, Section section, TemplateDraft draft) {
    draft.overridden.forEach(slot -> draft.override(json, slot));
    for (int row = 0; row < section.feeds().size(); row++) {
      entries.get(section.feeds().get(row)).addAll(draft.entries.get(row));
    }
  }

  /** How many columns give values. What its shapes cost is judged when they are joined. */
  int values() {
    return columns.size() - ofShapes;
  }

  private List<Slot> keys() {
    return differing.stream().map(Map.Entry::getKey).filter(it -> it.part() == Part.KEY).toList();
  }

  private void fill(TemplateJson json, Fields fields, Map<Text, List<Piece>> cuts) {
    List<Map.Entry<Slot, List<Piece>>> pieces = new ArrayList<>();
    differing.forEach(
        it -> pieces.add(Map.entry(it.getKey(), Objects.requireNonNull(cuts.get(it.getValue())))));
    fields.addSecrets(secrets);
    var texts = fields.fill(pieces, this::ownerOf);
    BiConsumer<Slot, @Nullable String> write =
        (slot, text) -> set(json, slot, text == null ? null : fields.withSecrets(text));
    fixed.forEach(slot -> write.accept(slot, slot.values().get(0)));
    differing.forEach(
        it -> write.accept(it.getKey(), keepingContext(it.getKey(), texts.get(it.getKey()))));
  }

  /** Stamping puts the feed's name before a context with its values, unless the feed names it. */
  private @Nullable String keepingContext(Slot slot, @Nullable String text) {
    boolean own =
        conventions.ofFeeds()
            && slot.isName()
            && slot.element().sort() == Sort.PARAMETER_CONTEXT
            && new HashSet<>(slot.values()).size() == lineup.size();
    if (!own || text == null || text.contains(Feed.OWN_CONTEXT)) {
      return text;
    }
    int nth = List.copyOf(lineup.contexts().keySet()).indexOf(slot.element());
    return NifiText.placeholder(Feed.OWN_CONTEXT + (nth == 0 ? "" : "_" + (nth + 1)) + ":-" + text);
  }

  private static void set(TemplateJson json, Slot slot, @Nullable String text) {
    json.set(slot, text == null ? null : NifiText.asTemplate(text));
  }

  private void addRule(TemplateJson json, Slot slot) {
    boolean extra = slot.part() == Part.EXTRA;
    if (extra) {
      json.remove(slot);
    } else {
      set(json, slot, slot.values().get(0));
    }
    String rule = selector(json, slot) + (extra ? ".+" + slot.key() : "." + plainKey(slot));
    Column values = slot.column().map(NifiText::asConfiguration);
    if (values.isFixed()) {
      rules.put(rule, values.get(0));
    } else {
      columns.put(rule, values);
    }
  }

  /**
   * A space in a key of a properties file needs a backslash, and rules take an underscore for it.
   */
  private static String plainKey(Slot slot) {
    String plain = slot.key().replace(' ', '_');
    return slot.element().keys().contains(plain) ? slot.key() : plain;
  }

  private String selector(TemplateJson json, Slot slot) {
    Element element = slot.element();
    String name = json.nameOf(element);
    if (slot.isParameter()) {
      List<Element> contexts = Slots.contextsToChoose(lineup);
      boolean alone =
          slot.part() == Part.EXTRA
              ? lineup.contexts().size() == 1
              : (lineup.contexts().isEmpty() ? contexts : lineup.contexts().keySet())
                      .stream().filter(it -> it.keys().contains(slot.key())).count()
                  == 1;
      return alone ? "nifi.parameter" : "nifi.parameter[" + name + "]";
    }
    String spelt = NifiText.hasExpression(name) ? name : Spelling.of(name);
    return element.sort() == Sort.SERVICE
        ? "nifi.service." + spelt
        : "nifi."
            + Spelling.of(slot.kind())
            + (namesakes(element, false) == 1 ? "" : "[" + spelt + "]");
  }

  /**
   * Nothing but the template itself can hold the empty text, so that goes there if a copy has it.
   */
  private void override(TemplateJson json, Slot slot) {
    String usual = slot.values().contains("") ? "" : slot.values().get(0);
    set(json, slot, usual);
    if (conventions.ofFeeds()) {
      addEntries(json, slot, usual);
    } else {
      columns.put(
          selector(json, slot) + "." + slot.key(),
          slot.column().map(value -> value.equals(usual) ? "" : NifiText.asConfiguration(value)));
    }
  }

  private void addEntries(TemplateJson json, Slot slot, @Nullable String usual) {
    Element element = slot.element();
    Optional<Element> group =
        lineup.model().parent(element).filter(it -> namesakes(element, true) > 1);
    for (int i = 0; i < lineup.size(); i++) {
      if (!Objects.equals(slot.values().get(i), usual)) {
        Map<String, String> entry = new LinkedHashMap<>();
        group.ifPresent(it -> entry.put("processGroupName", json.nameOf(it)));
        // The template's name would mean every item.
        entry.put(
            "processorName", whole ? json.nameOf(element) : lineup.counterpart(element, i).name());
        entry.put("key", slot.key());
        entry.put("value", NifiText.asTemplate(Strings.nullToEmpty(slot.values().get(i))));
        entries.get(i).add(entry);
      }
    }
  }
}
