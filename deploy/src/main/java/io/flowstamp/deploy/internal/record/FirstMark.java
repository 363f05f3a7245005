package io.flowstamp.deploy.internal.record;

import com.google.common.base.Splitter;
import io.flowstamp.deploy.internal.record.Marks.Mark;
import io.flowstamp.deploy.internal.rest.RestJson;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.internal.definition.Element;
import io.flowstamp.nifi.internal.definition.FlowDefinition;
import io.flowstamp.nifi.internal.definition.Sort;
import io.flowstamp.nifi.internal.expression.ParameterUse;
import io.flowstamp.nifi.internal.types.ComponentType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BinaryOperator;

/**
 * The mark that Flowstamp 0.1.0 left on a group, with that release's way of digesting. It is a
 * stored format, and so shares nothing with today's comparison of flows.
 *
 * @param secrets the seal of all the secrets that were sent
 * @param settings the digest of the whole group; empty if the run was killed
 */
public record FirstMark(String secrets, String settings) {
  private static final Set<String> IGNORED =
      words(
          """
          identifier, instanceIdentifier, groupIdentifier, componentType, bundle, properties,
          propertyDescriptors, controllerServiceApis, versionedFlowCoordinates, position, style,
          bends, labelIndex, zIndex, width, height, targetUri, processGroups, processors,
          controllerServices, inputPorts, outputPorts, remoteProcessGroups, funnels, labels,
          connections""");
  private static final Set<String> DEFAULTS =
      words(
          """
          scheduledState=ENABLED, bulletinLevel=WARN, executionNode=ALL, retryCount=10,
          backoffMechanism=PENALIZE_FLOWFILE, maxBackoffPeriod=10 mins,
          loadBalanceStrategy=DO_NOT_LOAD_BALANCE, loadBalanceCompression=DO_NOT_COMPRESS,
          allowRemoteAccess=false, portFunction=STANDARD, flowFileConcurrency=UNBOUNDED,
          flowFileOutboundPolicy=STREAM_WHEN_AVAILABLE, defaultFlowFileExpiration=0 sec,
          defaultBackPressureObjectThreshold=10000, defaultBackPressureDataSizeThreshold=1 GB,
          executionEngine=INHERITED, maxConcurrentTasks=1, statelessFlowTimeout=1 min""");

  /** Reads its fields. */
  public static FirstMark of(Mark mark) {
    return new FirstMark(mark.get("seal"), mark.get("settings"));
  }

  private static Set<String> words(String list) {
    return Set.copyOf(Splitter.on(',').trimResults().splitToList(list));
  }

  /** Whether the group is still as 0.1.0 left it. */
  public boolean describes(FlowDefinition live) {
    SortedMap<String, Object> all = new TreeMap<>();
    keys(live).forEach((element, key) -> all.put(key, settingsOf(live, element)));
    return settings.equals(Digests.of(RestJson.of(all).toString()));
  }

  /**
   * Whether these are the secrets that 0.1.0 sent.
   *
   * @param path where the group was deployed
   * @param given the secret properties of the group's elements, in the order of the template
   */
  public boolean seals(
      BinaryOperator<String> seal,
      List<String> path,
      FlowDefinition live,
      Map<Element, Map<String, String>> given) {
    Map<Element, String> keys = keys(live);
    List<Object> listed = new ArrayList<>();
    given.forEach((element, values) -> listed.add(Arrays.asList(keys.get(element), values)));
    return secrets.equals(seal.apply(path.toString(), RestJson.of(listed).toString()));
  }

  /** Whether 0.1.0 counted a property that no descriptor tells of among the secrets. */
  public static boolean tookForSecret(String key, String value) {
    return Secrets.readsAsSecret(key) && !ParameterUse.isAlone(value);
  }

  private static Map<Element, String> keys(FlowDefinition flow) {
    Map<Element, String> keys = new HashMap<>(Map.of(flow.top(), ""));
    for (Element group : flow.all(Sort.GROUP)) {
      group.children().forEach(it -> keys.put(it, keys.get(group) + "/" + it.identifier()));
    }
    return keys;
  }

  private static SortedMap<String, String> settingsOf(FlowDefinition flow, Element element) {
    SortedMap<String, String> settings = new TreeMap<>();
    element
        .json()
        .forEachField(
            (name, value) -> {
              if (name.equals("variables")) {
                value.forEachField((key, text) -> settings.put("variable " + key, text.text()));
              } else if (!isIgnored(element.sort(), name)) {
                String text = text(name, value);
                if (!text.isEmpty() && !DEFAULTS.contains(name + "=" + text)) {
                  settings.put(name, text);
                }
              }
            });
    Map<String, Descriptor> declared =
        flow.target().type(element.type()).map(ComponentType::properties).orElse(Map.of());
    (element.sort() == Sort.GROUP ? Map.<String, String>of() : element.properties())
        .forEach(
            (key, value) -> {
              Descriptor known = declared.get(key);
              if (known == null || !value.equals(known.defaultValue())) {
                Optional<Element> outside =
                    flow.service(element, value).filter(it -> it.sort() == Sort.EXTERNAL_SERVICE);
                settings.put("property " + key, outside.map(Element::name).orElse(value));
              }
            });
    return settings;
  }

  private static boolean isIgnored(Sort sort, String field) {
    return switch (field) {
      case "scheduledState" -> sort == Sort.SERVICE;
      case "name", "comments" ->
          sort == Sort.FUNNEL || sort == Sort.LABEL || sort == Sort.REMOTE_GROUP;
      default -> IGNORED.contains(field);
    };
  }

  private static String text(String field, Tree value) {
    if (value.shape() == Tree.Shape.OBJECT) {
      return value.get(value.get("type").text().startsWith("REMOTE") ? "name" : "id").text();
    }
    if (value.shape() == Tree.Shape.LIST) {
      List<String> items = value.items().stream().map(Tree::text).toList();
      return String.join(", ", field.equals("prioritizers") ? items : new TreeSet<>(items));
    }
    return field.equals("comments") ? Marks.without(value.text()) : value.text();
  }
}
