package io.flowstamp.nifi.internal.definition;

import com.google.common.collect.ImmutableList;
import com.google.common.graph.Traverser;
import io.flowstamp.flow.Component;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Property;
import io.flowstamp.flow.Setting;
import io.flowstamp.internal.names.ClassNames;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.problem.Location;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One part of a flow, equal only to itself: identifiers and names may recur.
 *
 * @param sort what it is
 * @param identifier as the file has it; for a parameter context its name
 * @param json all that the file says of it, with its layout and its children
 * @param location where it starts in the user's file
 * @param component the flow's own component, where the resolver has one for it
 * @param children what stands directly in a group or remote group, in the order of {@link Sort}
 */
public record Element(
    Sort sort,
    String identifier,
    Tree json,
    Location location,
    @Nullable Component component,
    List<Element> children) {

  /** The text of a field; empty if it has none. */
  public String text(String field) {
    return json.get(field).text();
  }

  /** Its name, or the text of a label. */
  public String name() {
    return text(sort == Sort.LABEL ? "label" : "name");
  }

  /** The class name of a processor, service or reporting task; else empty. */
  public String type() {
    return sort == Sort.INPUT_PORT || sort == Sort.OUTPUT_PORT ? "" : text("type");
  }

  /** Its id on the server, which only a download tells. */
  public String instanceId() {
    return text("instanceIdentifier");
  }

  /** The items of a setting that is a list, such as the relationships of a connection. */
  public List<String> items(Setting setting) {
    return json.get(setting.field()).items().stream().map(Tree::text).toList();
  }

  /**
   * Whether it is a processor or port that is not to run. A service is always saved as disabled.
   */
  public boolean isDisabled() {
    return sort != Sort.SERVICE && text(Setting.ENABLED.field()).equals("DISABLED");
  }

  /** Its children of one sort. */
  public List<Element> children(Sort wanted) {
    return children.stream().filter(child -> child.sort == wanted).toList();
  }

  /** This element and all within it, outer ones first. */
  public List<Element> tree() {
    return ImmutableList.copyOf(
        Traverser.forTree((Element it) -> it.children).depthFirstPreOrder(this));
  }

  /** The class name without its package, or else its sort. */
  public String kind() {
    return type().isEmpty() ? sort.toString() : ClassNames.simple(type());
  }

  /** The field that maps its properties, or those of a group its variables. */
  public String propertiesField() {
    return sort == Sort.GROUP ? "variables" : "properties";
  }

  /** The properties that have a value; of a group its variables, of a context its parameters. */
  public Map<String, String> properties() {
    Map<String, String> set = new LinkedHashMap<>();
    forEachProperty(
        (key, value) -> {
          if (!value.isNothing()) {
            set.put(key, value.text());
          }
        });
    return set;
  }

  /** The names of those {@link #properties}, and of the ones that it lists without a value. */
  public Set<String> keys() {
    Set<String> keys = new LinkedHashSet<>();
    forEachProperty((key, value) -> keys.add(key));
    return keys;
  }

  private void forEachProperty(BiConsumer<String, Tree> visitor) {
    json.get(propertiesField()).forEachField(visitor);
    json.get("parameters")
        .items()
        .forEach(p -> visitor.accept(p.get("name").text(), p.get("value")));
  }

  /** All that a context says of one parameter; absent if it has none of this name. */
  public Tree parameter(String name) {
    return json.get("parameters").items().stream()
        .filter(it -> it.get("name").text().equals(name))
        .findFirst()
        .orElse(Tree.ABSENT);
  }

  /** What the resolver knows of a property or parameter. */
  public Descriptor descriptor(String key) {
    return Optional.ofNullable(component)
        .flatMap(known -> known.property(key))
        .map(Property::descriptor)
        .orElseGet(() -> Descriptor.named(key));
  }

  @Override
  public boolean equals(Object other) {
    return this == other;
  }

  @Override
  public int hashCode() {
    return System.identityHashCode(this);
  }

  /** As messages name it, such as {@code PutFile "Archive"}. */
  @Override
  public String toString() {
    return text("name").isEmpty() ? kind() : kind() + " \"" + text("name") + "\"";
  }
}
