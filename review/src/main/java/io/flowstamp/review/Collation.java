package io.flowstamp.review;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.flowstamp.feeds.StampedFlow;
import io.flowstamp.feeds.internal.kylo.SharedLink;
import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.problem.Location;
import io.flowstamp.project.Member;
import io.flowstamp.review.Difference.Cause;
import io.flowstamp.review.Difference.Kind;
import io.flowstamp.review.Difference.Loss;
import io.flowstamp.review.Difference.Values;
import io.flowstamp.review.internal.compare.Causes;
import io.flowstamp.review.internal.compare.Comparisons;
import io.flowstamp.review.internal.compare.Contrast;
import io.flowstamp.review.internal.compare.Contrast.Name;
import io.flowstamp.review.internal.compare.Losses;
import io.flowstamp.review.internal.compare.VersionValue;
import io.flowstamp.review.internal.page.Listing;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gathers what differs flow by flow, and makes one difference of all that has one cause. */
final class Collation {
  /** What differs, whichever flow it is in. */
  private record Subject(Kind kind, String component, String property) {}

  /**
   * The flow that something differs in.
   *
   * @param name empty where there is only one, or none is meant
   */
  record Owner(String name, boolean isFeed) {
    static final Owner NONE = new Owner("", false);

    static Owner of(Member member) {
      return new Owner(member.name(), Listing.roleOf(member) == Listing.Role.FEED);
    }

    static Owner shared(String name) {
      return new Owner(Member.SHARED + "/" + name, false);
    }
  }

  /**
   * A difference.
   *
   * @param within whether it lies within its flows, and is not about them as a whole
   * @param witness the first flow that has it, even if it bears on none
   */
  record Entry(Difference difference, boolean within, String witness) {}

  private record Texts(@Nullable String before, @Nullable String after) {}

  private record Key(Subject subject, Causes causes) {}

  /** One way in which one flow differs, as a report tells it. */
  private record Finding(
      Key key, Texts texts, String ownName, boolean reaches, List<Loss> losses) {}

  /** All in which two stampings differ, and whether a secret was not at hand to be compared. */
  static final class Findings {
    private final List<Finding> all;
    private final boolean withheld;

    private Findings(List<Finding> all, boolean withheld) {
      this.all = all;
      this.withheld = withheld;
    }
  }

  private static final class Heap {
    final Map<Texts, List<Owner>> values = new LinkedHashMap<>();
    final Set<Cause> causes = new LinkedHashSet<>();
    final Set<Loss> losses = new LinkedHashSet<>();
    final List<Key> keys = new ArrayList<>(1);
    String witness = "";

    /** What its flows call the component; two tell that they do not agree. */
    final Set<String> names = new HashSet<>();

    void name(String own) {
      if (names.size() < 2) {
        names.add(own);
      }
    }

    List<Owner> owners(Texts texts) {
      return values.computeIfAbsent(texts, it -> new ArrayList<>(1));
    }

    Heap add(Heap other) {
      other.values.forEach((texts, owners) -> owners(texts).addAll(owners));
      causes.addAll(other.causes);
      losses.addAll(other.losses);
      keys.addAll(other.keys);
      other.names.forEach(this::name);
      return this;
    }
  }

  private final Comparisons comparisons = new Comparisons();
  private final Map<Key, Heap> byCause = new LinkedHashMap<>();
  private final Map<Key, Integer> positions = new HashMap<>();
  private final UnaryOperator<Location> baseLines;
  private boolean withheld;

  /** The lines of the base are reported as {@code baseLines} gives them. */
  Collation(UnaryOperator<Location> baseLines) {
    this.baseLines = baseLines;
  }

  /**
   * Compares two stampings. It gathers nothing, so several threads may ask at once.
   *
   * @param named whether the name of the top group counts, which a feed's does not
   */
  Findings find(StampedFlow before, StampedFlow after, boolean named) {
    List<Finding> all = new ArrayList<>();
    for (Contrast contrast : comparisons.between(before, after)) {
      if (named || !contrast.renamesTheFlow()) {
        all.add(finding(contrast));
      }
    }
    return new Findings(all, withholds(before) || withholds(after));
  }

  private static boolean withholds(StampedFlow flow) {
    return Iterables.any(flow.resolution().outcomes(), VersionValue::withholds);
  }

  void add(Owner owner, Findings findings) {
    findings.all.forEach(finding -> add(owner, finding));
    withheld |= findings.withheld;
  }

  void add(Owner owner, Contrast contrast) {
    add(owner, finding(contrast));
  }

  private void add(Owner owner, Finding finding) {
    Heap heap = heap(finding.reaches() ? owner : Owner.NONE, finding.key(), finding.texts());
    if (heap.names.isEmpty()) {
      heap.witness = owner.name();
    }
    heap.name(finding.ownName());
    finding.losses().forEach(heap.losses::add);
  }

  private static Finding finding(Contrast contrast) {
    Kind kind = Kind.valueOf(contrast.kind().name());
    Name name = contrast.component();
    return new Finding(
        new Key(new Subject(kind, name.general(), contrast.property()), contrast.causes()),
        hasValues(kind)
            ? new Texts(meaning(contrast.before()), meaning(contrast.after()))
            : new Texts(null, null),
        name.own(),
        contrast.reaches(),
        losses(contrast.losses()));
  }

  static List<Loss> losses(List<Contrast.Loss> losses) {
    return losses.stream()
        .map(it -> new Loss(Secrets.masked(it.component()), it.certain()))
        .toList();
  }

  static boolean hasValues(Kind kind) {
    return kind == Kind.CHANGED || kind == Kind.MOVED;
  }

  /** One side of a contrast that {@link #hasValues}. */
  static @Nullable String meaning(@Nullable VersionValue value) {
    return Objects.requireNonNull(value).meaning();
  }

  /** Compares a value of a whole flow, or of what lies around the flows. */
  void compare(
      Owner owner,
      String component,
      String property,
      Optional<String> before,
      Optional<String> after,
      Causes causes) {
    if (!before.equals(after)) {
      heap(
          owner,
          new Subject(Kind.CHANGED, component, property),
          before.map(Secrets::masked).orElse(null),
          after.map(Secrets::masked).orElse(null),
          causes);
    }
  }

  /** Compares where the output ports lead; the functions give the line that wires a port. */
  void compareWiring(
      Owner owner,
      List<SharedLink> before,
      List<SharedLink> after,
      Function<String, Location> baseLine,
      Function<String, Location> line) {
    Map<String, String> from = targets(before);
    Map<String, String> to = targets(after);
    for (String port : Sets.union(to.keySet(), from.keySet())) {
      if (!Objects.equals(from.get(port), to.get(port))) {
        heap(
            owner,
            new Subject(Kind.CHANGED, "output port \"" + port + "\"", "leads to"),
            from.get(port),
            to.get(port),
            to.containsKey(port)
                ? Causes.written(line.apply(port), "connect")
                : Causes.dropped(baseLine.apply(port), "connect"));
      }
    }
  }

  private static Map<String, String> targets(List<SharedLink> links) {
    return links.stream()
        .sorted(Comparator.comparing(SharedLink::sharedFlow).thenComparing(SharedLink::inputPort))
        .collect(
            Collectors.groupingBy(
                SharedLink::outputPort,
                TreeMap::new,
                Collectors.mapping(SharedLink::target, Collectors.joining(", "))));
  }

  /** Adds a feed that takes its group along from another path. */
  void move(Owner owner, String from, Location line) {
    heap(
        owner,
        new Subject(Kind.MOVED, "", ""),
        from,
        owner.name(),
        Causes.written(line, "deploy.formerly"));
  }

  /** Adds a flow that is new. */
  void add(Owner owner, Location line) {
    heap(owner, new Subject(Kind.ADDED, "", ""), null, null, Causes.written(line));
  }

  /** Adds a flow that is gone. */
  void remove(Owner owner, Causes causes, StampedFlow gone) {
    heap(owner, new Subject(Kind.REMOVED, "", ""), null, null, causes)
        .losses
        .addAll(losses(Losses.ofRemoving(comparisons.template(gone), gone)));
  }

  private Heap heap(
      Owner owner,
      Subject subject,
      @Nullable String before,
      @Nullable String after,
      Causes causes) {
    return heap(owner, new Key(subject, causes), new Texts(before, after));
  }

  private Heap heap(Owner owner, Key key, Texts texts) {
    Heap heap = byCause.computeIfAbsent(key, it -> new Heap());
    if (heap.values.isEmpty()) {
      heap.keys.add(key);
      heap.witness = owner.name();
      heap.causes.addAll(causes(key.causes()));
    }
    heap.owners(texts).add(owner);
    return heap;
  }

  /** The lines as a report names them. */
  List<Cause> causes(Causes lines) {
    List<Cause> all = new ArrayList<>();
    lines.written().forEach(it -> all.add(new Cause(it.place(), false, it.key())));
    lines.dropped().forEach(it -> all.add(new Cause(baseLines.apply(it.place()), true, it.key())));
    return all;
  }

  /** For flows that stand side by side, where one never takes the other's place. */
  void forgetLosses() {
    byCause.values().forEach(heap -> heap.losses.clear());
  }

  /** Whether a secret was not at hand to be compared. */
  boolean lackedSecrets() {
    return withheld;
  }

  /** The differences, which ends the gathering. The same edit in the lines of many feeds is one. */
  List<Entry> entries() {
    Map<Map.Entry<Subject, ?>, Heap> merged = new LinkedHashMap<>();
    byCause.forEach(
        (key, heap) -> {
          Set<Texts> texts = heap.values.keySet();
          Object common = texts.size() == 1 ? Set.copyOf(texts) : key.causes();
          merged.merge(Map.entry(key.subject(), common), heap, Heap::add);
        });
    byCause.clear();
    List<Entry> entries = new ArrayList<>();
    for (boolean within : List.of(false, true)) {
      merged.forEach(
          (key, heap) -> {
            if (heap.names.isEmpty() != within) {
              heap.keys.forEach(it -> positions.put(it, entries.size()));
              entries.add(new Entry(difference(key.getKey(), heap), within, heap.witness));
            }
          });
    }
    return List.copyOf(entries);
  }

  /** Which of the {@link #entries} tells of a contrast, if any does. */
  Optional<Integer> positionOf(Contrast contrast) {
    return Optional.ofNullable(positions.get(finding(contrast).key()));
  }

  private static Difference difference(Subject subject, Heap heap) {
    List<Values> values = new ArrayList<>();
    heap.values.forEach(
        (texts, owners) ->
            values.add(
                new Values(
                    texts.before(), texts.after(), names(owners, true), names(owners, false))));
    heap.values.clear();
    return new Difference(
        subject.kind(),
        Secrets.masked(heap.names.size() == 1 ? heap.names.iterator().next() : subject.component()),
        Secrets.masked(subject.property()),
        values,
        List.copyOf(heap.causes),
        List.copyOf(heap.losses));
  }

  private static List<String> names(Collection<Owner> owners, boolean feeds) {
    Set<String> names = new LinkedHashSet<>();
    for (Owner owner : owners) {
      if (owner.isFeed() == feeds && !owner.name().isEmpty()) {
        names.add(owner.name());
      }
    }
    return List.copyOf(names);
  }
}
