package io.flowstamp.adopt.internal.shape;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.Sort;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The signs that flows were copied from one. */
public final class Kinship {
  /** One or two names, such as "Log errors", may be a habit of the author. */
  private static final int TELLING_NAMES = 3;

  private Kinship() {}

  /**
   * Whether enough common steps have kept the names that a person gave them.
   *
   * @param common for each element that all flows have, that of each
   */
  public static boolean showsInNames(Collection<List<Element>> common) {
    return common.stream()
            .filter(each -> hasGivenName(each.get(0)))
            .filter(each -> each.stream().allMatch(it -> it.name().equals(each.get(0).name())))
            .count()
        >= TELLING_NAMES;
  }

  /** NiFi names a new processor after its type. */
  static boolean hasGivenName(Element node) {
    return node.sort() == Sort.PROCESSOR && !node.name().equals(node.kind());
  }

  /** A quick look, which spares most searches. */
  static boolean isPossible(List<Element> one, List<Element> other) {
    return 3 * share(steps(one, Element::type), steps(other, Element::type)) >= 1;
  }

  /** The flows by how like the nearest other one each is, the likest first. */
  static List<Folded> closestFirst(List<Folded> flows) {
    List<Multiset<String>> steps =
        flows.stream().map(flow -> steps(flow.nodes(), it -> it.type() + it.name())).toList();
    double[] nearest = new double[flows.size()];
    for (int i = 0; i < nearest.length; i++) {
      for (int j = 0; j < i; j++) {
        double share = share(steps.get(i), steps.get(j));
        nearest[i] = Math.max(nearest[i], share);
        nearest[j] = Math.max(nearest[j], share);
      }
    }
    return IntStream.range(0, nearest.length)
        .boxed()
        .sorted(Comparator.comparingDouble(i -> -nearest[i]))
        .map(flows::get)
        .toList();
  }

  private static Multiset<String> steps(List<Element> nodes, Function<Element, String> trait) {
    return HashMultiset.create(
        nodes.stream().filter(it -> it.sort() == Sort.PROCESSOR).map(trait).toList());
  }

  private static double share(Multiset<String> one, Multiset<String> other) {
    int all = Multisets.union(one, other).size();
    return all == 0 ? 1 : (double) Multisets.intersection(one, other).size() / all;
  }
}
