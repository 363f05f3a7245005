package io.flowstamp.nifi.internal.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flowstamp.flow.Component.Role;
import io.flowstamp.flow.Group;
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
  private final JsonSyntax json;
  private final Edits edits;
  private final List<Problem> problems;
  private final Map<String, String> renamed = new HashMap<>();
  private final Set<String> taken = new HashSet<>();

  FeedContexts(Outline outline, JsonSyntax json, Edits edits, List<Problem> problems) {
    this.outline = outline;
    this.json = json;
    this.edits = edits;
    this.problems = problems;
  }

  void write(List<Change> changes, String owner, String flowName) {
    Set<String> specific = new HashSet<>();
    Set<Group> deferring = Collections.newSetFromMap(new IdentityHashMap<>());
    Map<String, Map<String, Deferred>> parameters = new HashMap<>();
    for (Change change : changes) {
      if (change.component().role() == Role.PARAMETERS
          && change.isFeedSpecific()
          && !owner.isEmpty()) {
        specific.add(change.component().name());
      }
      for (Deferred deferred : change.deferred()) {
        if (deferred.parameter() && accepts(change, deferred, parameters)) {
          deferring.add(change.component().group());
        }
      }
    }
    if (specific.isEmpty() && deferring.isEmpty()) {
      return;
    }
    taken.addAll(outline.contexts.keySet());
    outline.groups.forEach(group -> taken.add(original(group)));
    rename(specific, owner);
    String name = owner.isEmpty() ? flowName : owner;
    Map<String, String> added = new LinkedHashMap<>();
    for (Group group : outline.groups) {
      String original = original(group);
      String bound = renamed.get(original);
      if (deferring.contains(group)) {
        bound =
            added.computeIfAbsent(
                original,
                o ->
                    unique(
                        added.isEmpty()
                            ? name
                            : name + " (" + (o.isEmpty() ? "no context" : o) + ")"));
      }
      if (bound != null) {
        edits.set(
            Objects.requireNonNull(outline.groupNodes.get(group)),
            "parameterContextName",
            bound,
            false);
      }
    }
    added.forEach(
        (original, context) -> {
          add(context, original, parameters.getOrDefault(original, Map.of()));
          if (!original.isEmpty() && !outline.contexts.containsKey(original)) {
            // An upload fails on an inherited context that the file lacks, even if the server has
            // it.
            add(original, "", Map.of());
          }
        });
  }

  private boolean accepts(
      Change change, Deferred deferred, Map<String, Map<String, Deferred>> parameters) {
    if (outline.snapshot.isAbsent()
        || !outline.groupNodes.containsKey(change.component().group())) {
      problems.add(
          Problem.of(
              Kind.DEFERRED_WITHOUT_VALUE,
              change.place(),
              "the deferred key "
                  + deferred
                  + " needs a parameter context, and the file has no place for one here;"
                  + " use a flow definition, or pass --runtime keep"));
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

  private void rename(Set<String> specific, String owner) {
    for (String context : outline.contexts.keySet()) {
      if (!Collections.disjoint(outline.lineage(context), specific)) {
        renamed.put(context, unique(owner + " - " + context));
      }
    }
    outline.contexts.forEach(
        (context, node) -> {
          String name = renamed.get(context);
          if (name != null && !node.name.isEmpty()) {
            edits.add(json.edit(node.keyStart, node.start, json.member(name, "", true)));
          }
          if (name != null) {
            edits.set(node, "name", name, false);
          }
          for (Node inherited : node.all("inheritedParameterContexts")) {
            String parent = renamed.get(inherited.text);
            if (parent != null) {
              edits.replace(inherited, parent);
            }
          }
        });
  }

  private void add(String name, String original, Map<String, Deferred> parameters) {
    List<String> items = new ArrayList<>();
    for (Deferred deferred : parameters.values()) {
      List<String> members = new ArrayList<>();
      members.add(json.member("name", deferred.name(), false));
      members.add(json.member("sensitive", String.valueOf(deferred.sensitive()), true));
      if (deferred.value() != null) {
        members.add(json.member("value", deferred.value(), false));
      }
      items.add(JsonSyntax.object(members));
    }
    String inherited =
        original.isEmpty() ? "" : json.quote(renamed.getOrDefault(original, original)) + " ";
    List<String> members =
        new ArrayList<>(
            List.of(
                json.member("name", name, false),
                json.member("componentType", "PARAMETER_CONTEXT", false),
                json.member("inheritedParameterContexts", "[ " + inherited + "]", true),
                json.member("parameters", "[ " + String.join(", ", items) + " ]", true)));
    if (outline.snapshot.get("parameterContexts").array) {
      // flow.json lists its contexts, and NiFi loads them by id.
      String id = UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).toString();
      members.addAll(
          List.of(
              json.member("identifier", id, false), json.member("instanceIdentifier", id, false)));
      edits.append(outline.snapshot, "parameterContexts", JsonSyntax.object(members));
    } else {
      edits.append(outline.snapshot, "parameterContexts", json.container(name, members));
    }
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
