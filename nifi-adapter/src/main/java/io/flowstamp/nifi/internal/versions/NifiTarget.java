package io.flowstamp.nifi.internal.versions;

import io.flowstamp.flow.Property;
import io.flowstamp.internal.rules.Spelling;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.nifi.internal.schedule.CronDialect;
import io.flowstamp.nifi.internal.types.ComponentType;
import io.flowstamp.nifi.internal.types.ComponentType.Trait;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/** The NiFi that is to run a flow. A type is asked for by any class name it has had. Immutable. */
public final class NifiTarget {
  private static final int ASSUMED_MAJOR_VERSION = 2;

  private final Descriptors descriptors;

  private NifiTarget(Descriptors descriptors) {
    this.descriptors = descriptors;
  }

  /** The NiFi that these descriptors are of; NiFi 2 where they do not tell. */
  public static NifiTarget of(Descriptors descriptors) {
    return new NifiTarget(descriptors);
  }

  /** The types that it is known to have. */
  public Descriptors descriptors() {
    return descriptors;
  }

  /** Whether the descriptors tell its version, which is otherwise assumed. */
  public boolean isVersionKnown() {
    return descriptors.nifiMajorVersion().isPresent();
  }

  /** Its major version. */
  public int majorVersion() {
    return descriptors.nifiMajorVersion().orElse(ASSUMED_MAJOR_VERSION);
  }

  /** Whether it has variables, templates and event-driven scheduling. */
  public boolean isNifi1() {
    return majorVersion() < 2;
  }

  /** How it reads cron schedules. */
  public CronDialect cron() {
    return CronDialect.of(OptionalInt.of(majorVersion()));
  }

  /** Why it would not honour a schedule as it stands; an assumed version refuses the least. */
  public Optional<String> scheduleRefusal(String strategy, String period, CronDialect written) {
    boolean cron = period.strip().split("\\s+").length >= 5;
    return switch (strategy) {
      case "TIMER_DRIVEN" ->
          Optional.of("it is a cron schedule, but the strategy is TIMER_DRIVEN").filter(r -> cron);
      case "CRON_DRIVEN" -> CronDialect.of(descriptors.nifiMajorVersion()).refusal(period, written);
      case "EVENT_DRIVEN", "PRIMARY_NODE_ONLY" ->
          Optional.of("NiFi 2 has no strategy " + strategy + "; convert the flow to JSON")
              .filter(reason -> isVersionKnown() && !isNifi1());
      default -> Optional.empty();
    };
  }

  /** The class name that it has for a type; the given one where no other is known. */
  public String currentTypeName(String type) {
    return type;
  }

  /** What its descriptors tell of a type. */
  public Optional<ComponentType> type(String type) {
    return descriptors.type(type);
  }

  /** The one declared property that a key or display name means, spelt as in a flow or a rule. */
  public Optional<PropertyIdentity> property(String type, String name) {
    List<Property> declared =
        type(type).stream()
            .flatMap(known -> known.properties().values().stream())
            .map(descriptor -> new Property(descriptor, null, 0))
            .toList();
    List<Property> fitting = Spelling.match(name, declared);
    return fitting.stream()
        .findFirst()
        .filter(only -> fitting.size() == 1)
        .map(p -> new PropertyIdentity(p.key(), Set.of(p.key()), p.descriptor().sensitive()));
  }

  /** Its key for the property that a flow holds under this one; the same for a dynamic property. */
  public String currentKey(String type, String key) {
    return key;
  }

  /** Its names for a relationship: several where one was split. */
  public List<String> currentRelationships(String type, String relationship) {
    return List.of(relationship);
  }

  /** Whether a type may keep state, as one that nothing describes may. */
  public boolean isStateful(String type) {
    return type(type).map(known -> known.has(Trait.STATEFUL)).orElse(true);
  }

  /** Whether a new value of this property may clear a component's state. */
  public boolean clearsState(String type, String key) {
    return isStateful(type);
  }

  /** Whether a type may take dynamic properties, as one that nothing describes may. */
  public boolean takesDynamic(String type) {
    return type(type).map(known -> known.has(Trait.TAKES_DYNAMIC)).orElse(true);
  }

  /** Whether a type is known to allow sensitive dynamic properties. */
  public boolean allowsSensitiveDynamic(String type) {
    return type(type).filter(known -> known.has(Trait.SENSITIVE_DYNAMIC)).isPresent();
  }
}
