package io.flowstamp.nifi.internal.document;

import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import io.flowstamp.flow.Component.Role;
import io.flowstamp.flow.Group;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.resolve.Change;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes processors and groups out of a flow, with their connections. */
record Branches(Outline outline, Editor editor) {
  /** Removes the components of these changes, and tells where FlowFiles would then be stuck. */
  List<Problem> remove(List<Change> changes) {
    Map<Node, List<Change>> byGroup = new LinkedHashMap<>();
    Set<Node> gone = new HashSet<>();
    for (Change change : changes) {
      if ("false".equals(change.after())) {
        gone.add(outline.node(change.component()));
        byGroup
            .computeIfAbsent(outline.node(change.component().group()), it -> new ArrayList<>())
            .add(change);
      }
    }
    List<Problem> problems = new ArrayList<>();
    byGroup.forEach(
        (group, own) -> {
          if (!isWithin(own.get(0).component().group(), gone)) {
            remove(group, own, problems);
          }
        });
    return problems;
  }

  private boolean isWithin(@Nullable Group group, Set<Node> gone) {
    return group != null && (gone.contains(outline.node(group)) || isWithin(group.parent(), gone));
  }

  private void remove(Node group, List<Change> changes, List<Problem> problems) {
    Format format = outline.format;
    Map<String, Change> causes = new HashMap<>();
    for (Change change : changes) {
      boolean inner = change.component().role() == Role.GROUP;
      remove(group, inner ? "processGroups" : "processors", outline.node(change.component()));
      causes.put(change.component().id(), change);
    }
    Map<List<String>, Node> owners = owners(group);
    Map<List<String>, Change> lost = new LinkedHashMap<>();
    Set<List<String>> served = new HashSet<>();
    for (Node connection : format.all(group, "connections")) {
      Node from = owner(owners, connection, "source");
      Change ofSource = causes.get(from.id());
      Change cause =
          ofSource != null ? ofSource : causes.get(owner(owners, connection, "destination").id());
      if (cause != null) {
        remove(group, "connections", connection);
      }
      List<Node> routes = format.all(connection, "selectedRelationships");
      for (Node route : routes.isEmpty() ? List.of(Node.ABSENT) : routes) {
        String name = Strings.nullToEmpty(route.text);
        List<String> way =
            List.of(from.id(), format.end(connection, "source"), from.text("name"), name);
        if (cause == null) {
          served.add(way);
        } else if (ofSource == null && !terminates(from, name)) {
          lost.putIfAbsent(way, cause);
        }
      }
    }
    lost.keySet().removeAll(served);
    lost.forEach((way, cause) -> problems.add(stuck(way.get(2), way.get(3), cause)));
  }

  private void remove(Node group, String list, Node item) {
    editor.remove(group.get(list), item);
  }

  /** For each end, what stands for it in the group: itself, or the group that has the port. */
  private Map<List<String>, Node> owners(Node group) {
    Format format = outline.format;
    Map<List<String>, Node> owners = new HashMap<>();
    for (String list : List.of("processGroups", "remoteProcessGroups")) {
      for (Node inner : format.all(group, list)) {
        for (Node port :
            Iterables.concat(format.all(inner, "inputPorts"), format.all(inner, "outputPorts"))) {
          owners.put(List.of(port.id()), inner);
          owners.put(List.of(port.id(), inner.id()), inner);
        }
      }
    }
    for (String list : List.of("processors", "funnels", "inputPorts", "outputPorts")) {
      format.all(group, list).stream()
          .map(Node::unfolded)
          .forEach(it -> owners.put(List.of(it.id()), it));
    }
    return owners;
  }

  private Node owner(Map<List<String>, Node> owners, Node connection, String side) {
    String id = outline.format.end(connection, side);
    return owners.getOrDefault(
        List.of(id, outline.format.endGroup(connection, side)),
        owners.getOrDefault(List.of(id), Node.ABSENT));
  }

  private boolean terminates(Node processor, String relationship) {
    return outline.format.all(processor.within("config"), "autoTerminatedRelationships").stream()
            .anyMatch(it -> relationship.equals(it.text))
        || processor.all("relationships").stream()
            .anyMatch(
                it ->
                    it.text("name").equals(relationship)
                        && it.text("autoTerminate").equals("true"));
  }

  private static Problem stuck(String source, String relationship, Change cause) {
    String who = source.isEmpty() ? "a funnel" : '"' + source + '"';
    String message =
        relationship.isEmpty()
            ? "without it, what leaves " + who + " has nowhere to go; connect that elsewhere too"
            : "without it, the relationship "
                + relationship
                + " of "
                + who
                + " has no connection; auto-terminate it in the template, or leave that processor out too";
    return Problem.of(Kind.NOT_ALLOWABLE, cause.place(), message).from(cause.source().origin());
  }
}
