package io.flowstamp.review.internal.compare;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import io.flowstamp.feeds.StampedFlow;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Property;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.FlowDiff;
import io.flowstamp.nifi.internal.definition.FlowDiff.Delta;
import io.flowstamp.nifi.internal.definition.FlowDiff.ParameterChanged;
import io.flowstamp.nifi.internal.definition.FlowDiff.PropertyChanged;
import io.flowstamp.nifi.internal.definition.FlowDiff.Rerouted;
import io.flowstamp.nifi.internal.definition.FlowDiff.SettingChanged;
import io.flowstamp.nifi.internal.definition.Pairing;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.nifi.internal.document.Flow;
import io.flowstamp.nifi.internal.versions.NifiTarget;
import io.flowstamp.review.internal.compare.Contrast.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Two templates, compared once. Stampings of them can differ only where the templates do, or where
 * one of the two decided something, so a feed costs no more than its resolutions. Immutable.
 */
public final class TemplateComparison {
  private final Anatomy before;
  private final Anatomy after;
  private final FlowDiff diff;
  private final NifiTarget target;
  private final SetMultimap<Element, ValueKey> edited;

  private TemplateComparison(
      Anatomy before, Anatomy after, FlowDiff diff, SetMultimap<Element, ValueKey> edited) {
    this.before = before;
    this.after = after;
    this.diff = diff;
    this.target = after.definition().target();
    this.edited = edited;
  }

  /** Pairs the elements of two templates, and finds where they differ. */
  public static TemplateComparison of(Flow one, Flow other) {
    Anatomy before = Anatomy.of(one);
    Anatomy after = Anatomy.of(other);
    FlowDiff diff = FlowDiff.of(before.definition(), after.definition());
    NifiTarget target = after.definition().target();
    SetMultimap<Element, ValueKey> edited = LinkedHashMultimap.create();
    for (Delta delta : diff.changes()) {
      Element element = delta.element();
      if (delta instanceof PropertyChanged it) {
        edited.put(element, ValueKey.property(element, it.key(), target));
      } else if (delta instanceof ParameterChanged it) {
        edited.put(element, ValueKey.property(element, it.name(), target));
      } else if (delta instanceof SettingChanged it) {
        edited.put(element, new ValueKey(true, it.field()));
      }
    }
    return new TemplateComparison(before, after, diff, edited);
  }

  /** The second template. */
  public FlowDefinition definition() {
    return after.definition();
  }

  /** How the templates differ as they stand, placeholders and all. */
  public List<Contrast> unresolved() {
    return between(
        Version.of(before, target, Optional.empty(), List.of()),
        Version.of(after, target, Optional.empty(), List.of()));
  }

  /** How a stamping of the first template differs from one of the second. */
  public List<Contrast> between(StampedFlow one, StampedFlow other) {
    return between(
        Version.of(before, target, one.feed(), one.resolution().outcomes()),
        Version.of(after, target, other.feed(), other.resolution().outcomes()));
  }

  private List<Contrast> between(Version was, Version is) {
    List<Contrast> found = new ArrayList<>();
    Pairing pairing = diff.pairing();
    for (Element old : was.definition().elements()) {
      Optional<Element> now = pairing.after(old);
      if (isTold(old, was, is, pairing::after)) {
        found.add(removal(was, old, now.map(it -> is.value(it, ValueKey.PRESENCE))));
      }
    }
    for (Element now : is.definition().elements()) {
      Optional<Element> old = pairing.before(now);
      if (isTold(now, is, was, pairing::before)) {
        found.add(addition(old.map(it -> was.value(it, ValueKey.PRESENCE)), is, now));
      } else if (is.has(now) && old.filter(was::has).isPresent()) {
        compare(was, old.get(), is, now, found);
      }
    }
    return found;
  }

  /** Whether an element is in one version only, and not just along with its group or its ends. */
  private static boolean isTold(
      Element element, Version own, Version other, Function<Element, Optional<Element>> twin) {
    Predicate<Element> inBoth = it -> twin.apply(it).filter(other::has).isPresent();
    return own.has(element)
        && !inBoth.test(element)
        && own.definition().parent(element).map(inBoth::test).orElse(true)
        && (element.sort() != Sort.CONNECTION || twin.apply(element).isEmpty());
  }

  private Contrast removal(Version was, Element old, Optional<VersionValue> now) {
    VersionValue presence = was.value(old, ValueKey.PRESENCE);
    Element at =
        now.map(VersionValue::element)
            .or(() -> was.definition().parent(old).flatMap(diff.pairing()::after))
            .orElse(definition().top());
    return new Contrast(
        Kind.REMOVED,
        at,
        presence,
        now.orElse(null),
        now.map(it -> Causes.of(presence, it)).orElseGet(() -> Causes.dropped(old.location())),
        StateLoss.ofRemoving(old, was::has, target));
  }

  private static Contrast addition(Optional<VersionValue> old, Version is, Element now) {
    VersionValue presence = is.value(now, ValueKey.PRESENCE);
    Causes causes =
        old.map(it -> Causes.of(it, presence)).orElseGet(() -> Causes.written(now.location()));
    return new Contrast(Kind.ADDED, now, old.orElse(null), presence, causes, List.of());
  }

  private void compare(Version was, Element old, Version is, Element now, List<Contrast> found) {
    Set<ValueKey> decided = Sets.union(is.decided(now), was.decided(old));
    for (ValueKey slot : Sets.union(edited.get(now), decided)) {
      VersionValue from = was.value(old, slot);
      VersionValue to = is.value(now, slot);
      if (!decided.contains(slot) || !same(from, to)) {
        List<Element> losses = new StateLoss(diff.pairing(), was, is, this::same).of(now, slot);
        found.add(
            new Contrast(
                Kind.CHANGED, now, from.beside(to), to.beside(from), Causes.of(from, to), losses));
      }
    }
    if (now.sort() == Sort.CONNECTION && diff.changes().contains(new Rerouted(old, now))) {
      Causes causes = Causes.written(now.location());
      found.add(new Contrast(Kind.CHANGED, now, ends(was, old), ends(is, now), causes, List.of()));
    }
  }

  private static VersionValue ends(Version version, Element connection) {
    FlowDefinition flow = version.definition();
    String ends =
        Stream.of(flow.source(connection), flow.destination(connection))
            .map(end -> end.map(flow::label).orElse("nowhere"))
            .collect(Collectors.joining(" to "));
    Property property = new Property(Descriptor.named("ends"), ends, 0);
    return new VersionValue(flow, connection, property, null, Optional.empty(), false);
  }

  private boolean same(VersionValue from, VersionValue to) {
    if (from.isWithheld() || to.isWithheld() || (from.failed() && to.failed())) {
      return Causes.sameTexts(from, to);
    }
    if (from.failed() || to.failed() || !from.deferred().equals(to.deferred())) {
      return false;
    }
    if (Stream.of(from.change(), to.change()).anyMatch(it -> it != null && it.outsideService())) {
      return from.service().equals(to.service());
    }
    return diff.sameValue(from.element(), from.result(), to.element(), to.result());
  }
}
