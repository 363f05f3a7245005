package io.flowstamp.review.internal.compare;

import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.resolve.Change;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One way in which two versions of one flow differ.
 *
 * @param at the element of the second version that it is told at: its own, or one around it
 * @param before null if the first template lacks the element
 * @param after null if the second template lacks it
 * @param losses the components whose state it costs
 */
public record Contrast(
    Kind kind,
    Element at,
    @Nullable VersionValue before,
    @Nullable VersionValue after,
    Causes causes,
    List<Element> losses) {

  /** What became of an element. */
  public enum Kind {
    ADDED,
    REMOVED,
    CHANGED
  }

  /** The value of the second version, or else of the first. */
  public VersionValue either() {
    return Objects.requireNonNull(after == null ? before : after);
  }

  /** Whether it is the name of the top group, which a deployed flow does not keep. */
  public boolean renamesTheFlow() {
    return at.equals(either().flow().top()) && either().property().key().equals("@name");
  }

  /** The element as a list of differences names it, after the groups between it and the top. */
  public String component() {
    Element element = either().element();
    String label = either().flow().label(element);
    boolean named = kind == Kind.CHANGED && !element.type().isEmpty() && !element.name().isBlank();
    return named
        ? label.substring(0, label.length() - element.toString().length()) + element.name()
        : label;
  }

  /** The name that NiFi shows for the value; empty where a whole element came or went. */
  public String property() {
    return kind == Kind.CHANGED ? either().property().descriptor().displayName() : "";
  }

  /** The group path, component and key, as an explanation gives them. */
  public String place() {
    return Stream.of(after, before)
        .map(value -> value == null ? null : value.change())
        .filter(Objects::nonNull)
        .map(Change::place)
        .findFirst()
        .orElseGet(() -> component() + " / " + either().property().key());
  }
}
