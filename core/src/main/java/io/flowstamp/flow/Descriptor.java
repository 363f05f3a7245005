package io.flowstamp.flow;

import com.google.common.collect.ImmutableMap;
import io.flowstamp.internal.secrets.Secrets;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What is known about a property. Start from {@link #named} and add what the source tells.
 *
 * @param name the key in the flow
 * @param displayName the name that NiFi shows
 * @param sensitive whether its value is a secret
 * @param guessed whether only its name tells if it is sensitive
 * @param expressions whether NiFi evaluates Expression Language in it
 * @param dynamic whether a user added it, rather than the component's type
 * @param serviceReference whether its value is the id of a controller service
 * @param required whether it needs a value
 * @param defaultValue what NiFi uses while it is unset
 * @param allowableValues the only values that it takes, each with its display name; or empty
 */
public record Descriptor(
    String name,
    String displayName,
    boolean sensitive,
    boolean guessed,
    Expressions expressions,
    boolean dynamic,
    boolean serviceReference,
    boolean required,
    @Nullable String defaultValue,
    Map<String, String> allowableValues) {

  /** Whether a property evaluates NiFi's Expression Language. */
  public enum Expressions {
    /** It does. */
    EVALUATED,
    /** It does not. */
    NOT_EVALUATED,
    /** Nothing tells. */
    UNKNOWN
  }

  /** Copies the allowable values. */
  public Descriptor {
    allowableValues = ImmutableMap.copyOf(allowableValues);
  }

  /** A property of which only the name is known; it is sensitive if the name reads that way. */
  public static Descriptor named(String name) {
    return new Descriptor(
        name,
        name,
        Secrets.readsAsSecret(name),
        true,
        Expressions.UNKNOWN,
        false,
        false,
        false,
        null,
        ImmutableMap.of());
  }

  /**
   * Whether a value is merely chosen. "Use Default Credentials" and "Credentials Provider" hold no
   * secret, whatever their names say.
   *
   * @hidden
   */
  public boolean isChoice(String value) {
    return serviceReference
        || allowableValues.containsKey(value)
        || value.equals("true")
        || value.equals("false");
  }

  /** This descriptor with another display name. */
  public Descriptor displayedAs(String shown) {
    return new Descriptor(
        name,
        shown,
        sensitive,
        guessed,
        expressions,
        dynamic,
        serviceReference,
        required,
        defaultValue,
        allowableValues);
  }

  /** This descriptor, sensitive or not. */
  public Descriptor withSensitive(boolean secret) {
    return with(secret, false, expressions, dynamic, serviceReference);
  }

  /** This descriptor, known to evaluate Expression Language or not to. */
  public Descriptor withExpressions(boolean evaluated) {
    Expressions known = evaluated ? Expressions.EVALUATED : Expressions.NOT_EVALUATED;
    return with(sensitive, guessed, known, dynamic, serviceReference);
  }

  /** This descriptor, dynamic or declared. */
  public Descriptor withDynamic(boolean added) {
    return with(sensitive, guessed, expressions, added, serviceReference);
  }

  /** This descriptor, referring to a controller service or not. */
  public Descriptor withServiceReference(boolean reference) {
    return with(sensitive, guessed, expressions, dynamic, reference);
  }

  private Descriptor with(
      boolean secret, boolean byName, Expressions el, boolean added, boolean service) {
    return new Descriptor(
        name,
        displayName,
        secret,
        byName,
        el,
        added,
        service,
        required,
        defaultValue,
        allowableValues);
  }

  /** This descriptor with the limits that NiFi puts on the value. */
  public Descriptor constrained(
      boolean needed, @Nullable String fallback, Map<String, String> allowable) {
    return new Descriptor(
        name,
        displayName,
        sensitive,
        guessed,
        expressions,
        dynamic,
        serviceReference,
        needed,
        fallback,
        allowable);
  }
}
