package io.flowstamp.deploy.internal.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The few ways in which NiFi's JSON is read and written here. */
public final class RestJson {
  private static final ObjectMapper MAPPER = new ObjectMapper();

  private RestJson() {}

  /** Reads an object. The parser's own message is dropped: it quotes the text, secrets and all. */
  public static ObjectNode read(byte[] bytes, Kind kind, String place, String otherwise) {
    try {
      if (MAPPER.readTree(bytes) instanceof ObjectNode object) {
        return object;
      }
      throw new FlowstampException(kind, place, otherwise);
    } catch (IOException e) {
      throw new FlowstampException(kind, place, otherwise);
    }
  }

  /** Anything made of maps, lists, scalars and trees. */
  public static JsonNode of(Object value) {
    return MAPPER.valueToTree(value);
  }

  /** A new, empty object. */
  public static ObjectNode object() {
    return MAPPER.createObjectNode();
  }

  /** The text of a field; null if it is null or absent. */
  public static @Nullable String textOrNull(JsonNode object, String field) {
    return object.hasNonNull(field) ? object.get(field).asText() : null;
  }

  /** The text of a field; empty if it is null or absent. */
  public static String text(JsonNode object, String field) {
    return object.hasNonNull(field) ? object.get(field).asText() : "";
  }

  /** The texts of an array. */
  public static List<String> texts(JsonNode array) {
    return array.valueStream().map(JsonNode::asText).toList();
  }
}
