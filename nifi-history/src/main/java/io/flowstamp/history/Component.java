package io.flowstamp.history;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A processor, service or other extension, as one release has it.
 *
 * @param name its class
 * @param path its file
 * @param alternatives the classes that its deprecation notice recommends
 * @param fields the name of the field that holds each property's descriptor, by key
 */
record Component(
    String name,
    String path,
    List<String> alternatives,
    Map<String, String> fields,
    Set<Fact> facts) {

  String simpleName() {
    return name.substring(name.lastIndexOf('.') + 1);
  }

  Stream<Fact> facts(Fact.Kind kind) {
    return facts.stream().filter(fact -> fact.kind() == kind);
  }

  /** The display name of each property, by key. */
  Map<String, String> properties() {
    Map<String, String> properties = new LinkedHashMap<>();
    facts(Fact.Kind.PROPERTY)
        .forEach(fact -> properties.put(fact.name(0), fact.name(fact.names().size() > 2 ? 2 : 0)));
    return properties;
  }

  /** Whether it declares this key, or its migration deals with it. */
  boolean knows(String key) {
    return Stream.of(Fact.Kind.PROPERTY, Fact.Kind.RENAMES, Fact.Kind.ALIAS, Fact.Kind.REMOVES)
        .flatMap(this::facts)
        .anyMatch(fact -> fact.name(0).equals(key));
  }
}
