package io.flowstamp.nifi.internal.convert;

import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Bytes;
import io.flowstamp.internal.input.Limits;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes flow definitions that NiFi 2 imports. This is a step before resolving: Flowstamp's own
 * placeholders pass through. The same input gives the same bytes.
 */
public final class TemplateConverter {
  private static final JsonMapper JSON =
      JsonMapper.builder(
              new JsonFactoryBuilder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder()
                          .maxNestingDepth(Limits.DOCUMENT_DEPTH)
                          .maxStringLength(Limits.FILE_BYTES)
                          .build())
                  .build())
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .defaultPrettyPrinter(
              new DefaultPrettyPrinter().withObjectIndenter(new DefaultIndenter("  ", "\n")))
          .build();

  private TemplateConverter() {}

  /**
   * Turns an XML template of NiFi 0.x or 1.x into a flow definition, upgraded as by {@link
   * #upgrade}. Nothing in it is running.
   *
   * @param name what problems call the template
   * @param target the types of the NiFi that is to run it, where they are known
   * @throws FlowstampException if this is no template
   */
  public static Conversion convert(String name, byte[] xml, Descriptors target) {
    List<Problem> problems = new ArrayList<>();
    ObjectNode definition = new TemplateReader(name, target, problems).definition(xml);
    new Upgrade(definition, definition.withObjectProperty("flowContents"), target, problems).run();
    return new Conversion(write(definition), within(name, problems));
  }

  /**
   * Upgrades a NiFi 1 flow in JSON: variables become parameters, removed scheduling strategies
   * their successors, and cron schedules NiFi 2's unless the target is NiFi 1. If none of that is
   * needed, the result holds the given bytes.
   *
   * @param name what problems call the flow
   * @param target the types of the NiFi that is to run it, where they are known
   * @throws FlowstampException if this is no flow
   */
  public static Conversion upgrade(String name, byte[] json, Descriptors target) {
    JsonNode document = read(name, json);
    if (document.path("content").has("processors")) {
      // Early Registry snapshots hold a bare group, which leaves no place for parameter contexts.
      document = JSON.createObjectNode().set("flowContents", document.get("content"));
    }
    String top = document.has("rootGroup") ? "rootGroup" : "flowContents";
    if (!(document.findParent(top) instanceof ObjectNode flow)
        || !(flow.get(top) instanceof ObjectNode group)) {
      throw new FlowstampException(
          Kind.MALFORMED_INPUT, name, "not a flow definition: it has no flowContents");
    }
    List<Problem> problems = new ArrayList<>();
    JsonNode before = flow.deepCopy();
    new Upgrade(flow, group, target, problems).run();
    return new Conversion(flow.equals(before) ? json : write(document), within(name, problems));
  }

  private static List<Problem> within(String name, List<Problem> problems) {
    return problems.stream().map(problem -> problem.within(name)).toList();
  }

  private static JsonNode read(String name, byte[] json) {
    try {
      return JSON.readTree(json);
    } catch (StreamConstraintsException e) {
      throw new FlowstampException(Kind.LIMIT_EXCEEDED, name, e.getOriginalMessage());
    } catch (IOException e) {
      JsonLocation at = e instanceof JsonProcessingException syntax ? syntax.getLocation() : null;
      String place = at == null ? name : name + ":" + at.getLineNr();
      throw new FlowstampException(Kind.MALFORMED_INPUT, place, "not valid JSON, or cut short");
    }
  }

  private static byte[] write(JsonNode document) {
    try {
      byte[] json = JSON.writerWithDefaultPrettyPrinter().writeValueAsBytes(document);
      return Bytes.concat(json, new byte[] {'\n'});
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
