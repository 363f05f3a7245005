package io.flowstamp.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multimap;
import com.google.common.io.Resources;
import io.flowstamp.history.source.Checkout;
import io.flowstamp.history.source.Release;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The command that makes the table. */
public final class MakeTable {
  private MakeTable() {}

  /** Takes a git checkout of NiFi, and the file to write. */
  public static void main(String[] args) throws IOException {
    if (args.length != 2) {
      System.err.println("Usage: MakeTable NIFI_CHECKOUT TABLE_FILE");
      System.exit(2);
    }
    String table = make(Path.of(args[0]), listedSuccessors(), System.out::println);
    Files.writeString(Path.of(args[1]), table);
  }

  /** The table's text. What could not be worked out goes to the report, line by line. */
  static String make(Path folder, Multimap<String, String> successors, Consumer<String> report)
      throws IOException {
    try (Checkout checkout = Checkout.open(folder)) {
      History history = new History(checkout, successors);
      List<String> versions = checkout.versions();
      for (String version : versions) {
        Consumer<String> note = line -> report.accept(version + ": " + line);
        Release release = checkout.release(version);
        ComponentReader reader = new ComponentReader(release, note);
        Map<String, Component> components = reader.read();
        note.accept(components.size() + " components");
        history.add(version, components);
        if (version.equals(versions.get(versions.size() - 1))) {
          Coverage coverage = Coverage.of(release, reader);
          note.accept(coverage.summary());
          coverage.missed().forEach(note);
        }
      }
      successors.entries().stream()
          .flatMap(entry -> List.of(entry.getKey(), entry.getValue()).stream())
          .distinct()
          .filter(name -> history.named(name).findAny().isEmpty())
          .forEach(name -> report.accept("successors.txt: no release has " + name));
      return Table.write(history);
    }
  }

  private static Multimap<String, String> listedSuccessors() throws IOException {
    Multimap<String, String> successors = LinkedHashMultimap.create();
    for (String line :
        Resources.readLines(Resources.getResource(MakeTable.class, "successors.txt"), UTF_8)) {
      List<String> names = Splitter.on(' ').omitEmptyStrings().splitToList(line);
      if (!names.isEmpty() && !line.startsWith("#")) {
        successors.putAll(names.get(0), names.subList(1, names.size()));
      }
    }
    return successors;
  }
}
