package io.flowstamp.nifi.internal.versions;

import io.flowstamp.flow.Component;
import io.flowstamp.flow.Descriptor;
import io.flowstamp.flow.Descriptor.Expressions;
import io.flowstamp.flow.Property;
import io.flowstamp.flow.Setting;
import io.flowstamp.internal.rules.Spelling;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.nifi.descriptors.Descriptors;
import io.flowstamp.nifi.internal.history.KnownProperty;
import io.flowstamp.nifi.internal.history.KnownType;
import io.flowstamp.nifi.internal.history.KnownType.Presence;
import io.flowstamp.nifi.internal.history.Migration;
import io.flowstamp.nifi.internal.history.NifiHistory;
import io.flowstamp.nifi.internal.schedule.CronDialect;
import io.flowstamp.nifi.internal.types.ComponentType;
import io.flowstamp.nifi.internal.types.ComponentType.Bundle;
import io.flowstamp.nifi.internal.types.ComponentType.Trait;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * The NiFi that is to run a flow: what its descriptors tell, and what the table of NiFi's history
 * tells of its release. A type is asked for by any class name that it has had. The table loads at
 * the first question that needs it. Thread-safe.
 */
public final class NifiTarget {
  /** Stands for a NiFi 1 of which nothing tells more. */
  public static final String LAST_OF_NIFI_1 = "1.28.1";

  private static final int ASSUMED_MAJOR_VERSION = 2;
  private static final String NO_STATE = "Do not store state";

  private final Descriptors descriptors;
  private final String release;
  private final Map<String, Optional<KnownType>> history = new ConcurrentHashMap<>();

  private NifiTarget(Descriptors descriptors, String release) {
    this.descriptors = descriptors;
    this.release = release;
  }

  /** The NiFi that these descriptors are of; the newest NiFi 2 where they do not tell. */
  public static NifiTarget of(Descriptors descriptors) {
    return new NifiTarget(descriptors, descriptors.release());
  }

  /**
   * A release such as {@code 1.23.0}, without descriptors; the newest NiFi 2 for the empty text.
   */
  public static NifiTarget ofRelease(String release) {
    return new NifiTarget(Descriptors.none(), release);
  }

  /** The types that it is known to have. */
  public Descriptors descriptors() {
    return descriptors;
  }

  /** Whether its version is told, and not assumed. */
  public boolean isVersionKnown() {
    return !release.isEmpty();
  }

  /** Its major version. */
  public int majorVersion() {
    return isVersionKnown() ? number(0) : ASSUMED_MAJOR_VERSION;
  }

  /** Whether it is known to be older than a release. */
  public boolean isBefore(int major, int minor) {
    return isVersionKnown() && (number(0) == major ? number(1) < minor : number(0) < major);
  }

  private int number(int position) {
    String[] numbers = release.split("\\D+", -1);
    return position < numbers.length && numbers[position].matches("\\d{1,9}")
        ? Integer.parseInt(numbers[position])
        : 0;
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
    return switch (strategy) {
      case "TIMER_DRIVEN" ->
          Optional.of("it is a cron schedule, but the strategy is TIMER_DRIVEN")
              .filter(reason -> Setting.isCron(period));
      case "CRON_DRIVEN" ->
          (isVersionKnown() ? cron() : CronDialect.EITHER).refusal(period, written);
      case "EVENT_DRIVEN", "PRIMARY_NODE_ONLY" ->
          Optional.of("NiFi 2 has no strategy " + strategy + "; convert the flow to JSON")
              .filter(reason -> isVersionKnown() && !isNifi1());
      default -> Optional.empty();
    };
  }

  private Optional<KnownType> stock(String type) {
    return type.startsWith(Bundle.STOCK_GROUP)
        ? history.computeIfAbsent(type, name -> NifiHistory.find(name, releaseOrNewest()))
        : Optional.empty();
  }

  private String releaseOrNewest() {
    return isVersionKnown() ? release : NifiHistory.newest();
  }

  private Optional<KnownProperty> stock(String type, String key) {
    return stock(type).flatMap(known -> known.property(key));
  }

  private Optional<Migration> migration(String type) {
    return stock(type).map(KnownType::migration);
  }

  /** The class name that it has for a type; the given one where no other is known. */
  public String currentTypeName(String type) {
    return descriptors.type(type).isPresent()
        ? type
        : present(type).map(KnownType::name).orElse(type);
  }

  private Optional<KnownType> present(String type) {
    return stock(type).filter(known -> known.presence() == Presence.PRESENT);
  }

  /** What its descriptors tell of a type. */
  public Optional<ComponentType> type(String type) {
    return descriptors.isEmpty() ? Optional.empty() : descriptors.type(currentTypeName(type));
  }

  /** The bundle that holds a type there, given the one that a flow names. */
  public Bundle bundle(String type, Bundle written) {
    return type(type)
        .map(ComponentType::bundle)
        .filter(bundle -> !bundle.version().isEmpty())
        .or(
            () ->
                present(type)
                    .filter(
                        known ->
                            written.group().equals(Bundle.STOCK_GROUP)
                                && !known.bundle().equals(written.artifact()))
                    .map(
                        known -> new Bundle(Bundle.STOCK_GROUP, known.bundle(), releaseOrNewest())))
        .orElse(written);
  }

  /** What to do about a type that NiFi has removed; empty for any other. */
  public Optional<String> removal(String type) {
    return stock(type)
        .filter(known -> known.presence() == Presence.REMOVED && type(type).isEmpty())
        .map(
            known ->
                "NiFi "
                    + releaseOrNewest()
                    + " no longer has "
                    + type
                    + "; "
                    + (known.successors().isEmpty()
                        ? "it has no successor, so replace it or install a NAR that has it"
                        : "replace it with " + String.join(" or ", known.successors())));
  }

  /** The one property that a key or display name means, spelt as in a flow or a rule. */
  public Optional<PropertyIdentity> property(String type, String name) {
    List<PropertyIdentity> fitting = properties(type, name);
    return fitting.size() == 1 ? Optional.of(fitting.get(0)) : Optional.empty();
  }

  /** The properties that a name fits: by the names that they have there, or else by any. */
  public List<PropertyIdentity> properties(String type, String name) {
    List<Property> declared =
        type(type).stream()
            .flatMap(known -> known.properties().values().stream())
            .map(descriptor -> new Property(descriptor, null, 0))
            .toList();
    List<Property> fitting = Spelling.match(name, declared);
    if (!fitting.isEmpty()) {
      return fitting.stream().map(p -> identity(type, p.descriptor())).toList();
    }
    List<KnownProperty> named =
        stock(type, name)
            .map(List::of)
            .orElseGet(
                () ->
                    stock(type).stream()
                        .flatMap(known -> known.properties().stream())
                        .filter(p -> wasCalled(p, name))
                        .toList());
    boolean anyDeclared = named.stream().anyMatch(KnownProperty::declared);
    return named.stream()
        .filter(p -> p.declared() || !anyDeclared)
        .map(p -> new PropertyIdentity(p.name(), p.keys(), p.sensitive(), p.declared()))
        .toList();
  }

  /** Every key and display name that the table has for the properties of a type. */
  public Set<String> propertyNames(String type) {
    return stock(type).stream()
        .flatMap(known -> known.properties().stream())
        .flatMap(property -> property.names().stream())
        .collect(Collectors.toSet());
  }

  private PropertyIdentity identity(String type, Descriptor declared) {
    Set<String> keys =
        stock(type, declared.name()).map(KnownProperty::keys).orElse(Set.of(declared.name()));
    return new PropertyIdentity(declared.name(), keys, declared.sensitive(), true);
  }

  private static boolean wasCalled(KnownProperty property, String name) {
    List<Property> names =
        property.names().stream().map(one -> new Property(Descriptor.named(one), null, 0)).toList();
    return !Spelling.match(name, names).isEmpty();
  }

  /** Its key for the property that a flow holds under this one; the same for a dynamic property. */
  public String currentKey(String type, String key) {
    boolean declared = type(type).filter(known -> known.properties().containsKey(key)).isPresent();
    return declared ? key : stock(type, key).map(KnownProperty::name).orElse(key);
  }

  /**
   * The key under which to write a property that another NiFi wrote. It stays as it is where the
   * import reads the old key to decide on more than a name.
   *
   * @param mayBeDeclared false for a property that is known to be dynamic
   */
  public String keyToWrite(String type, String key, boolean mayBeDeclared) {
    String current = currentKey(type, key);
    if (reads(type, key) || reads(type, current)) {
      return key;
    }

    boolean same =
        migration(type).filter(m -> m.renamed().containsKey(key)).isPresent()
            || (declares(type, current) && mayBeDeclared);
    return same ? current : key;
  }

  /** Whether the table has a type with a property of exactly this key in its release. */
  public boolean declares(String type, String key) {
    return stock(type, key)
        .filter(known -> known.declared() && known.name().equals(key))
        .isPresent();
  }

  /** Whether its import drops a key without reading it. */
  public boolean ignores(String type, String key) {
    return migration(type).filter(m -> m.removed().contains(key)).isPresent() && !reads(type, key);
  }

  /**
   * Whether it has the type but no longer this property, and its import leaves the value there as a
   * dynamic property. Where that is in doubt, only what every NiFi 2 leaves counts.
   */
  public boolean strands(String type, String key) {
    return leaves(type, key)
        && ((isVersionKnown() && !reads(type, key)) || ofRelease("2.0.0").leaves(type, key));
  }

  private boolean leaves(String type, String key) {
    return present(type)
        .filter(
            known ->
                !known.migration().removed().contains(key)
                    && !known.migration().renamed().containsKey(key))
        .flatMap(known -> known.property(key))
        .filter(property -> !property.declared())
        .isPresent();
  }

  /** Whether its import reads a key as the file has it, to decide on more than a name. */
  public boolean reads(String type, String key) {
    return migration(type).filter(m -> m.consulted().contains(key)).isPresent();
  }

  /** Whether the table has a key as that of a secret, under any of the property's names. */
  public boolean isSensitive(String type, String key) {
    return stock(type, key).filter(KnownProperty::sensitive).isPresent();
  }

  /** Whether the table says that a property evaluates Expression Language. */
  public Expressions expressions(String type, String key) {
    return stock(type, key)
        .flatMap(KnownProperty::expressions)
        .map(evaluated -> evaluated ? Expressions.EVALUATED : Expressions.NOT_EVALUATED)
        .orElse(Expressions.UNKNOWN);
  }

  /** Its names for a relationship: several where one was split. */
  public List<String> currentRelationships(String type, String relationship) {
    return migration(type)
        .map(m -> m.relationships().get(relationship))
        .orElse(List.of(relationship));
  }

  /** Whether its import may create a controller service of a type for a component. */
  public boolean createsService(String userType, String serviceType) {
    return migration(userType).filter(m -> m.createdServices().contains(serviceType)).isPresent();
  }

  /** Whether a type may keep state, as one that nothing describes may. */
  public boolean isStateful(String type) {
    return type(type)
        .map(known -> known.has(Trait.STATEFUL))
        .or(() -> stock(type).map(KnownType::stateful))
        .orElse(true);
  }

  /**
   * Whether a component with these properties may. Most flows have an UpdateAttribute that does
   * not.
   */
  public boolean keepsState(String type, Tree properties) {
    return Component.setsAttributes(type)
        ? !Set.of("", NO_STATE).contains(properties.get("Store State").text())
        : isStateful(type);
  }

  /** Whether {@link #clearsState} knows, rather than assumes the worst. */
  public boolean knowsStateOf(String type) {
    return stock(type).isPresent();
  }

  /** Whether a new value of this property may clear a component's state. */
  public boolean clearsState(String type, String key) {
    return isStateful(type)
        && (!knowsStateOf(type) || stock(type, key).filter(KnownProperty::clearsState).isPresent());
  }

  /** Whether a type may take dynamic properties, as one that nothing describes may. */
  public boolean takesDynamic(String type) {
    // A manifest says no where the author has only not documented them.
    Optional<Boolean> told = type(type).map(known -> known.has(Trait.TAKES_DYNAMIC));
    return told.orElse(false)
        || stock(type).map(KnownType::takesDynamic).or(() -> told).orElse(true);
  }

  /** Whether a type is known to allow sensitive dynamic properties. */
  public boolean allowsSensitiveDynamic(String type) {
    return type(type).filter(known -> known.has(Trait.SENSITIVE_DYNAMIC)).isPresent();
  }

  /** Whether descriptors or the table tell of a type. */
  public boolean knows(String type) {
    return type(type).isPresent() || stock(type).isPresent();
  }
}
