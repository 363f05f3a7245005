package io.flowstamp.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flowstamp.feeds.StampedFlow;
import io.flowstamp.feeds.internal.report.Difference;
import io.flowstamp.problem.Location;
import io.flowstamp.problem.Problem;
import io.flowstamp.project.internal.check.Finding;
import io.flowstamp.resolve.Change;
import io.flowstamp.resolve.Deferred;
import io.flowstamp.resolve.Reference;
import io.flowstamp.resolve.Source;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reports for programs. */
final class JsonReport {
  private JsonReport() {}

  static String changes(List<StampedFlow> flows) {
    ObjectNode root = JsonNodeFactory.instance.objectNode();
    ArrayNode changes = root.put("name", flows.get(0).name()).putArray("changes");
    ArrayNode problems = root.putArray("problems");
    for (StampedFlow flow : flows) {
      for (Change change : flow.explanation()) {
        ObjectNode node =
            changes.addObject().put("flow", flow.template().file()).put("place", change.place());
        node.put("name", flow.name())
            .put("group", change.component().group().path())
            .put("component", change.component().name());
        node.put("type", change.component().type())
            .put("id", change.component().id())
            .put("property", change.key());
        node.put("before", change.shownBefore())
            .put("after", change.shownAfter())
            .put("changed", change.isEffective());
        reasons(change, node.put("secret", change.isSecret()));
      }
      flow.problems().forEach(problem -> problem(problem, problems.addObject()));
    }
    return print(root);
  }

  private static void reasons(Change change, ObjectNode node) {
    source(change.source(), node.putObject("source"));
    ArrayNode reads = node.putArray("reads");
    for (Reference reference : change.references()) {
      ArrayNode overrides =
          origin(reference.origin(), reads.addObject().put("name", reference.name()))
              .putArray("overrides");
      reference.overrides().forEach(lower -> origin(lower, overrides.addObject()));
    }
    ArrayNode defers = node.putArray("defers");
    for (Deferred key : change.deferred()) {
      defers.addObject().put("name", key.name()).put("value", change.shownValue(key));
    }
    ArrayNode lost = node.putArray("lost");
    change.lost().forEach(loser -> source(loser, lost.addObject()));
  }

  static String differences(String own, String other, List<Difference> differences) {
    ObjectNode root =
        JsonNodeFactory.instance.objectNode().put("profile", own).put("against", other);
    ArrayNode items = root.putArray("differences");
    for (Difference difference : differences) {
      ObjectNode node = items.addObject().put("place", difference.place());
      side(difference.one(), node.putObject("profile"));
      side(difference.other(), node.putObject("against"));
    }
    return print(root);
  }

  private static void side(Difference.Side side, ObjectNode node) {
    node.put("value", side.shownValue());
    side.change().ifPresent(change -> reasons(change, node));
  }

  static String findings(List<Finding> findings, String sort) {
    ObjectNode root = JsonNodeFactory.instance.objectNode();
    ArrayNode items = root.putArray("problems");
    for (Finding finding : findings) {
      ObjectNode node = problem(finding.problem(), items.addObject()).put("flow", finding.flow());
      origin(finding.origin().orElse(null), node);
      finding.profiles().forEach(node.putArray(sort + "s")::add);
      finding.feeds().forEach(node.putArray("feeds")::add);
      node.put("moreFeeds", finding.moreFeeds());
    }
    return print(root);
  }

  static ObjectNode problem(Problem problem, ObjectNode node) {
    node.put("kind", problem.kind().toString()).put("severity", problem.severity().toString());
    return origin(
        problem.origin(), node.put("place", problem.place()).put("message", problem.message()));
  }

  private static void source(Source source, ObjectNode node) {
    origin(
        source.origin(), node.put("rank", source.rank().toString()).put("label", source.label()));
  }

  private static ObjectNode origin(@Nullable Location origin, ObjectNode node) {
    return origin == null ? node : node.put("file", origin.file()).put("line", origin.line());
  }

  static String print(ObjectNode root) {
    DefaultIndenter lines = new DefaultIndenter("  ", "\n");
    try {
      return new ObjectMapper()
              .writer(new DefaultPrettyPrinter().withObjectIndenter(lines).withArrayIndenter(lines))
              .writeValueAsString(root)
          + "\n";
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
