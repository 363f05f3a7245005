package io.flowstamp.internal.rules;

import io.flowstamp.config.Config;
import io.flowstamp.flow.Component;
import io.flowstamp.internal.config.Entry;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * The rules of a configuration. Names may hold dots and brackets, so a rule is never split: each
 * component asks for the rules that start with one of its own selectors.
 */
public final class Rules {
  /**
   * A rule that picks a component.
   *
   * @param rule the entry
   * @param selector how it picks the component
   * @param key the rest of the rule's key: a property, {@code +Property} or {@code @setting}
   */
  public record Pick(Entry rule, Selector selector, String key) {}

  private final NavigableMap<String, List<Entry>> bySpelling = new TreeMap<>();

  private final boolean withGroups;

  /** The rules among these entries. */
  public Rules(Collection<Entry> entries) {
    for (Entry entry : entries) {
      if (Config.isRule(entry.key())) {
        bySpelling
            .computeIfAbsent(Selector.spell(entry.key()), key -> new ArrayList<>())
            .add(entry);
      }
    }
    withGroups = bySpelling.keySet().stream().anyMatch(key -> key.indexOf('/') >= 0);
  }

  /** Whether there are none. */
  public boolean isEmpty() {
    return bySpelling.isEmpty();
  }

  /** The rules that start with one of a component's selectors. */
  public List<Pick> picking(Component component) {
    List<Pick> picks = new ArrayList<>();
    for (Selector selector : isEmpty() ? List.<Selector>of() : Selector.of(component, withGroups)) {
      String prefix = selector.prefix();
      for (var rules = bySpelling.higherEntry(prefix);
          rules != null && rules.getKey().startsWith(prefix);
          rules = bySpelling.higherEntry(rules.getKey())) {
        for (Entry rule : rules.getValue()) {
          picks.add(new Pick(rule, selector, selector.rest(rule.key())));
        }
      }
    }
    return picks;
  }
}
