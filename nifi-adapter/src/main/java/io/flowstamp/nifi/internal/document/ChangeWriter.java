package io.flowstamp.nifi.internal.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import io.flowstamp.flow.Component;
import io.flowstamp.flow.Component.Role;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Setting;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.document.Node.Entry;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.resolve.Change;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Turns the changes of one resolution into edits. */
final class ChangeWriter {
  final List<Problem> problems = new ArrayList<>(0);

  private final Outline outline;
  private final Format format;
  private final Editor editor;
  private final TextWriter texts;
  private final List<Change> reshaping = new ArrayList<>(0);
  private final Set<String> outside = new HashSet<>();

  // Changes come component by component.
  private @Nullable Component current;
  private Node node = Node.ABSENT;
  private ListMultimap<String, Entry> entries = ImmutableListMultimap.of();

  ChangeWriter(Outline outline, Editor editor) {
    this.outline = outline;
    this.format = outline.format;
    this.editor = editor;
    this.texts = new TextWriter(editor);
  }

  /** Whether a change may need more than a new text in the old one's place. */
  private static boolean needsCare(Change change) {
    return change.isSensitive() || change.outsideService();
  }

  /**
   * Writes a change, and returns the value that it replaced if that was all there was to do.
   *
   * @param known what this returned for an earlier change of the same property
   */
  @Nullable Node write(Change change, @Nullable Node known) {
    try {
      String text = change.after();
      if (known == null || text == null || needsCare(change)) {
        return locateAndWrite(change);
      }
      editor.replace(known, Tree.scalar(Tree.Shape.TEXT, text, 0));
      return known;
    } catch (FlowstampException e) {
      e.problems()
          .forEach(it -> problems.add(it.from(change.source().origin()).within(change.place())));
      return null;
    }
  }

  /** Writes what had to wait for all changes. */
  void finish(List<Change> outcomes, Identifiers identifiers) {
    try {
      texts.finish();
    } catch (FlowstampException e) {
      problems.addAll(e.problems());
    }
    if (!reshaping.isEmpty()) {
      problems.addAll(new Reshaping(outline, editor, outcomes, identifiers).apply(reshaping));
    }
  }

  @SuppressWarnings("ReferenceEquality") // Equal components lie in two places.
  private @Nullable Node locateAndWrite(Change change) {
    String value = change.after();
    SteeringText text = outline.texts.of(change.property());
    if (text != null) {
      texts.write(text, change);
      return null;
    } else if (change.component() != current) {
      current = change.component();
      node = outline.node(current).unfolded();
      entries = Multimaps.index(format.entries(node, current.role()), Entry::key);
    }
    Setting setting = change.setting();
    if (setting != null) {
      set(change, setting, Strings.nullToEmpty(value));
      return null;
    }
    List<Entry> found = entries.get(change.key());

    value = change.outsideService() ? outsideService(Strings.nullToEmpty(value)) : value;
    if (found.isEmpty()) {
      add(change, value);
    } else if (change.isEffective()) {
      editor.fill(found.get(0), value);
    }
    if (change.component().role().hasType() && value != null) {
      describe(change, value, found.isEmpty());
    }
    boolean plain =
        !found.isEmpty()
            && !found.get(0).value().isAbsent()
            && !needsCare(change)
            && change.isEffective();
    return plain ? found.get(0).value() : null;
  }

  private void set(Change change, Setting setting, String value) {
    Role role = change.component().role();
    Node holder = Format.holder(node, setting);
    String field = format.field(setting, role);
    switch (setting) {
      case PRESENT, BYPASS, AUTO_TERMINATE, RETRY, RELATIONSHIPS, PRIORITIZERS ->
          reshaping.add(change);
      case ENABLED -> editor.set(holder, field, Tree.of(format.state(role, value.equals("true"))));
      case CONCURRENT_TASKS, BACK_PRESSURE_COUNT -> editor.set(holder, field, Syntax.raw(value));
      default -> editor.set(holder, field, Tree.of(value));
    }
    // Older releases read only this, which newer ones fill with the first address.
    Node single = node.get(format.name("targetUri"));
    if (setting == Setting.URL && !single.isAbsent()) {
      editor.replace(single, Tree.of(value.split(",", 2)[0].strip()));
    }
  }

  private void add(Change change, @Nullable String value) {
    texts.reserve(change);
    Tree named = Tree.of(Map.of("name", change.key()));
    Tree given = value == null ? Tree.ABSENT : Tree.of(value);
    if (change.component().role() == Role.PARAMETERS) {
      TextWriter.requireParameterName(change.key(), change.key());
      editor.append(
          node,
          format.name("parameters"),
          named.with("sensitive", Tree.of(change.isSensitive())).with("value", given));
    } else if (value != null && format == Format.FLOW_XML) {
      editor.append(node, "property", named.with("value", given));
    } else if (value != null) {
      editor.put(node.within("config"), "properties", change.key(), given);
    }
  }

  /** NiFi must be told that a dynamic property is a secret, or that an id is a service's. */
  private void describe(Change change, String value, boolean added) {
    Descriptor property = change.property().descriptor();
    boolean secret =
        property.dynamic() && change.isSensitive() && (change.isSecret() || value.startsWith("#{"));
    boolean service = property.serviceReference() && (added || change.outsideService());
    if (format != Format.DEFINITION) {
      if (secret && outline.target.allowsSensitiveDynamic(change.component().type())) {
        hide(change.key());
      }
    } else if (secret || service) {
      Node told = node.get("propertyDescriptors").get(change.key()).unfolded();
      String flag = secret ? "sensitive" : "identifiesControllerService";
      if (!told.container) {
        Tree descriptor =
            Tree.of(
                ImmutableMap.of(
                    "name",
                    change.key(),
                    "displayName",
                    property.displayName(),
                    "identifiesControllerService",
                    property.serviceReference(),
                    "sensitive",
                    change.isSensitive()));
        if (told.isAbsent()) {
          editor.put(node, "propertyDescriptors", change.key(), descriptor);
        } else {
          editor.replace(told, descriptor);
        }
      } else if (!told.text(flag).equals("true")) {
        editor.set(told, flag, Tree.of(true));
      }
    }
  }

  private void hide(String key) {
    if (format == Format.FLOW_XML) {
      throw new FlowstampException(
          Kind.SECRET_LEAK,
          "",
          "flow.xml hides a dynamic property only if NiFi itself encrypted its value; convert the flow to JSON");
    } else if (!PropertyReader.hidden(node).contains(key)) {
      editor.append(node.within("config"), "sensitiveDynamicPropertyNames", Tree.of(key));
    }
  }

  /** The id under which the flow now lists a service that NiFi is to find by its name. */
  private String outsideService(String name) {
    if (format != Format.DEFINITION || !outline.snapshot.top().name.equals("flowContents")) {
      throw new FlowstampException(
          Kind.NOT_ALLOWABLE,
          "",
          "no controller service in reach is named "
              + name
              + ", and only a flow definition in JSON can name one outside it; give the service's id");
    }
    String id = UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).toString();
    if (outside.add(id)) {
      editor.put(
          outline.snapshot.holder(),
          "externalControllerServices",
          id,
          Format.outsideService(id, name));
    }
    return id;
  }
}
