package io.flowstamp.deploy.internal.drift;

import io.flowstamp.deploy.internal.drift.LiveComparison.Pair;
import io.flowstamp.deploy.internal.record.Applied;
import io.flowstamp.deploy.internal.record.Definition;
import io.flowstamp.deploy.internal.record.Fingerprint;
import io.flowstamp.deploy.internal.request.Masks;
import io.flowstamp.deploy.internal.state.Parameter;
import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.ElementSettings;
import io.flowstamp.nifi.internal.definition.Sort;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What reports and the record may show of the two sides of a comparison. */
public final class ShownValues {
  private final LiveComparison comparison;
  private final Definition record;

  ShownValues(LiveComparison comparison, Definition record) {
    this.comparison = comparison;
    this.record = record;
  }

  /** A field of an element of git, named as {@link VisibleValues} does. */
  @Nullable String inGit(Element wanted, String field, @Nullable String value) {
    String name = nameOf(field);
    return masks().shown(wanted.descriptor(name), name, value);
  }

  /** A field of an element of the server. */
  public @Nullable String onServer(Element live, String field, @Nullable String value) {
    String name = nameOf(field);
    Optional<Pair> pair = comparison.pair(comparison.wanted(live).orElse(live));
    Applied applied = pair.map(it -> record.components().get(it.key())).orElse(Applied.ABSENT);
    // The record also seals by name and form, so a seal tells more only where those do not explain
    // it.
    boolean wasHidden =
        Fingerprint.isSealed(applied.seen().get(field))
            && Objects.equals(value, Secrets.shown(field, value));
    return masks()
        .shownOnServer(
            live.descriptor(name),
            name,
            value,
            wasHidden,
            pair.map(it -> it.meant().get(field)).orElse(null));
  }

  /**
   * The fields of an element of the server that are masked, in whole or in part, with their values.
   */
  public Map<String, String> masked(Element live) {
    Map<String, String> fields = new HashMap<>(ElementSettings.of(live));
    live.properties().forEach((key, value) -> fields.put(VisibleValues.PROPERTY + key, value));
    fields
        .entrySet()
        .removeIf(
            it ->
                it.getValue().isEmpty()
                    || it.getValue().equals(onServer(live, it.getKey(), it.getValue())));
    return fields;
  }

  /** Whether the value of a parameter of the server is masked, in whole or in part. */
  public boolean isMasked(Parameter live) {
    String inGit =
        comparison.wanted().flow().all(Sort.PARAMETER_CONTEXT).stream()
            .map(it -> it.properties().get(live.name()))
            .filter(it -> it != null && masks().hidden().contains(it))
            .findFirst()
            .orElse(null);
    return !Objects.equals(live.meaning(), DriftText.onServer(masks(), live, inGit));
  }

  private Masks masks() {
    return comparison.wanted().masks().get();
  }

  private static String nameOf(String field) {
    return field.startsWith(VisibleValues.PROPERTY)
        ? field.substring(VisibleValues.PROPERTY.length())
        : field;
  }
}
