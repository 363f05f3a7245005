package io.flowstamp.feeds.internal.inspect;

import io.flowstamp.flow.Component;
import io.flowstamp.metadata.Feed;
import io.flowstamp.nifi.internal.document.Flow;
import io.flowstamp.nifi.internal.schedule.CronDialect;
import io.flowstamp.nifi.internal.versions.NifiTarget;
import io.flowstamp.problem.Problem;
import io.flowstamp.resolve.Change;
import io.flowstamp.resolve.Resolution;
import io.flowstamp.resolve.Resolver;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds what resolves well, and what NiFi would yet refuse or misread. Every command gets these
 * findings with the flow that it stamps. Thread-safe.
 */
public final class Inspections {
  /** A look at one value. */
  interface Inspection {
    void inspect(Subject value, Consumer<Problem> findings);
  }

  private final List<Inspection> all;
  private final List<Problem> ofTemplate;

  // The few values that are at fault without a feed. Only they need a second look for each feed.
  private final List<Subject> suspects;

  private Inspections(List<Inspection> all, List<Problem> ofTemplate, List<Subject> suspects) {
    this.all = all;
    this.ofTemplate = ofTemplate;
    this.suspects = suspects;
  }

  /** Inspects all that no feed changes, given the template's resolution without one. */
  public static Inspections of(Flow flow, NifiTarget target, Resolver resolver, Resolution alone) {
    TargetSupport support = new TargetSupport(target, CronDialect.of(flow.nifiMajorVersion()));
    RunTimeNames names = new RunTimeNames(flow, resolver);
    List<Inspection> all =
        List.of(
            support::schedule, new ExpressionSyntax()::parse, names::parameters, names::attributes);
    List<Problem> ofTemplate = new ArrayList<>(flow.conversionProblems());
    List<Subject> suspects = new ArrayList<>();
    for (Component component : flow.components()) {
      support.component(component, ofTemplate::add);
      for (Subject value : Subject.fixed(component, alone)) {
        List<Problem> found = new ArrayList<>();
        all.forEach(inspection -> inspection.inspect(value, found::add));
        suspects.addAll(found.isEmpty() ? List.of() : List.of(value));
      }
    }
    return new Inspections(all, ofTemplate, suspects);
  }

  /** The findings of one stamping. */
  public List<Problem> findings(Resolution resolution, @Nullable Feed feed) {
    List<Subject> values = new ArrayList<>();
    suspects.forEach(suspect -> suspect.in(resolution, feed).ifPresent(values::add));
    for (Change change : resolution.outcomes()) {
      if (change.isFeedSpecific() && Subject.isWorthALook(change)) {
        values.add(Subject.of(change, resolution, feed));
      }
    }
    Set<Problem> found = new LinkedHashSet<>(ofTemplate);
    values.forEach(value -> all.forEach(inspection -> inspection.inspect(value, found::add)));
    return List.copyOf(found);
  }
}
