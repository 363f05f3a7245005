package io.flowstamp.adopt.internal.shape;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import io.flowstamp.flow.Setting;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A flow from which stamping can give the shapes of several.
 *
 * @param model it holds each step that one of them has, and one of each branch that repeats
 * @param lists the elements of the model that are repeated together
 */
public record Form(FlowDefinition model, List<Set<Element>> lists, List<Shape> shapes) {

  private static final Comparator<List<Blueprint>> SIMPLER =
      Comparator.<List<Blueprint>>comparingInt(List::size)
          .thenComparingInt(all -> all.stream().mapToInt(Blueprint::optionalSteps).sum());

  /**
   * How the model gives one flow.
   *
   * @param instances what the flow has for each element of the model: none, one, or one for each
   *     item of a list
   * @param omitted the elements that a rule must leave out, each with the setting that does it
   */
  public record Shape(
      FlowDefinition flow,
      ListMultimap<Element, Element> instances,
      Map<Element, Setting> omitted) {}

  /** What a search may do. */
  public interface Freedom {
    /** Whether an element may be part of a repeated branch. */
    boolean mayRepeat(Element element);

    /** Whether a flow may share a template with flows of other shapes. */
    boolean mayJoin(FlowDefinition flow);

    /** Whether the flows are one by a person's word, however much they differ. */
    boolean mustJoin();
  }

  /** The forms that flows of different shapes have. One that needs none is in none. */
  public static List<Form> of(List<FlowDefinition> flows, Freedom freedom) {
    List<Folded> graphs = new ArrayList<>();
    flows.forEach(flow -> Folded.of(flow).ifPresent(graphs::add));
    // The flow with the most steps shows in which order they go.
    graphs.sort(Comparator.comparingInt(it -> -it.nodes().size()));
    List<Folded> folded =
        new ArrayList<>(Lists.transform(graphs, it -> it.fold(freedom::mayRepeat)));
    folded.sort(Comparator.comparingInt(it -> -it.nodes().size()));
    List<Blueprint> found = joinInBestOrder(folded, freedom);
    if ((found.size() > 1 || found.stream().anyMatch(Blueprint::hasEmptyList))
        && folded.stream().anyMatch(it -> !it.lists().isEmpty())) {
      // What looks like a list in one flow may be two steps of which another has changed one.
      found = simpler(found, joinInBestOrder(graphs, freedom));
    }
    return found.stream()
        .filter(it -> it.variants().size() > 1 || !it.lists().isEmpty())
        .map(Form::of)
        .toList();
  }

  /** A flow joins the first that will have it, and so may miss its own copy, which comes later. */
  private static List<Blueprint> joinInBestOrder(List<Folded> flows, Freedom freedom) {
    List<Blueprint> found = join(flows, freedom);
    return found.size() == 1 || found.size() == flows.size()
        ? found
        : simpler(found, join(Kinship.closestFirst(flows), freedom));
  }

  private static List<Blueprint> simpler(List<Blueprint> one, List<Blueprint> other) {
    return SIMPLER.compare(one, other) <= 0 ? one : other;
  }

  private static List<Blueprint> join(List<Folded> flows, Freedom freedom) {
    List<Blueprint> all = new ArrayList<>();
    for (Folded flow : flows) {
      boolean joined = false;
      for (int i = 0; i < all.size() && !joined && freedom.mayJoin(flow.flow()); i++) {
        Blueprint other = all.get(i);
        if (freedom.mayJoin(other.variants().get(0).own().flow())
            && (freedom.mustJoin() || Kinship.isPossible(other.nodes(), flow.nodes()))
            && other.variants().stream().noneMatch(it -> overlap(it.own().flow(), flow.flow()))) {
          Optional<Blueprint> union =
              Union.of(other, flow).filter(it -> freedom.mustJoin() || it.isReadable());
          all.set(i, union.orElse(other));
          joined = union.isPresent();
        }
      }
      if (!joined) {
        all.add(Blueprint.of(flow));
      }
    }
    return all;
  }

  /** A group is no copy of one that it stands in. */
  private static boolean overlap(FlowDefinition one, FlowDefinition other) {
    return one.parent(other.top()).isPresent() || other.parent(one.top()).isPresent();
  }

  private static Form of(Blueprint blueprint) {
    Model model = new Model(blueprint);
    List<Set<Element>> lists = new ArrayList<>();
    for (Set<Element> branch : blueprint.lists()) {
      Stream<Element> connections =
          blueprint.links().stream()
              .filter(link -> branch.contains(link.from()) || branch.contains(link.to()))
              .map(Link::connection);
      lists.add(
          Stream.concat(branch.stream(), connections).map(model::of).collect(Collectors.toSet()));
    }
    return new Form(
        model.flow(),
        lists,
        blueprint.variants().stream().map(it -> shape(blueprint, model, it)).toList());
  }

  private static Shape shape(Blueprint blueprint, Model model, Variant variant) {
    Wiring wiring = new Wiring(blueprint, variant);
    ListMultimap<Element, Element> instances = ArrayListMultimap.create();
    for (Map<Element, Element> own : List.of(variant.nodes(), wiring.connections)) {
      own.forEach(
          (ours, theirs) -> instances.putAll(model.of(ours), variant.own().instances(theirs)));
    }
    Map<Element, Setting> omitted = new HashMap<>();
    for (Element node : blueprint.nodes()) {
      if (blueprint.omits(variant, node) && node.sort() != Sort.FUNNEL) {
        omitted.put(
            model.of(node), wiring.bypassed.contains(node) ? Setting.BYPASS : Setting.PRESENT);
      }
    }
    wiring.cut.forEach(it -> omitted.put(model.of(it.connection()), Setting.PRESENT));
    return new Shape(variant.own().flow(), instances, omitted);
  }
}
