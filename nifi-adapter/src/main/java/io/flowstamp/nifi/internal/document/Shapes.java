package io.flowstamp.nifi.internal.document;

import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import org.jspecify.annotations.Nullable;

/** The shapes of the JSON members that are edited. An edit in another would break the document. */
final class Shapes {
  private Shapes() {}

  /** What is wrong with a member, if anything. */
  static @Nullable Problem fault(String file, Node member) {
    if (!member.container && member.text == null) {
      return null;
    }
    String expected =
        switch (member.name) {
          case "properties", "variables" ->
              isObject(member) && member.children.stream().noneMatch(it -> it.container)
                  ? ""
                  : "an object of texts";
          case "propertyDescriptors", "flowContents", "rootGroup", "config", "contents" ->
              isObject(member) ? "" : "an object";
          case "processors",
              "controllerServices",
              "processGroups",
              "parameters",
              "connections",
              "remoteProcessGroups",
              "inputPorts",
              "outputPorts" ->
              member.array && holdsObjects(member) ? "" : "a list of objects";
          case "parameterContexts", "externalControllerServices" ->
              holdsObjects(member) ? "" : "an object or list of objects";
          default -> "";
        };
    return expected.isEmpty()
        ? null
        : Problem.of(
            Kind.MALFORMED_INPUT, member.location(file), member.name + " must be " + expected);
  }

  private static boolean holdsObjects(Node node) {
    return node.container && node.children.stream().allMatch(Shapes::isObject);
  }

  private static boolean isObject(Node node) {
    return node.container && !node.array;
  }
}
