package io.flowstamp.nifi.internal.definition;

import io.flowstamp.internal.tree.Tree;
import java.util.List;
import java.util.Map;

/** Takes out of an export what belongs to the server that it came from. */
public final class Export {
  private static final String INSTANCE = "instanceIdentifier";
  private static final String STATE = "scheduledState";
  private static final List<String> OF_THE_SERVER =
      List.of(INSTANCE, "versionedFlowCoordinates", "componentState");

  private Export() {}

  /** The JSON of one element as another server may take it; its children are as they were. */
  public static Tree portable(Sort sort, Tree json) {
    Map<String, Tree> fields = json.fields();
    OF_THE_SERVER.forEach(fields::remove);
    if (sort == Sort.PARAMETER_CONTEXT) {
      fields.remove("identifier");
    }
    // An upload would start what the file says is running.
    if (sort == Sort.SERVICE) {
      fields.put(STATE, Tree.of("DISABLED"));
    } else if (json.get(STATE).text().equals("RUNNING")) {
      fields.put(STATE, Tree.of("ENABLED"));
    }
    for (String end :
        sort == Sort.CONNECTION ? List.of("source", "destination") : List.<String>of()) {
      fields.computeIfPresent(end, (name, value) -> value.with(INSTANCE, Tree.ABSENT));
    }
    return Tree.object(fields, json.line());
  }
}
