package io.flowstamp.nifi.internal.document;

/** Replaces the bytes from {@code start} up to {@code end}. */
final class Edit implements Comparable<Edit> {
  final int start;
  final int end;
  final byte[] bytes;

  Edit(int start, int end, byte[] bytes) {
    this.start = start;
    this.end = end;
    this.bytes = bytes;
  }

  @Override
  public int compareTo(Edit other) {
    return start != other.start
        ? Integer.compare(start, other.start)
        : Integer.compare(end, other.end);
  }
}
