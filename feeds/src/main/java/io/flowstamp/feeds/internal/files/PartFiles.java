package io.flowstamp.feeds.internal.files;

import com.google.common.collect.ImmutableList;
import io.flowstamp.internal.input.Limits;
import io.flowstamp.internal.input.Listing;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds the flows that templates may include. */
public final class PartFiles {
  /** The name of their folder. */
  public static final String FOLDER = "parts";

  /** The name of the folder that holds the templates and, by custom, that of their parts. */
  public static final String FLOWS = "flows";

  /** How the file of a flow may end. */
  public static final ImmutableList<String> ENDINGS =
      ImmutableList.of("json", "xml", "gz", "zip", "snapshot");

  private PartFiles() {}

  /** The parts of a flow outside a project. */
  public static Map<String, byte[]> of(Path flow) {
    return in(List.of(folderOf(flow)));
  }

  /**
   * Where the parts of a flow outside a project are: beside it, or in its own folder if it is one
   * of them, or else in a folder "flows" above. That does not depend on how its path is typed.
   */
  public static Path folderOf(Path flow) {
    Path beside = flow.resolveSibling(FOLDER);
    Path home = flow.toAbsolutePath().normalize().getParent();
    for (Path above = home;
        above != null && !Files.isDirectory(beside);
        above = above.getParent()) {
      boolean own = above.equals(home) && above.endsWith(FOLDER);
      Path folder = own ? above : above.resolve(FOLDER);
      if ((own || above.endsWith(FLOWS)) && Files.isDirectory(folder)) {
        // Reports name a part as the flow is named.
        return flow.isAbsolute() ? folder : Path.of("").toAbsolutePath().relativize(folder);
      }
    }
    return beside;
  }

  /** The flows in those of these folders that are there. */
  public static List<Path> list(List<Path> folders) {
    return folders.stream()
        .filter(Files::isDirectory)
        .flatMap(folder -> Listing.files(folder).stream())
        .filter(file -> ENDINGS.contains(Folders.extension(file)))
        .toList();
  }

  /** The content of those flows, by their paths. */
  public static Map<String, byte[]> in(List<Path> folders) {
    Map<String, byte[]> files = new LinkedHashMap<>();
    list(folders).forEach(file -> files.put(file.toString(), Limits.read(file)));
    return files;
  }

  /** Whether a path is a folder or lies within it, however each is typed. */
  public static boolean isIn(Path folder, Path path) {
    return path.toAbsolutePath().normalize().startsWith(folder.toAbsolutePath().normalize());
  }
}
