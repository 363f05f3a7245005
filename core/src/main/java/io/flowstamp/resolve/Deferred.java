package io.flowstamp.resolve;

import org.jspecify.annotations.Nullable;

/**
 * A configuration key that NiFi reads at run time.
 *
 * @param name the name of its parameter or variable
 * @param value its value; null where a secret is withheld
 * @param sensitive whether the value is a secret
 * @param parameter whether NiFi reads it as a parameter, and not as a variable
 */
public record Deferred(String name, @Nullable String value, boolean sensitive, boolean parameter) {
  /** The name, never the value. */
  @Override
  public String toString() {
    return name;
  }
}
