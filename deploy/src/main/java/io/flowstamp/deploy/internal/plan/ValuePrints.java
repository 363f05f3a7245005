package io.flowstamp.deploy.internal.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.hash.Hashing;
import com.google.common.io.BaseEncoding;
import java.util.List;
import java.util.Map;

/**
 * What a mark remembers of each single value of a component, in four characters: one for its name
 * and three for the value. A component's digest tells that it was edited; these tell where not.
 * They are stored on servers, so they must never change.
 */
final class ValuePrints {
  private static final Splitter PRINTS = Splitter.fixedLength(4);

  private ValuePrints() {}

  static String of(Map<String, String> values) {
    StringBuilder prints = new StringBuilder();
    values.forEach((name, value) -> prints.append(print(name, value)));
    return prints.toString();
  }

  /** Whether the value of this name, or its absence, is as it was when the prints were taken. */
  static boolean isKept(String prints, Map<String, String> values, String name) {
    List<String> earlier = PRINTS.splitToList(prints);
    String value = values.get(name);
    if (value != null) {
      return earlier.contains(print(name, value));
    }
    List<String> present = PRINTS.splitToList(of(values));
    return !prints.isEmpty()
        && earlier.stream().noneMatch(it -> it.startsWith(hash(name, 1)) && !present.contains(it));
  }

  private static String print(String name, String value) {
    return hash(name, 1) + hash(name + "=" + value, 3);
  }

  private static String hash(String text, int length) {
    byte[] hash = Hashing.murmur3_32_fixed().hashString(text, UTF_8).asBytes();
    return BaseEncoding.base64Url().encode(hash).substring(0, length);
  }
}
