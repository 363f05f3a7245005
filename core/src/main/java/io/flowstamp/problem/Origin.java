package io.flowstamp.problem;

/**
 * Where a value was written down.
 *
 * @param source a file, or a name such as {@code --set}
 * @param line counted from 1, or 0 where the source has no lines
 */
public record Origin(String source, int line) {
  /** A source without lines. */
  public static Origin of(String source) {
    return new Origin(source, 0);
  }

  @Override
  public String toString() {
    return line > 0 ? source + ":" + line : source;
  }
}
