package io.flowstamp.project.internal;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.flowstamp.flow.Component;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.internal.names.Slips;
import io.flowstamp.internal.rules.Selector;
import io.flowstamp.internal.rules.Spelling;
import io.flowstamp.nifi.descriptors.Descriptors;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What rules can pick in some flows, and so what a rule that picks nothing may have meant. */
final class RuleTargets {
  private final ListMultimap<String, Component> bySelector = ArrayListMultimap.create();
  private final Map<List<?>, Component> originals = new HashMap<>();
  private final Set<String> types = new HashSet<>();

  // Made when a rule first needs it.
  private @Nullable Slips selectors;

  void add(Descriptors target) {
    target.typeNames().forEach(type -> types.add(Spelling.of(type.replaceFirst(".*\\.", ""))));
  }

  void add(Component component) {
    types.add(Spelling.of(component.simpleType()));
    // All copies of a component take the same keys, so the first speaks for the others.
    Component first =
        component.copy().items().isEmpty()
            ? component
            : originals.computeIfAbsent(component.originalKey(), any -> component);
    for (Selector selector : Selector.of(component)) {
      if (component.copy().items().isEmpty() || !bySelector.containsKey(selector.prefix())) {
        bySelector.put(selector.prefix(), first);
      }
    }
    selectors = null;
  }

  /** Whether a rule, as {@link Selector#spell} gives it, finds a component by type or name. */
  boolean finds(String rule) {
    return !picksByKey(rule) && selectorsIn(rule).anyMatch(bySelector::containsKey);
  }

  // These pick whatever has the key, so only stamping tells what they match or nearly match.
  private static boolean picksByKey(String rule) {
    return rule.startsWith(Selector.ALL_PROCESSORS) || rule.startsWith(Selector.PARAMETERS);
  }

  /** The rule that would match, and that one slip turns into this one. */
  Optional<String> meantBy(String rule) {
    if (picksByKey(rule)) {
      return Optional.empty();
    }
    return selectorsIn(rule)
        .flatMap(typed -> mended(typed, rule.substring(typed.length())))
        .findFirst();
  }

  private Stream<String> mended(String typed, String key) {
    // A type that exists was meant as it is written, though these flows lack it.
    boolean realType = types.contains(type(typed));
    return slips(typed)
        .filter(selector -> !realType || type(typed).equals(type(selector)))
        .filter(selector -> bySelector.get(selector).stream().anyMatch(it -> takes(it, key)))
        .map(selector -> selector + key);
  }

  private Stream<String> slips(String typed) {
    if (selectors == null) {
      selectors = new Slips(bySelector.keySet());
    }
    return selectors.of(typed).filter(real -> !essence(typed).equals(essence(real)));
  }

  /** Each start of a rule that could be its selector, as names may hold dots. */
  private static Stream<String> selectorsIn(String rule) {
    return IntStream.range("nifi.".length(), Math.min(rule.length(), Nearest.LONGEST_NAME))
        .filter(i -> rule.charAt(i) == '.')
        .mapToObj(dot -> rule.substring(0, dot + 1));
  }

  private static String type(String selector) {
    return selector.replaceFirst("^nifi\\.([^.\\[]*).*", "$1");
  }

  private static boolean takes(Component component, String key) {
    return key.startsWith("+")
        || key.startsWith("@")
        || !Spelling.match(key, component.properties()).isEmpty();
  }

  // Versions, and FTP and SFTP, differ by a letter on purpose.
  private static String essence(String name) {
    return name.replace("sftp", "ftp").replaceAll("\\d", "").replaceAll("_[a-z](?=[\\]._]|$)", "_");
  }
}
