package io.flowstamp.deploy.internal.request;

import static java.util.stream.Collectors.toSet;

import io.flowstamp.flow.Descriptor;
import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.resolve.Change;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the resolver's reports mask and show, beyond what a value's name and form tell.
 *
 * @param hidden the values that are masked whole, if only for the keys that they read
 * @param harmless the names that are listed as no secrets
 */
public record Masks(Set<String> hidden, Set<String> harmless) {
  /** Those of what git does not have. */
  public static final Masks NONE = new Masks(Set.of(), Set.of());

  /** What comes before a value that NiFi finds invalid. */
  public static final String VERDICT = "validated against '";

  static Masks of(List<Change> changes) {
    Masks masks = new Masks(new HashSet<>(), new HashSet<>());
    for (Change change : changes) {
      Descriptor descriptor = change.property().descriptor();
      masks.learn(descriptor, change.key(), change.after(), change.shownAfter());
      change
          .deferred()
          .forEach(it -> masks.learn(descriptor, it.name(), it.value(), change.shownValue(it)));
    }
    return masks;
  }

  private void learn(
      Descriptor descriptor, String name, @Nullable String value, @Nullable String shown) {
    if (value == null || value.isEmpty()) {
      return;
    }
    if (Secrets.MASK.equals(shown)) {
      hidden.add(value);
    } else if (!descriptor.isChoice(value) && Secrets.MASK.equals(Secrets.shown(name, value))) {
      harmless.add(name);
    }
  }

  /** Those of several flows, for what they share. */
  public static Masks union(List<Masks> all) {
    return new Masks(
        all.stream().flatMap(it -> it.hidden.stream()).collect(toSet()),
        all.stream().flatMap(it -> it.harmless.stream()).collect(toSet()));
  }

  /** A value as a report may show it. */
  public @Nullable String shown(Descriptor descriptor, String name, @Nullable String value) {
    if (value == null || descriptor.isChoice(value)) {
      return Secrets.shown("", value);
    }
    return hidden.contains(value)
        ? Secrets.MASK
        : Secrets.shown(harmless.contains(name) ? "" : name, value);
  }

  /**
   * The same for a value on the server, of which git no longer tells where it came from.
   *
   * @param wasHidden whether the run that set it masked it whole
   * @param inGit what git has in its place
   */
  public @Nullable String shownOnServer(
      Descriptor descriptor,
      String name,
      @Nullable String value,
      boolean wasHidden,
      @Nullable String inGit) {
    boolean hides =
        value != null
            && !descriptor.isChoice(value)
            && (wasHidden || (inGit != null && hidden.contains(inGit)));
    return hides ? Secrets.MASK : shown(descriptor, name, value);
  }

  /** A reason of NiFi's, without the hidden value that it judges. */
  public String outOfVerdict(String text) {
    return hidden.stream()
        .filter(it -> text.contains(VERDICT + it + "'"))
        .reduce(text, (shown, value) -> shown.replace("'" + value + "'", "'" + Secrets.MASK + "'"));
  }

  /** Never the values. */
  @Override
  public String toString() {
    return "Masks";
  }
}
