package io.flowstamp.nifi.internal.document;

/** Replaces the bytes from {@code start} up to {@code end}. */
@SuppressWarnings("ArrayRecordComponent") // Edits are sorted and applied, never compared.
record Edit(int start, int end, byte[] bytes) implements Comparable<Edit> {
  @Override
  public int compareTo(Edit other) {
    return start != other.start ? start - other.start : end - other.end;
  }
}
