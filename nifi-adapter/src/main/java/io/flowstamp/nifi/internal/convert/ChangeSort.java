package io.flowstamp.nifi.internal.convert;

import java.util.Locale;

/** The sorts of thing that a conversion changes. */
enum ChangeSort {
  TYPE,
  BUNDLE,
  PROPERTY_NAME,
  OBSOLETE_VALUE,
  RELATIONSHIP,
  SCHEDULE,
  VARIABLE,
  EXPRESSION;

  /** As a sentence names it, such as {@code property name}. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
