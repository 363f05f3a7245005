package io.flowstamp.nifi.internal.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import io.flowstamp.flow.Component.Role;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Property;
import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.nifi.internal.document.Node.Entry;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.resolve.Change;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the placeholders of a flow that are in no property and no setting. Whatever is not known to
 * be inert counts. A place that only repeats a name gets what becomes of that name.
 */
final class Texts {
  /** Each label gets its {@code @} when it is described. */
  private static final String KEY = Change.RENAMED_KEY.substring(1);

  /** What a component's properties are read from. */
  private static final Set<String> OWN =
      Format.words(
          "properties property variables variable descriptors propertyDescriptors parameters parameter");

  /** What may repeat the key of a dynamic property. */
  private static final Set<String> ECHOES =
      ImmutableSet.<String>builder()
          .addAll(Format.ECHOES)
          .addAll(Lists.transform(Format.ECHOES, Format.FLOW_XML::name))
          .add("source", "destination")
          .build();

  private static final Map<String, List<String>> CHOICES =
      Map.of(
          "backoffMechanism", List.of("PENALIZE_FLOWFILE", "YIELD_PROCESSOR"),
          "loadBalanceCompression",
              List.of(
                  "DO_NOT_COMPRESS", "COMPRESS_ATTRIBUTES_ONLY", "COMPRESS_ATTRIBUTES_AND_CONTENT"),
          "transportProtocol", List.of("RAW", "HTTP"),
          "scheduledState", List.of("ENABLED", "DISABLED", "RUNNING", "STOPPED"));

  private final Format format;
  private final IdentityHashMap<Property, SteeringText> all = new IdentityHashMap<>();
  private final Set<Node> claimed = new HashSet<>();
  private final Map<String, SteeringText> bySpelling = new HashMap<>();
  private final Map<List<String>, @Nullable SteeringText> names = new HashMap<>();
  private final Map<String, SteeringText> contexts = new HashMap<>();

  Texts(Format format) {
    this.format = format;
  }

  /** The places of one of a component's texts; null for any other property. */
  @Nullable SteeringText of(Property property) {
    return all.isEmpty() ? null : all.get(property);
  }

  /** Keeps a node from the texts of whatever is around it. */
  void claim(Node node) {
    if (node.isOpen()) {
      claimed.add(node);
    }
  }

  /** Forgets a node that was only unfolded, so that its memory can be had back. */
  void release(Node node) {
    claimed.remove(node);
  }

  private static int count(String text) {
    return Splitter.on("${").splitToList(text).size() - 1;
  }

  private static int count(Node node) {
    return node.children.stream()
        .mapToInt(it -> count(Strings.nullToEmpty(it.text)) + count(it))
        .sum();
  }

  /** The texts of one component. */
  final class Finder {
    final List<Property> found = new ArrayList<>(0);
    private final Map<String, Integer> labels = new HashMap<>();

    /** Finds the name that connections to a component repeat, and returns it if it is a text. */
    @Nullable SteeringText name(Node component, String group) {
      Node name = component.get("name");
      if (claimed.contains(name)) {
        return null;
      }
      SteeringText text = name.isOpen() ? value(name, "name") : null;
      if (text != null || !names.isEmpty()) {
        names.put(List.of(group, component.id()), text);
      }
      return text;
    }

    void ends(Node connection, String group) {
      for (String side : names.isEmpty() ? List.<String>of() : List.of("source", "destination")) {
        String id = format.end(connection, side);
        SteeringText own = names.get(List.of(group, id));
        repeat(
            names.getOrDefault(List.of(format.endGroup(connection, side), id), own),
            connection.get(side).get("name"));
      }
    }

    /** Finds the name of a context, which is its key too. */
    void context(String name, Node context, Set<String> namesakes) {
      Node member = context.get("name");
      String spelt = member.isOpen() ? context.text("name") : name;
      if (spelt.contains("${")) {
        SteeringText text = add("name", spelt, context.line, "name");
        text.namesakes = namesakes;
        repeat(text, member);
        if (!context.element && !context.name.isEmpty()) {
          text.keys.add(context);
        }
        contexts.put(name, text);
      }
    }

    /** Notes a node that may name a context of the flow. */
    void reference(Node node) {
      repeat(contexts.get(node.text), node);
    }

    /** Finds the keys of properties, variables or parameters, with their descriptors. */
    void keys(Node component, Role role) {
      List<Entry> entries = format.entries(component, role);
      Set<String> namesakes = null;
      ListMultimap<String, Entry> descriptors = null;
      for (Entry entry : entries) {
        if (entry.key().contains("${")) {
          if (namesakes == null || descriptors == null) {
            namesakes = ImmutableSet.copyOf(Lists.transform(entries, Entry::key));
            descriptors = Multimaps.index(format.descriptors(component), Entry::key);
          }
          SteeringText text = add(KEY + entry.key(), entry.key(), entry.holder().line, "");
          text.namesakes = namesakes;
          text.keyOf(entry);
          descriptors.get(entry.key()).forEach(told -> describedBy(text, told));
        }
        if (role == Role.PARAMETERS) {
          claim(entry.keyNode());
          claim(entry.value());
          walk(entry.holder(), entry.key());
        }
      }
    }

    private void describedBy(SteeringText key, Entry told) {
      key.keyOf(told);
      for (Node child : told.value().unfolded().children) {
        if (told.key().equals(child.text)) {
          key.values.add(child);
        }
      }
    }

    /** Finds all that is left below a node. */
    void walk(Node node, String path) {
      for (Node child : node.children) {
        boolean own = path.isEmpty() && OWN.contains(child.name);
        if (!child.isOpen()
            || own
            || claimed.contains(child)
            || Format.INERT.contains(child.name)) {
          continue;
        }
        boolean wrapper =
            child.name.isEmpty() || child.name.equals("config") || child.name.equals("contents");
        String at = wrapper ? path : path.isEmpty() ? child.name : path + "." + child.name;
        if (child.name.contains("${")) {
          add(KEY + at, child.name, child.line, "").keys.add(child);
        }
        if (child.text != null && child.text.contains("${")) {
          scalar(child, at, child.text);
        }
        walk(child.unfolded(), at);
      }
    }

    private void scalar(Node node, String path, String text) {
      if (bySpelling.containsKey(text)
          && ECHOES.contains(Splitter.on('.').split(path).iterator().next())) {
        repeat(bySpelling.get(text), node);
      } else if (!path.equals("annotationData") || !embedded(node, text)) {
        value(node, path);
      }
    }

    private boolean embedded(Node holder, String text) {
      Syntax syntax;
      try {
        syntax = Syntax.parse("", text.getBytes(UTF_8), null, false);
      } catch (FlowstampException neitherXmlNorJson) {
        return false;
      }
      // One in an attribute or a key would be passed over.
      if (count(text) > count(syntax.root())) {
        return false;
      }
      rules(syntax.root(), "advanced", new SteeringText.Embedded(holder, syntax));
      return true;
    }

    private void rules(Node node, String path, SteeringText.Embedded within) {
      for (Node child : node.children) {
        if (child.text != null && child.text.contains("${") && !Format.INERT.contains(child.name)) {
          boolean evaluated =
              within.syntax().root().name.equals("criteria")
                  && (child.name.equals("expression") || child.name.equals("value"));
          String what =
              child.name.equals("value") && evaluated ? node.text("attribute") : child.name;
          SteeringText text =
              add(
                  describe(path + " / " + what, false).withExpressions(evaluated),
                  child.text,
                  within.holder().line,
                  "");
          text.values.add(child);
          text.within = within;
        }
        rules(child, child.name.equals("rules") ? "rule " + child.text("name") : path, within);
      }
    }

    private SteeringText value(Node node, String path) {
      SteeringText text = add(path, String.valueOf(node.text), node.line, node.name);
      repeat(text, node);
      return text;
    }

    private SteeringText add(String label, String value, int line, String field) {
      boolean secret = Secrets.readsAsSecret(field);
      Map<String, String> choices = Maps.toMap(CHOICES.getOrDefault(field, List.of()), it -> it);
      SteeringText text =
          add(
              describe(label, secret).withExpressions(false).constrained(false, null, choices),
              value,
              line,
              field);
      if (field.isEmpty() || field.equals("name")) {
        bySpelling.putIfAbsent(value, text);
      }
      return text;
    }

    private Descriptor describe(String label, boolean secret) {
      int count = labels.merge(label, 1, Integer::sum);
      return Descriptor.named("@" + label + (count == 1 ? "" : " (" + count + ")"))
          .withSensitive(secret);
    }

    private SteeringText add(Descriptor descriptor, String value, int line, String field) {
      Property property = new Property(descriptor, value, line);
      SteeringText text = new SteeringText(field);
      found.add(property);
      all.put(property, text);
      return text;
    }

    private void repeat(@Nullable SteeringText text, Node node) {
      if (text != null && node.text != null) {
        text.values.add(node);
        claimed.add(node);
      }
    }
  }
}
