package io.flowstamp.history;

import static java.util.Comparator.comparing;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Writes a history in the format that docs/nifi-history.md describes. */
final class Table {
  private static final String HEAD =
      """
      # newest %s
      # The names of Apache NiFi's components and their properties, by release.
      # Derived from the source of Apache NiFi (https://nifi.apache.org), copyright The Apache Software
      # Foundation, under the Apache License 2.0. Successors that the source does not name are
      # model-labelled. Made by the nifi-history module: see docs/nifi-history.md, and do not edit.
      """;

  private Table() {}

  static String write(History history) {
    List<String> versions = history.versions();
    // Sorted, so that the reader finds a type by bisection.
    Map<String, String> entries = new TreeMap<>();
    for (Lineage lineage : history.lineages()) {
      String name = lineage.newest().name();
      lineage.names().forEach(former -> entries.put(former, line("see", "..", List.of(name))));
      entries.put(
          name,
          entry(
              IntStream.range(0, versions.size()).mapToObj(i -> history.facts(lineage, i)).toList(),
              versions));
    }
    StringBuilder table = new StringBuilder(HEAD.formatted(versions.get(versions.size() - 1)));
    entries.forEach((name, lines) -> table.append(name).append('\n').append(lines));
    return table.toString();
  }

  /** A line for each unbroken run of releases in which a fact holds. */
  private static String entry(List<Set<Fact>> releases, List<String> versions) {
    Set<Fact> distinct = new LinkedHashSet<>();
    releases.forEach(distinct::addAll);
    List<Fact> facts = new ArrayList<>(distinct);
    facts.sort(comparing(Fact::kind));
    StringBuilder lines = new StringBuilder();
    for (Fact fact : facts) {
      String since = null;
      for (int i = 0; i <= releases.size(); i++) {
        boolean holds = i < releases.size() && releases.get(i).contains(fact);
        // Open ends keep a new release from changing the lines that still hold.
        String bound = i == 0 || i == releases.size() ? "" : versions.get(i);
        if (holds && since == null) {
          since = bound;
        } else if (!holds && since != null) {
          String kind = fact.kind().name().toLowerCase(Locale.ROOT);
          lines.append(line(kind, since + ".." + bound, fact.names()));
          since = null;
        }
      }
    }
    return lines.toString();
  }

  private static String line(String kind, String range, List<String> names) {
    StringBuilder line = new StringBuilder("\t" + kind + "\t" + range);
    for (String name : names) {
      if (!name.matches("[^\t\r\n]+")) {
        throw new IllegalStateException("The table's format cannot hold the name '" + name + "'");
      }
      line.append('\t').append(name);
    }
    return line.append('\n').toString();
  }
}
