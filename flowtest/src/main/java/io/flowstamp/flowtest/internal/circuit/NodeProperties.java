package io.flowstamp.flowtest.internal.circuit;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Property;
import io.flowstamp.internal.rules.Spelling;
import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.expression.ParameterUse;
import io.flowstamp.nifi.internal.versions.NifiTarget;
import io.flowstamp.nifi.internal.versions.PropertyIdentity;
import io.flowstamp.problem.Kind;
import io.flowstamp.resolve.Change;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The properties of a processor or service, as NiFi would read them. */
public final class NodeProperties {
  private final Node node;
  private final Element element;
  private final NifiTarget target;

  NodeProperties(Node node) {
    this.node = node;
    this.element = node.element();
    this.target = node.stamp().flow().target();
  }

  /** Those that are set, by the flow's keys, with parameters pasted in. */
  public Map<String, String> values() {
    Map<String, String> parameters = parameterValues();
    Map<String, String> values = element.properties();
    values.replaceAll((key, value) -> pasted(value, parameters));
    values.values().removeIf(String::isEmpty);
    return values;
  }

  private String pasted(String value, Map<String, String> parameters) {
    boolean known = parameters.keySet().containsAll(ParameterUse.namesIn(value));
    return known && value.contains("#{")
        ? node.stamp().language().evaluate(value, false, Map.of(), parameters)
        : value;
  }

  /** What is known of the property that the flow holds under this key. */
  public Descriptor descriptor(String key) {
    return declared(key).orElseGet(() -> element.descriptor(key));
  }

  Optional<Descriptor> declared(String key) {
    return node.type().map(type -> type.properties().get(currentKey(key)));
  }

  String currentKey(String key) {
    return target.currentKey(element.type(), key);
  }

  /** The parameters that it refers to, by name, each as the context that wins has it. */
  public Map<String, Tree> parameters() {
    List<Element> contexts =
        node.parent().map(it -> node.stamp().flow().contexts(it.element())).orElse(List.of());
    Map<String, Tree> used = new TreeMap<>();
    Stream.concat(element.properties().values().stream(), Stream.of(element.text("annotationData")))
        .flatMap(value -> ParameterUse.namesIn(value).stream())
        .forEach(
            name ->
                FlowDefinition.contextOf(contexts, name)
                    .ifPresent(it -> used.put(name, it.parameter(name))));
    return used;
  }

  private Map<String, String> parameterValues() {
    return Maps.transformValues(parameters(), parameter -> parameter.get("value").text());
  }

  /** The parameters whose values only a provider or an asset of the server would give. */
  public List<String> serverParameters() {
    return List.copyOf(
        Maps.filterValues(
                parameters(),
                it ->
                    (it.get("provided").is(true) && it.get("value").isNothing())
                        || !it.get("referencedAssets").items().isEmpty())
            .keySet());
  }

  /** The keys of the properties that hold a secret, or would. */
  public Set<String> secretKeys() {
    Set<String> keys = new TreeSet<>();
    node.stamp().changesOf(element).stream()
        .filter(Change::isSecret)
        .forEach(change -> keys.add(change.key()));
    Set<String> sensitive =
        Maps.filterValues(parameters(), it -> it.get("sensitive").is(true)).keySet();
    element
        .properties()
        .forEach(
            (key, value) -> {
              Descriptor known = descriptor(key);
              if ((known.sensitive() && !known.guessed() && !value.isEmpty())
                  || !Collections.disjoint(sensitive, ParameterUse.namesIn(value))) {
                keys.add(key);
              }
            });
    return keys;
  }

  /** Those of them for which this machine has no value. */
  public Set<String> lackingSecrets() {
    return Sets.difference(secretKeys(), values().keySet());
  }

  /** The keys of the properties in which a mask stands for a credential that is not at hand. */
  public Set<String> lackingCredentials() {
    Set<String> keys = new TreeSet<>();
    for (Change change : node.stamp().changesOf(element)) {
      if (change.problems().stream().anyMatch(it -> it.kind() == Kind.MISSING_SECRET)) {
        keys.add(change.key());
      }
    }
    // One that comes through a parameter was noted at the context.
    Set<String> masked =
        Maps.filterValues(parameterValues(), it -> it.contains(Secrets.MASK)).keySet();
    keys.addAll(
        Maps.filterValues(
                element.properties(), it -> !Collections.disjoint(masked, ParameterUse.namesIn(it)))
            .keySet());
    return keys;
  }

  /** The key of the one property that a name fits, spelt as in a rule. */
  public Optional<String> key(String name) {
    List<Property> all = new ArrayList<>();
    element.keys().forEach(key -> all.add(new Property(descriptor(key), null, 0)));
    List<String> fitting =
        Stream.concat(
                Spelling.match(name, all).stream().map(Property::key).map(this::currentKey),
                target.property(element.type(), name).map(PropertyIdentity::name).stream())
            .distinct()
            .toList();
    return fitting.size() == 1 ? Optional.of(fitting.get(0)) : Optional.empty();
  }

  /** The names of its properties, to offer after a slip. */
  public List<String> names() {
    return Stream.concat(
            element.keys().stream().map(this::descriptor),
            node.type().stream().flatMap(type -> type.properties().values().stream()))
        .map(Descriptor::displayName)
        .toList();
  }

  /** Whether the property of a {@link #key} holds a secret. */
  public boolean isSecret(String key) {
    return secretKeys().stream().map(this::currentKey).anyMatch(key::equals);
  }

  /**
   * What the property of a {@link #key} is for a FlowFile; empty if it is unset.
   *
   * @throws IllegalArgumentException with NiFi's reason, if its expressions fail
   */
  public Optional<String> evaluate(String key, Map<String, String> attributes) {
    Descriptor known = descriptor(key);
    Map<String, String> visible = new HashMap<>();
    if (node.type().filter(type -> type.blindToAttributes().contains(key)).isEmpty()) {
      visible.putAll(attributes);
    }
    node.ancestors().forEach(group -> group.element().properties().forEach(visible::putIfAbsent));
    boolean evaluated = known.expressions() != Descriptor.Expressions.NOT_EVALUATED;
    return element.properties().entrySet().stream()
        .filter(it -> currentKey(it.getKey()).equals(key))
        .map(Map.Entry::getValue)
        .findFirst()
        .or(() -> Optional.ofNullable(known.defaultValue()))
        .map(it -> node.stamp().language().evaluate(it, evaluated, visible, parameterValues()));
  }
}
