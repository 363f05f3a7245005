package io.flowstamp.nifi.document;

import io.flowstamp.flow.Component;
import io.flowstamp.flow.Component.Role;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Property;
import io.flowstamp.flow.Setting;
import io.flowstamp.nifi.document.Syntax.Entry;
import io.flowstamp.nifi.document.Syntax.Slot;
import io.flowstamp.problem.FlowstampException;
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
  /** Where a property's value goes, and the edit for the value that it had at first. */
  private record Prepared(Slot slot, @Nullable String value, Edit edit) {}

  private final Flow flow;
  private final Outline outline;
  private final Syntax syntax;
  // Made from the first resolution, as later ones mostly change the same properties. Never altered.
  private volatile @Nullable IdentityHashMap<Property, Prepared> usual;

  Splicer(Flow flow, Outline outline) {
    this.flow = flow;
    this.outline = outline;
    this.syntax = outline.syntax;
  }

  private IdentityHashMap<Property, Prepared> prepare(Resolution typical) {
    IdentityHashMap<Property, Prepared> prepared =
        new IdentityHashMap<>(typical.outcomes().size() * 2);
    for (Change change : typical.outcomes()) {
      Entry entry = change.setting() == null ? entry(change) : null;
      if (entry != null) {
        Slot slot = syntax.slot(entry);
        Prepared ready;
        try {
          ready = new Prepared(slot, change.after(), syntax.fill(slot, change.after()));
        } catch (FlowstampException unwritable) {
          // Reported for each feed that does get this value.
          ready = new Prepared(slot, null, slot.unset());
        }
        prepared.put(change.property(), ready);
      }
    }
    usual = prepared.isEmpty() ? null : prepared;
    return prepared;
  }

  /**
   * The flow with the changes of a resolution.
   *
   * @param owner names the parameter contexts that become the feed's own; empty without a feed
   */
  public Document splice(Resolution resolution, String owner) {
    IdentityHashMap<Property, Prepared> prepared = usual;
    prepared = prepared == null ? prepare(resolution) : prepared;
    List<Change> changes = resolution.changes();
    Edits edits = new Edits(syntax, changes.size());
    List<Problem> problems = new ArrayList<>(0);
    boolean contexts = false;
    for (int i = 0; i < changes.size(); i++) {
      Change change = changes.get(i);
      contexts |= !change.deferred().isEmpty() || change.component().role() == Role.PARAMETERS;
      try {
        write(change, prepared.get(change.property()), edits);
      } catch (FlowstampException e) {
        e.problems().forEach(problem -> problems.add(problem.within(change.place())));
      }
    }
    if (contexts && syntax instanceof JsonSyntax json) {
      new FeedContexts(outline, json, edits, problems).write(changes, owner, flow.name());
    }
    return new Document(flow, syntax.bytes(), edits.finish(), problems);
  }

  @SuppressWarnings({
    "ReferenceEquality",
    "StringEquality"
  }) // A settled value is the very same string.
  private void write(Change change, @Nullable Prepared ready, Edits edits) {
    String value = change.after();
    if (ready != null) {
      edits.add(value == ready.value() ? ready.edit() : syntax.fill(ready.slot(), value));
      return;
    }
    Setting setting = change.setting();
    Entry entry = setting == null ? entry(change) : null;
    if (entry != null) {
      edits.add(syntax.fill(syntax.slot(entry), value));
    } else if (value != null && setting != null) {
      set(change.component(), setting, value, edits);
    } else if (value != null) {
      add(node(change.component()).within("config"), change.property().descriptor(), value, edits);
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

  private void add(Node config, Descriptor property, String value, Edits edits) {
    String key = property.name();
    edits.append(config, "properties", syntax.entry(key, value));
    // NiFi learns only from a descriptor that a dynamic property is a secret, or that an id is a
    // service's.
    boolean needsDescriptor =
        property.serviceReference() || (property.dynamic() && property.sensitive());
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
    for (Entry entry : entries) {
      if (entry.key().equals(change.key())) {
        return entry;
      }
    }
    return null;
  }

  private Node node(Component component) {
    return Objects.requireNonNull(
        outline.nodes.get(component), "the resolution is of another flow");
  }
}
