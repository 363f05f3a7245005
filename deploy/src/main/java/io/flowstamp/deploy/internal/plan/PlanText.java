package io.flowstamp.deploy.internal.plan;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import io.flowstamp.deploy.internal.plan.LiveComparison.Pair;
import io.flowstamp.deploy.internal.rest.RestJson;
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
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Differences in the user's words, with no secret in them. */
public final class PlanText {
  private static final int LONGEST_VALUE = 200;
  private static final int MOST_NAMES = 3;

  private PlanText() {}

  /** What a run would do about a difference. */
  public static String of(LiveComparison comparison, Delta delta) {
    return describe(comparison, delta, false);
  }

  /** What people did to cause a difference. */
  public static String asEdit(LiveComparison comparison, Delta delta) {
    return describe(comparison, delta, true);
  }

  /** A problem as one of the reasons of a status. */
  public static String of(Problem problem) {
    String place =
        problem.place().isEmpty() ? Objects.toString(problem.origin(), "") : problem.place();
    return (place.isEmpty() ? "" : place + ": ") + problem.message();
  }

  private static String describe(LiveComparison comparison, Delta delta, boolean asEdit) {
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
      name = now.sort() == Sort.GROUP ? "variable " + it.key() : name;
      from = property(live, old, it.key(), it.values().from(), hidden);
      to = property(wanted, now, it.key(), it.values().to(), hidden);
    } else if (delta instanceof SettingChanged) {
      Pair pair = comparison.pair(now).orElseThrow();
      from = show(name, pair.held().get(name));
      to = show(name, pair.meant().get(name));
    } else {
      from = live.destination(old).map(Element::toString).orElse("nowhere");
      to = wanted.destination(now).map(Element::toString).orElse("nowhere");
    }
    String label = now.equals(wanted.top()) ? "the group" : live.label(old);
    return label + ", " + name + ": " + (asEdit ? to + " -> " + from : from + " -> " + to);
  }

  private static String property(
      FlowDefinition flow, Element user, String key, @Nullable String value, boolean hidden) {
    if (hidden && (value == null || !ParameterUse.isAlone(value))) {
      return Secrets.MASK;
    }
    return show(
        key, value == null ? null : flow.service(user, value).map(Element::name).orElse(value));
  }

  /** One changed value. */
  static String change(String name, @Nullable String before, @Nullable String after) {
    return name + ": " + show(name, before) + " -> " + show(name, after);
  }

  private static String show(String name, @Nullable String value) {
    if (value == null) {
      return "(default)";
    }
    String shown = Strings.nullToEmpty(Secrets.shown(name, value));
    return shown.equals(Secrets.MASK)
        ? shown
        : RestJson.of(Ascii.truncate(shown, LONGEST_VALUE, "...")).toString();
  }

  /** The first few of many names. */
  public static String some(Collection<String> names) {
    String first = names.stream().sorted().limit(MOST_NAMES).collect(joining(", "));
    return names.size() > MOST_NAMES
        ? first + " and " + (names.size() - MOST_NAMES) + " more"
        : first;
  }

  /** Lines under a heading, for the end of a message; nothing if there are none. */
  static String listed(String heading, List<String> lines) {
    return lines.isEmpty() ? "" : "\n" + heading + ":\n  " + String.join("\n  ", lines);
  }

  /** The refusal to remove a connection that holds FlowFiles. */
  public static Problem stillQueued(String place, long queued) {
    return refusal(
        place,
        "the connection would be removed, but holds %d FlowFile(s); let it drain, or empty it"
            .formatted(queued));
  }

  /** Why a retired flow stays. */
  public static String undrained(long queued) {
    return "it still holds %d FlowFile(s), so it is not removed; let them pass, or empty its queues"
        .formatted(queued);
  }

  /** A reason to leave something alone. */
  public static Problem refusal(String place, String message) {
    return Problem.of(Kind.DEPLOY_REFUSED, place, message);
  }
}
