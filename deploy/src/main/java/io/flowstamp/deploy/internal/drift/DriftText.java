package io.flowstamp.deploy.internal.drift;

import io.flowstamp.deploy.internal.drift.LiveComparison.Pair;
import io.flowstamp.deploy.internal.request.Masks;
import io.flowstamp.deploy.internal.state.Parameter;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.FlowDiff.Added;
import io.flowstamp.nifi.internal.definition.FlowDiff.Delta;
import io.flowstamp.nifi.internal.definition.FlowDiff.PropertyChanged;
import io.flowstamp.nifi.internal.definition.FlowDiff.Removed;
import io.flowstamp.nifi.internal.definition.FlowDiff.SettingChanged;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.nifi.internal.expression.ParameterUse;
import io.flowstamp.project.internal.ChangeText;
import org.jspecify.annotations.Nullable;

/** Differences in the user's words, with no secret in them. */
public final class DriftText {
  /** Ends the line of a secret that is sent. */
  public static final String NEW_SECRET = ": new secret";

  /** Ends the line of a secret, or of a masked parameter, that is removed. */
  public static final String SECRET_REMOVED = ": secret removed";

  private DriftText() {}

  /** Whether a line tells of a value that it does not show. */
  public static boolean tellsOfSecret(String line) {
    return line.contains(Secrets.MASK)
        || line.endsWith(NEW_SECRET)
        || line.endsWith(SECRET_REMOVED);
  }

  /** What a run would do about a difference. */
  public static String of(Drift drift, Delta delta) {
    return describe(drift, delta, false);
  }

  /** What people did to cause a difference. */
  public static String asEdit(Drift drift, Delta delta) {
    return describe(drift, delta, true);
  }

  private static String describe(Drift drift, Delta delta, boolean asEdit) {
    LiveComparison comparison = drift.comparison();
    ShownValues shown = drift.shown();
    FlowDefinition live = comparison.live();
    FlowDefinition wanted = comparison.wanted().flow();
    Element now = delta.element();
    if (delta instanceof Removed) {
      return (asEdit ? "added " : "remove ") + live.label(now);
    }
    if (delta instanceof Added) {
      return (asEdit ? "removed " : "add ") + wanted.label(now);
    }
    Element old = comparison.live(now).orElseThrow();
    String name = VisibleValues.nameOf(delta);
    String from;
    String to;
    if (delta instanceof PropertyChanged it) {
      boolean hidden = now.sort() != Sort.GROUP && comparison.hides(now, it.key());
      from =
          property(
              live, old, it.values().from(), hidden, shown.onServer(old, name, it.values().from()));
      to =
          property(wanted, now, it.values().to(), hidden, shown.inGit(now, name, it.values().to()));
      name = now.sort() == Sort.GROUP ? "variable " + it.key() : name;
    } else if (delta instanceof SettingChanged it) {
      Pair pair = comparison.pair(now).orElseThrow();
      boolean bundle = name.equals(VisibleValues.BUNDLE);
      from = shown.onServer(old, name, bundle ? it.values().from() : pair.held().get(name));
      to = shown.inGit(now, name, bundle ? it.values().to() : pair.meant().get(name));
    } else {
      from = live.destination(old).map(Element::toString).orElse("nowhere");
      to = wanted.destination(now).map(Element::toString).orElse("nowhere");
    }
    String label = now.equals(wanted.top()) ? "the group" : live.label(old);
    return label
        + ", "
        + name
        + ": "
        + (asEdit ? ChangeText.of(to, from) : ChangeText.of(from, to));
  }

  private static @Nullable String property(
      FlowDefinition flow,
      Element user,
      @Nullable String value,
      boolean hidden,
      @Nullable String shown) {
    if (hidden && (value == null || !ParameterUse.isAlone(value))) {
      return Secrets.MASK;
    }
    return value == null ? null : flow.service(user, value).map(Element::name).orElse(shown);
  }

  /** The change of a parameter that is not sensitive. */
  public static String change(Masks masks, Parameter live, Parameter wanted) {
    String name = wanted.name();
    return name
        + ": "
        + ChangeText.of(
            onServer(masks, live, wanted.value()),
            wanted.service() != null
                ? wanted.service()
                : masks.shown(Descriptor.named(name), name, wanted.value()));
  }

  /** The value of such a parameter on the server, given what git has in its place. */
  public static @Nullable String onServer(Masks masks, Parameter live, @Nullable String inGit) {
    return live.service() != null
        ? live.service()
        : masks.shownOnServer(
            Descriptor.named(live.name()), live.name(), live.value(), live.isHidden(), inGit);
  }
}
