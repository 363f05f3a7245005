package io.flowstamp.nifi.internal.document;

import io.flowstamp.problem.Problem;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Supplier;
import java.util.zip.GZIPOutputStream;

/** A flow's own bytes and the edits that one resolution makes to them. Immutable. */
public final class Document {
  private final Flow flow;
  private final byte[] original;
  private final List<Edit> edits;
  private final Supplier<List<Edit>> identifiers;
  private final List<Problem> problems;

  Document(Flow flow, byte[] original, List<Edit> edits, List<Problem> problems) {
    this(flow, original, edits, List::of, problems);
  }

  private Document(
      Flow flow,
      byte[] original,
      List<Edit> edits,
      Supplier<List<Edit>> identifiers,
      List<Problem> problems) {
    this.flow = flow;
    this.original = original;
    this.edits = edits;
    this.identifiers = identifiers;
    this.problems = List.copyOf(problems);
  }

  /** This one with a feed's own identifiers over their stand-ins, which saves a copy of it all. */
  Document overwriting(Supplier<List<Edit>> own) {
    return new Document(flow, original, edits, own, problems);
  }

  /** The values that the format cannot hold. */
  public List<Problem> problems() {
    return problems;
  }

  /** The JSON or XML, never zipped. */
  public byte[] bytes() {
    return Edit.apply(original, edits, identifiers.get());
  }

  /** The bytes of its file: gzipped if the flow was. */
  public byte[] fileBytes() {
    byte[] gzipped = flow.gzipped();
    if (gzipped == null || (edits.isEmpty() && flow.isOriginal())) {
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
