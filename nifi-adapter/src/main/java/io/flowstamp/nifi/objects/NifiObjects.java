package io.flowstamp.nifi.objects;

import io.flowstamp.flow.Component;
import io.flowstamp.flow.Component.Role;
import io.flowstamp.metadata.Feed;
import io.flowstamp.nifi.internal.document.ObjectFlow;
import io.flowstamp.nifi.internal.expression.NifiExpressions;
import io.flowstamp.resolve.Option;
import io.flowstamp.resolve.Plan;
import io.flowstamp.resolve.Resolution;
import io.flowstamp.resolve.Resolver;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.flow.VersionedProcessGroup;
import org.jspecify.annotations.Nullable;

/**
 * Resolves the objects of NiFi's API, 1.x or 2.x, in place. Each call returns what changed, or
 * throws {@link io.flowstamp.problem.FlowstampException} and changes nothing. Secrets are
 * delivered, and a deferred key stays {@code ${…}}, since these objects hold no parameter context.
 */
public final class NifiObjects {
  private NifiObjects() {}

  /** Resolves the whole of a group, at any depth. */
  public static Resolution apply(
      Resolver resolver, @Nullable Feed feed, VersionedProcessGroup group) {
    return ObjectFlow.apply(group, null, components -> resolve(resolver, feed, components));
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
    Map<String, Object> described = new LinkedHashMap<>();
    descriptors.forEach(property -> described.put(property.getName(), describe(property)));
    values
        .keySet()
        .forEach(key -> described.putIfAbsent(key, Map.of("dynamic", !descriptors.isEmpty())));
    Map<String, Object> component =
        new HashMap<>(Map.of("id", "", "type", type, "name", name, "descriptors", described));
    component.put("properties", values);
    Resolution resolution = ObjectFlow.apply(component, role, it -> resolve(resolver, feed, it));
    if (component.get("properties") instanceof Map<?, ?> resolved && !resolved.equals(values)) {
      values.keySet().retainAll(resolved.keySet());
      resolved.forEach((key, value) -> values.put((String) key, (String) value));
    }
    return resolution;
  }

  static Resolution resolve(Resolver resolver, @Nullable Feed feed, List<Component> components) {
    Plan plan =
        resolver
            .with(NifiExpressions.LANGUAGE)
            .without(Option.WITHHOLD_SECRETS, Option.DEFER_TO_PARAMETERS)
            .compile(components);
    return (feed == null ? plan.resolve() : plan.resolve(feed)).orThrow();
  }

  /** A descriptor in the words of NiFi's REST API. */
  private static Map<String, ?> describe(PropertyDescriptor property) {
    boolean service = property.getControllerServiceDefinition() != null;
    Map<String, @Nullable Object> told = new HashMap<>();
    told.put("displayName", property.getDisplayName());
    told.put("sensitive", property.isSensitive());
    told.put("supportsEl", property.isExpressionLanguageSupported());
    told.put("dynamic", property.isDynamic());
    told.put("identifiesControllerService", service);
    told.put("required", property.isRequired() && property.getDependencies().isEmpty());
    told.put("defaultValue", property.getDefaultValue());
    told.put("allowableValues", service ? null : property.getAllowableValues());
    return told;
  }
}
