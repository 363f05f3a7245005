package io.flowstamp.cli;

import io.flowstamp.cli.Console.Style;
import io.flowstamp.feeds.StampedFlow;
import io.flowstamp.problem.Problem;
import io.flowstamp.project.internal.check.Finding;
import io.flowstamp.resolve.Change;
import io.flowstamp.resolve.Deferred;
import io.flowstamp.review.internal.compare.VersionValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reports for people. */
final class TextReport {
  private static final int LABEL_WIDTH = 7;

  private final StringBuilder out = new StringBuilder();
  private final boolean coloured;

  TextReport(boolean coloured) {
    this.coloured = coloured;
  }

  String changes(List<StampedFlow> flows) {
    for (StampedFlow flow : flows) {
      for (Change change : flow.explanation()) {
        heading(change.place());
        line("before", shown(change.shownBefore()), Style.RED);
        line("after", after(change), Style.GREEN);
        reasons(change, LABEL_WIDTH);
        out.append('\n');
      }
      out.append(Console.printable(flow.name()))
          .append(": ")
          .append(
              Console.count(flow.changes().size() + flow.template().conversions().size(), "change"))
          .append('\n');
    }
    return out.toString();
  }

  private static String after(Change change) {
    if (change.problems().stream().anyMatch(Problem::isError)) {
      return "(not resolved)";
    }
    return change.isWithheld()
        ? "(unset: a secret, left out of files)"
        : shown(change.shownAfter());
  }

  private void reasons(Change change, int width) {
    line("from", change.source().toString(), null, width);
    change
        .references()
        .forEach(
            reference ->
                line(
                    "reads", reference + " = " + shown(change.shownValue(reference)), null, width));
    change.deferred().forEach(key -> line("defers", deferred(change, key), null, width));
    change.lost().forEach(loser -> line("beats", loser.toString(), null, width));
  }

  private static String deferred(Change change, Deferred key) {
    return key.name() + " = " + change.shownValue(key);
  }

  String differences(String own, String other, List<PlacedContrast> differences) {
    int width = Math.max(own.length(), other.length()) + 1;
    for (PlacedContrast difference : differences) {
      heading(difference.place());
      side(own, difference.one(), Style.RED, width);
      side(other, difference.other(), Style.GREEN, width);
      out.append('\n');
    }
    return out.append(Console.count(differences.size(), "difference"))
        .append(" between ")
        .append(own)
        .append(" and ")
        .append(other)
        .append('\n')
        .toString();
  }

  private void side(String profile, @Nullable VersionValue value, Style style, int width) {
    line(profile, shown(value == null ? null : value.shown()), style, width);
    Change change = value == null ? null : value.change();
    if (change != null) {
      change.deferred().forEach(key -> line("", "with " + deferred(change, key), null, width));
      line("", "from " + change.source(), Style.FAINT, width);
      change.references().forEach(read -> line("", "reads " + read, Style.FAINT, width));
    }
  }

  String findings(List<Finding> findings, String sort) {
    for (Finding finding : findings) {
      out.append(Console.format(finding.problem(), coloured)).append('\n');
      String reach = finding.reach(sort);
      if (!reach.isEmpty()) {
        out.append(Style.FAINT.on(Console.printable("  " + reach), coloured)).append('\n');
      }
    }
    return out.toString();
  }

  private static String shown(@Nullable String value) {
    return value == null ? "(unset)" : value.isBlank() ? '"' + value + '"' : value;
  }

  private void heading(String place) {
    out.append(Style.BOLD.on(Console.printable(place), coloured)).append('\n');
  }

  private void line(String label, String text, Style style) {
    line(label, text, style, LABEL_WIDTH);
  }

  private void line(String label, String text, @Nullable Style style, int width) {
    String indented = Console.printable(text).replace("\n", "\n" + " ".repeat(width + 3));
    out.append("  ")
        .append(Style.FAINT.on(label, coloured))
        .append(" ".repeat(width + 1 - label.length()));
    out.append(style == null ? indented : style.on(indented, coloured)).append('\n');
  }
}
