package io.flowstamp.nifi.internal.convert;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flowstamp.flow.Descriptor.Expressions;
import io.flowstamp.flow.Setting;
import io.flowstamp.nifi.internal.convert.Contexts.Scope;
import io.flowstamp.nifi.internal.document.Flow;
import io.flowstamp.nifi.internal.schedule.CronDialect;
import io.flowstamp.nifi.internal.types.ComponentType;
import io.flowstamp.nifi.internal.versions.NifiTarget;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Replaces, in a flow of NiFi 1, what NiFi 2 has removed. */
final class Upgrade {
  // A script's ${x} is the script's own.
  private static final Set<String> SCRIPTS = Set.of("Script Body", "groovyx-script-body");

  private final Flow flow;
  private final ObjectNode top;
  private final NifiTarget target;
  private final CronDialect written;
  private final List<Problem> problems;
  private final Contexts contexts;
  private final Function<ObjectNode, Extension> extensions;
  private final List<String> assumed = new ArrayList<>();

  /** The holder is the object that holds the top group and the parameter contexts. */
  Upgrade(Flow flow, ObjectNode holder, ObjectNode top, List<Problem> problems) {
    this.flow = flow;
    this.top = top;
    this.target = NifiTarget.of(flow.descriptors());
    // Where no bundle tells the version, variables do: NiFi 1 lists them even if there are none.
    this.written =
        flow.nifiMajorVersion().isEmpty() && top.has("variables")
            ? CronDialect.QUARTZ
            : CronDialect.of(flow.nifiMajorVersion());
    this.problems = problems;
    this.contexts = new Contexts(holder, top);
    this.extensions = Extension.finder(flow);
  }

  void run() {
    group(top, top.path("name").asText(), Scope.NONE);
    if (!assumed.isEmpty()) {
      String message =
          "nothing tells whether these properties evaluate Expression Language, so their"
              + " variables were rewritten as if they do; give the target's descriptors to be sure:\n"
              + String.join("\n", assumed);
      problems.add(
          Problem.of(Kind.UNKNOWN_EXPRESSION_SUPPORT, Location.of(flow.file()), message)
              .as(Severity.WARNING));
    }
  }

  private void group(ObjectNode group, String path, Scope outer) {
    // NiFi 1 has variables, and there one of a group above would beat the parameter.
    Scope scope = target.isNifi1() ? outer : contexts.bind(group, path, outer);
    for (String list : List.of("processors", "controllerServices")) {
      for (JsonNode json : group.path(list)) {
        Extension extension = extensions.apply((ObjectNode) json);
        if (flow.isXml()) {
          bundle(extension);
        }
        schedule(extension);
        if (!scope.parameters().isEmpty()) {
          rewrite(extension, scope);
        }
      }
    }
    for (JsonNode child : group.path("processGroups")) {
      group((ObjectNode) child, path + " / " + child.path("name").asText(), scope);
    }
  }

  private void bundle(Extension extension) {
    target
        .type(extension.text("type"))
        .map(ComponentType::bundle)
        .filter(b -> !b.version().isEmpty())
        .ifPresent(
            b ->
                extension
                    .json()
                    .putObject("bundle")
                    .put("group", b.group())
                    .put("artifact", b.artifact())
                    .put("version", b.version()));
  }

  private void schedule(Extension extension) {
    ObjectNode processor = extension.json();
    String period = extension.text("schedulingPeriod");
    String key = Setting.RUN_SCHEDULE.toString();
    switch (extension.text("schedulingStrategy")) {
      case "CRON_DRIVEN" -> {
        try {
          if (!period.contains("#{")) {
            processor.put("schedulingPeriod", target.cron().translate(period, written));
          } else if (written == CronDialect.QUARTZ && !target.isNifi1()) {
            lost(
                extension,
                key,
                "a parameter gives the cron schedule; drop its year and name its weekdays");
          }
        } catch (IllegalArgumentException e) {
          problems.add(
              extension.problem(
                  Kind.INVALID_SCHEDULE, key, '"' + period + "\": " + e.getMessage()));
        }
      }
      case "PRIMARY_NODE_ONLY" ->
          processor.put("schedulingStrategy", "TIMER_DRIVEN").put("executionNode", "PRIMARY");
      case "EVENT_DRIVEN" -> {
        // It had no period, and 0 tasks meant any number.
        int tasks = Math.max(1, processor.path("concurrentlySchedulableTaskCount").asInt());
        processor.put("schedulingStrategy", "TIMER_DRIVEN").put("schedulingPeriod", "0 sec");
        processor.put("concurrentlySchedulableTaskCount", tasks);
        String message = "NiFi 2 has no event-driven scheduling; it now runs every 0 sec";
        problems.add(extension.problem(Kind.NOT_CARRIED_OVER, key, message).as(Severity.NOTE));
      }
      default -> {}
    }
  }

  private void rewrite(Extension extension, Scope scope) {
    ObjectNode json = extension.json();
    extension
        .values()
        .forEach(
            (key, value) ->
                json.withObjectProperty("properties")
                    .put(key, property(extension, key, value, scope)));
    if (extension.written().setsAttributes() && json.hasNonNull("annotationData")) {
      json.put(
          "annotationData",
          expressions(extension, "advanced rules", extension.text("annotationData"), scope));
    }
  }

  private String property(Extension extension, String key, String value, Scope scope) {
    Expressions support = extension.descriptor(key).expressions();
    if (!scope.wasBound() && value.contains("##{")) {
      lost(
          extension,
          key,
          "##{ reads as #{ now that the group has a parameter context; check the value");
    }
    if (support == Expressions.NOT_EVALUATED
        || (support == Expressions.UNKNOWN && SCRIPTS.contains(key))) {
      return value;
    }
    String rewritten = expressions(extension, key, value, scope);
    if (rewritten.equals(value)) {
      return value;
    }
    if (extension.json().path("propertyDescriptors").path(key).path("sensitive").asBoolean()) {
      lost(
          extension,
          key,
          "a sensitive property cannot use a variable's parameter; set it with a rule");
      return value;
    }
    if (support == Expressions.UNKNOWN) {
      assumed.add(extension.written() + " / " + key);
    }
    return rewritten;
  }

  private String expressions(Extension extension, String key, String text, Scope scope) {
    return References.rewrite(
        text,
        scope.parameters(),
        contexts::isPropertyName,
        message -> lost(extension, key, message));
  }

  private void lost(Extension extension, String key, String message) {
    problems.add(extension.problem(Kind.NOT_CARRIED_OVER, key, message));
  }
}
