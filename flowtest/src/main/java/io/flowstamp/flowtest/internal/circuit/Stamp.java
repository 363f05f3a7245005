package io.flowstamp.flowtest.internal.circuit;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import io.flowstamp.feeds.StampedFlow;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.nifi.internal.expression.NifiExpressions;
import io.flowstamp.project.Member;
import io.flowstamp.resolve.Change;
import java.util.List;
import java.util.stream.Stream;

/** One stamped flow of a circuit: a feed, a shared flow or the shared services. */
public final class Stamp {
  private final Member member;
  private final FlowDefinition flow;
  private final NifiExpressions language;
  private final ListMultimap<String, Change> changes;
  private final List<String> credentials;

  private Stamp(Member member, StampedFlow stamped, Descriptors descriptors) {
    this.member = member;
    this.flow = FlowDefinition.parse(member.name(), stamped.bytes(), descriptors);
    this.language = stamped.template().language();
    this.changes =
        Multimaps.index(stamped.resolution().outcomes(), change -> change.component().id());
    this.credentials = changes.values().stream().flatMap(it -> it.credentials().stream()).toList();
  }

  /**
   * Stamps a member.
   *
   * @throws FlowstampException if it does not resolve
   */
  public static Stamp of(Member member, Descriptors descriptors) {
    return new Stamp(member, member.stamp(), descriptors);
  }

  /** What was stamped. */
  public Member member() {
    return member;
  }

  /** The flow that {@code deploy} would send. */
  public FlowDefinition flow() {
    return flow;
  }

  /** Its top group. */
  public Node top() {
    return new Node(this, flow.top());
  }

  NifiExpressions language() {
    return language;
  }

  /** What was decided for the properties of an element. */
  List<Change> changesOf(Element element) {
    return changes.get(element.identifier());
  }

  /** What its values read under names that look secret. */
  List<String> credentials() {
    return credentials;
  }

  /** The elements of these sorts, at any depth. */
  List<Node> all(Sort... sorts) {
    return Stream.of(sorts)
        .flatMap(sort -> flow.all(sort).stream())
        .map(element -> new Node(this, element))
        .toList();
  }
}
