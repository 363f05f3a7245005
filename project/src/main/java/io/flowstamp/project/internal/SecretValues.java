package io.flowstamp.project.internal;

import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.nifi.internal.document.Flow;

/** What flows have in the place of a secret. */
public final class SecretValues {
  private SecretValues() {}

  /**
   * Whether it is nothing, a mask or another server's cipher, which would overwrite the real one.
   */
  public static boolean standsForNone(String value) {
    return value.isEmpty() || value.equals(Secrets.MASK) || Flow.isCipher(value);
  }
}
