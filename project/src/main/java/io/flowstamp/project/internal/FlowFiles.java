package io.flowstamp.project.internal;

import io.flowstamp.feeds.internal.files.Folders;
import io.flowstamp.feeds.internal.files.PartFiles;
import io.flowstamp.problem.FlowstampException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Tells the flows in a folder from the other files that people keep there. */
public final class FlowFiles {

  private FlowFiles() {}

  /**
   * These files, and those in these folders that end as a flow may.
   *
   * @throws FlowstampException if a folder cannot be listed, or has none
   */
  public static List<Path> among(List<Path> paths) {
    return Folders.expand(paths, PartFiles.ENDINGS);
  }

  /** These flows outside a project, less the parts that are checked in others of them. */
  public static List<Path> withoutParts(List<Path> files) {
    Set<Path> folders = new HashSet<>();
    for (Path file : files) {
      Path folder = PartFiles.folderOf(file);
      if (!PartFiles.isIn(folder, file)) {
        folders.add(folder);
      }
    }
    return files.stream()
        .filter(file -> folders.stream().noneMatch(folder -> PartFiles.isIn(folder, file)))
        .toList();
  }

  /** Whether a path is no folder, and ends as a flow's file does. */
  public static boolean isNamedAsOne(Path path) {
    return PartFiles.ENDINGS.contains(Folders.extension(path)) && !Files.isDirectory(path);
  }
}
