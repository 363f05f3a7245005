package io.flowstamp.review.internal.compare;

import io.flowstamp.feeds.StampedFlow;
import io.flowstamp.nifi.internal.document.Flow;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Compares each pair of templates once, however many feeds it has. Thread-safe. */
public final class TemplateComparisons {
  private final Map<List<Flow>, TemplateComparison> known = new ConcurrentHashMap<>();

  /** The comparison of the templates of two stampings. */
  public TemplateComparison of(StampedFlow one, StampedFlow other) {
    return known.computeIfAbsent(
        List.of(one.template(), other.template()),
        pair -> TemplateComparison.of(pair.get(0), pair.get(1)));
  }
}
