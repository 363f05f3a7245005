package io.flowstamp.problem;

/**
 * Where something was written down.
 *
 * @param file a file, or a name such as {@code --set}
 * @param line counted from 1, or 0 where that is not known
 * @param column counted from 1, or 0 where that is not known
 */
public record Location(String file, int line, int column) {
  /** A whole file, or a source without lines. */
  public static Location of(String file) {
    return of(file, 0);
  }

  /** A whole line. */
  public static Location of(String file, int line) {
    return new Location(file, line, 0);
  }

  /** The file and line, as reports give them. */
  @Override
  public String toString() {
    return line > 0 ? file + ":" + line : file;
  }
}
