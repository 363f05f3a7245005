package io.flowstamp.adopt.internal;

import io.flowstamp.deploy.internal.state.Mark;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.definition.Sort;
import java.util.List;
import java.util.Map;

/** Takes out of an export what belongs to the server that it came from. */
public final class Portable {
  private static final String INSTANCE = "instanceIdentifier";
  private static final String STATE = "scheduledState";
  private static final List<String> OF_THE_SERVER =
      List.of(INSTANCE, "versionedFlowCoordinates", "componentState");

  private Portable() {}

  /** The JSON of one element as a template may hold it; its children are as they were. */
  public static Tree of(Sort sort, Tree json) {
    Map<String, Tree> fields = json.fields();
    OF_THE_SERVER.forEach(fields::remove);
    if (sort == Sort.PARAMETER_CONTEXT) {
      fields.remove("identifier");
    }
    // An upload would start what the file says is running.
    String state = json.get(STATE).text();
    if (sort == Sort.SERVICE && state.equals("ENABLED")) {
      fields.put(STATE, Tree.of("DISABLED"));
    } else if (state.equals("RUNNING")) {
      fields.put(STATE, Tree.of("ENABLED"));
    }
    for (String end :
        sort == Sort.CONNECTION ? List.of("source", "destination") : List.<String>of()) {
      fields.computeIfPresent(end, (name, value) -> value.with(INSTANCE, Tree.ABSENT));
    }
    return Tree.object(fields, json.line());
  }

  /** A parameter without the mark in its description. */
  public static Tree parameter(Tree json) {
    Tree description = json.get("description");
    return description.isNothing()
        ? json
        : json.with("description", Tree.of(Mark.without(description.text())));
  }
}
