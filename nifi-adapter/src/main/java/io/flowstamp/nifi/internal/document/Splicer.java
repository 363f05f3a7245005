package io.flowstamp.nifi.internal.document;

import io.flowstamp.flow.Component;
import io.flowstamp.flow.Component.Role;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Property;
import io.flowstamp.flow.Setting;
import io.flowstamp.nifi.internal.document.Syntax.Entry;
import io.flowstamp.nifi.internal.document.Syntax.Slot;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.resolve.Change;
import io.flowstamp.resolve.Resolution;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes the resolutions of one plan into its flow. Thread-safe. */
public final class Splicer {
  /** Where a property's value goes, and the edit for the change that it had at first. */
  private record Prepared(Change first, Property property, Slot slot, Edit edit) {}

  /** Later resolutions mostly change the same properties as the first, in the same order. */
  private static final class Usual {
    Prepared[] inOrder = {};
    final IdentityHashMap<Property, Prepared> byProperty = new IdentityHashMap<>();

    @SuppressWarnings("ReferenceEquality") // Equal properties of two components lie in two places.
    @Nullable Prepared find(Change change, int position) {
      Prepared guess = position < inOrder.length ? inOrder[position] : null;
      return guess != null && guess.property() == change.property()
          ? guess
          : byProperty.get(change.property());
    }
  }

  private final Flow flow;
  private final Outline outline;
  private final Syntax syntax;
  private volatile @Nullable Usual usual;

  Splicer(Flow flow, Outline outline) {
    this.flow = flow;
    this.outline = outline;
    this.syntax = outline.syntax;
  }

  private Usual prepare(List<Change> changes) {
    Usual found = new Usual();
    found.inOrder = new Prepared[changes.size()];
    for (int i = 0; i < changes.size(); i++) {
      Prepared ready = prepare(changes.get(i));
      if (ready != null) {
        found.inOrder[i] = ready;
        found.byProperty.put(ready.property(), ready);
      }
    }
    return found;
  }

  private @Nullable Prepared prepare(Change change) {
    try {
      Entry entry = change.setting() == null ? entry(change) : null;
      Slot slot = entry == null ? null : syntax.slot(entry);
      return slot == null
          ? null
          : new Prepared(change, change.property(), slot, syntax.fill(slot, change.after()));
    } catch (FlowstampException reportedWhenWritten) {
      return null;
    }
  }

  /**
   * The flow with the changes of a resolution.
   *
   * @param owner names the parameter contexts that become the feed's own; empty without a feed
   */
  public Document splice(Resolution resolution, String owner) {
    List<Change> changes = resolution.changes();
    Usual known = usual;
    if (known == null) {
      known = prepare(changes);
      usual = resolution.failed() ? null : known;
    }
    Edits edits = new Edits(syntax, changes.size());
    List<Problem> problems = new ArrayList<>(0);
    boolean contexts = !outline.contexts.isEmpty();
    for (int i = 0; i < changes.size(); i++) {
      Change change = changes.get(i);
      Prepared ready = known.find(change, i);
      contexts |= !change.deferred().isEmpty();
      try {
        if (ready == null) {
          write(change, edits);
        } else {
          edits.add(
              change == ready.first() ? ready.edit() : syntax.fill(ready.slot(), change.after()));
        }
      } catch (FlowstampException e) {
        e.problems().forEach(problem -> problems.add(problem.within(change.place())));
      }
    }
    if (contexts && syntax instanceof JsonSyntax json) {
      new FeedContexts(outline, json, edits, problems).write(changes, owner, flow.name());
    }
    return new Document(flow, syntax.bytes(), edits.finish(), problems);
  }

  private void write(Change change, Edits edits) {
    String value = change.after();
    Setting setting = change.setting();
    Entry entry = setting == null ? entry(change) : null;
    if (entry != null) {
      edits.add(syntax.fill(syntax.slot(entry), value));
    } else if (value != null && setting != null) {
      set(change.component(), setting, value, edits);
    } else if (value != null) {
      add(node(change.component()).within("config"), change, value, edits);
    }
  }

  private void set(Component component, Setting setting, String value, Edits edits) {
    Node node = node(component);
    if (setting == Setting.ENABLED) {
      String enabled =
          syntax instanceof XmlSyntax && component.role().isProcessor() ? "STOPPED" : "ENABLED";
      edits.set(node, syntax.field(setting), value.equals("true") ? enabled : "DISABLED", false);
    } else {
      edits.set(
          node.within("config"), syntax.field(setting), value, setting == Setting.CONCURRENT_TASKS);
    }
  }

  private void add(Node config, Change change, String value, Edits edits) {
    Descriptor property = change.property().descriptor();
    String key = property.name();
    edits.append(config, "properties", syntax.entry(key, value));
    // NiFi learns only from a descriptor that a dynamic property is a secret, or that an id is a
    // service's.
    boolean needsDescriptor =
        property.serviceReference()
            || (property.dynamic()
                && property.sensitive()
                && (change.isSecret() || value.startsWith("#{")));
    if (needsDescriptor
        && syntax instanceof JsonSyntax
        && config.get("propertyDescriptors").get(key).isAbsent()) {
      List<String> descriptor =
          List.of(
              syntax.member("name", key, false),
              syntax.member("displayName", property.displayName(), false),
              syntax.member(
                  "identifiesControllerService", String.valueOf(property.serviceReference()), true),
              syntax.member("sensitive", String.valueOf(property.sensitive()), true));
      edits.append(config, "propertyDescriptors", syntax.container(key, descriptor));
    }
  }

  private @Nullable Entry entry(Change change) {
    Node node = node(change.component());
    Role role = change.component().role();
    List<Entry> entries =
        role == Role.PARAMETERS
            ? node.all("parameters").stream()
                .map(p -> new Entry(p.text("name"), p.get("value"), p))
                .toList()
            : syntax.entries(
                role == Role.VARIABLES
                    ? node.get("variables")
                    : node.within("config").get("properties"));
    Entry found = null;
    for (Entry entry : entries) {
      if (entry.key().equals(change.key())) {
        if (found != null) {
          throw new FlowstampException(
              Kind.MALFORMED_INPUT, "", "the flow gives it twice; remove one");
        }
        found = entry;
      }
    }
    return found;
  }

  private Node node(Component component) {
    return Objects.requireNonNull(
        outline.nodes.get(component), "the resolution is of another flow");
  }
}
