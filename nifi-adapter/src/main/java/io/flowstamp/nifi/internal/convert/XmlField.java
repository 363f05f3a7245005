package io.flowstamp.nifi.internal.convert;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row of {@code xml-fields.txt}, which says what its columns mean. */
record XmlField(
    String name, String form, String inTemplate, String inFlowXml, @Nullable String absent) {
  /** The fields of each type of component. */
  static final ImmutableListMultimap<String, XmlField> BY_TYPE = read();

  private static ImmutableListMultimap<String, XmlField> read() {
    ImmutableListMultimap.Builder<String, XmlField> fields = ImmutableListMultimap.builder();
    List<String> types = List.of();
    try {
      for (String line :
          Resources.readLines(Resources.getResource(XmlField.class, "xml-fields.txt"), UTF_8)) {
        if (line.startsWith("[")) {
          types = Splitter.on(' ').splitToList(line.substring(1, line.length() - 1));
        } else if (!line.isEmpty() && !line.startsWith("#")) {
          String[] row = line.split(" +", 5);
          String inTemplate = row[2].replace("=", row[0]);
          String absent = row.length < 5 ? null : row[4].replace("\"", "");
          XmlField field =
              new XmlField(row[0], row[1], inTemplate, row[3].replace("=", inTemplate), absent);
          types.forEach(type -> fields.put(type, field));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return fields.build();
  }
}
