package io.flowstamp.deploy.internal.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.POJONode;
import com.fasterxml.jackson.databind.util.RawValue;
import io.flowstamp.internal.tree.Json;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.document.Format;
import java.util.LinkedHashMap;
import java.util.Map;

/** Carries JSON between the trees of flow definitions and the nodes of the REST API. */
public final class Trees {
  private Trees() {}

  /** A part of an answer as a tree. */
  public static Tree of(JsonNode node) {
    return Json.read("the server's answer", node.toString().getBytes(UTF_8));
  }

  /** A tree as a part of a request. */
  public static JsonNode node(Tree tree) {
    return new POJONode(new RawValue(Json.write(tree)));
  }

  /** A tree as a document. */
  public static byte[] bytes(Tree tree) {
    return Json.write(tree).getBytes(UTF_8);
  }

  /** How a flow lists the services outside it, given by id with their names. */
  public static Tree external(Map<String, String> services) {
    Map<String, Tree> listed = new LinkedHashMap<>();
    services.forEach((id, name) -> listed.put(id, Format.outsideService(id, name)));
    return Tree.of(listed);
  }
}
