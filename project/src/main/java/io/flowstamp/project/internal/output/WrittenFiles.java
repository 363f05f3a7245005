package io.flowstamp.project.internal.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.SortedSetMultimap;
import com.google.common.collect.TreeMultimap;
import io.flowstamp.feeds.internal.files.OutputFile;
import io.flowstamp.internal.input.Limits;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/**
 * Which project wrote which files of a folder. No flow can tell that of itself, and without it a
 * person's copy of one would look like the file of a feed that is gone.
 */
final class WrittenFiles {
  static final String NAME = ".flowstamp-files";

  private static final String HEADING =
      "# What flowstamp resolve wrote here, and so may prune: a file, a tab, and the project.\n";

  private final Path file;
  private final SortedSetMultimap<String, String> owners = TreeMultimap.create();

  private WrittenFiles(Path file) {
    this.file = file;
  }

  static WrittenFiles read(Path folder) {
    WrittenFiles ledger = new WrittenFiles(folder.resolve(NAME));
    if (Files.exists(ledger.file)) {
      new String(Limits.read(ledger.file), UTF_8)
          .lines()
          .map(line -> line.split("\t", 2))
          .filter(cells -> cells.length == 2)
          .forEach(cells -> ledger.owners.put(cells[0], cells[1]));
    }
    return ledger;
  }

  List<String> filesOf(String owner) {
    return owners.keySet().stream().filter(name -> owners.containsEntry(name, owner)).toList();
  }

  Set<String> ownersOf(String name) {
    return owners.get(name);
  }

  void save(String owner, Collection<String> names) {
    owners.values().removeIf(owner::equals);
    names.forEach(name -> owners.put(name, owner));
    StringBuilder text = new StringBuilder(HEADING);
    owners.forEach((name, project) -> text.append(name).append('\t').append(project).append('\n'));
    if (!owners.isEmpty() || Files.exists(file)) {
      OutputFile.write(file, text.toString().getBytes(UTF_8), false);
    }
  }
}
