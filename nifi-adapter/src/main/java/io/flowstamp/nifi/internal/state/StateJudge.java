package io.flowstamp.nifi.internal.state;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDiff.Delta;
import io.flowstamp.nifi.internal.definition.FlowDiff.PropertyChanged;
import io.flowstamp.nifi.internal.definition.FlowDiff.Removed;
import io.flowstamp.nifi.internal.definition.FlowDiff.SettingChanged;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.nifi.internal.versions.NifiTarget;
import io.flowstamp.nifi.internal.versions.PropertyIdentity;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * Tells which changes may have a component load data again. A change to one that keeps state does,
 * unless it is known to be harmless.
 */
public final class StateJudge {
  /** How the properties start from which a reader of a table begins, while it has no state. */
  public static final String SEED = "initial.maxvalue.";

  /** What stands between the table and the column in a key of such a reader's state. */
  public static final String BETWEEN = "@!@";

  /**
   * One such change.
   *
   * @param component as it is before
   * @param cause what happens to it, as in "a new value of File Filter would clear its state"
   * @param certain whether that is known, rather than not known to be harmless
   */
  public record Loss(Element component, String cause, boolean certain) {}

  private StateJudge() {}

  /** Whether an element is a processor or service that may keep state. */
  public static boolean keepsState(Element element, NifiTarget target) {
    return !element.type().isEmpty()
        && target.keepsState(element.type(), element.json().get("properties"));
  }

  /** Whether it keeps that in a cache, so that NiFi shows none and can clear none. */
  public static boolean keepsStateElsewhere(Element element, NifiTarget target) {
    return keepsState(element, target)
        && value(element, "Listing Strategy", target).equals("entities");
  }

  /**
   * The losses by one difference between two flows. Those by parameters are told by {@link
   * #ofValue}.
   */
  public static List<Loss> of(Delta delta, NifiTarget target) {
    if (delta instanceof PropertyChanged it && it.before().sort() == Sort.GROUP) {
      return ofVariable(it.before(), it.key(), target);
    }
    if (delta instanceof PropertyChanged it) {
      return ofValue(it.before(), it.element(), it.key(), "a new value of " + it.key(), target)
          .stream()
          .toList();
    }
    if (delta instanceof SettingChanged it
        && it.field().equals("executionNode")
        && it.values().to() == null
        && isReader(it.before(), target)) {
      return List.of(
          new Loss(it.before(), "on all nodes of a cluster each may read the same", false));
    }
    return delta instanceof Removed && keepsState(delta.element(), target)
        ? List.of(
            new Loss(
                delta.element(),
                "removing it, or giving it another type or group, would lose its state",
                true))
        : List.of();
  }

  /**
   * The loss by another value of a property, be it written there or read from a parameter.
   *
   * @param cause such as "a new value of the parameter folder"
   */
  public static Optional<Loss> ofValue(
      Element before, Element after, String key, String cause, NifiTarget target) {
    String type = before.type();
    if (!keepsState(before, target)) {
      return Optional.empty();
    }
    if (target.knowsStateOf(type) && target.clearsState(type, key)) {
      return Optional.of(new Loss(before, cause + " would clear its state", true));
    }
    return isHarmless(after, key, target)
        ? Optional.empty()
        : Optional.of(new Loss(before, cause + " may clear its state or pass it by", false));
  }

  private static List<Loss> ofVariable(Element group, String name, NifiTarget target) {
    Pattern use = Pattern.compile("\\$\\{\\s*['\"]?" + Pattern.quote(name) + "['\"]?\\s*[:}]");
    List<Loss> losses = new ArrayList<>();
    for (Element reader : group.tree()) {
      Maps.filterValues(reader.properties(), it -> use.matcher(it).find())
          .keySet()
          .forEach(
              key ->
                  ofValue(reader, reader, key, "a new value of the variable " + name, target)
                      .ifPresent(losses::add));
    }
    return losses;
  }

  private static boolean isHarmless(Element after, String key, NifiTarget target) {
    String type = after.type();
    StateTable.Row row = StateTable.of(type);
    if (!row.reads() || target.isSensitive(type, key)) {
      return true;
    }
    if (isSeedable(after) && key.startsWith(SEED)) {
      return true;
    }
    return row.harmless().contains(key)
        && (!keys(after, "Columns to Return", target).contains(key)
            || returnsItsCursor(after, target));
  }

  /**
   * A maximum rises only by the columns that come back, so without them each run reads the same.
   */
  private static boolean returnsItsCursor(Element reader, NifiTarget target) {
    String columns = Ascii.toLowerCase(value(reader, "Columns to Return", target));
    return columns.isBlank()
        || columns.contains("*")
        || reader.type().endsWith("GenerateTableFetch")
        || cursor(reader, target).stream()
            .allMatch(
                it -> Pattern.compile("\\b" + Pattern.quote(it) + "\\b").matcher(columns).find());
  }

  /** Whether it reads a table, and can be told where to begin by {@link #SEED} properties. */
  public static boolean isSeedable(Element element) {
    return !element.type().isEmpty()
        && StateTable.of(element.type()).family().equals("QueryDatabaseTable");
  }

  /** The values of those properties, by column. */
  public static Map<String, String> seeds(Element reader) {
    Map<String, String> seeds = new LinkedHashMap<>();
    Maps.filterKeys(reader.properties(), key -> isSeedable(reader) && key.startsWith(SEED))
        .forEach((key, value) -> seeds.put(key.substring(SEED.length()), value));
    return seeds;
  }

  /** The maximum-value columns of such a reader, as its property spells them. */
  public static List<String> columns(Element reader, NifiTarget target) {
    return Splitter.on(',')
        .trimResults()
        .omitEmptyStrings()
        .splitToList(value(reader, "Maximum-value Columns", target));
  }

  /** The same, as the keys of its state spell them. */
  public static List<String> cursor(Element reader, NifiTarget target) {
    return columns(reader, target).stream().map(StateJudge::asInState).toList();
  }

  /** The name of a table or column as the keys of a state spell it. */
  public static String asInState(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[\"`\\[\\]]", "");
  }

  /** Whether it keeps state about data that it takes in. */
  public static boolean isReader(Element element, NifiTarget target) {
    return element.sort() == Sort.PROCESSOR
        && keepsState(element, target)
        && StateTable.of(element.type()).reads();
  }

  /**
   * Whether the table tells what it reads. If not, all its properties that are not harmless may.
   */
  public static boolean knowsSourceOf(Element reader) {
    return !StateTable.of(reader.type()).sources().isEmpty();
  }

  /**
   * What a reader reads, in a form that is equal for two that read the same.
   *
   * @param meaning gives what a value stands for, if it names a parameter or a service
   */
  public static List<String> source(
      Element reader, NifiTarget target, UnaryOperator<String> meaning) {
    StateTable.Row row = StateTable.of(reader.type());
    Map<String, String> values = new TreeMap<>(reader.properties());
    List<String> source = new ArrayList<>(List.of(row.family()));
    for (Set<String> keys : row.sources()) {
      String value =
          keys.stream()
              .map(values::get)
              .filter(Objects::nonNull)
              .findFirst()
              .map(meaning)
              .orElse("");
      source.add(
          isSeedable(reader)
              ? asInState(value.strip())
              : value.strip().replaceFirst("(?<=.)/+$", ""));
    }
    if (row.sources().isEmpty()) {
      values.forEach(
          (key, value) -> {
            Descriptor descriptor = reader.descriptor(key);
            if (!descriptor.sensitive()
                && !value.equals(descriptor.defaultValue())
                && !isHarmless(reader, key, target)) {
              source.add(meaning.apply(value));
            }
          });
      // NiFi renames properties, so only their values count.
      Collections.sort(source);
    }
    return source;
  }

  /** The value of the property that NiFi shows under this name; empty if it has none. */
  public static String value(Element element, String name, NifiTarget target) {
    return keys(element, name, target).stream()
        .map(key -> element.json().get("properties").get(key).text())
        .filter(it -> !it.isEmpty())
        .findFirst()
        .orElse("");
  }

  private static Set<String> keys(Element element, String name, NifiTarget target) {
    return target.property(element.type(), name).map(PropertyIdentity::keys).orElse(Set.of());
  }
}
