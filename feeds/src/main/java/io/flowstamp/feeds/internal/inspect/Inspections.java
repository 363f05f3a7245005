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
 * Finds what resolves well, and is yet dropped, or refused or misread by NiFi. Every command gets
 * these findings with the flow that it stamps. Thread-safe.
 */
public final class Inspections {
  /** A look at one value. */
  interface OfValue {
    void inspect(Subject value, Consumer<Problem> findings);
  }

  /** A look at what a feed and the configuration ask for. */
  interface OfInputs {
    void inspect(Resolution stamping, @Nullable Feed feed, Consumer<Problem> findings);
  }

  private final List<OfValue> ofValues;
  private final List<OfInputs> ofInputs;
  private final List<Problem> ofTemplate;

  // The few values that are at fault without a feed. Only they need a second look for each feed.
  private final List<Subject> suspects;

  private Inspections(
      List<OfValue> ofValues,
      List<OfInputs> ofInputs,
      List<Problem> ofTemplate,
      List<Subject> suspects) {
    this.ofValues = ofValues;
    this.ofInputs = ofInputs;
    this.ofTemplate = ofTemplate;
    this.suspects = suspects;
  }

  /** Inspects all that no feed changes, given the template's resolution without one. */
  public static Inspections of(Flow flow, NifiTarget target, Resolver resolver, Resolution alone) {
    TargetSupport support = new TargetSupport(target, CronDialect.of(flow.nifiMajorVersion()));
    RunTimeNames names = new RunTimeNames(flow, resolver);
    List<OfValue> ofValues =
        List.of(
            support::schedule, new ExpressionSyntax()::parse, names::parameters, names::attributes);
    FeedFields fields = new FeedFields(flow);
    List<OfInputs> ofInputs =
        List.of(fields::slips, fields::deployEntry, ParameterKeys.of(flow, resolver)::unread);
    List<Problem> ofTemplate = new ArrayList<>(flow.conversionProblems());
    List<Subject> suspects = new ArrayList<>();
    for (Component component : flow.components()) {
      support.component(component, ofTemplate::add);
      for (Subject value : Subject.fixed(component, alone)) {
        List<Problem> found = new ArrayList<>();
        ofValues.forEach(inspection -> inspection.inspect(value, found::add));
        suspects.addAll(found.isEmpty() ? List.of() : List.of(value));
      }
    }
    return new Inspections(ofValues, ofInputs, ofTemplate, suspects);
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
    values.forEach(value -> ofValues.forEach(inspection -> inspection.inspect(value, found::add)));
    ofInputs.forEach(inspection -> inspection.inspect(resolution, feed, found::add));
    return List.copyOf(found);
  }
}
