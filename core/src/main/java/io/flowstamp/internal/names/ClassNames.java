package io.flowstamp.internal.names;

/** The names of classes that are only text here, such as the types of components. */
public final class ClassNames {
  private ClassNames() {}

  /** Without its package, as NiFi shows it. */
  public static String simple(String className) {
    return className.substring(className.lastIndexOf('.') + 1);
  }
}
