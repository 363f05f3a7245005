package io.flowstamp.problem;

import java.util.Locale;

/** How much a problem weighs. */
public enum Severity {
  /** Worth knowing; never fails a run. */
  NOTE,
  /** Probably a mistake; fails {@code check} and strict runs. */
  WARNING,
  /** There is no right result. */
  ERROR;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
