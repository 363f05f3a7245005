package io.flowstamp.nifi.internal.document;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import io.flowstamp.flow.Component;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Setting;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.document.Node.Entry;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.resolve.Change;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns the changes of one resolution into edits. */
final class ChangeWriter {
  private final Outline outline;
  private final Editor editor;

  // Changes come component by component.
  private @Nullable Component current;
  private ListMultimap<String, Entry> entries = ImmutableListMultimap.of();

  ChangeWriter(Outline outline, Editor editor) {
    this.outline = outline;
    this.editor = editor;
  }

  /** Where the changed property lies, if it is one and the flow has it. */
  @SuppressWarnings("ReferenceEquality") // Equal components lie in two places.
  @Nullable Entry entry(Change change) {
    if (change.component() != current) {
      current = change.component();
      entries = Multimaps.index(outline.entries(current), Entry::key);
    }
    List<Entry> found = change.setting() == null ? entries.get(change.key()) : List.of();
    if (found.size() > 1) {
      throw new FlowstampException(
          Kind.MALFORMED_INPUT, change.component().origin(), "the flow gives it twice; remove one");
    }
    return found.isEmpty() ? null : found.get(0);
  }

  void write(Change change) {
    String value = change.after();
    Setting setting = change.setting();
    Entry entry = entry(change);
    if (entry != null) {
      editor.fill(entry, value);
    } else if (value != null) {
      Node node = outline.node(change.component());
      if (setting == null) {
        add(node.within("config"), change, value);
      } else if (setting == Setting.ENABLED) {
        String field = Outline.field(node, setting);
        String enabled =
            field.equals("state") && change.component().role().isProcessor()
                ? "STOPPED"
                : "ENABLED";
        editor.set(node, field, Tree.of(value.equals("true") ? enabled : "DISABLED"));
      } else {
        editor.set(
            node.within("config"),
            Outline.field(node, setting),
            setting == Setting.CONCURRENT_TASKS ? Syntax.raw(value) : Tree.of(value));
      }
    }
  }

  private void add(Node config, Change change, String value) {
    Descriptor property = change.property().descriptor();
    String key = property.name();
    editor.put(config, "properties", key, Tree.of(value));
    // NiFi learns only from a descriptor that a dynamic property is a secret, or that an id is a
    // service's.
    boolean secret =
        property.dynamic() && property.sensitive() && (change.isSecret() || value.startsWith("#{"));
    if ((secret || property.serviceReference())
        && !config.element
        && config.get("propertyDescriptors").get(key).isAbsent()) {
      Tree named = Tree.of(ImmutableMap.of("name", key, "displayName", property.displayName()));
      editor.put(
          config,
          "propertyDescriptors",
          key,
          named
              .with("identifiesControllerService", Tree.of(property.serviceReference()))
              .with("sensitive", Tree.of(property.sensitive())));
    }
  }
}
