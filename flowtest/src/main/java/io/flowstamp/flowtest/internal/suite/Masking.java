package io.flowstamp.flowtest.internal.suite;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableSet;
import io.flowstamp.internal.secrets.Secrets;
import io.flowstamp.internal.tree.Json;
import io.flowstamp.internal.tree.Tree;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.Collection;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Keeps credentials out of what a report quotes. It must get each text whole, since one that is
 * cut, escaped or indented no longer holds them as they are known.
 */
public final class Masking {
  /** That which knows credentials only by what stands around them. */
  static final Masking BY_FORM = new Masking(Set.of());

  /** NiFi fills in expressions, and JSON is shown in another layout; what is between them stays. */
  private static final Pattern SEAM = Pattern.compile("[$#]\\{[^}]*+}|\"");

  /** A shorter piece, such as a comma, is in every text by chance. */
  private static final int SHORTEST_PIECE = 4;

  private final Set<String> spellings;

  private Masking(Set<String> spellings) {
    this.spellings = spellings;
  }

  /** This one, which also knows these values: as they are, in JSON, a URL, Base64 or bytes. */
  public Masking with(Collection<String> values) {
    ImmutableSet.Builder<String> all = ImmutableSet.<String>builder().addAll(spellings);
    for (String value : values) {
      String json = Json.write(Tree.of(value));
      all.add(
          value,
          json.substring(1, json.length() - 1),
          URLEncoder.encode(value, UTF_8),
          new String(value.getBytes(UTF_8), ISO_8859_1));
      Stream.concat(SEAM.splitAsStream(value), inBase64(value))
          .filter(it -> it.length() >= SHORTEST_PIECE)
          .forEach(all::add);
    }
    return new Masking(all.build());
  }

  /** The letters that a value alone decides, after each count of bytes that may precede it. */
  private static Stream<String> inBase64(String value) {
    return Stream.of("", " ", "  ")
        .map(
            before -> {
              byte[] bytes = (before + value).getBytes(UTF_8);
              int end = bytes.length * 4 / 3;
              int start = Math.min(end, (before.length() * 4 + 2) / 3);
              return Base64.getEncoder().encodeToString(bytes).substring(start, end);
            });
  }

  /** A text as a report may show it. */
  public String of(String text) {
    return Secrets.masked(text, spellings);
  }

  /** The same for a content, which need not be a text. */
  public byte[] of(byte[] content) {
    return of(new String(content, ISO_8859_1)).getBytes(ISO_8859_1);
  }

  /** The same for the value of an attribute or property, whose name may tell too. */
  public String of(String name, String value) {
    return Secrets.MASK.equals(Secrets.shown(name, value)) ? Secrets.MASK : of(value);
  }
}
