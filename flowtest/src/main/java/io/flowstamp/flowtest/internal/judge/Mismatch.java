package io.flowstamp.flowtest.internal.judge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.primitives.Bytes;
import io.flowstamp.flowtest.internal.circuit.Node;
import io.flowstamp.flowtest.internal.circuit.NodeProperties;
import io.flowstamp.flowtest.internal.suite.CanonicalJson;
import io.flowstamp.flowtest.internal.suite.Masking;
import io.flowstamp.flowtest.internal.suite.Trial.Match;
import io.flowstamp.internal.input.Limits;
import io.flowstamp.problem.FlowstampException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** How one FlowFile differs from what is expected of it. */
final class Mismatch {
  private static final String TOO_LARGE =
      "its content of %,d bytes is past the limit of "
          + (Limits.FILE_BYTES >> 20)
          + " MB to compare";

  private final Node step;
  private final Match match;
  private final Arrival arrival;
  private final Masking masking;

  /** Each difference, put into words only if it is reported. */
  private final List<Supplier<String>> differences = new ArrayList<>();

  Mismatch(Node step, Match match, Arrival arrival, Masking masking) {
    this.step = step;
    this.match = match;
    this.arrival = arrival;
    this.masking = masking;
    match
        .attributes()
        .forEach(
            (name, wanted) ->
                value(
                    "attribute " + name,
                    wanted,
                    Optional.ofNullable(arrival.attributes().get().get(name))));
    match.properties().forEach(this::property);
    if (match.content().isPresent() || match.json().isPresent() || !match.contains().isEmpty()) {
      content();
    }
  }

  /** How many things differ. */
  int count() {
    return differences.size();
  }

  /** A few lines for each. */
  String text() {
    return differences.stream().map(Supplier::get).collect(joining());
  }

  private void content() {
    if (arrival.size() > Limits.FILE_BYTES) {
      differences.add(() -> String.format(Locale.ROOT, TOO_LARGE + "\n", arrival.size()));
      return;
    }
    Supplier<byte[]> got = arrival.content();
    match
        .content()
        .filter(wanted -> wanted.length != arrival.size() || !Arrays.equals(wanted, got.get()))
        .ifPresent(
            wanted -> add("content", () -> Diff.of(masking.of(wanted), masking.of(got.get()))));
    match.json().ifPresent(wanted -> json(wanted, got.get()));
    for (String part : match.contains()) {
      if (Bytes.indexOf(got.get(), part.getBytes(UTF_8)) < 0) {
        add(
            "contains",
            () ->
                "- "
                    + Diff.brief(masking.of(part))
                    + "\n+ "
                    + Diff.brief(masking.of(got.get()))
                    + "\n");
      }
    }
  }

  private void json(String wanted, byte[] content) {
    try {
      String got = CanonicalJson.of(content);
      if (!got.equals(wanted)) {
        add("json", () -> Diff.of(masking.of(wanted), masking.of(got)));
      }
    } catch (FlowstampException e) {
      add("json", () -> noJson(masking.of(content)));
    }
  }

  /** The parser quotes the word that it stops at, so it gets to read only what may be shown. */
  private static String noJson(byte[] shown) {
    String reason = "not valid JSON in a part that is not shown";
    try {
      CanonicalJson.of(shown);
    } catch (FlowstampException e) {
      reason = e.problems().get(0).message();
    }
    return reason + "\n+ " + Diff.brief(shown) + "\n";
  }

  private void property(String key, Optional<String> wanted) {
    NodeProperties properties = step.properties();
    String what = "property " + properties.descriptor(key).displayName();
    Map<String, String> attributes = new HashMap<>(arrival.attributes().get());
    attributes.putIfAbsent("fileSize", String.valueOf(arrival.size()));
    try {
      value(what, wanted, properties.evaluate(key, attributes));
    } catch (IllegalArgumentException e) {
      add(
          what,
          () -> "NiFi cannot evaluate it: " + masking.of(String.valueOf(e.getMessage())) + "\n");
    }
  }

  private void value(String what, Optional<String> wanted, Optional<String> got) {
    if (!wanted.equals(got)) {
      add(what, () -> Diff.of(shown(what, wanted), shown(what, got)));
    }
  }

  private String shown(String name, Optional<String> value) {
    return value.map(it -> masking.of(name, it)).orElse("(unset)");
  }

  private void add(String what, Supplier<String> lines) {
    differences.add(() -> what + ":\n" + lines.get().indent(2));
  }
}
