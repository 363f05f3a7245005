package io.flowstamp.nifi.internal.convert;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import io.flowstamp.flow.Component;
import io.flowstamp.flow.Property;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import io.flowstamp.problem.Problem;
import io.flowstamp.resolve.Change;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** What one conversion has changed so far, and what a person must still do. */
final class Report {
  final List<Change> changes = new ArrayList<>();
  final List<Problem> problems = new ArrayList<>();
  private final Multiset<ChangeSort> steps = EnumMultiset.create(ChangeSort.class);

  void changed(
      ChangeSort step, Component component, Property before, @Nullable String after, Location at) {
    steps.add(step);
    changes.add(Change.converted(component, before, after, at, "converting the " + step));
  }

  /** The problems, after a note that counts the changes. */
  List<Problem> summedUp(String file) {
    StringJoiner counts = new StringJoiner(", ", "converted ", "; explain shows each");
    steps.forEachEntry((step, count) -> counts.add(count + " " + step + (count == 1 ? "" : "s")));
    List<Problem> all = new ArrayList<>(problems);
    if (!steps.isEmpty()) {
      all.add(0, Problem.of(Kind.CONVERTED, Location.of(file), counts.toString()));
    }
    return all;
  }
}
