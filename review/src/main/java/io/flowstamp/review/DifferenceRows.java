package io.flowstamp.review;

import com.google.common.collect.Iterables;
import io.flowstamp.review.Difference.Cause;
import io.flowstamp.review.Difference.Kind;
import io.flowstamp.review.Difference.Loss;
import io.flowstamp.review.Difference.Values;
import io.flowstamp.review.internal.compare.Contrast;
import io.flowstamp.review.internal.compare.VersionValue;
import io.flowstamp.review.internal.page.Link;
import io.flowstamp.review.internal.page.Page;
import io.flowstamp.review.internal.page.Row;
import io.flowstamp.review.internal.page.Row.Fact;
import io.flowstamp.review.internal.page.Row.Reason;
import io.flowstamp.review.internal.page.Row.Shown;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Puts differences into the rows of a page. Each goes by its position in the list of all. */
final class DifferenceRows {
  private static final int MOST = 20;

  private final Heading heading;

  /** By position, since wording a difference takes a walk through all its feeds. */
  private final Map<Integer, List<Link>> toSummary = new HashMap<>();

  DifferenceRows(Heading heading) {
    this.heading = heading;
  }

  static Row note(String text) {
    return new Row(text, "", List.of(), List.of(), List.of(), List.of(), false);
  }

  /** A difference as the summary tells it, for all its flows. */
  Row inAll(int position, Difference difference, List<Link> places) {
    List<Shown> values = new ArrayList<>();
    for (Values it : Iterables.limit(difference.values(), MOST)) {
      if (difference.values().size() > 1) {
        values.add(Shown.of("In", "", String.join(", ", Wording.owners(it)), List.of()));
      }
      values.addAll(values(difference, it.before(), it.after()));
    }
    if (difference.values().size() > MOST) {
      values.add(Shown.absent("", "", more(difference.values())));
    }
    List<Reason> reasons = reasons(difference.losses(), difference.causes());
    if (!difference.feeds().isEmpty()) {
      Fact feeds = new Fact(String.join(", ", difference.feeds()), "", "");
      reasons.add(new Reason("Feeds", "list", List.of(feeds)));
    }
    return new Row(
        Wording.title(difference), Row.UNSEEN + position, values, reasons, places, List.of(), true);
  }

  /** What happens to one flow as a whole. Lines and losses that may be another's are left out. */
  Row ofWhole(int position, Difference difference, Values own) {
    boolean alone =
        difference.values().size() == 1 && own.feeds().size() + own.shared().size() == 1;
    return new Row(
        label(difference),
        Row.UNSEEN + position,
        values(difference, own.before(), own.after()),
        reasons(
            alone ? difference.losses() : List.of(),
            difference.causes().size() == 1 ? difference.causes() : List.of()),
        toSummary(position, difference),
        List.of(),
        true);
  }

  /** A difference within one flow, with the values, lines and losses of that flow. */
  Row within(int position, Difference difference, Contrast own, List<Cause> causes) {
    boolean changed = difference.kind() == Kind.CHANGED;
    return new Row(
        label(difference),
        changed ? own.either().property().key() : Row.UNSEEN + position,
        Collation.hasValues(difference.kind())
            ? values(difference, Collation.meaning(own.before()), Collation.meaning(own.after()))
            : List.of(),
        reasons(Collation.losses(own.losses()), causes),
        toSummary(position, difference),
        List.of(),
        true);
  }

  private static String label(Difference difference) {
    return difference.kind() == Kind.CHANGED
        ? difference.property()
        : StringUtils.capitalize(difference.kind().toString());
  }

  private List<Shown> values(Difference difference, @Nullable String from, @Nullable String to) {
    return Collation.hasValues(difference.kind())
        ? List.of(shown(heading.before(), "before", from), shown(heading.after(), "after", to))
        : List.of();
  }

  private static Shown shown(String word, String style, @Nullable String text) {
    return VersionValue.FAILED.equals(text)
        ? Shown.absent(word, "failed", "not resolved")
        : Shown.of(word, style, text, List.of());
  }

  private List<Link> toSummary(int position, Difference difference) {
    return toSummary.computeIfAbsent(
        position,
        it ->
            List.of(
                new Link(
                    "Among all differences:",
                    Wording.title(difference),
                    Page.SUMMARY,
                    Row.UNSEEN + position)));
  }

  private List<Reason> reasons(List<Loss> losses, List<Cause> causes) {
    List<Fact> lines = new ArrayList<>();
    Iterables.limit(causes, MOST)
        .forEach(
            it ->
                lines.add(
                    new Fact(
                        it.key(), "", (it.inBase() ? heading.dropped() + " " : "") + it.line())));
    if (causes.size() > MOST) {
      lines.add(new Fact("", "", more(causes)));
    }
    List<Fact> state =
        Wording.plain(0).warnings(losses).stream().map(it -> new Fact(it, "", "")).toList();
    return new ArrayList<>(
        List.of(new Reason("State", "failed", state), new Reason("Cause", "list", lines)));
  }

  private static String more(List<?> all) {
    return "and " + (all.size() - MOST) + " more, which the report in JSON lists";
  }
}
