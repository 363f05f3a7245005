package io.flowstamp.internal.tree;

import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;

/**
 * Refuses a very long line of YAML, on which the parser would spend time by the square of its
 * length.
 */
final class ShortLines extends FilterReader {
  private static final int LONGEST = 1 << 20;

  private final String file;
  private int line = 1;
  private int length;

  ShortLines(String file, Reader text) {
    super(text);
    this.file = file;
  }

  @Override
  public int read(char[] buffer, int offset, int wanted) throws IOException {
    int count = super.read(buffer, offset, wanted);
    for (int i = offset; i < offset + count; i++) {
      line += buffer[i] == '\n' ? 1 : 0;
      length = buffer[i] == '\n' || buffer[i] == '\r' ? 0 : length + 1;
      if (length > LONGEST) {
        throw new FlowstampException(
            Kind.LIMIT_EXCEEDED,
            Location.of(file, line).toString(),
            "the line is past the limit of 1 MB for YAML; break it, or use JSON or .properties");
      }
    }
    return count;
  }
}
