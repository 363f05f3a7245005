package io.flowstamp.adopt.internal.extract;

import io.flowstamp.adopt.internal.text.Column;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.Sort;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One value of a template, and what each copy has there.
 *
 * @param element what holds it in the first copy
 * @param key its name in the first copy, or in the first that has it
 * @param values null where a copy has none
 */
record Slot(Element element, Part part, String key, List<@Nullable String> values) {
  /** What a slot is of its element. */
  enum Part {
    /** The value of a property, a variable or a parameter. */
    VALUE,
    /** Such a value under a key that only some copies have. */
    EXTRA,
    /** The key of a dynamic property that each copy names in its own way. */
    KEY,
    /** A property that refers to a service: by its identifier, or by name if the copies differ. */
    SERVICE,
    /** A text beside the properties, such as the name or the schedule. */
    SETTING,
    /** A list or object beside the properties, in which no placeholder can stand. */
    STRUCTURE
  }

  boolean differs() {
    @Nullable String first = values.get(0);
    return !values.stream().allMatch(value -> Objects.equals(value, first));
  }

  /** The values, with the empty text for none. */
  Column column() {
    return Column.of(values.size(), i -> Objects.requireNonNullElse(values.get(i), ""));
  }

  boolean isName() {
    return part == Part.SETTING && key.equals("name");
  }

  boolean isParameter() {
    return part != Part.SETTING && element.sort() == Sort.PARAMETER_CONTEXT;
  }

  Slot with(List<@Nullable String> others) {
    return new Slot(element, part, key, others);
  }

  String kind() {
    return element.kind();
  }

  /** Never the values, which may be secrets. */
  @Override
  public String toString() {
    return element + " / " + key;
  }
}
