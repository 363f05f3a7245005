package io.flowstamp.nifi.internal.document;

import java.util.List;

/** Replaces the bytes from {@code start} up to {@code end}. */
@SuppressWarnings("ArrayRecordComponent") // Edits are sorted and applied, never compared.
record Edit(int start, int end, byte[] bytes) implements Comparable<Edit> {
  /** A document with these edits, which are in its order. */
  static byte[] apply(byte[] original, List<Edit> edits) {
    int length = original.length;
    for (Edit edit : edits) {
      length = Math.addExact(length, edit.growth());
    }
    byte[] out = new byte[length];
    int from = 0;
    int to = 0;
    for (Edit edit : edits) {
      System.arraycopy(original, from, out, to, edit.start - from);
      to += edit.start - from;
      System.arraycopy(edit.bytes, 0, out, to, edit.bytes.length);
      to += edit.bytes.length;
      from = edit.end;
    }
    System.arraycopy(original, from, out, to, original.length - from);
    return out;
  }

  /**
   * The same, with further edits that change no length. One that lies in what an edit replaces is
   * void.
   */
  static byte[] apply(byte[] original, List<Edit> edits, List<Edit> overwrites) {
    byte[] out = apply(original, edits);
    int next = 0;
    int shift = 0;
    for (Edit over : overwrites) {
      for (; next < edits.size() && edits.get(next).end <= over.start; next++) {
        shift += edits.get(next).growth();
      }
      if (next == edits.size() || edits.get(next).start >= over.end) {
        System.arraycopy(over.bytes, 0, out, over.start + shift, over.bytes.length);
      }
    }
    return out;
  }

  private int growth() {
    return bytes.length - (end - start);
  }

  @Override
  public int compareTo(Edit other) {
    return start != other.start ? start - other.start : end - other.end;
  }
}
