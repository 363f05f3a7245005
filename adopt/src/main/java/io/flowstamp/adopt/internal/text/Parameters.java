package io.flowstamp.adopt.internal.text;

import io.flowstamp.deploy.internal.state.Mark;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.expression.ParameterUse;

/** What both extracting and pulling ask of a server's parameters. */
public final class Parameters {
  private Parameters() {}

  /** A parameter without the mark in its description. */
  public static Tree unmarked(Tree json) {
    Tree description = json.get("description");
    return description.isNothing()
        ? json
        : json.with("description", Tree.of(Mark.without(description.text())));
  }

  /** Whether some value of a flow refers to the parameter of this name. */
  public static boolean isUsed(FlowDefinition flow, String name) {
    return flow.elements().stream()
        .flatMap(element -> element.properties().values().stream())
        .anyMatch(value -> ParameterUse.namesIn(value).contains(name));
  }
}
