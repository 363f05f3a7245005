package io.flowstamp.project.internal;

import com.google.common.base.CharMatcher;
import io.flowstamp.nifi.internal.xml.Xml;
import org.jspecify.annotations.Nullable;

/** What NiFi takes out of names, comments and properties: the characters that XML cannot hold. */
public final class DroppedCharacters {
  private static final CharMatcher PLAIN = CharMatcher.inRange(' ', '\uD7FF');

  private DroppedCharacters() {}

  /** The first of them in a text, or -1. */
  public static int firstIn(@Nullable String text) {
    return text == null || PLAIN.matchesAllOf(text)
        ? -1
        : text.codePoints().filter(Xml::cannotHold).findFirst().orElse(-1);
  }
}
