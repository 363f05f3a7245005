package io.flowstamp.nifi.internal.document;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Puts a placeholder into each text of a flow in turn. Its key holds what it stands in for, so the
 * flow must come back byte for byte; only prose keeps the placeholder.
 */
class PlaceholdersAnywhereTest {
  private static final Pattern JSON_FIELD =
      Pattern.compile("(?m)^ *(?:\"([^\"]+)\": )?(\"[^\"\\n]+\"|[0-9.]+|true|false),?$");
  private static final Pattern XML_FIELD =
      Pattern.compile("(?:<(\\w+)>| \\w+=\")([^<\"\\n]+)[<\"]");
  private static final Pattern DESCRIPTIONS =
      Pattern.compile(
          "(?s)\"propertyDescriptors\": \\{.*?\\n {4}}|<descriptors>.*?</descriptors>|<label>\\n.*?</label>|<template>\\n +<name>Stored.*?</template>");
  private static final Set<String> PROSE = Set.of("comments", "comment", "description", "label");

  @ParameterizedTest
  @EnumSource
  void eachTextIsResolvedOrProse(Sample sample) {
    String flow = sample.text();
    boolean json = sample == Sample.DEFINITION;
    List<MatchResult> fields =
        (json ? JSON_FIELD : XML_FIELD)
            .matcher(flow)
            .results()
            .filter(it -> it.start() > 40)
            .toList();
    assertThat(fields).hasSizeGreaterThan(130);
    assertThat(Sample.stamp(flow, Map.of())).isEqualTo(flow);
    Random random = new Random(11);
    for (int round = 0; round < 3; round++) {
      for (MatchResult field : fields) {
        String value = field.group(2);
        boolean bare = json && !value.startsWith("\"");
        String text = json ? value.replace("\"", "") : value;
        // NiFi's own expressions and escaped markup stay whole; the others have tests of their own.
        if (text.contains("${")) {
          continue;
        }
        int from = round == 0 ? 0 : random.nextInt(text.length());
        int to = round == 0 ? text.length() : from + 1 + random.nextInt(text.length() - from);
        String holed = text.substring(0, from) + "${config.x}" + text.substring(to);
        String edited =
            flow.substring(0, field.start(2))
                + (json ? '"' + holed + '"' : holed)
                + flow.substring(field.end(2));
        String place = field.group().strip() + " as " + holed + (bare ? ", a string" : "");
        if (isProse(flow, field)) {
          assertThat(Sample.stamp(edited, Map.of())).as(place).isEqualTo(edited);
        } else {
          assertThat(Sample.stamp(edited, Map.of("config.x", text.substring(from, to))))
              .as(place)
              .isEqualTo(flow);
          assertThatThrownBy(() -> Sample.stamp(edited, Map.of()))
              .as(place)
              .hasMessageContaining("config.x");
        }
      }
    }
  }

  private static boolean isProse(String flow, MatchResult field) {
    return PROSE.contains(String.valueOf(field.group(1)))
        || DESCRIPTIONS
            .matcher(flow)
            .results()
            .anyMatch(it -> it.start() < field.start() && field.end() < it.end());
  }
}
