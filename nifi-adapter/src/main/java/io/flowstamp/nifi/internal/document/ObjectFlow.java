package io.flowstamp.nifi.internal.document;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.google.common.collect.Maps;
import io.flowstamp.flow.Component;
import io.flowstamp.flow.Component.Role;
import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.nifi.internal.document.Node.Entry;
import io.flowstamp.resolve.Resolution;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * NiFi's objects, indexed and edited as a file is. Those of its API have the members of a flow
 * definition, and those of its REST API the members of an XML template.
 */
public final class ObjectFlow implements Editor {
  private static final ObjectMapper MAPPER = new ObjectMapper();
  private static final ClassValue<Map<String, BeanPropertyDefinition>> MEMBERS =
      new ClassValue<>() {
        @Override
        protected Map<String, BeanPropertyDefinition> computeValue(Class<?> type) {
          var bean = MAPPER.getSerializationConfig().introspect(MAPPER.constructType(type));
          return Maps.uniqueIndex(bean.findProperties(), BeanPropertyDefinition::getName);
        }
      };

  private final Map<Node, Object> objects = new HashMap<>();
  private final Map<Node, Node> parents = new HashMap<>();

  private ObjectFlow() {}

  /**
   * Resolves an object in place.
   *
   * @param role that of a processor or service; null for a group
   * @param resolver resolves its components, or throws
   */
  public static Resolution apply(
      Object object, @Nullable Role role, Function<List<Component>, Resolution> resolver) {
    ObjectFlow flow = new ObjectFlow();
    Node node = flow.read("", object);
    Outline outline =
        new Outline(
            node.text("name"),
            new Snapshot(Node.ABSENT, node, node.text("name")),
            Descriptors.none());
    List<Component> components =
        role == null ? outline.read() : outline.readAlone(role, !(object instanceof Map));
    Resolution resolution = resolver.apply(components);
    // Sending back the mask that a server put in place of a secret would overwrite the secret.
    Node values = node.within("config").get("properties");
    components.stream()
        .flatMap(component -> component.properties().stream())
        .filter(
            it -> role != null && it.descriptor().sensitive() && Secrets.MASK.equals(it.value()))
        .forEach(it -> flow.change(values, map -> map.remove(it.key())));
    resolution.changes().forEach(new ChangeWriter(outline, flow)::write);
    return resolution;
  }

  private Node read(String name, @Nullable Object value) {
    Node node = new Node(name, 0, 0);
    node.container = true;
    if (value instanceof Collection<?> items) {
      node.array = true;
      items.forEach(item -> node.add(read("", item)));
    } else if (value instanceof Map<?, ?> map) {
      map.forEach((key, field) -> node.add(read(String.valueOf(key), field)));
    } else if (value != null
        && !(value instanceof Enum)
        && !value.getClass().getName().startsWith("java.")) {
      MEMBERS
          .get(value.getClass())
          .forEach(
              (key, member) ->
                  node.add(
                      read(
                          key,
                          member.couldSerialize() ? member.getAccessor().getValue(value) : null)));
    } else {
      node.container = false;
      node.text = value == null ? null : value.toString();
    }
    objects.put(node, value);
    node.children.forEach(child -> parents.put(child, node));
    return node;
  }

  @Override
  public void set(Node parent, String name, Tree value) {
    store(parent, name, convert(value, member(parent, name).getPrimaryType()));
  }

  @Override
  public void fill(Entry entry, @Nullable String text) {
    store(Objects.requireNonNull(parents.get(entry.value())), entry.key(), text);
  }

  @Override
  public void put(Node parent, String map, String key, Tree value) {
    if (!parent.get(map).isAbsent()) {
      store(
          parent.get(map),
          key,
          value.isContainer()
              ? convert(value, member(parent, map).getPrimaryType().getContentType())
              : value.text());
    }
  }

  private void store(Node node, String key, @Nullable Object value) {
    Object held = objects.get(node);
    if (held == null || held instanceof Map) {
      change(node, map -> map.put(key, value));
    } else {
      member(node, key).getSetter().setValue(held, value);
    }
  }

  // A bean's map may be immutable or shared, so the bean gets a changed copy.
  private void change(Node map, Consumer<Map<Object, @Nullable Object>> change) {
    Map<Object, @Nullable Object> copy =
        new LinkedHashMap<>((Map<?, ?>) Objects.requireNonNullElse(objects.get(map), Map.of()));
    change.accept(copy);
    objects.put(map, copy);
    Optional.ofNullable(parents.get(map)).ifPresent(parent -> store(parent, map.name, copy));
  }

  private BeanPropertyDefinition member(Node bean, String name) {
    Class<?> type = Objects.requireNonNull(objects.get(bean)).getClass();
    return Objects.requireNonNull(MEMBERS.get(type).get(name));
  }

  private static Object convert(Tree value, JavaType type) {
    return MAPPER.convertValue(
        value.isContainer() ? Maps.transformValues(value.fields(), Tree::text) : value.text(),
        type);
  }
}
