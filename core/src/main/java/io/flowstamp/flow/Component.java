package io.flowstamp.flow;

import com.google.common.collect.Maps;
import io.flowstamp.internal.lists.Copy;
import io.flowstamp.internal.names.ClassNames;
import io.flowstamp.problem.Location;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Something in a flow that holds values.
 *
 * @param role what sort of thing it is
 * @param id its identifier in the flow
 * @param type its class name
 * @param name its name
 * @param group where it stands
 * @param properties those that the flow lists, then those that are only declared
 * @param settings those that it has, with their values; empty text where the flow gives none
 * @param texts its other texts that steer NiFi and hold a placeholder, such as its name; each has a
 *     key that starts with {@code @}, and no rule sets one
 * @param origin where the flow's file describes it
 * @param copy which copy it is, if it is repeated
 */
public record Component(
    Role role,
    String id,
    String type,
    String name,
    Group group,
    List<Property> properties,
    Map<Setting, String> settings,
    List<Property> texts,
    Location origin,
    Copy copy) {

  /** The sorts of component. */
  public enum Role {
    /** A processor of the top group that nothing else feeds: a feed may choose and schedule it. */
    INPUT,
    /** Any other processor. */
    PROCESSOR,
    /** A controller service. */
    SERVICE,
    /** A controller service outside the flow, of which only the id and name are known. */
    OUTSIDE_SERVICE,
    /** The variables of a group, as properties. */
    VARIABLES,
    /** The parameters of a context, as properties. */
    PARAMETERS,
    /** A process group; its {@link Component#group} is the one around it. */
    GROUP,
    /** A connection; one without a name is named {@code <source>-><destination>}. */
    CONNECTION,
    /** A process group of another NiFi. */
    REMOTE_GROUP,
    /** A port. */
    PORT,
    /** A reporting task, parameter provider or other extension beside the canvas. */
    EXTENSION;

    /** Whether it has a class name, and properties that the class declares. */
    public boolean hasType() {
      return isProcessor() || this == SERVICE || this == EXTENSION;
    }

    /** Whether rules for processors apply. */
    public boolean isProcessor() {
      return this == INPUT || this == PROCESSOR;
    }
  }

  private static final Set<String> DECLARED_BY_UPDATE_ATTRIBUTE =
      Set.of(
          "Delete Attributes Expression",
          "Store State",
          "Stateful Variables Initial Value",
          "canonical-value-lookup-cache-size",
          "Cache Value Lookup Cache Size");

  /**
   * Copies the properties, and adds what is known of those of {@code UpdateAttribute}.
   *
   * @hidden
   */
  public Component {
    properties = List.copyOf(properties);
    settings = Maps.immutableEnumMap(settings);
    texts = List.copyOf(texts);
    if (setsAttributes(type)) {
      List<Property> known = new ArrayList<>();
      for (Property p : properties) {
        known.add(
            DECLARED_BY_UPDATE_ATTRIBUTE.contains(p.key())
                ? p
                : new Property(
                    p.descriptor().withDynamic(true).withExpressions(true), p.value(), p.line()));
      }
      properties = List.copyOf(known);
    }
  }

  /** A component that is not repeated. */
  public Component(
      Role role,
      String id,
      String type,
      String name,
      Group group,
      List<Property> properties,
      Map<Setting, String> settings,
      List<Property> texts,
      Location origin) {
    this(role, id, type, name, group, properties, settings, texts, origin, Copy.NONE);
  }

  /** A component with no placeholder but in its properties and settings. */
  public Component(
      Role role,
      String id,
      String type,
      String name,
      Group group,
      List<Property> properties,
      Map<Setting, String> settings,
      Location origin) {
    this(role, id, type, name, group, properties, settings, List.of(), origin);
  }

  /** A processor of which only the type, name and property values are known. */
  public static Component processor(
      String type, String name, Map<String, ? extends @Nullable String> values) {
    return plain(Role.PROCESSOR, type, name, values);
  }

  /** A controller service of which only the type, name and property values are known. */
  public static Component service(
      String type, String name, Map<String, ? extends @Nullable String> values) {
    return plain(Role.SERVICE, type, name, values);
  }

  private static Component plain(
      Role role, String type, String name, Map<String, ? extends @Nullable String> values) {
    List<Property> properties = new ArrayList<>();
    values.forEach((key, value) -> properties.add(new Property(Descriptor.named(key), value, 0)));
    return new Component(
        role, name, type, name, Group.NONE, properties, Map.of(), Location.of("template"));
  }

  /**
   * As {@link #setsAttributes()}, for any component of a type.
   *
   * @hidden
   */
  public static boolean setsAttributes(String type) {
    return type.endsWith(".UpdateAttribute") || type.equals("UpdateAttribute");
  }

  /** Whether each of its dynamic properties sets the FlowFile attribute of that name. */
  public boolean setsAttributes() {
    return setsAttributes(type);
  }

  /**
   * This component as a copy.
   *
   * @hidden
   */
  public Component as(Copy other) {
    return new Component(role, id, type, name, group, properties, settings, texts, origin, other);
  }

  /**
   * Which copy it is, if it is repeated.
   *
   * @hidden
   */
  @Override
  public Copy copy() {
    return copy;
  }

  /**
   * What the copies of one repeated component have in common, and those of no other.
   *
   * @hidden
   */
  public List<?> originalKey() {
    return List.of(origin, name);
  }

  /** Its name; for a repeated one, with its item. */
  public String shownName() {
    return copy.nameOr(name);
  }

  /** The class name without its package. */
  public String simpleType() {
    return ClassNames.simple(type);
  }

  /**
   * Whether another component is this very one, or lies within the group that this one stands for.
   *
   * @hidden
   */
  @SuppressWarnings("ReferenceEquality") // Copies of one component or group may be equal.
  public boolean covers(Component other) {
    for (Group it = other.group; role == Role.GROUP && it != null; it = it.parent()) {
      if (it.parent() == group && it.id().equals(id) && it.name().equals(name)) {
        return true;
      }
    }
    return other == this;
  }

  /** The property with exactly this key. */
  public Optional<Property> property(String key) {
    return properties.stream().filter(p -> p.key().equals(key)).findFirst();
  }

  /** Its place as reports give it, such as {@code Ingest / PutFile "Archive"}. */
  @Override
  public String toString() {
    String self =
        switch (role) {
          case VARIABLES -> "variables";
          case PARAMETERS -> "parameter context \"" + name + "\"";
          case GROUP, CONNECTION, REMOTE_GROUP, PORT ->
              role.name().toLowerCase(Locale.ROOT).replace('_', ' ') + " \"" + shownName() + "\"";
          default -> simpleType() + " \"" + shownName() + "\"";
        };
    return group.path().isEmpty() ? self : group.path() + " / " + self;
  }
}
