package io.flowstamp.nifi.internal.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Sets;
import io.flowstamp.flow.Component.Role;
import io.flowstamp.flow.Group;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.resolve.Change;
import io.flowstamp.resolve.Deferred;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;

/**
 * Gives a feed parameter contexts of its own. Contexts are global by name, and an upload keeps the
 * values of one that exists, so any context with a value of the feed's must carry the feed's name.
 */
final class FeedContexts {
  private final Outline outline;
  private final Edits edits;
  private final List<Problem> problems;
  private final Map<String, String> renamed = new HashMap<>();

  /** What became of the names that hold a placeholder. */
  private final Map<String, String> spelt = new HashMap<>();

  private final Set<String> taken = new HashSet<>();

  FeedContexts(Outline outline, Edits edits, List<Problem> problems) {
    this.outline = outline;
    this.edits = edits;
    this.problems = problems;
  }

  void write(List<Change> changes, String owner, Flow flow) {
    Set<String> specific = new HashSet<>();
    Set<String> named = new HashSet<>();
    Set<String> kept = new HashSet<>();
    Set<Group> deferring = Collections.newSetFromMap(new IdentityHashMap<>(1));
    Map<String, Map<String, Deferred>> parameters = new HashMap<>();
    boolean mayOwn = !owner.isEmpty() && !outline.contexts.nodes.isEmpty();
    for (Change change : changes) {
      if (mayOwn && change.component().role() == Role.PARAMETERS && change.isFeedSpecific()) {
        (change.key().equals("@name") ? named : specific).add(change.component().name());
        if (change.key().equals("@name") && Feed.namesOwnContext(change.component().name())) {
          kept.add(change.component().name());
        }
      }
      for (Deferred deferred : change.deferred()) {
        if (deferred.parameter() && accepts(change, deferred, parameters)) {
          deferring.add(change.component().group());
        }
      }
    }
    if (specific.isEmpty() && named.isEmpty() && deferring.isEmpty()) {
      return;
    }
    for (Change change : changes) {
      boolean ofContext =
          change.component().role() == Role.PARAMETERS && change.key().equals("@name");
      if (ofContext
          || (change.component().role() == Role.GROUP
              && change.key().matches("@(name|parameterContextName)"))) {
        spelt.put(
            ofContext ? change.component().name() : change.property().value(), change.after());
      }
    }
    taken.addAll(spelt.values());
    taken.addAll(outline.contexts.nodes.keySet());
    outline.groups.forEach(group -> taken.add(original(group)));
    rename(specific, named, kept, owner);
    String name = owner.isEmpty() ? resolved(flow.name()) : owner;
    Map<String, String> added = new LinkedHashMap<>();
    for (Group group : outline.groups) {
      String original = original(group);
      String bound = renamed.get(original);
      if (deferring.contains(group)) {
        String suffix =
            added.isEmpty()
                ? ""
                : " (" + (original.isEmpty() ? "no context" : resolved(original)) + ")";
        bound = added.computeIfAbsent(original, o -> unique(name + suffix));
      }
      if (bound != null) {
        edits.set(outline.node(group), Format.CONTEXT, Tree.of(bound));
      }
    }
    added.forEach(
        (original, context) -> {
          add(context, original, parameters.getOrDefault(original, Map.of()));
          if (!original.isEmpty() && !outline.contexts.nodes.containsKey(original)) {
            // An upload fails on an inherited context that only the server has.
            add(resolved(original), "", Map.of());
          }
        });
  }

  @SuppressWarnings("ReferenceEquality") // Linking a record's equals would slow each start.
  private boolean accepts(
      Change change, Deferred deferred, Map<String, Map<String, Deferred>> parameters) {
    if (outline.snapshot.holder().isAbsent() || change.component().group() == Group.NONE) {
      problems.add(
          Problem.of(
              Kind.DEFERRED_WITHOUT_VALUE,
              change.place(),
              "the deferred key "
                  + deferred
                  + " needs a parameter context, and the file has no place for one here;"
                  + " use a flow definition, or keep deferred keys as they are"));
      return false;
    }
    Deferred earlier =
        parameters
            .computeIfAbsent(original(change.component().group()), o -> new TreeMap<>())
            .put(deferred.name(), deferred);
    if (earlier != null && !earlier.equals(deferred)) {
      problems.add(
          Problem.of(
              Kind.NOT_ALLOWABLE,
              change.place(),
              "one parameter cannot serve both this property and another that defers "
                  + deferred
                  + ": they differ in sensitivity or in Expression Language; give one a key of its own"));
    }
    return true;
  }

  private void rename(Set<String> specific, Set<String> named, Set<String> kept, String owner) {
    for (String context : Sets.difference(outline.contexts.nodes.keySet(), kept)) {
      // One that inherits from a context with the feed's name is the feed's too.
      List<String> lineage = outline.contexts.lineage(context);
      if (!Collections.disjoint(lineage, specific)
          || !Collections.disjoint(lineage.subList(1, lineage.size()), named)) {
        renamed.put(context, unique(owner + " - " + resolved(context)));
      }
    }
    outline.contexts.nodes.forEach(
        (context, node) -> {
          String name = renamed.get(context);
          if (name != null && !node.name.isEmpty()) {
            edits.rename(node, name);
          }
          if (name != null) {
            edits.set(node, "name", Tree.of(name));
          }
          for (Node inherited : node.all("inheritedParameterContexts")) {
            String parent = renamed.get(inherited.text);
            if (parent != null) {
              edits.replace(inherited, Tree.of(parent));
            }
          }
        });
  }

  private void add(String name, String original, Map<String, Deferred> parameters) {
    List<Tree> items = new ArrayList<>();
    for (Deferred key : parameters.values()) {
      Tree item = Tree.of(ImmutableMap.of("name", key.name(), "sensitive", key.sensitive()));
      items.add(key.value() == null ? item : item.with("value", Tree.of(key.value())));
    }
    List<String> inherited =
        original.isEmpty()
            ? List.of()
            : List.of(renamed.getOrDefault(original, resolved(original)));
    Tree context =
        Tree.of(ImmutableMap.of("name", name, "componentType", "PARAMETER_CONTEXT"))
            .with("inheritedParameterContexts", Tree.of(inherited))
            .with("parameters", Tree.of(items));
    Node all = outline.snapshot.holder().get("parameterContexts");
    if (all.array) {
      // flow.json lists its contexts, and NiFi loads them by id.
      Tree id = Tree.of(UUID.nameUUIDFromBytes(name.getBytes(UTF_8)));
      edits.append(
          outline.snapshot.holder(),
          "parameterContexts",
          context.with("identifier", id).with("instanceIdentifier", id));
    } else {
      edits.put(outline.snapshot.holder(), "parameterContexts", name, context);
    }
  }

  private String resolved(String name) {
    return spelt.getOrDefault(name, name);
  }

  private String unique(String wanted) {
    String name = wanted;
    for (int n = 2; !taken.add(name); n++) {
      name = wanted + " " + n;
    }
    return name;
  }

  private static String original(Group group) {
    return Objects.requireNonNullElse(group.parameterContext(), "");
  }
}
