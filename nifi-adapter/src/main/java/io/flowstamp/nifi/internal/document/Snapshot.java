package io.flowstamp.nifi.internal.document;

import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;

/**
 * Where a flow stands within whatever NiFi, its Registry or a REST answer wrapped it in.
 *
 * @param holder what holds the top group and the contexts; absent for a bare group or a template
 * @param top the top group
 * @param name that of the top group or template
 */
public record Snapshot(Node holder, Node top, String name) {
  Format format() {
    if (top.element) {
      return holder.isAbsent() ? Format.TEMPLATE : Format.FLOW_XML;
    }
    // Of all objects only those of the REST API have these.
    return top.line == 0 && !(top.get("state").isAbsent() && top.get("descriptors").isAbsent())
        ? Format.TEMPLATE
        : Format.DEFINITION;
  }

  /** Unwraps a document, or throws {@link FlowstampException} if it holds no flow. */
  public static Snapshot of(String file, Syntax syntax) {
    Node root = syntax.root();
    if (syntax instanceof XmlSyntax) {
      if (!root.get("snippet").isAbsent()) {
        return new Snapshot(Node.ABSENT, root.get("snippet"), root.text("name"));
      } else if (root.name.equals("flowController") && root.get("rootGroup").container) {
        return new Snapshot(root, root.get("rootGroup"), root.get("rootGroup").text("name"));
      }
    } else {
      Node outer = root.within("content").within("flowSnapshot").within("versionedFlowSnapshot");
      Node top = outer.within("flowContents").within("rootGroup");
      boolean group = !top.get("processors").isAbsent() || !top.get("processGroups").isAbsent();
      if (top.container && !top.array && (top != outer || group)) {
        return new Snapshot(top == outer ? Node.ABSENT : outer, top, top.text("name"));
      }
    }
    throw new FlowstampException(Kind.MALFORMED_INPUT, Location.of(file), Flow.EXPECTED);
  }
}
