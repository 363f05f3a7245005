package io.flowstamp.internal.rules;

import io.flowstamp.flow.Component;
import java.util.ArrayList;
import java.util.List;

/**
 * The start of the rules that pick a component, such as {@code nifi.putfile[archive].}.
 *
 * @param reach how many components it may pick
 * @param prefix the text, as {@link Spelling} writes it
 */
public record Selector(Reach reach, String prefix) {
  /** The selector of every processor. */
  public static final String ALL_PROCESSORS = "nifi.all_processors.";

  /** The forms of selector, most specific first. */
  public enum Reach {
    /** Processors of one type and name, or services of one name. */
    NAME,
    /** Processors of one type. */
    TYPE,
    /** Every processor. */
    ALL
  }

  /** Every selector that picks this component. */
  public static List<Selector> of(Component component) {
    List<Selector> selectors = new ArrayList<>();
    String name = Spelling.of(component.name());
    if (component.role() == Component.Role.SERVICE) {
      selectors.add(new Selector(Reach.NAME, "nifi.service." + name + "."));
    } else if (component.role().isProcessor()) {
      String type = Spelling.of(component.simpleType());
      // Kylo's guide spells this one type in the plural.
      for (String spelt :
          type.equals("updateattribute") ? List.of(type, type + "s") : List.of(type)) {
        selectors.add(new Selector(Reach.NAME, "nifi." + spelt + "[" + name + "]."));
        selectors.add(new Selector(Reach.TYPE, "nifi." + spelt + "."));
      }
      selectors.add(new Selector(Reach.ALL, ALL_PROCESSORS));
    }
    return selectors;
  }

  /** A rule's key in the spelling of selectors. */
  public static String spell(String ruleKey) {
    boolean padded = ruleKey.contains("[ ") || ruleKey.contains(" ].");
    return Spelling.of(
        padded ? ruleKey.replaceFirst("\\[ +", "[").replaceFirst(" +]\\.", "].") : ruleKey);
  }

  /** What follows this selector in a rule's key, exactly as typed. */
  String rest(String ruleKey) {
    // The typed key and its spelling may differ in length, and even in their dots.
    int at = ruleKey.indexOf('.') + 1;
    while (at > 0 && spell(ruleKey.substring(0, at)).length() < prefix.length()) {
      at = ruleKey.indexOf('.', at) + 1;
    }
    return ruleKey.substring(at);
  }
}
