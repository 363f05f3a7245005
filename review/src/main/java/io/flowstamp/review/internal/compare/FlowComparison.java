package io.flowstamp.review.internal.compare;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import io.flowstamp.feeds.StampedFlow;
import io.flowstamp.flow.Setting;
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
import io.flowstamp.nifi.internal.versions.NifiTarget;
import io.flowstamp.resolve.Change;
import io.flowstamp.review.internal.compare.Comparison.Side;
import io.flowstamp.review.internal.compare.Contrast.Kind;
import io.flowstamp.review.internal.compare.Contrast.Loss;
import io.flowstamp.review.internal.compare.Contrast.Name;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The models of two builds, paired and compared once as {@code deploy} does it. Their stampings can
 * differ only where the models do, or where one of the two decided a value, so a feed costs no more
 * than its resolutions. Immutable.
 */
final class FlowComparison {
  private final Model before;
  private final Model after;
  private final Pairing templates;
  private final Counterparts counterparts;
  private final FlowDiff diff;
  private final NifiTarget target;
  private final SetMultimap<Element, ValueKey> edited = LinkedHashMultimap.create();
  private final Set<Element> rerouted = new HashSet<>();
  private final Set<List<?>> inDoubt;

  private FlowComparison(Model before, Model after) {
    this.before = before;
    this.after = after;
    this.templates = Pairing.of(before.template().definition(), after.template().definition());
    this.counterparts = Counterparts.of(before, after, templates);
    this.diff = FlowDiff.of(counterparts.pairing());
    this.target = after.flow().target();
    this.inDoubt = Sets.intersection(strangers(before, after), strangers(after, before));
  }

  static FlowComparison of(Model before, Model after) {
    FlowComparison comparison = new FlowComparison(before, after);
    comparison.diff.changes().forEach(comparison::note);
    return comparison;
  }

  private void note(Delta delta) {
    Element element = delta.element();
    if (delta instanceof PropertyChanged it) {
      edited.put(element, ValueKey.property(element, it.key(), target));
    } else if (delta instanceof ParameterChanged it) {
      edited.put(element, ValueKey.property(element, it.name(), target));
    } else if (delta instanceof SettingChanged it) {
      edited.put(element, new ValueKey(true, it.field()));
    } else if (delta instanceof Rerouted) {
      rerouted.add(element);
    }
  }

  /** The sorts and types of the elements whose identifiers the other flow lacks. */
  private static Set<List<?>> strangers(Model own, Model other) {
    Set<String> known =
        other.flow().elements().stream().map(Element::identifier).collect(Collectors.toSet());
    return own.flow().top().tree().stream()
        .skip(1)
        .filter(it -> it.sort() != Sort.CONNECTION && !known.contains(it.identifier()))
        .map(it -> List.of(it.sort(), it.type()))
        .collect(Collectors.toSet());
  }

  /** Whether these stampings give names by which they may pair otherwise than the models do. */
  boolean restsOnNames(StampedFlow one, StampedFlow other) {
    return !inDoubt.isEmpty() && (namesOneInDoubt(before, one) || namesOneInDoubt(after, other));
  }

  private boolean namesOneInDoubt(Model model, StampedFlow flow) {
    return flow.resolution().outcomes().stream()
        .filter(it -> it.isFeedSpecific() && it.key().equals("@name"))
        .map(it -> model.template().home(it.component()))
        .filter(it -> inDoubt.contains(List.of(it.sort(), it.type())))
        .anyMatch(
            it ->
                templates.after(it).or(() -> templates.before(it)).stream()
                    .noneMatch(twin -> twin.name().equals(it.name())));
  }

  private List<Contrast> asTheyStand() {
    return new Walk(
            Version.of(before, target, Optional.empty(), List.of()),
            Version.of(after, target, Optional.empty(), List.of()))
        .contrasts();
  }

  List<Contrast> between(StampedFlow one, StampedFlow other) {
    return new Walk(
            Version.of(before, target, one.feed(), one.resolution().outcomes()),
            Version.of(after, target, other.feed(), other.resolution().outcomes()))
        .contrasts();
  }

  /** The whole comparison of two stampings, or without them of the templates as they stand. */
  Comparison whole(Optional<StampedFlow> one, Optional<StampedFlow> other) {
    Map<Element, Element> pairs = new HashMap<>();
    for (Element origin : templates.before().elements()) {
      Optional<Element> sent = before.sent(origin);
      sent.flatMap(diff.pairing()::after)
          .map(after::origin)
          .or(
              () ->
                  templates.after(origin).filter(it -> sent.isEmpty() || after.sent(it).isEmpty()))
          .ifPresent(twin -> pairs.put(origin, twin));
    }
    return new Comparison(
        Optional.of(new Side(before.template(), one)),
        Optional.of(new Side(after.template(), other)),
        one.isPresent() && other.isPresent() ? between(one.get(), other.get()) : asTheyStand(),
        pairs);
  }

  /** The comparison of two versions. Used once. */
  private final class Walk {
    private final Version was;
    private final Version is;
    private final Pairing pairing = diff.pairing();
    private final List<Contrast> found = new ArrayList<>();

    Walk(Version was, Version is) {
      this.was = was;
      this.is = is;
    }

    List<Contrast> contrasts() {
      for (Element old : before.flow().elements()) {
        if (pairing.after(old).isEmpty() && before.isWritten(old)) {
          removal(old);
        }
      }
      for (Element now : after.flow().elements()) {
        if (after.isWritten(now)) {
          pairing.before(now).ifPresentOrElse(old -> compare(old, now), () -> addition(now));
        }
      }
      return found;
    }

    private void removal(Element old) {
      Optional<Element> twin = templates.after(before.origin(old)).filter(leftOutOf(after));
      Optional<Element> around = before.flow().parent(old);
      // What only goes along with its group is not told.
      if (around.map(it -> pairing.after(it).isPresent()).orElse(true)
          && !goesAlong(was, old, twin, is)) {
        String key = twin.map(it -> presenceKey(is, it)).orElse(Setting.PRESENT.toString());
        VersionValue from = presence(was, before.origin(old), key);
        VersionValue to = twin.map(it -> presence(is, it, key)).orElse(null);
        Causes causes =
            to == null
                ? ofItem(was, old).orElse(Causes.dropped(from.origin()))
                : Causes.of(from, to);
        found.add(
            new Contrast(
                Kind.REMOVED,
                was.name(old, false),
                twin.orElse(before.origin(old)),
                from,
                to,
                causes,
                before.isInUse(old),
                Losses.ofRemoving(was, old, it -> pairing.after(it).isEmpty())));
      }
    }

    private void addition(Element now) {
      Optional<Element> twin = templates.before(after.origin(now)).filter(leftOutOf(before));
      if (after.flow().parent(now).map(it -> pairing.before(it).isPresent()).orElse(true)
          && !goesAlong(is, now, twin, was)) {
        String key = twin.map(it -> presenceKey(was, it)).orElse(Setting.PRESENT.toString());
        VersionValue from = twin.map(it -> presence(was, it, key)).orElse(null);
        VersionValue to = presence(is, after.origin(now), key);
        add(
            Kind.ADDED,
            now,
            from,
            to,
            from == null
                ? ofItem(is, now).orElse(Causes.written(to.origin()))
                : Causes.of(from, to));
      }
    }

    /** The feed's line, if an element is a copy for a list that has changed. */
    private Optional<Causes> ofItem(Version own, Element element) {
      return own.model.listsOf(element).stream()
          .filter(list -> !was.field(list).equals(is.field(list)))
          .flatMap(list -> is.lineOf(list).map(line -> Causes.written(line, list)).stream())
          .findFirst();
    }

    /** Whether one version lacks a connection only for its end, or a funnel for its connections. */
    private boolean goesAlong(
        Version own, Element element, Optional<Element> twin, Version lacking) {
      if (element.sort() != Sort.CONNECTION) {
        return element.sort() == Sort.FUNNEL && twin.isPresent();
      }
      return twin.map(it -> lacking.built(it).values().stream().noneMatch(Change::isRemoval))
          .orElseGet(() -> joinsAnotherItem(own, element));
    }

    private boolean joinsAnotherItem(Version own, Element connection) {
      return Stream.of(own.flow().source(connection), own.flow().destination(connection))
          .flatMap(Optional::stream)
          .filter(end -> pairing.after(end).isEmpty() && pairing.before(end).isEmpty())
          .flatMap(end -> Stream.concat(Stream.of(end), own.flow().parent(end).stream()))
          .anyMatch(it -> ofItem(own, it).isPresent());
    }

    private static Predicate<Element> leftOutOf(Model model) {
      return origin -> model.sent(origin).isEmpty();
    }

    private static String presenceKey(Version version, Element origin) {
      return (version.bypassed().contains(origin) ? Setting.BYPASS : Setting.PRESENT).toString();
    }

    private static VersionValue presence(Version version, Element origin, String key) {
      return version.builtValue(origin, key, String.valueOf(Setting.of(key) == Setting.PRESENT));
    }

    private void compare(Element old, Element now) {
      int first = found.size();
      if (counterparts.hasMoved(now)) {
        VersionValue to = is.value(now, "group", groupOf(is, now));
        add(
            Kind.MOVED,
            now,
            was.value(old, "group", groupOf(was, old)),
            to,
            Causes.written(to.origin()));
        cost(Losses.ofRemoving(was, old, it -> true));
      }
      Set<ValueKey> decided = Sets.union(is.decided(now), was.decided(old));
      Set<ValueKey> slots =
          Sets.union(Sets.union(edited.get(now), decided), ValueKey.ofContexts(now));
      for (ValueKey slot : slots) {
        VersionValue from = was.value(old, slot);
        VersionValue to = is.value(now, slot);
        boolean own = decided.contains(slot) || slot.namesContext(now);
        if (!own || !same(from, to)) {
          boolean rekeyed =
              !slot.isSetting()
                  && !is.built(after.origin(now)).isEmpty()
                  && old.keys().contains(slot.name()) != now.keys().contains(slot.name());
          Causes causes =
              (own && !rekeyed ? Optional.<Causes>empty() : causesOfBuild(old, now, slot))
                  .orElseGet(() -> own ? Causes.of(from, to) : Causes.written(to.line()));
          add(Kind.CHANGED, now, from.beside(to), to.beside(from), causes);
          cost(new Losses(pairing, was, is, this::same).of(old, now, slot));
        }
      }
      if (rerouted.contains(now)) {
        end(old, now, "source", FlowDefinition::source);
        end(old, now, "destination", FlowDefinition::destination);
      }
      if (now.sort() == Sort.PARAMETER_CONTEXT && found.size() == first) {
        ownership(old, now);
      }
      Release.between(old, now).ifPresent(it -> release(old, now, it));
    }

    private String groupOf(Version version, Element element) {
      Element group = version.flow().parent(element).orElseThrow();
      return group.equals(version.flow().top())
          ? "the top group"
          : version.name(group, false).own();
    }

    private void end(
        Element old,
        Element now,
        String which,
        BiFunction<FlowDefinition, Element, Optional<Element>> end) {
      Optional<Element> from = end.apply(before.flow(), old);
      Optional<Element> to = end.apply(after.flow(), now);
      if (from.isPresent() != to.isPresent() || !from.flatMap(pairing::after).equals(to)) {
        VersionValue value = is.value(now, which, nameOf(is, to));
        Causes causes =
            causesOfBuild(old, now, new ValueKey(true, which)).orElse(Causes.written(value.line()));
        add(Kind.CHANGED, now, was.value(old, which, nameOf(was, from)), value, causes);
      }
    }

    private static String nameOf(Version version, Optional<Element> end) {
      return end.map(it -> version.name(it, false).own()).orElse("nowhere");
    }

    /**
     * A feed that gives a parameter its value gets a copy of the context, even for the same one.
     */
    private void ownership(Element old, Element now) {
      VersionValue from = was.value(old, "belongs to", owner(was, old));
      VersionValue to = is.value(now, "belongs to", owner(is, now));
      if (!Objects.equals(from.shown(), to.shown())) {
        Causes causes =
            Sets.union(is.decided(now), was.decided(old)).stream()
                .filter(slot -> isOwn(was.value(old, slot)) != isOwn(is.value(now, slot)))
                .map(slot -> Causes.of(was.value(old, slot), is.value(now, slot)))
                .findFirst()
                .orElseGet(() -> Causes.written(to.origin()));
        add(Kind.CHANGED, now, from, to, causes);
      }
    }

    private static boolean isOwn(VersionValue value) {
      return value.change() != null && value.change().isFeedSpecific();
    }

    private static String owner(Version version, Element context) {
      String name = version.value(context, ValueKey.NAME).result().value();
      return !version.model.isStamped() || context.name().equals(name)
          ? "all flows"
          : "the feed alone";
    }

    private void release(Element old, Element now, Release change) {
      VersionValue to = is.value(now, "version", change.to());
      Name name =
          change.bundle().isEmpty()
              ? is.name(now, false)
              : new Name(change.bundle(), change.bundle());
      add(
          Kind.CHANGED,
          name,
          now,
          was.value(old, "version", change.from()),
          to,
          Causes.written(to.origin()));
    }

    /** Of a value that the models show: a placeholder in a key or the like, or a bypass. */
    private Optional<Causes> causesOfBuild(Element old, Element now, ValueKey slot) {
      Element earlier = before.origin(old);
      Element later = after.origin(now);
      for (String key : Sets.union(was.built(earlier).keySet(), is.built(later).keySet())) {
        if (ValueKey.setting(key).equals(slot) && Setting.of(key) != null) {
          return Optional.of(
              Causes.of(was.builtValue(earlier, key, null), is.builtValue(later, key, null)));
        }
      }
      for (String key : Sets.intersection(was.built(earlier).keySet(), is.built(later).keySet())) {
        VersionValue from = was.builtValue(earlier, key, null);
        VersionValue value = is.builtValue(later, key, null);
        if (!Objects.equals(from.result().value(), value.result().value())
            && key.startsWith(slot.isSetting() ? "@" + slot.name() : Change.RENAMED_KEY)) {
          return Optional.of(Causes.of(from, value));
        }
      }
      return Stream.concat(
              bypasses(was, is, templates::after), bypasses(is, was, templates::before))
          .filter(it -> slot.followsWiring())
          .findFirst();
    }

    /** The causes of the bypasses that only one version has. */
    @SuppressWarnings("ReferenceEquality")
    private Stream<Causes> bypasses(
        Version own, Version other, Function<Element, Optional<Element>> twins) {
      String key = Setting.BYPASS.toString();
      return own.bypassed().stream()
          .flatMap(
              step ->
                  twins.apply(step).filter(it -> !other.bypassed().contains(it)).stream()
                      .map(it -> List.of(presence(own, step, key), presence(other, it, key))))
          .map(
              it -> own == was ? Causes.of(it.get(0), it.get(1)) : Causes.of(it.get(1), it.get(0)));
    }

    private void add(
        Kind kind, Element now, @Nullable VersionValue from, VersionValue to, Causes causes) {
      add(kind, is.name(now, kind == Kind.CHANGED), now, from, to, causes);
    }

    private void add(
        Kind kind,
        Name name,
        Element now,
        @Nullable VersionValue from,
        VersionValue to,
        Causes causes) {
      Element at = after.origin(now);
      found.add(new Contrast(kind, name, at, from, to, causes, after.isInUse(now), List.of()));
    }

    private void cost(List<Loss> losses) {
      if (!losses.isEmpty()) {
        found.add(found.remove(found.size() - 1).costing(losses));
      }
    }

    private boolean same(VersionValue from, VersionValue to) {
      if (from.isWithheld() || to.isWithheld() || (from.failed() && to.failed())) {
        return Causes.sameTexts(from, to);
      }
      if (from.failed() || to.failed() || !from.deferred().equals(to.deferred())) {
        return false;
      }
      if (isOutside(from.change()) || isOutside(to.change())) {
        return from.service().equals(to.service());
      }
      return diff.sameValue(from.element(), from.result(), to.element(), to.result());
    }

    private static boolean isOutside(@Nullable Change change) {
      return change != null && change.outsideService();
    }
  }
}
