package io.flowstamp.internal.names;

import java.text.Normalizer;

/** Makes names that look alike equal. */
public final class Unicode {
  private Unicode() {}

  /**
   * The text with its accents composed, and with plain spaces and letters for no-break and wide
   * ones.
   */
  public static String plain(String text) {
    for (int i = 0; i < text.length(); i++) {
      // The normalizer's tables are slow to load, and most runs never need them.
      if (text.charAt(i) > '~') {
        return Normalizer.normalize(text, Normalizer.Form.NFKC);
      }
    }
    return text;
  }
}
