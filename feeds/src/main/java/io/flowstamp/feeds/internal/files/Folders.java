package io.flowstamp.feeds.internal.files;

import com.google.common.io.MoreFiles;
import io.flowstamp.internal.input.Listing;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Lets a folder stand for the files in it. */
public final class Folders {
  private Folders() {}

  /**
   * The files among these paths, and those with one of the extensions in the folders among them, at
   * any depth and in the order of their names.
   *
   * @throws FlowstampException if a folder cannot be listed, or has no such file
   */
  public static List<Path> expand(List<Path> paths, List<String> extensions) {
    return expand(paths, extensions, List.of());
  }

  /** The same, with the files in folders that the caller will refuse by their extensions. */
  public static List<Path> expand(List<Path> paths, List<String> extensions, List<String> refused) {
    List<Path> files = new ArrayList<>();
    for (Path path : paths) {
      List<Path> found =
          !Files.isDirectory(path)
              ? List.of(path)
              : Listing.files(path).stream()
                  .filter(
                      it -> extensions.contains(extension(it)) || refused.contains(extension(it)))
                  .toList();
      if (found.isEmpty()) {
        String message = "the folder has no file that ends in " + String.join(", ", extensions);
        throw new FlowstampException(Kind.UNREADABLE_INPUT, Location.of(path.toString()), message);
      }
      files.addAll(found);
    }
    return List.copyOf(files);
  }

  /** The ending of a file, in lower case and without its dot. */
  public static String extension(Path file) {
    return MoreFiles.getFileExtension(file).toLowerCase(Locale.ROOT);
  }
}
