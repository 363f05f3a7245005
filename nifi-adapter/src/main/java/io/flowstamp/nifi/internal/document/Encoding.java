package io.flowstamp.nifi.internal.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.util.Arrays;

/** Turns a parser's offsets, which count characters after the byte order mark, into bytes. */
final class Encoding {
  private static final byte[] NEEDS_CARE = new byte[256];

  static {
    for (int b = 0; b < NEEDS_CARE.length; b++) {
      // A question mark is also what half a surrogate pair is encoded as.
      NEEDS_CARE[b] = (byte) (b < ' ' || b > '~' || "\"\\&<>?".indexOf(b) >= 0 ? 1 : 0);
    }
  }

  private final ByteBuffer bytes;
  private final CharsetDecoder decoder;
  private final CharBuffer scratch = CharBuffer.allocate(4096);
  private final boolean byteEach;
  private final int first;
  private long chars;

  Encoding(byte[] document, Charset charset) {
    this.first = markLength(document, charset);
    this.bytes = ByteBuffer.wrap(document).position(first);
    this.decoder = charset.newDecoder();
    this.byteEach = charset.equals(UTF_8) && isAscii(document, first);
  }

  static int markLength(byte[] document, Charset charset) {
    byte[] mark = "\uFEFF".getBytes(charset);
    boolean marked =
        document.length >= mark.length
            && Arrays.equals(document, 0, mark.length, mark, 0, mark.length);
    return marked && mark.length > 1 ? mark.length : 0;
  }

  /** Whether these bytes of UTF-8 stand for themselves in both JSON and XML. */
  static boolean isInert(byte[] text) {
    int care = 0;
    for (byte b : text) {
      care |= NEEDS_CARE[b & 0xFF];
    }
    return care == 0;
  }

  private static boolean isAscii(byte[] document, int from) {
    int bits = 0;
    for (int i = from; i < document.length; i++) {
      bits |= document[i];
    }
    return bits >= 0;
  }

  /** Offsets must be asked for in order. */
  int toBytes(long offset) {
    if (byteEach) {
      return first + (int) offset;
    }
    while (chars < offset) {
      scratch.clear().limit((int) Math.min(scratch.capacity(), offset - chars));
      decoder.decode(bytes, scratch, false);
      if (scratch.position() == 0) {
        break;
      }
      chars += scratch.position();
    }
    return bytes.position();
  }
}
