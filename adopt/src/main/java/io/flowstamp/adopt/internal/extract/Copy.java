package io.flowstamp.adopt.internal.extract;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.flowstamp.adopt.internal.text.PlainSecrets;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A group that may be a copy of others.
 *
 * @param canvas the whole file or download that it stands in
 * @param group its element there
 * @param flow the group by itself
 */
public record Copy(FlowDefinition canvas, Element group, FlowDefinition flow) {
  static Copy of(FlowDefinition canvas, Element group) {
    return new Copy(canvas, group, canvas.within(group));
  }

  /** This copy with the variables that it reads from the groups above, which stay behind. */
  Copy withInheritedVariables() {
    Map<String, String> used = variablesAbove(canvas, group, flow.elements());
    used.keySet().removeAll(group.properties().keySet());
    if (used.isEmpty()) {
      return this;
    }
    used.putAll(group.properties());
    Tree top = group.json().with("variables", Tree.of(used));
    return new Copy(canvas, group, flow.with(flow.snapshot().with("flowContents", top)));
  }

  /** The variables of the groups around an element that the expressions of others may name. */
  static Map<String, String> variablesAbove(
      FlowDefinition canvas, Element element, List<Element> readers) {
    Map<String, String> all = new LinkedHashMap<>();
    ancestors(canvas, element).forEach(above -> all.putAll(above.properties()));
    all.keySet()
        .removeIf(
            name ->
                readers.stream()
                    .flatMap(reader -> reader.properties().values().stream())
                    .noneMatch(value -> value.contains("${") && value.contains(name)));
    return all;
  }

  /** The groups around it, from the top of its canvas down. */
  List<Element> ancestors() {
    return ancestors(canvas, group);
  }

  static List<Element> ancestors(FlowDefinition canvas, Element element) {
    return Lists.reverse(canvas.ancestors(element));
  }

  /** The names of the groups below the top down to its own; for the top, its own name. */
  public String path() {
    return path(canvas, group);
  }

  static String path(FlowDefinition canvas, Element group) {
    List<String> names = new ArrayList<>();
    ancestors(canvas, group).stream().skip(1).forEach(it -> names.add(it.name()));
    names.add(group.name());
    return String.join("/", names);
  }

  /** Whether the group around it has a connection to or from it. */
  boolean isWiredToOthers() {
    Set<Element> own = new HashSet<>(group.children(Sort.INPUT_PORT));
    own.addAll(group.children(Sort.OUTPUT_PORT));
    return !own.isEmpty()
        && canvas.parent(group).stream()
            .flatMap(above -> above.children(Sort.CONNECTION).stream())
            .flatMap(it -> Stream.of(canvas.source(it), canvas.destination(it)))
            .anyMatch(end -> end.filter(own::contains).isPresent());
  }

  /** Refuses a secret in what names a feed, a rule or a context. No variable could stand there. */
  void requireNoSecretInNames() {
    for (Element element : Iterables.concat(ancestors(), flow.elements())) {
      boolean names =
          Set.of(Sort.GROUP, Sort.PARAMETER_CONTEXT, Sort.EXTERNAL_SERVICE)
              .contains(element.sort());
      for (String name :
          Iterables.concat(names ? List.of(element.name()) : List.of(), element.keys())) {
        if (!PlainSecrets.in(Descriptor.named(""), name).isEmpty()) {
          throw new FlowstampException(
              Kind.NOT_EXTRACTED,
              element.location(),
              "the name \"%s\" holds a secret, so nothing was written; rename it in NiFi"
                  .formatted(PlainSecrets.masked(name)));
        }
      }
    }
  }

  /** How many processors it holds, at any depth. */
  public int processors() {
    return flow.all(Sort.PROCESSOR).size();
  }

  @Override
  public String toString() {
    return '"' + path() + "\" (" + group.location() + ")";
  }
}
