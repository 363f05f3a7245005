package io.flowstamp.feeds.internal.files;

import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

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
    List<Path> files = new ArrayList<>();
    for (Path path : paths) {
      files.addAll(Files.isDirectory(path) ? within(path, extensions) : List.of(path));
    }
    return List.copyOf(files);
  }

  private static List<Path> within(Path folder, List<String> extensions) {
    try (Stream<Path> all = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      List<Path> files =
          all.filter(
                  file ->
                      extensions.contains(extension(file))
                          && !isHidden(folder.relativize(file))
                          && !Files.isDirectory(file))
              .sorted()
              .toList();
      if (files.isEmpty()) {
        throw new FlowstampException(
            Kind.UNREADABLE_INPUT,
            folder.toString(),
            "the folder has no file that ends in " + String.join(", ", extensions));
      }
      return files;
    } catch (IOException e) {
      throw new FlowstampException(Kind.UNREADABLE_INPUT, folder.toString(), e);
    } catch (UncheckedIOException e) {
      throw new FlowstampException(
          Kind.UNREADABLE_INPUT, folder.toString(), Objects.requireNonNull(e.getCause()));
    }
  }

  // Editors, spreadsheets and archivers leave hidden copies beside the real files.
  private static boolean isHidden(Path relative) {
    for (Path part : relative) {
      if (part.toString().startsWith(".") || part.toString().startsWith("~")) {
        return true;
      }
    }
    return false;
  }

  /** The ending of a file, in lower case and without its dot. */
  public static String extension(Path file) {
    return com.google.common.io.Files.getFileExtension(file.toString()).toLowerCase(Locale.ROOT);
  }
}
