package io.flowstamp.flowtest.internal.suite;

import io.flowstamp.flowtest.internal.circuit.Circuit;
import io.flowstamp.flowtest.internal.circuit.Stamp;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.internal.rules.Spelling;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.project.Inventory;
import io.flowstamp.project.Member;
import io.flowstamp.project.Template;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The circuits of an environment. What feeds share is stamped once. */
final class Circuits {
  private final Inventory inventory;
  private final Descriptors descriptors;
  private final Map<Member, Stamp> stamps = new HashMap<>();

  Circuits(Inventory inventory, Descriptors descriptors) {
    this.inventory = inventory;
    this.descriptors = descriptors;
  }

  /** The templates and shared flows. */
  private List<Template> templates() {
    return Stream.concat(
            inventory.templates().stream(), inventory.sharedFlows().stream().map(Member::template))
        .toList();
  }

  /** Whether a test may go by this name. */
  boolean isFlow(String name) {
    return templates().stream().anyMatch(it -> isNamed(it, name));
  }

  /** The words for a name that is no flow's. */
  String noFlow(String name) {
    List<String> known = templates().stream().map(Template::name).toList();
    return "the project has no template " + name + Nearest.offer(name, known);
  }

  /** The feeds of a template, or a shared flow by itself. */
  List<Member> membersOf(String name) {
    List<Member> feeds =
        inventory.feeds().stream().filter(it -> isNamed(it.template(), name)).toList();
    return feeds.isEmpty()
        ? inventory.sharedFlows().stream()
            .filter(it -> it.name().equals(name) || it.sharedName().equals(name))
            .toList()
        : feeds;
  }

  private static boolean isNamed(Template template, String name) {
    return Spelling.of(template.name()).equals(Spelling.of(name))
        || (Member.SHARED + "/" + template.name()).equals(name);
  }

  /**
   * The circuit of one of them.
   *
   * @throws FlowstampException if one of its flows does not resolve
   */
  Circuit of(Member member) {
    List<Stamp> shared =
        inventory.sharedFlows().stream()
            .filter(flow -> flow.isReachedBy(member.links()))
            .map(this::stamp)
            .toList();
    return new Circuit(stamp(member), shared, inventory.services().map(this::stamp));
  }

  private Stamp stamp(Member member) {
    return stamps.computeIfAbsent(member, it -> Stamp.of(it, descriptors));
  }
}
