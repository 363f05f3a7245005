package io.flowstamp.nifi.objects;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.flowstamp.flow.Component;
import io.flowstamp.flow.Component.Role;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Group;
import io.flowstamp.flow.Property;
import io.flowstamp.flow.Setting;
import io.flowstamp.metadata.Feed;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.nifi.internal.document.Flow;
import io.flowstamp.nifi.internal.expression.NifiExpressions;
import io.flowstamp.problem.Location;
import io.flowstamp.resolve.Change;
import io.flowstamp.resolve.Plan;
import io.flowstamp.resolve.Resolution;
import io.flowstamp.resolve.Resolver;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.nifi.components.AllowableValue;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.flow.ScheduledState;
import org.apache.nifi.flow.VersionedComponent;
import org.apache.nifi.flow.VersionedConfigurableExtension;
import org.apache.nifi.flow.VersionedControllerService;
import org.apache.nifi.flow.VersionedProcessGroup;
import org.apache.nifi.flow.VersionedProcessor;
import org.jspecify.annotations.Nullable;

/**
 * Resolves the objects of NiFi's API, 1.x or 2.x, in place. Each call returns what changed, or
 * throws {@link io.flowstamp.problem.FlowstampException} and changes nothing. Secrets are
 * delivered.
 */
public final class NifiObjects {
  private NifiObjects() {}

  /** Resolves the processors, controller services and variables of a group, at any depth. */
  public static Resolution apply(
      Resolver resolver, @Nullable Feed feed, VersionedProcessGroup group) {
    Flow flow;
    try {
      flow =
          Flow.parse(
              String.valueOf(group.getName()),
              new ObjectMapper().writeValueAsBytes(Map.of("flowContents", group)),
              Descriptors.none());
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
    Resolution resolution = resolve(resolver, feed, flow.components());
    Map<String, VersionedComponent> byId = new HashMap<>();
    index(group, byId);
    resolution
        .changes()
        .forEach(
            change -> write(change, Objects.requireNonNull(byId.get(change.component().id()))));
    return resolution;
  }

  /** Resolves the values of a processor, which are keyed by the names of their properties. */
  public static Resolution applyToProcessor(
      Resolver resolver,
      @Nullable Feed feed,
      String type,
      String name,
      Map<String, @Nullable String> values,
      Collection<PropertyDescriptor> descriptors) {
    return apply(resolver, feed, Role.PROCESSOR, type, name, values, descriptors);
  }

  /**
   * Resolves the values of a controller service, which are keyed by the names of their properties.
   */
  public static Resolution applyToService(
      Resolver resolver,
      @Nullable Feed feed,
      String type,
      String name,
      Map<String, @Nullable String> values,
      Collection<PropertyDescriptor> descriptors) {
    return apply(resolver, feed, Role.SERVICE, type, name, values, descriptors);
  }

  private static Resolution apply(
      Resolver resolver,
      @Nullable Feed feed,
      Role role,
      String type,
      String name,
      Map<String, @Nullable String> values,
      Collection<PropertyDescriptor> descriptors) {
    List<Property> properties =
        properties(values, descriptors.stream().map(NifiObjects::describe).toList());
    Resolution resolution =
        resolve(
            resolver,
            feed,
            List.of(
                new Component(
                    role, name, type, name, Group.NONE, properties, Map.of(), Location.of(name))));
    resolution.changes().forEach(change -> values.put(change.key(), change.after()));
    return resolution;
  }

  static Resolution resolve(Resolver resolver, @Nullable Feed feed, List<Component> components) {
    Plan plan = resolver.with(NifiExpressions.LANGUAGE).compile(components);
    return (feed == null ? plan.resolve() : plan.resolve(feed)).orThrow();
  }

  /** The declared properties, then those that have only a value. */
  static List<Property> properties(
      Map<String, @Nullable String> values, List<Descriptor> descriptors) {
    Map<String, Descriptor> all = new LinkedHashMap<>();
    descriptors.forEach(descriptor -> all.put(descriptor.name(), descriptor));
    values
        .keySet()
        .forEach(
            key -> all.putIfAbsent(key, Descriptor.named(key).withDynamic(!descriptors.isEmpty())));
    List<Property> properties = new ArrayList<>();
    all.forEach((key, descriptor) -> properties.add(new Property(descriptor, values.get(key), 0)));
    return properties;
  }

  private static Descriptor describe(PropertyDescriptor property) {
    boolean service = property.getControllerServiceDefinition() != null;
    Map<String, String> allowed = new LinkedHashMap<>();
    List<AllowableValue> choices = service ? null : property.getAllowableValues();
    if (choices != null) {
      choices.forEach(choice -> allowed.put(choice.getValue(), choice.getDisplayName()));
    }
    return Descriptor.named(property.getName())
        .displayedAs(property.getDisplayName())
        .withSensitive(property.isSensitive())
        .withExpressions(property.isExpressionLanguageSupported())
        .withDynamic(property.isDynamic())
        .withServiceReference(service)
        .constrained(
            property.isRequired() && property.getDependencies().isEmpty(),
            property.getDefaultValue(),
            allowed);
  }

  private static void index(VersionedProcessGroup group, Map<String, VersionedComponent> byId) {
    List<VersionedComponent> all = new ArrayList<>(List.of(group));
    all.addAll(group.getProcessors());
    all.addAll(group.getControllerServices());
    for (VersionedComponent component : all) {
      if (byId.put(Objects.requireNonNullElse(component.getIdentifier(), ""), component) != null) {
        throw new IllegalArgumentException(
            "each component needs an identifier of its own: " + component.getName());
      }
    }
    group.getProcessGroups().forEach(child -> index(child, byId));
  }

  private static void write(Change change, VersionedComponent component) {
    Setting setting = change.setting();
    String value = change.after();
    if (component instanceof VersionedProcessGroup group) {
      // Only NiFi 1 has variables, so only there is this call linked.
      group.setVariables(with(group.getVariables(), change));
    } else if (setting == null || value == null) {
      VersionedConfigurableExtension extension = (VersionedConfigurableExtension) component;
      extension.setProperties(with(extension.getProperties(), change));
    } else if (component instanceof VersionedProcessor processor) {
      switch (setting) {
        case RUN_SCHEDULE -> processor.setSchedulingPeriod(value);
        case SCHEDULING_STRATEGY -> processor.setSchedulingStrategy(value);
        case CONCURRENT_TASKS ->
            processor.setConcurrentlySchedulableTaskCount(Integer.valueOf(value));
        case EXECUTION_NODE -> processor.setExecutionNode(value);
        case PENALTY_DURATION -> processor.setPenaltyDuration(value);
        case YIELD_DURATION -> processor.setYieldDuration(value);
        case BULLETIN_LEVEL -> processor.setBulletinLevel(value);
        case ENABLED -> processor.setScheduledState(state(value));
      }
    } else if (setting == Setting.ENABLED) {
      ((VersionedControllerService) component).setScheduledState(state(value));
    } else {
      ((VersionedControllerService) component).setBulletinLevel(value);
    }
  }

  private static ScheduledState state(String enabled) {
    return enabled.equals("true") ? ScheduledState.ENABLED : ScheduledState.DISABLED;
  }

  private static Map<String, @Nullable String> with(
      @Nullable Map<String, String> values, Change change) {
    Map<String, @Nullable String> changed = new LinkedHashMap<>(values == null ? Map.of() : values);
    changed.put(change.key(), change.after());
    return changed;
  }
}
