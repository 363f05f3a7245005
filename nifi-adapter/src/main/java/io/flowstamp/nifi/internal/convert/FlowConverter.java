package io.flowstamp.nifi.internal.convert;

import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Bytes;
import io.flowstamp.internal.tree.Json;
import io.flowstamp.nifi.internal.document.Flow;
import io.flowstamp.nifi.internal.document.Snapshot;
import io.flowstamp.nifi.internal.document.Syntax;
import io.flowstamp.problem.Problem;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes flow definitions of flows. This is a step before resolving: Flowstamp's own placeholders
 * pass through. The same input gives the same bytes, and its places stay those of the user's file.
 */
public final class FlowConverter {
  private static final JsonMapper JSON =
      JsonMapper.builder(Json.FACTORY.copy())
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .defaultPrettyPrinter(
              new DefaultPrettyPrinter().withObjectIndenter(new DefaultIndenter("  ", "\n")))
          .build();

  private FlowConverter() {}

  /** A flow in XML as the JSON of the same NiFi. Components keep their ids, and none is running. */
  public static Flow transcribe(Flow xml) {
    List<Problem> problems = new ArrayList<>();
    return xml.convertedTo(write(new Transcriber(xml, problems).definition()), problems);
  }

  /** A flow in JSON for the NiFi that its descriptors are of. JSON that fits it keeps its bytes. */
  public static Flow toJson(Flow flow) {
    List<Problem> problems = new ArrayList<>();
    if (flow.isXml()) {
      ObjectNode definition = new Transcriber(flow, problems).definition();
      new Upgrade(flow, definition, definition.withObjectProperty("flowContents"), problems).run();
      return flow.convertedTo(write(definition), problems);
    }
    Syntax index = flow.index();
    Snapshot snapshot = Snapshot.of(flow.file(), index);
    String top = snapshot.top().name();
    JsonNode document = read(index.bytes());
    if (snapshot.holder().isAbsent()) {
      // A bare group has no place for parameter contexts.
      JsonNode group = top.isEmpty() ? document : document.findValue(top);
      top = "flowContents";
      document = JSON.createObjectNode().set(top, group);
    }
    ObjectNode holder = (ObjectNode) document.findParent(top);
    JsonNode before = holder.deepCopy();
    new Upgrade(flow, holder, holder.withObjectProperty(top), problems).run();
    return flow.convertedTo(holder.equals(before) ? index.bytes() : write(document), problems);
  }

  private static JsonNode read(byte[] json) {
    try {
      return JSON.readTree(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static byte[] write(JsonNode document) {
    try {
      byte[] json = JSON.writerWithDefaultPrettyPrinter().writeValueAsBytes(document);
      return Bytes.concat(json, new byte[] {'\n'});
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
