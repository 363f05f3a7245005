package io.flowstamp.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.collect.Sets;
import io.flowstamp.deploy.Component.Sort;
import io.flowstamp.internal.secrets.Secrets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an edit can change in a flow, in a form that is equal for a file and for its download. The
 * layout, run states, defaults and whatever NiFi hides are left out.
 */
final class Settings {
  private static final Set<String> IGNORED =
      Set.of(
          "identifier",
          "instanceIdentifier",
          "groupIdentifier",
          "componentType",
          "bundle",
          "properties",
          "propertyDescriptors",
          "controllerServiceApis",
          "versionedFlowCoordinates",
          "position",
          "style",
          "bends",
          "labelIndex",
          "zIndex",
          "width",
          "height",
          "targetUri");

  /** What NiFi fills in where a file is silent. */
  private static final Set<String> DEFAULTS =
      Set.of(
          "scheduledState=ENABLED",
          "bulletinLevel=WARN",
          "executionNode=ALL",
          "retryCount=10",
          "backoffMechanism=PENALIZE_FLOWFILE",
          "maxBackoffPeriod=10 mins",
          "loadBalanceStrategy=DO_NOT_LOAD_BALANCE",
          "loadBalanceCompression=DO_NOT_COMPRESS",
          "allowRemoteAccess=false",
          "portFunction=STANDARD",
          "flowFileConcurrency=UNBOUNDED",
          "flowFileOutboundPolicy=STREAM_WHEN_AVAILABLE",
          "defaultFlowFileExpiration=0 sec",
          "defaultBackPressureObjectThreshold=10000",
          "defaultBackPressureDataSizeThreshold=1 GB",
          "executionEngine=INHERITED",
          "maxConcurrentTasks=1",
          "statelessFlowTimeout=1 min");

  private static final String PROPERTY = "property ";

  private Settings() {}

  /** Changes whenever a setting does. */
  static String digest(Definition flow) {
    SortedMap<String, Object> all = new TreeMap<>();
    flow.components().forEach(component -> all.put(component.key(), of(flow, component)));
    return Mark.digest(Json.of(all).toString());
  }

  /** What would have to change to turn one flow into the other, a line each. */
  static List<String> differences(Definition from, Definition to) {
    List<String> lines = new ArrayList<>();
    for (Component old : from.components()) {
      if (to.counterpart(old).isEmpty()) {
        lines.add("remove " + old.label());
      }
    }
    for (Component now : to.components()) {
      Component old = from.counterpart(now).orElse(null);
      if (old == null) {
        lines.add("add " + now.label());
        continue;
      }
      Map<String, String> before = of(from, old);
      Map<String, String> after = of(to, now);
      for (String name : new TreeSet<>(Sets.union(before.keySet(), after.keySet()))) {
        if (!Objects.equals(before.get(name), after.get(name))) {
          boolean secret =
              now.secrets().keySet().stream().anyMatch(key -> name.equals(PROPERTY + key));
          lines.add(
              now.label()
                  + ", "
                  + (secret
                      ? name + ": new secret"
                      : change(name, before.get(name), after.get(name))));
        }
      }
    }
    return lines;
  }

  /** One changed value, masked if its name reads as a secret's. */
  static String change(String name, @Nullable String before, @Nullable String after) {
    return name + ": " + show(name, before) + " -> " + show(name, after);
  }

  private static String show(String name, @Nullable String value) {
    if (value == null) {
      return "(default)";
    }
    return Secrets.readsAsSecret(name)
        ? Secrets.MASK
        : Json.of(Ascii.truncate(value, 200, "...")).toString();
  }

  /** The settings of one component of the flow. */
  static SortedMap<String, String> of(Definition flow, Component component) {
    SortedMap<String, String> settings = new TreeMap<>();
    for (Map.Entry<String, JsonNode> field : component.json().properties()) {
      String name = field.getKey();
      JsonNode value = field.getValue();
      if (name.equals("variables")) {
        value.forEachEntry((key, text) -> settings.put("variable " + key, text.asText("")));
      } else if (!isIgnored(component, name)) {
        String text = text(name, value);
        if (!text.isEmpty() && !DEFAULTS.contains(name + "=" + text)) {
          settings.put(name, text);
        }
      }
    }
    properties(flow, component).forEach((name, value) -> settings.put(PROPERTY + name, value));
    return settings;
  }

  /**
   * The visible properties that differ from their defaults; an outside service goes by its name.
   */
  static Map<String, String> properties(Definition flow, Component component) {
    Map<String, String> properties = component.properties();
    properties
        .entrySet()
        .removeIf(
            it ->
                it.getValue().equals(component.defaultValue(it.getKey()))
                    || component.hides(it.getKey(), it.getValue()));
    properties.replaceAll((name, value) -> flow.outsideService(value).orElse(value));
    return properties;
  }

  private static boolean isIgnored(Component component, String field) {
    return IGNORED.contains(field)
        || Stream.of(Sort.values()).anyMatch(sort -> sort.list.equals(field))
        || (component.sort() == Sort.SERVICE && field.equals("scheduledState"))
        || (List.of(Sort.FUNNEL, Sort.LABEL).contains(component.sort())
            && field.matches("name|comments"))
        // A remote group takes these from the other NiFi whenever it reaches it.
        || (component.sort() == Sort.REMOTE_GROUP && field.matches("name|comments"));
  }

  private static String text(String field, JsonNode value) {
    if (value.isObject()) {
      // The end of a connection. A remote port's id is the other NiFi's to choose.
      return Json.text(value, Json.text(value, "type").startsWith("REMOTE") ? "name" : "id");
    }
    if (value.isArray()) {
      List<String> items = Json.texts(value);
      return String.join(", ", field.equals("prioritizers") ? items : new TreeSet<>(items));
    }
    return field.equals("comments") ? Mark.without(value.asText("")) : value.asText("");
  }
}
