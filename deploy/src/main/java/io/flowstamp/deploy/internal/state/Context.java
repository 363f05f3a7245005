package io.flowstamp.deploy.internal.state;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A parameter context of a flow or of the server. NiFi tells contexts apart by name alone.
 *
 * @param inherits the names of the contexts that it inherits from, highest first
 * @param parameters its own, by name
 */
public record Context(
    String name, String description, List<String> inherits, Map<String, Parameter> parameters) {

  /** Copies the collections. */
  public Context {
    inherits = List.copyOf(inherits);
    parameters = ImmutableSortedMap.copyOf(parameters);
  }

  /** How messages name the context of this name. */
  public static String label(String name) {
    return "parameter context \"" + name + "\"";
  }

  /** The named context and all that it inherits from, highest first. Unknown ones are left out. */
  public static List<Context> lineage(String name, Map<String, Context> contexts) {
    Traverser<String> inheritance =
        Traverser.forGraph(
            it -> Optional.ofNullable(contexts.get(it)).map(Context::inherits).orElse(List.of()));
    return Streams.stream(inheritance.depthFirstPreOrder(name))
        .map(contexts::get)
        .filter(Objects::nonNull)
        .toList();
  }

  /** The parameters that a group which is bound to the named context can read. */
  public static Map<String, Parameter> effective(String name, Map<String, Context> contexts) {
    Map<String, Parameter> visible = new HashMap<>();
    lineage(name, contexts).forEach(it -> it.parameters.forEach(visible::putIfAbsent));
    return visible;
  }

  /** The values of its sensitive parameters. */
  public Stream<String> secrets() {
    return parameters.values().stream()
        .filter(Parameter::sensitive)
        .flatMap(it -> Stream.ofNullable(it.value()));
  }

  /** Whether it only names a context, as a flow must for each that it inherits from. */
  public boolean isOnlyNamed() {
    return inherits.isEmpty() && parameters.isEmpty();
  }
}
