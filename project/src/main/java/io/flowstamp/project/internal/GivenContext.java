package io.flowstamp.project.internal;

import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a flow says of a parameter context. A deployment merges what its flows say, trusting that
 * the check has refused any conflict, so both must read it alike.
 *
 * @param inherits the names of the contexts that it inherits from
 */
public record GivenContext(List<Given> parameters, List<String> inherits) {

  /**
   * One parameter.
   *
   * @param value null if the flow gives none, or only what stands for a secret
   */
  public record Given(String name, boolean sensitive, @Nullable String value, String description) {
    private static Given of(Tree json) {
      boolean sensitive = json.get("sensitive").is(true);
      Tree value = json.get("value");
      boolean none = value.isNothing() || (sensitive && SecretValues.standsForNone(value.text()));
      return new Given(
          json.get("name").text(),
          sensitive,
          none ? null : value.text(),
          json.get("description").text());
    }

    /** The name, never the value. */
    @Override
    public String toString() {
      return name;
    }
  }

  /** Reads one, without the parameters whose values are a provider's to set. */
  public static GivenContext of(Element context) {
    return new GivenContext(
        context.json().get("parameters").items().stream()
            .filter(it -> !it.get("provided").is(true))
            .map(Given::of)
            .toList(),
        context.json().get("inheritedParameterContexts").items().stream().map(Tree::text).toList());
  }

  /** The name of the service that a value is the id of, since each flow has its own id for one. */
  public static Optional<String> serviceNamed(FlowDefinition flow, String value) {
    return Stream.concat(flow.all(Sort.SERVICE).stream(), flow.all(Sort.EXTERNAL_SERVICE).stream())
        .filter(it -> !value.isEmpty() && List.of(it.identifier(), it.instanceId()).contains(value))
        .map(Element::name)
        .findFirst();
  }
}
