package io.flowstamp.internal.config;

import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.internal.syntax.Template;
import io.flowstamp.problem.Location;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One key of configuration, with its value as it was typed. */
public final class Entry {
  /** The layers of configuration, lowest first. */
  public enum Layer {
    /** A configuration file or one of its siblings. */
    FILE,
    /** The file of the feed's category. */
    CATEGORY,
    /** The feed's own {@code config}. */
    FEED,
    /** A value set by the caller. */
    OVERRIDE
  }

  private static final String CIPHER = "{cipher}";

  private final String key;
  private final String value;
  private final Location origin;
  private final @Nullable String slip;
  private final Layer layer;
  private final int rank;
  private final @Nullable Entry hidden;
  private final boolean secretByItself;
  private final boolean plain;

  // Parsed on first use; a race only parses twice.
  private volatile @Nullable Template template;

  /** Gives a line its place: {@code rank} within its layer, and above the entry that it hides. */
  public Entry(Line line, Layer layer, int rank, @Nullable Entry hidden) {
    this.key = line.key();
    this.value = line.value();
    this.origin = line.origin();
    this.slip = line.slip();
    this.layer = layer;
    this.rank = rank;
    this.hidden = hidden;
    this.secretByItself = isEncrypted(value) || Secrets.readsAsSecret(key);
    this.plain =
        slip == null && !value.startsWith("{") && value.indexOf('$') < 0 && value.indexOf('#') < 0;
  }

  /** Whether a value is one that Spring Cloud Config would decrypt. */
  public static boolean isEncrypted(String value) {
    return value.startsWith(CIPHER);
  }

  /** The key, as typed. */
  public String key() {
    return key;
  }

  /** The value before any placeholder in it is resolved. It may be a secret. */
  public String rawValue() {
    return value;
  }

  /** Where it was written. */
  public Location origin() {
    return origin;
  }

  /** The layer that it belongs to. */
  public Layer layer() {
    return layer;
  }

  /** Where else the key is given, and loses to this entry; highest first. */
  public List<Location> overrides() {
    List<Location> origins = new ArrayList<>();
    for (Entry lower = hidden; lower != null; lower = lower.hidden) {
      origins.add(lower.origin);
    }
    return List.copyOf(origins);
  }

  /** Whether this entry comes from a higher layer, or later in the same one. */
  public boolean outranks(Entry other) {
    return layer == other.layer ? rank > other.rank : layer.compareTo(other.layer) > 0;
  }

  /** Why the value would be misread, if it would. */
  public Optional<String> slip() {
    return Optional.ofNullable(slip);
  }

  /** Whether nothing in the value has a meaning to Flowstamp or to NiFi. */
  public boolean isPlain() {
    return plain;
  }

  /** The placeholders of the value. */
  public Template template() {
    Template parsed = template;
    if (parsed == null) {
      parsed = Template.parseConfiguration(value);
      template = parsed;
    }
    return parsed;
  }

  /** The entry of the same key that this one overrides. */
  public @Nullable Entry hidden() {
    return hidden;
  }

  /** Whether its name or its encryption tells that it is a secret. */
  public boolean isSecretByItself() {
    return secretByItself;
  }

  /** The key and its origin, never the value. */
  @Override
  public String toString() {
    return key + " (" + origin + ")";
  }
}
