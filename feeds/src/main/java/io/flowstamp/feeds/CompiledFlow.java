package io.flowstamp.feeds;

import com.google.common.collect.ImmutableSet;
import io.flowstamp.feeds.internal.inspect.Inspections;
import io.flowstamp.internal.kylo.PropertyEntry;
import io.flowstamp.metadata.Feed;
import io.flowstamp.nifi.internal.document.Document;
import io.flowstamp.nifi.internal.document.Flow;
import io.flowstamp.nifi.internal.document.Splicer;
import io.flowstamp.nifi.internal.versions.NifiTarget;
import io.flowstamp.problem.Problem;
import io.flowstamp.resolve.Plan;
import io.flowstamp.resolve.Resolution;
import io.flowstamp.resolve.Resolver;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A flow of one shape, with all that was worked out ahead of its feeds. */
record CompiledFlow(
    Flow flow, Resolver resolver, Plan plan, Splicer splicer, Inspections inspections) {
  static CompiledFlow of(Flow flow, Resolver resolver, List<PropertyEntry> registered) {
    Plan plan = resolver.compile(flow.components(), registered, flow.knowledge());
    Inspections inspections =
        Inspections.of(flow, NifiTarget.of(flow.descriptors()), resolver, plan.drafts());
    return new CompiledFlow(flow, resolver, plan, flow.splicer(), inspections);
  }

  StampedFlow stamp(@Nullable Feed feed) {
    Resolution resolution = feed == null ? plan.resolve() : plan.resolve(feed);
    Document document = splicer.splice(resolution, feed == null ? "" : feed.categoryAndFeedName());
    return stamped(feed, resolution, document);
  }

  StampedFlow stamped(@Nullable Feed feed, Resolution resolution, Document document) {
    List<Problem> problems = new ArrayList<>(resolution.problems());
    problems.addAll(document.problems());
    inspections.addFindings(resolution, feed, problems);
    problems.replaceAll(resolver::weigh);
    return new StampedFlow(
        flow, feed, resolution, document, ImmutableSet.copyOf(problems).asList(), null, false);
  }
}
