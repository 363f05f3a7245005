package io.flowstamp.nifi.internal.types;

import com.google.common.collect.ImmutableMap;
import io.flowstamp.flow.Descriptor;
import java.util.Map;

/**
 * A type of processor, controller service or other extension.
 *
 * @param name the class name, with its package
 * @param bundle the NAR that holds it
 * @param properties the properties that it declares, by name and in their order
 * @param evaluatesDynamic whether its documentation says that all dynamic properties evaluate
 *     Expression Language
 */
public record ComponentType(
    String name, Bundle bundle, Map<String, Descriptor> properties, boolean evaluatesDynamic) {

  /**
   * The coordinates of a NAR; each is empty where the source does not tell.
   *
   * @param group its Maven group
   * @param artifact its Maven artifact
   * @param version its version
   */
  public record Bundle(String group, String artifact, String version) {
    /** Where the source tells nothing. */
    public static final Bundle UNKNOWN = new Bundle("", "", "");
  }

  /** Copies the properties. */
  public ComponentType {
    properties = ImmutableMap.copyOf(properties);
  }

  /** What is known of a property that a user adds under this key. */
  public Descriptor dynamic(String key) {
    // A manifest also says "none" where the author said nothing, so only a yes can be trusted.
    Descriptor added = Descriptor.named(key).withDynamic(true);
    return evaluatesDynamic ? added.withExpressions(true) : added;
  }
}
