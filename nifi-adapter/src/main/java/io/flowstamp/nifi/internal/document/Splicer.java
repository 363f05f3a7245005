package io.flowstamp.nifi.internal.document;

import com.google.common.collect.ImmutableMap;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Setting;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.document.Node.Entry;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Problem;
import io.flowstamp.resolve.Change;
import io.flowstamp.resolve.Resolution;
import java.util.ArrayList;
import java.util.List;

/** Writes the resolutions of one plan into its flow. Thread-safe. */
public final class Splicer {
  private final Flow flow;
  private final Syntax syntax;
  private final Outline outline;

  Splicer(Flow flow, Syntax syntax, Outline outline) {
    this.flow = flow;
    this.syntax = syntax;
    this.outline = outline;
  }

  /**
   * The flow with the changes of a resolution.
   *
   * @param owner names the parameter contexts that become the feed's own; empty without a feed
   */
  public Document splice(Resolution resolution, String owner) {
    Edits edits = new Edits(syntax, resolution.changes().size());
    List<Problem> problems = new ArrayList<>(0);
    for (Change change : resolution.changes()) {
      try {
        write(outline, change, edits);
      } catch (FlowstampException e) {
        e.problems().forEach(problem -> problems.add(problem.within(change.place())));
      }
    }
    if (syntax instanceof JsonSyntax) {
      // A text that stays the same may still defer a key, or be the feed's own.
      new FeedContexts(outline, edits, problems).write(resolution.outcomes(), owner, flow);
    }
    return new Document(flow, syntax.bytes(), edits.finish(), problems);
  }

  static void write(Outline outline, Change change, Editor editor) {
    String value = change.after();
    Setting setting = change.setting();
    Entry entry = setting == null ? outline.entry(change.component(), change.property()) : null;
    if (entry != null) {
      editor.fill(entry, value);
    } else if (value != null) {
      Node node = outline.node(change.component());
      if (setting == null) {
        add(node.within("config"), change, value, editor);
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

  private static void add(Node config, Change change, String value, Editor editor) {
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
