package io.flowstamp.nifi.objects;

import static java.util.Objects.requireNonNullElse;

import io.flowstamp.flow.Component;
import io.flowstamp.flow.Component.Role;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Group;
import io.flowstamp.flow.Property;
import io.flowstamp.flow.Setting;
import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.metadata.Feed;
import io.flowstamp.problem.Location;
import io.flowstamp.resolve.Change;
import io.flowstamp.resolve.Resolution;
import io.flowstamp.resolve.Resolver;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.nifi.web.api.dto.ControllerServiceDTO;
import org.apache.nifi.web.api.dto.ProcessorConfigDTO;
import org.apache.nifi.web.api.dto.ProcessorDTO;
import org.apache.nifi.web.api.dto.PropertyDescriptorDTO;
import org.apache.nifi.web.api.entity.AllowableValueEntity;
import org.jspecify.annotations.Nullable;

/**
 * Resolves the objects of NiFi's REST API in place, as {@link NifiObjects} does; needs {@code
 * nifi-client-dto}. A secret that the server masked is taken out of the properties, since sending
 * the mask back would overwrite the secret with it.
 */
public final class NifiDtos {
  /** A setting's value, and how to change it. */
  private record Knob(@Nullable Object value, Consumer<String> setter) {}

  private record Subject(
      Role role,
      @Nullable String type,
      @Nullable String name,
      @Nullable Map<String, String> values,
      @Nullable Map<String, PropertyDescriptorDTO> descriptors,
      Map<Setting, Knob> knobs) {}

  private NifiDtos() {}

  /** Resolves a processor's properties and settings. */
  public static Resolution apply(Resolver resolver, @Nullable Feed feed, ProcessorDTO processor) {
    ProcessorConfigDTO config = requireNonNullElse(processor.getConfig(), new ProcessorConfigDTO());
    Map<Setting, Knob> knobs =
        Map.of(
            Setting.RUN_SCHEDULE,
                new Knob(config.getSchedulingPeriod(), config::setSchedulingPeriod),
            Setting.SCHEDULING_STRATEGY,
                new Knob(config.getSchedulingStrategy(), config::setSchedulingStrategy),
            Setting.CONCURRENT_TASKS,
                new Knob(
                    config.getConcurrentlySchedulableTaskCount(),
                    n -> config.setConcurrentlySchedulableTaskCount(Integer.valueOf(n))),
            Setting.EXECUTION_NODE, new Knob(config.getExecutionNode(), config::setExecutionNode),
            Setting.PENALTY_DURATION,
                new Knob(config.getPenaltyDuration(), config::setPenaltyDuration),
            Setting.YIELD_DURATION, new Knob(config.getYieldDuration(), config::setYieldDuration),
            Setting.BULLETIN_LEVEL, new Knob(config.getBulletinLevel(), config::setBulletinLevel),
            Setting.ENABLED, enabled(processor.getState(), "STOPPED", processor::setState));
    Subject subject =
        new Subject(
            Role.PROCESSOR,
            processor.getType(),
            processor.getName(),
            config.getProperties(),
            config.getDescriptors(),
            knobs);
    Resolution resolution = apply(resolver, feed, subject, config::setProperties);
    processor.setConfig(config);
    return resolution;
  }

  /** Resolves a controller service's properties and settings. */
  public static Resolution apply(
      Resolver resolver, @Nullable Feed feed, ControllerServiceDTO service) {
    Map<Setting, Knob> knobs =
        Map.of(
            Setting.BULLETIN_LEVEL,
            new Knob(service.getBulletinLevel(), service::setBulletinLevel),
            Setting.ENABLED,
            enabled(service.getState(), "ENABLED", service::setState));
    Subject subject =
        new Subject(
            Role.SERVICE,
            service.getType(),
            service.getName(),
            service.getProperties(),
            service.getDescriptors(),
            knobs);
    return apply(resolver, feed, subject, service::setProperties);
  }

  private static Knob enabled(@Nullable String state, String whenEnabled, Consumer<String> setter) {
    return new Knob(
        !"DISABLED".equals(state),
        on -> setter.accept(on.equals("true") ? whenEnabled : "DISABLED"));
  }

  private static Resolution apply(
      Resolver resolver,
      @Nullable Feed feed,
      Subject subject,
      Consumer<Map<String, @Nullable String>> store) {
    Map<String, @Nullable String> values =
        new LinkedHashMap<>(requireNonNullElse(subject.values(), Map.of()));
    List<Descriptor> descriptors = new ArrayList<>();
    List<Component> components = new ArrayList<>();
    requireNonNullElse(subject.descriptors(), Map.<String, PropertyDescriptorDTO>of())
        .forEach((key, descriptor) -> descriptors.add(describe(key, descriptor, components)));
    List<Property> properties = NifiObjects.properties(values, descriptors);
    Map<Setting, String> settings = new EnumMap<>(Setting.class);
    subject
        .knobs()
        .forEach((setting, knob) -> settings.put(setting, Objects.toString(knob.value(), "")));
    String name = requireNonNullElse(subject.name(), "");
    components.add(
        new Component(
            subject.role(),
            name,
            requireNonNullElse(subject.type(), ""),
            name,
            Group.NONE,
            properties,
            settings,
            Location.of(name)));
    Resolution resolution = NifiObjects.resolve(resolver, feed, components);
    properties.stream()
        .filter(p -> p.descriptor().sensitive())
        .forEach(p -> values.remove(p.key(), Secrets.MASK));
    for (Change change : resolution.changes()) {
      Knob knob = change.setting() == null ? null : subject.knobs().get(change.setting());
      if (knob != null) {
        knob.setter().accept(change.after());
      } else {
        values.put(change.key(), change.after());
      }
    }
    store.accept(values);
    return resolution;
  }

  /**
   * The allowable values of a service reference are the services in reach, which a rule may name.
   */
  private static Descriptor describe(
      String key, PropertyDescriptorDTO told, List<Component> services) {
    boolean reference = told.getIdentifiesControllerService() != null;
    Map<String, String> allowed = new LinkedHashMap<>();
    for (AllowableValueEntity choice :
        requireNonNullElse(told.getAllowableValues(), List.<AllowableValueEntity>of())) {
      String value = choice.getAllowableValue().getValue();
      String shown = requireNonNullElse(choice.getAllowableValue().getDisplayName(), value);
      if (!reference) {
        allowed.put(value, shown);
      } else if (services.stream().noneMatch(service -> service.id().equals(value))) {
        services.add(
            new Component(
                Role.OUTSIDE_SERVICE,
                value,
                "",
                shown,
                Group.NONE,
                List.of(),
                Map.of(),
                Location.of(shown)));
      }
    }
    Descriptor named = Descriptor.named(key);
    boolean required =
        Boolean.TRUE.equals(told.isRequired())
            && requireNonNullElse(told.getDependencies(), List.of()).isEmpty();
    return (told.getSupportsEl() == null ? named : named.withExpressions(told.getSupportsEl()))
        .displayedAs(requireNonNullElse(told.getDisplayName(), key))
        .withSensitive(requireNonNullElse(told.isSensitive(), named.sensitive()))
        .withDynamic(Boolean.TRUE.equals(told.isDynamic()))
        .withServiceReference(reference)
        .constrained(required, told.getDefaultValue(), allowed);
  }
}
