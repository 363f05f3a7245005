package io.flowstamp.nifi.internal.definition;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import io.flowstamp.flow.Setting;
import io.flowstamp.internal.tree.Tree;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;

/** The fields of an element in a form that is equal for a file and for its download. */
public final class ElementSettings {
  private static final List<String> LAYOUT =
      List.of("position", "style", "bends", "labelIndex", "zIndex", "width", "height");

  /** What NiFi makes of a layout that a file leaves out. */
  private static final Set<String> NOWHERE = Set.of("", "0", "x=0, y=0");

  /** What identifies an element, is compared in another way, or is the server's to choose. */
  private static final Set<String> OTHER =
      ImmutableSet.<String>builder()
          .addAll(
              Splitter.on(' ')
                  .split(
                      """
                      identifier instanceIdentifier groupIdentifier remoteGroupId targetId \
                      componentType type bundle properties propertyDescriptors variables \
                      parameters source destination controllerServiceApis \
                      versionedFlowCoordinates componentState targetUri \
                      externalControllerServiceReferences"""))
          .addAll(LAYOUT)
          .addAll(Lists.transform(Sort.IN_GROUPS, Sort::list))
          .build();

  /** What NiFi fills in where a file is silent. */
  private static final Map<String, String> DEFAULTS =
      Splitter.on(',')
          .trimResults()
          .withKeyValueSeparator('=')
          .split(
              """
          scheduledState=ENABLED, bulletinLevel=WARN, executionNode=ALL, retryCount=10,
          backoffMechanism=PENALIZE_FLOWFILE, maxBackoffPeriod=10 mins, runDurationMillis=0,
          loadBalanceStrategy=DO_NOT_LOAD_BALANCE, loadBalanceCompression=DO_NOT_COMPRESS,
          allowRemoteAccess=false, portFunction=STANDARD, flowFileConcurrency=UNBOUNDED,
          flowFileOutboundPolicy=STREAM_WHEN_AVAILABLE, defaultFlowFileExpiration=0 sec,
          defaultBackPressureObjectThreshold=10000, defaultBackPressureDataSizeThreshold=1 GB,
          executionEngine=INHERITED, maxConcurrentTasks=1, statelessFlowTimeout=1 min,
          useCompression=false, statelessFlowFileContentStorageLocation=CONTENT_REPOSITORY""");

  private ElementSettings() {}

  /** The settings of an element that are not empty or the default, by their names in JSON. */
  public static SortedMap<String, String> of(Element element) {
    SortedMap<String, String> settings = new TreeMap<>();
    element
        .json()
        .forEachField(
            (field, value) -> {
              if (counts(element.sort(), field)) {
                String text =
                    text(value, field.equals("prioritizers") || field.startsWith("inherited"));
                boolean running = field.equals("scheduledState") && !text.equals("DISABLED");
                if (!running && !text.isEmpty() && !text.equals(DEFAULTS.get(field))) {
                  settings.put(field, text);
                }
              }
            });
    return settings;
  }

  /** The fields that tell how an element looks and are not empty or zero. */
  public static SortedMap<String, String> layout(Element element) {
    SortedMap<String, String> layout = new TreeMap<>();
    LAYOUT.forEach(it -> layout.put(it, text(element.json().get(it), it.equals("bends"))));
    if (element.sort() == Sort.CONNECTION || element.sort() == Sort.SERVICE) {
      // NiFi draws neither at a position, and drops one that a file gives.
      layout.remove("position");
    }
    layout.values().removeIf(text -> NOWHERE.contains(text));
    return layout;
  }

  /** One setting of an element, or else its default. */
  public static String valueOf(Element element, String field) {
    return of(element).getOrDefault(field, defaultOf(field));
  }

  /** The value that {@link #of} leaves out for a field; for most that is the empty one. */
  public static String defaultOf(String field) {
    return DEFAULTS.getOrDefault(field, "");
  }

  /** The field that the key of a setting or text stands for, as {@code @name} does for name. */
  public static String field(String key) {
    Setting setting = Setting.of(key);
    return setting == null ? key.substring(1) : setting.field();
  }

  private static boolean counts(Sort sort, String field) {
    return switch (field) {
      // A service is disabled in every export, and enabling it is how it is started.
      case "scheduledState" -> sort != Sort.SERVICE;
      // A remote group takes these from the other NiFi whenever it reaches it.
      case "name", "comments" ->
          sort != Sort.REMOTE_GROUP && sort != Sort.FUNNEL && sort != Sort.LABEL;
      default -> !OTHER.contains(field);
    };
  }

  /** One text for a value, whatever the order of its fields or the spelling of its numbers. */
  static String text(Tree value, boolean ordered) {
    if (!value.isContainer()) {
      return value.shape() == Tree.Shape.BARE && value.text().endsWith(".0")
          ? value.text().replace(".0", "")
          : value.text();
    }
    Collection<String> parts = ordered ? new ArrayList<>() : new TreeSet<>();
    value.items().forEach(item -> parts.add(text(item, false)));
    value.forEachField(
        (name, field) -> parts.add(field.isNothing() ? "" : name + "=" + text(field, false)));
    parts.remove("");
    return String.join(", ", parts);
  }
}
