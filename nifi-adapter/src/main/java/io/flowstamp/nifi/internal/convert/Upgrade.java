package io.flowstamp.nifi.internal.convert;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flowstamp.nifi.internal.convert.VariableContexts.Scope;
import io.flowstamp.nifi.internal.document.Flow;
import io.flowstamp.nifi.internal.schedule.CronDialect;
import io.flowstamp.nifi.internal.versions.NifiTarget;
import java.util.List;

/** Takes each component of a flow through the steps that bring it to the target NiFi. */
record Upgrade(
    NifiTarget target,
    Extensions extensions,
    VariableContexts contexts,
    TypeUpgrade types,
    ScheduleUpgrade schedules,
    ValueUpgrade values) {
  private static final List<String> LISTS =
      List.of(
          "processors",
          "controllerServices",
          "reportingTasks",
          "parameterProviders",
          "registries",
          "flowAnalysisRules");

  /** The holder is the object that holds the top group and the parameter contexts. */
  static void apply(Flow flow, Extensions extensions, ObjectNode holder, ObjectNode top) {
    NifiTarget target = NifiTarget.of(flow.descriptors());
    // Where no bundle tells the version, variables do: NiFi 1 lists them even if there are none.
    NifiTarget source =
        NifiTarget.ofRelease(
            flow.release().isEmpty() && top.has("variables")
                ? NifiTarget.LAST_OF_NIFI_1
                : flow.release());
    CronDialect written = source.isVersionKnown() ? source.cron() : CronDialect.EITHER;
    VariableContexts contexts = VariableContexts.of(holder, top, extensions);
    ValueUpgrade values = new ValueUpgrade(target, contexts, source.isNifi1() && !target.isNifi1());
    contexts.parameters().forEach(values::apply);
    Upgrade upgrade =
        new Upgrade(
            target,
            extensions,
            contexts,
            new TypeUpgrade(source, target),
            new ScheduleUpgrade(written, target.cron(), contexts),
            values);
    upgrade.group(top, top.path("name").asText(), Scope.NONE);
    upgrade.components(holder, Scope.NONE);
  }

  private void group(ObjectNode group, String path, Scope outer) {
    // NiFi 1 has variables, and there one of a group above would beat the parameter.
    Scope scope = target.isNifi1() ? outer : contexts.bind(group, path, outer);
    components(group, scope);
    for (JsonNode child : group.path("processGroups")) {
      group((ObjectNode) child, path + " / " + child.path("name").asText(), scope);
    }
  }

  private void components(JsonNode parent, Scope scope) {
    for (String list : LISTS) {
      for (Extension extension : extensions.in(parent.path(list))) {
        types.apply(extension, parent.path("connections"));
        schedules.apply(extension);
        values.apply(extension, scope);
      }
    }
  }
}
