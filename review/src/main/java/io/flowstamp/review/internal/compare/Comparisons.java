package io.flowstamp.review.internal.compare;

import com.google.common.cache.CacheBuilder;
import io.flowstamp.feeds.StampedFlow;
import io.flowstamp.flow.Property;
import io.flowstamp.flow.Setting;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.document.Flow;
import io.flowstamp.project.internal.Build;
import io.flowstamp.review.internal.compare.Comparison.Side;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentMap;

/** Compares stamped flows, and each pair of builds once, however many feeds it has. Thread-safe. */
public final class Comparisons {
  // A feed with lists may have a build of its own.
  private static final int REMEMBERED = 32;

  private final ConcurrentMap<Flow, TemplateElements> templates = remembered();
  private final ConcurrentMap<List<?>, FlowComparison> known = remembered();

  /** Starts with nothing known. */
  public Comparisons() {}

  private static <K, V> ConcurrentMap<K, V> remembered() {
    return CacheBuilder.newBuilder()
        .concurrencyLevel(1)
        .maximumSize(REMEMBERED)
        .<K, V>build()
        .asMap();
  }

  /** How two templates differ as they stand, placeholders and all. */
  public static Comparison asTheyStand(Flow one, Flow other) {
    return FlowComparison.of(
            Model.of(TemplateElements.of(one)), Model.of(TemplateElements.of(other)))
        .whole(Optional.empty(), Optional.empty());
  }

  /** How two stampings differ. A copy has not gone because its list cannot be read. */
  public List<Contrast> between(StampedFlow one, StampedFlow other) {
    return other.isRefused() ? List.of() : comparison(one, other).between(one, other);
  }

  /** The same with what a drawing needs, also of a flow that comes or goes. */
  public Comparison whole(Optional<StampedFlow> one, Optional<StampedFlow> other) {
    if (one.isEmpty() || other.isEmpty()) {
      return new Comparison(one.map(this::side), other.map(this::side), List.of(), Map.of());
    }
    Optional<StampedFlow> earlier = other.get().isRefused() ? other : one;
    return comparison(earlier.get(), other.get()).whole(earlier, other);
  }

  private Side side(StampedFlow flow) {
    return new Side(template(flow), Optional.of(flow));
  }

  /** That a flow is there, as a value to hold against a side that lacks it. */
  public VersionValue presence(StampedFlow flow) {
    FlowDefinition whole = template(flow).definition();
    Property present = Model.plain(Setting.PRESENT.toString(), "true");
    return new VersionValue(
        whole, whole.top(), whole.top().location(), present, null, flow.feed(), false);
  }

  private FlowComparison comparison(StampedFlow one, StampedFlow other) {
    if (one.failed() || other.failed()) {
      // There is no flow to send, but the values that did resolve can still be told.
      return known.computeIfAbsent(
          List.of(one.template(), other.template()),
          key -> FlowComparison.of(Model.of(template(one)), Model.of(template(other))));
    }
    FlowComparison alike =
        known.computeIfAbsent(List.of(Build.of(one), Build.of(other)), key -> compare(one, other));
    return alike.restsOnNames(one, other) ? compare(one, other) : alike;
  }

  private FlowComparison compare(StampedFlow one, StampedFlow other) {
    return FlowComparison.of(Model.of(template(one), one), Model.of(template(other), other));
  }

  /** The template of a stamping, read whole. */
  public TemplateElements template(StampedFlow flow) {
    return templates.computeIfAbsent(flow.template(), TemplateElements::of);
  }
}
