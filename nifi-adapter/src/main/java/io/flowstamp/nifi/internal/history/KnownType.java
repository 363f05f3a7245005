package io.flowstamp.nifi.internal.history;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A stock type, seen from one release. If that release lacks it, all but {@code presence} and
 * {@code successors} tell of the last release that had it, or else of the first.
 *
 * @param name its class
 * @param bundle the artifact of its NAR, whose group is {@code org.apache.nifi}
 * @param presence whether the release has it
 * @param successors the release's classes that replace it, if it is removed
 * @param stateful whether it keeps state
 * @param takesDynamic whether users may add properties
 * @param properties those that the release declares, and then those of other releases
 * @param migration what the release does to it on import
 */
public record KnownType(
    String name,
    String bundle,
    Presence presence,
    List<String> successors,
    boolean stateful,
    boolean takesDynamic,
    List<KnownProperty> properties,
    Migration migration) {

  /** Whether a release has a type. */
  public enum Presence {
    NOT_YET,
    PRESENT,
    REMOVED
  }

  /** The property that has or had this key; empty if there is none, or if it became several. */
  public Optional<KnownProperty> property(String key) {
    String renamed = migration.renamed().getOrDefault(key, key);
    List<KnownProperty> found = new ArrayList<>();
    for (KnownProperty property : properties) {
      if (property.keys().contains(key)) {
        if (property.name().equals(key) || property.name().equals(renamed)) {
          return Optional.of(property);
        }
        found.add(property);
      }
    }
    return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
  }
}
