package io.flowstamp.deploy.internal.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.io.BaseEncoding;

/**
 * The digests in the record and in marks. They are stored on servers, so they must never change.
 */
public final class Digests {
  private Digests() {}

  /** 96 bits, in hexadecimal. */
  public static String of(String text) {
    return Hashing.sha256().hashString(text, UTF_8).toString().substring(0, 24);
  }

  /** 36 bits, for what the record holds once for each component. */
  public static String brief(String text) {
    byte[] hash = Hashing.sha256().hashString(text, UTF_8).asBytes();
    return BaseEncoding.base64Url().encode(hash, 0, 6).substring(0, 6);
  }
}
