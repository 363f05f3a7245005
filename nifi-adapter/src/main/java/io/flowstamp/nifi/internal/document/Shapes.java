package io.flowstamp.nifi.internal.document;

import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import java.util.function.Predicate;

/** The shapes of the JSON members that are edited. An edit in another would break the document. */
final class Shapes {
  private Shapes() {}

  static void check(String file, Node member) {
    if (!member.container && member.text == null) {
      return;
    }
    String expected =
        switch (member.name) {
          case "properties", "variables" ->
              isObject(member) && each(member, value -> !value.container)
                  ? ""
                  : "an object of texts";
          case "propertyDescriptors", "flowContents", "rootGroup", "config", "contents" ->
              isObject(member) ? "" : "an object";
          case "processors", "controllerServices", "processGroups", "parameters" ->
              member.array && each(member, Shapes::isObject) ? "" : "a list of objects";
          case "parameterContexts" ->
              member.container && each(member, Shapes::isObject)
                  ? ""
                  : "an object or list of objects";
          default -> "";
        };
    if (!expected.isEmpty()) {
      throw new FlowstampException(
          Kind.MALFORMED_INPUT,
          Location.of(file, member.line).toString(),
          member.name + " must be " + expected);
    }
  }

  private static boolean isObject(Node node) {
    return node.container && !node.array;
  }

  private static boolean each(Node container, Predicate<Node> fits) {
    for (Node child : container.children) {
      if (!fits.test(child)) {
        return false;
      }
    }
    return true;
  }
}
