package io.flowstamp.nifi.internal.convert;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flowstamp.flow.Descriptor.Expressions;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.nifi.internal.convert.Contexts.Scope;
import io.flowstamp.nifi.internal.schedule.Cron;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Problem;
import io.flowstamp.problem.Severity;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Replaces, in a flow of NiFi 1, what NiFi 2 has removed. */
final class Upgrade {
  private static final String UPDATE_ATTRIBUTE =
      "org.apache.nifi.processors.attributes.UpdateAttribute";
  // A script's ${x} is the script's own.
  private static final Set<String> SCRIPTS = Set.of("Script Body", "groovyx-script-body");

  private final ObjectNode top;
  private final Descriptors target;
  private final List<Problem> problems;
  private final Contexts contexts;
  private final List<String> assumed = new ArrayList<>();

  /** The flow is the object that holds the top group and the parameter contexts. */
  Upgrade(ObjectNode flow, ObjectNode top, Descriptors target, List<Problem> problems) {
    this.top = top;
    this.target = target;
    this.problems = problems;
    this.contexts = new Contexts(flow, top);
  }

  void run() {
    String name = top.path("name").asText();
    group(top, name, Scope.NONE);
    if (!assumed.isEmpty()) {
      problems.add(
          Problem.of(
                  Kind.UNKNOWN_EXPRESSION_SUPPORT,
                  name,
                  "nothing tells whether these properties evaluate Expression Language, so their"
                      + " variables were rewritten as if they do; give --descriptors to be sure:\n"
                      + String.join("\n", assumed))
              .as(Severity.WARNING));
    }
  }

  private void group(ObjectNode group, String path, Scope outer) {
    // NiFi 1 has variables, and there one of a group above would beat the parameter.
    Scope scope =
        target.nifiMajorVersion().orElse(2) < 2 ? outer : contexts.bind(group, path, outer);
    for (String list : List.of("processors", "controllerServices")) {
      for (ObjectNode component : objects(group, list)) {
        String place = Extensions.place(path, component);
        schedule(component, place);
        if (!scope.parameters().isEmpty()) {
          rewrite(component, place, scope);
        }
      }
    }
    for (ObjectNode child : objects(group, "processGroups")) {
      group(child, path + " / " + child.path("name").asText(), scope);
    }
  }

  private static List<ObjectNode> objects(JsonNode group, String list) {
    return group
        .path(list)
        .valueStream()
        .filter(JsonNode::isObject)
        .map(ObjectNode.class::cast)
        .toList();
  }

  private void schedule(ObjectNode processor, String place) {
    switch (processor.path("schedulingStrategy").asText()) {
      case "CRON_DRIVEN" -> cron(processor, place);
      case "PRIMARY_NODE_ONLY" ->
          processor.put("schedulingStrategy", "TIMER_DRIVEN").put("executionNode", "PRIMARY");
      case "EVENT_DRIVEN" -> {
        // It had no period, and 0 tasks meant any number.
        int tasks = Math.max(1, processor.path("concurrentlySchedulableTaskCount").asInt());
        processor.put("schedulingStrategy", "TIMER_DRIVEN").put("schedulingPeriod", "0 sec");
        processor.put("concurrentlySchedulableTaskCount", tasks);
        String message = "NiFi 2 has no event-driven scheduling; it now runs every 0 sec";
        problems.add(Problem.of(Kind.NOT_CARRIED_OVER, place, message).as(Severity.NOTE));
      }
      default -> {}
    }
  }

  private void cron(ObjectNode processor, String place) {
    String period = processor.path("schedulingPeriod").asText();
    if (target.nifiMajorVersion().orElse(2) < 2) {
      Cron.refusedByNifi1(period).ifPresent(reason -> invalid(place, period, reason));
    } else if (period.contains("#{")) {
      lost(place, "a parameter gives the cron schedule; drop its year and name its weekdays");
    } else {
      try {
        processor.put("schedulingPeriod", Cron.quartzToSpring(period));
      } catch (IllegalArgumentException e) {
        invalid(place, period, String.valueOf(e.getMessage()));
      }
    }
  }

  private void invalid(String place, String period, String reason) {
    problems.add(Problem.of(Kind.INVALID_SCHEDULE, place, "\"" + period + "\": " + reason));
  }

  private void rewrite(ObjectNode component, String place, Scope scope) {
    String type = component.path("type").asText();
    if (component.get("properties") instanceof ObjectNode properties) {
      properties.forEachEntry(
          (key, value) -> {
            if (value.isTextual()) {
              properties.put(key, property(component, key, place + " / " + key, scope));
            }
          });
    }
    JsonNode rules = component.path("annotationData");
    if (type.equals(UPDATE_ATTRIBUTE) && rules.isTextual()) {
      String where = place + " / advanced rules";
      component.put("annotationData", expressions(rules.asText(), where, scope));
    }
  }

  private String property(JsonNode component, String key, String place, Scope scope) {
    String value = component.path("properties").path(key).asText();
    String type = component.path("type").asText();
    var known = target.type(type).map(t -> t.properties().getOrDefault(key, t.dynamic(key)));
    Expressions support = known.isPresent() ? known.get().expressions() : Expressions.UNKNOWN;
    if (!scope.wasBound() && value.contains("##{")) {
      lost(place, "##{ reads as #{ now that the group has a parameter context; check the value");
    }
    if (support == Expressions.NOT_EVALUATED
        || (support == Expressions.UNKNOWN && SCRIPTS.contains(key))) {
      return value;
    }
    String rewritten = expressions(value, place, scope);
    if (rewritten.equals(value)) {
      return value;
    }
    if (component.path("propertyDescriptors").path(key).path("sensitive").asBoolean()) {
      lost(place, "a sensitive property cannot use a variable's parameter; set it with a rule");
      return value;
    }
    if (support == Expressions.UNKNOWN && !type.equals(UPDATE_ATTRIBUTE)) {
      assumed.add(place);
    }
    return rewritten;
  }

  private String expressions(String text, String place, Scope scope) {
    return References.rewrite(
        text, scope.parameters(), contexts::isPropertyName, message -> lost(place, message));
  }

  private void lost(String place, String message) {
    problems.add(Problem.of(Kind.NOT_CARRIED_OVER, place, message));
  }
}
