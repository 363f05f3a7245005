package io.flowstamp.nifi.internal.document;

import io.flowstamp.problem.Problem;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.zip.GZIPOutputStream;

/** A flow's own bytes and the edits that one resolution makes to them. Immutable. */
public final class Document {
  private final Flow flow;
  private final byte[] original;
  private final List<Edit> edits;
  private final List<Problem> problems;

  Document(Flow flow, byte[] original, List<Edit> edits, List<Problem> problems) {
    this.flow = flow;
    this.original = original;
    this.edits = edits;
    this.problems = List.copyOf(problems);
  }

  /** The values that the format cannot hold. */
  public List<Problem> problems() {
    return problems;
  }

  /** The JSON or XML, never zipped. */
  public byte[] bytes() {
    int length = original.length;
    for (Edit edit : edits) {
      length = Math.addExact(length, edit.bytes().length - (edit.end() - edit.start()));
    }
    byte[] out = new byte[length];
    int from = 0;
    int to = 0;
    for (Edit edit : edits) {
      System.arraycopy(original, from, out, to, edit.start() - from);
      to += edit.start() - from;
      System.arraycopy(edit.bytes(), 0, out, to, edit.bytes().length);
      to += edit.bytes().length;
      from = edit.end();
    }
    System.arraycopy(original, from, out, to, original.length - from);
    return out;
  }

  /** The bytes of its file: gzipped if the flow was. */
  public byte[] fileBytes() {
    byte[] gzipped = flow.gzipped();
    if (gzipped == null || edits.isEmpty()) {
      return gzipped == null ? bytes() : gzipped.clone();
    }
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(bytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return packed.toByteArray();
  }
}
