package io.flowstamp.nifi.internal.document;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The parameter contexts of a document, by name. */
final class ContextIndex {
  final Map<String, Node> nodes = new LinkedHashMap<>();

  private final Format format;

  // flow.xml refers to a context by its id.
  private final Map<String, String> namesById = new HashMap<>();
  private final Map<String, Set<String>> visible = new HashMap<>();

  private ContextIndex(Format format) {
    this.format = format;
  }

  static ContextIndex of(Snapshot snapshot) {
    ContextIndex contexts = new ContextIndex(snapshot.format());
    for (Node node : snapshot.holder().get("parameterContexts").children) {
      String name = node.element || node.name.isEmpty() ? node.text("name") : node.name;
      contexts.nodes.put(name, node);
      if (node.element) {
        contexts.namesById.put(node.id(), name);
      }
    }
    return contexts;
  }

  /** The name of the context that a group is bound to; empty if there is none. */
  String boundTo(Node group) {
    String reference = format.text(group, Format.CONTEXT);
    return namesById.getOrDefault(reference, reference);
  }

  /** Where a context names those that it inherits from. */
  List<Node> parents(String context) {
    return format.all(nodes.getOrDefault(context, Node.ABSENT), "inheritedParameterContexts");
  }

  /** A context and all that it inherits from. */
  List<String> lineage(String context) {
    List<String> names = new ArrayList<>(List.of(context));
    Set<String> seen = new HashSet<>(names);
    for (int i = 0; i < names.size(); i++) {
      for (Node parent : parents(names.get(i))) {
        String name = namesById.getOrDefault(parent.text, parent.text);
        if (name != null && seen.add(name)) {
          names.add(name);
        }
      }
    }
    return names;
  }

  /** The parameters that have a value for a group that is bound to a context. */
  Set<String> visibleIn(String context) {
    return visible.computeIfAbsent(context, this::gather);
  }

  private Set<String> gather(String context) {
    Set<String> names = new HashSet<>();
    for (String inherited : lineage(context)) {
      for (Node parameter : format.all(nodes.getOrDefault(inherited, Node.ABSENT), "parameters")) {
        // Exports omit the values of sensitive and provided parameters, which the server has.
        if (parameter.get("value").text != null || parameter.text("sensitive").equals("true")) {
          names.add(parameter.text("name"));
        }
      }
    }
    return Set.copyOf(names);
  }
}
