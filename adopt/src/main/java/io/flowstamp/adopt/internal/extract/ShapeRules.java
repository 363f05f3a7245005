package io.flowstamp.adopt.internal.extract;

import com.google.common.collect.Lists;
import io.flowstamp.adopt.internal.extract.TemplateDraft.Conventions;
import io.flowstamp.adopt.internal.text.Column;
import io.flowstamp.adopt.internal.text.PlainSecrets;
import io.flowstamp.flow.Setting;
import io.flowstamp.internal.nifitext.NifiText;
import io.flowstamp.internal.rules.Selector;
import io.flowstamp.internal.rules.Spelling;
import io.flowstamp.metadata.Feed;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes the rules that give each copy its own shape: what it lacks, and the lists that differ. */
final class ShapeRules {
  private static final String PLACEHOLDER = "\\$\\{[^}]*}";

  private final Lineup lineup;
  private final OwnLists lists;
  private final TemplateJson json;
  private final Fields fields;
  private final Conventions conventions;
  private final NamePool aliases = new NamePool(List.of());

  /** Steps that come and go together have one field. */
  private final Map<List<?>, String> switches = new HashMap<>();

  ShapeRules(
      Lineup lineup, OwnLists lists, TemplateJson json, Fields fields, Conventions conventions) {
    this.lineup = lineup;
    this.lists = lists;
    this.json = json;
    this.fields = fields;
    this.conventions = conventions;
  }

  /**
   * Adds a column to the fields for each choice.
   *
   * @return the rules that read those, for all feeds
   */
  Map<String, String> write() {
    Map<String, String> rules = new LinkedHashMap<>();
    List<Element> elements = new ArrayList<>(lineup.model().elements());
    // A connection goes by the names of its ends, which those may yet change.
    elements.sort(Comparator.comparing(it -> it.sort() == Sort.CONNECTION));
    for (Element element : elements) {
      lists
          .of(element)
          .forEach((list, cells) -> fields.columns().put(selector(element) + "." + list, cells));
      for (Setting setting : List.of(Setting.BYPASS, Setting.PRESENT)) {
        boolean leaves = setting == Setting.BYPASS;
        List<Boolean> omits =
            Lists.transform(lineup.rows(), row -> row.omitted().get(element) == setting);
        if (!omits.contains(true)) {
          continue;
        }
        String rule = selector(element) + "." + setting;
        if (conventions.ofFeeds() && !hasNamesakeElsewhere(element)) {
          Column values = Column.of(omits.size(), i -> String.valueOf(omits.get(i) == leaves));
          rules.put(
              rule,
              switches.computeIfAbsent(
                  List.of(setting, values), it -> field(element, leaves, values)));
        } else {
          fields
              .columns()
              .put(rule, Column.of(omits.size(), i -> omits.get(i) ? String.valueOf(leaves) : ""));
        }
      }
    }
    lineup.sections().stream().filter(Section::repeated).forEach(this::addRulesOfItems);
    return rules;
  }

  /** An item whose retries or prioritizers are unusual gets a rule that names its copy. */
  private void addRulesOfItems(Section list) {
    Lineup rows = list.lineup();
    Map<String, List<String>> cells = new LinkedHashMap<>();
    for (Element element : rows.elements()) {
      for (Setting setting : List.of(Setting.RETRY, Setting.PRIORITIZERS)) {
        Column values =
            Column.of(rows.size(), row -> OwnLists.spelt(rows.counterpart(element, row), setting));
        if (values.isFixed()) {
          continue;
        }
        String usual = values.commonest();
        json.adopt(element, setting, rows.counterpart(element, values.texts().indexOf(usual)));
        for (int row = 0; row < rows.size(); row++) {
          if (!values.get(row).equals(usual)) {
            Element own = rows.counterpart(element, row);
            String name = nameOf(rows.copies().get(row).flow(), own, Element::name);
            cells
                .computeIfAbsent(
                    selector(own, name) + "." + setting,
                    it -> new ArrayList<>(Collections.nCopies(lineup.size(), "")))
                .set(list.feeds().get(row), NifiText.asConfiguration(values.get(row)));
          }
        }
      }
    }
    cells.forEach((rule, ofFeeds) -> fields.columns().put(rule, new Column(ofFeeds)));
  }

  /** What most feeds do is the default. */
  private String field(Element element, boolean skips, Column values) {
    String usual =
        String.valueOf(2 * Collections.frequency(values.texts(), "true") > values.size());
    String step = FieldNames.qualifier(words(element), element);
    String field =
        fields.add(
            (skips ? "skip " : "with ") + step, values.map(it -> it.equals(usual) ? "" : it));
    return "${" + field + ":-" + usual + "}";
  }

  /** Those of a name, with the default in the place of each placeholder. */
  private List<String> words(Element element) {
    String name =
        nameOf(element)
            .replace("->", " to ")
            .replaceAll("\\$\\{[^}]*:-([^}]*)}|" + PLACEHOLDER, "$1");
    return NamePool.words(PlainSecrets.masked(name));
  }

  /** A step whose name would pick others too gets a placeholder for it, which only it has. */
  private String selector(Element element) {
    String name = nameOf(element);
    long namesakes =
        lineup.model().elements().stream()
            .filter(
                it ->
                    word(it).equals(word(element))
                        && Selector.spell(nameOf(it)).equals(Selector.spell(name)))
            .count();
    if (namesakes > 1 || name.isBlank() || mayNameAnItem(element)) {
      String what =
          element.sort() == Sort.CONNECTION ? String.join(" ", words(element)) : element.kind();
      String alias = aliases.claim(NamePool.camel("optional " + what));
      json.rename(element, "${" + Feed.PREFIX + alias + ":-" + json.nameOf(element) + "}");
    }
    return selector(element, nameOf(element));
  }

  private static String selector(Element element, String name) {
    return "nifi." + word(element) + "[" + Selector.spell(name) + "]";
  }

  /** Whether the copy for some item of a list, perhaps a later one, would have its name. */
  private boolean mayNameAnItem(Element element) {
    String name = Selector.spell(nameOf(element));
    return !name.contains("${")
        && lineup.sections().stream()
            .filter(Section::repeated)
            .flatMap(it -> it.lineup().elements().stream())
            .filter(it -> word(it).equals(word(element)))
            .map(it -> Selector.spell(nameOf(it)).split(PLACEHOLDER, -1))
            .filter(fixed -> fixed.length > 1)
            .map(fixed -> Stream.of(fixed).map(Pattern::quote).collect(Collectors.joining(".*")))
            .anyMatch(name::matches);
  }

  private String nameOf(Element element) {
    return nameOf(lineup.model(), element, json::nameOf);
  }

  /** What a rule calls an element. */
  private static String nameOf(
      FlowDefinition flow, Element element, Function<Element, String> names) {
    String own = element.sort() == Sort.FUNNEL ? "Funnel" : names.apply(element);
    return element.sort() != Sort.CONNECTION || !own.isBlank()
        ? own
        : Stream.of(flow.source(element), flow.destination(element))
            .map(end -> end.map(it -> nameOf(flow, it, names)).orElse(""))
            .collect(Collectors.joining("->"));
  }

  private static String word(Element element) {
    return switch (element.sort()) {
      case SERVICE, EXTERNAL_SERVICE -> "service";
      case INPUT_PORT, OUTPUT_PORT -> "port";
      default -> Spelling.of(element.kind());
    };
  }

  /** Whether a rule for all feeds might reach into another template, or the shared services. */
  private boolean hasNamesakeElsewhere(Element element) {
    String name = Selector.spell(nameOf(element));
    Set<Element> own = new HashSet<>(Lists.transform(lineup.copies(), Copy::group));
    for (Copy copy : conventions.copies()) {
      FlowDefinition flow = copy.flow();
      for (Element other :
          own.contains(copy.group()) ? flow.all(Sort.EXTERNAL_SERVICE) : flow.elements()) {
        if (word(other).equals(word(element))
            && (Selector.spell(nameOf(flow, other, Element::name)).equals(name)
                || (name.contains("${") && other.sort() != Sort.EXTERNAL_SERVICE))) {
          return true;
        }
      }
    }
    return element.sort() == Sort.SERVICE
        && conventions.shared().stream().anyMatch(it -> Selector.spell(it.name()).equals(name));
  }
}
