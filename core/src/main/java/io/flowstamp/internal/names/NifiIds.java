package io.flowstamp.internal.names;

import java.util.regex.Pattern;

/** The ids that NiFi gives its components. */
public final class NifiIds {
  private static final Pattern ID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private NifiIds() {}

  /** Whether a text has the form of one, and so is hardly a name. */
  public static boolean isId(String text) {
    return ID.matcher(text).matches();
  }
}
