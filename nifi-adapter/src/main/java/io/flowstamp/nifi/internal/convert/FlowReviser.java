package io.flowstamp.nifi.internal.convert;

import com.google.common.base.Splitter;
import com.google.common.collect.Sets;
import io.flowstamp.internal.tree.Json;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.document.Flow;
import io.flowstamp.nifi.internal.document.Node;
import io.flowstamp.nifi.internal.document.Revision;
import io.flowstamp.nifi.internal.document.Snapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Writes an edited definition back into the file that it was read from. For an XML template that is
 * the way back of {@link Transcriber}, along the same table of fields.
 */
public final class FlowReviser {
  private static final String TOP = "flowContents";
  private static final Map<String, String> FLAGS =
      Map.of("autoTerminatedRelationships", "autoTerminate", "retriedRelationships", "retry");

  private final Revision revision;
  private final Map<Node, Map<String, Object>> additions = new HashMap<>();

  /** An element of the file, or one that is yet to be written, with the children that it gains. */
  private record Target(Node node, Map<String, Object> added) {}

  private FlowReviser(Revision revision) {
    this.revision = revision;
  }

  /**
   * The content of a flow's file with what differs between two of its definitions changed. What the
   * format has no place for is passed over.
   */
  public static byte[] revise(Flow flow, Tree before, Tree after) {
    Revision revision = Revision.of(flow);
    Snapshot snapshot = revision.snapshot();
    if (flow.isXml()) {
      FlowReviser xml = new FlowReviser(revision);
      for (XmlField field : XmlField.BY_TYPE.get("PROCESS_GROUP")) {
        // The top of a template is no group, and only holds components.
        if (XmlField.BY_TYPE.containsKey(field.form())) {
          xml.components(
              xml.target(snapshot.top()), field.name(), field, before.get(TOP), after.get(TOP));
        }
      }
      xml.additions.forEach((node, added) -> revision.append(node, Tree.of(added)));
    } else if (snapshot.holder().isAbsent()) {
      revision.rewrite(snapshot.top(), after.get(TOP));
    } else {
      revision.rewrite(
          snapshot.holder(),
          after.with(TOP, Tree.ABSENT).with(snapshot.top().name(), after.get(TOP)));
    }
    return revision.fileBytes();
  }

  private Target target(Node node) {
    return new Target(node, additions.computeIfAbsent(node, it -> new LinkedHashMap<>()));
  }

  private void component(Target target, String type, Tree before, Tree after) {
    for (XmlField field : XmlField.BY_TYPE.get(type)) {
      Tree was = before.at(field.name().replace('/', '.'), 0);
      Tree is = after.at(field.name().replace('/', '.'), 0);
      if (field.inTemplate().equals("-") || Json.write(was).equals(Json.write(is))) {
        continue;
      }
      String path = pathOf(field, type);
      int slash = path.lastIndexOf('/');
      Target parent = slash < 0 ? target : below(target, path.substring(0, slash));
      String name = path.substring(slash + 1);
      if (field.form().equals("MAP")) {
        entries(parent, was, is);
      } else if (FLAGS.containsKey(field.name())) {
        parent.node().all(name).forEach(revision::remove);
      } else if (field.form().equals("LIST") || field.form().equals("BEND")) {
        parent.node().all(name).forEach(revision::remove);
        is.items().stream()
            .filter(it -> it.isContainer() || !it.text().isEmpty())
            .forEach(it -> add(parent, name, it));
      } else if (XmlField.BY_TYPE.containsKey(field.form())) {
        components(parent, name, field, before, after);
      } else {
        boolean stopped = field.form().equals("STATE") && !is.text().equals("DISABLED");
        set(parent, name, stopped ? Tree.of("STOPPED") : is);
      }
    }
    relationships(target, before, after);
  }

  /** Only a processor keeps its settings in a {@code config} of their own. */
  private static String pathOf(XmlField field, String type) {
    return Splitter.on('|')
        .splitToStream(field.inTemplate())
        .filter(path -> type.equals("PROCESSOR") || !path.startsWith("config/"))
        .findFirst()
        .orElseThrow();
  }

  @SuppressWarnings("unchecked") // Only this method puts a map there.
  private Target below(Target from, String path) {
    Target at = from;
    for (String step : Splitter.on('/').split(path)) {
      Node child = at.node().get(step);
      at =
          child.isAbsent()
              ? new Target(
                  child,
                  (Map<String, Object>)
                      at.added().computeIfAbsent(step, it -> new LinkedHashMap<>()))
              : target(child);
    }
    return at;
  }

  private void set(Target parent, String name, Tree value) {
    Node node = parent.node().get(name);
    if (!node.isAbsent()) {
      revision.fill(new Node.Entry(name, node, node), value.isNothing() ? null : value.text());
    } else if (!value.isNothing()) {
      parent.added().put(name, value);
    }
  }

  @SuppressWarnings("unchecked") // Only this method puts a list there.
  private static void add(Target parent, String name, Object item) {
    ((List<Object>) parent.added().computeIfAbsent(name, it -> new ArrayList<>())).add(item);
  }

  private void entries(Target map, Tree before, Tree after) {
    Map<String, Tree> rest = after.fields();
    for (Node.Entry entry : map.node().entries()) {
      Tree value = rest.remove(entry.key());
      if (value == null) {
        revision.remove(entry.holder());
      } else if (!Json.write(value).equals(Json.write(before.get(entry.key())))) {
        revision.fill(entry, value.isNothing() ? null : value.text());
      }
    }
    rest.forEach(
        (key, value) ->
            add(
                map,
                "entry",
                Tree.of(Map.of("key", key))
                    .with("value", value.isNothing() ? Tree.ABSENT : value)));
  }

  private void components(Target parent, String name, XmlField field, Tree before, Tree after) {
    Map<String, Tree> was = byIdentifier(before.get(field.name()));
    Map<String, Tree> is = byIdentifier(after.get(field.name()));
    for (Node node : parent.node().all(name)) {
      Tree old = was.get(node.id().strip());
      Tree now = is.remove(node.id().strip());
      if (old != null && now == null) {
        revision.remove(node);
      } else if (old != null && now != null) {
        component(target(node), field.form(), old, now);
      }
    }
    for (Tree added : is.values()) {
      Target fresh = new Target(parent.node().get(""), new LinkedHashMap<>());
      component(fresh, field.form(), Tree.ABSENT, added);
      set(fresh, "parentGroupId", after.get("identifier"));
      add(parent, name, fresh.added());
    }
  }

  private static Map<String, Tree> byIdentifier(Tree list) {
    Map<String, Tree> items = new LinkedHashMap<>();
    list.items().forEach(item -> items.put(item.get("identifier").text(), item));
    return items;
  }

  /** A template has no list of what ends or is retried, but a flag on each relationship. */
  private void relationships(Target processor, Tree before, Tree after) {
    Map<String, Target> relationships = new LinkedHashMap<>();
    processor
        .node()
        .all("relationships")
        .forEach(it -> relationships.put(it.text("name"), target(it)));
    for (String list : FLAGS.keySet().stream().sorted().toList()) {
      Set<String> now = names(after.get(list));
      if (now.equals(names(before.get(list)))) {
        continue;
      }
      for (String name : Sets.union(now, names(before.get(list)))) {
        Target relationship =
            relationships.computeIfAbsent(
                name,
                it -> {
                  Target fresh =
                      new Target(
                          processor.node().get(""), new LinkedHashMap<>(Map.of("name", name)));
                  add(processor, "relationships", fresh.added());
                  return fresh;
                });
        set(relationship, String.valueOf(FLAGS.get(list)), Tree.of(now.contains(name)));
      }
    }
  }

  private static Set<String> names(Tree list) {
    return new LinkedHashSet<>(list.items().stream().map(Tree::text).toList());
  }
}
