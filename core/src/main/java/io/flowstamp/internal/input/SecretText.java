package io.flowstamp.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;

/** Reads a secret that is the whole of a file or stream. */
public final class SecretText {
  private SecretText() {}

  /** The text, less a byte order mark and the last line end, which editors and shells add. */
  public static String of(Location source, byte[] bytes) {
    try {
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      return text.replaceAll("\\A\\uFEFF|\\r?\\n\\z", "");
    } catch (CharacterCodingException e) {
      throw new FlowstampException(
          Kind.MALFORMED_INPUT, source, "not UTF-8 text; save it as UTF-8");
    }
  }
}
