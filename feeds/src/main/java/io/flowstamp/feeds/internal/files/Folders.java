package io.flowstamp.feeds.internal.files;

import com.google.common.collect.Iterables;
import com.google.common.io.MoreFiles;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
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
          all.filter(file -> extensions.contains(extension(file)) && !Files.isDirectory(file))
              .filter(file -> !Iterables.any(folder.relativize(file), Folders::isHidden))
              .sorted()
              .toList();
      if (files.isEmpty()) {
        String message = "the folder has no file that ends in " + String.join(", ", extensions);
        throw new FlowstampException(
            Kind.UNREADABLE_INPUT, Location.of(folder.toString()), message);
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
  private static boolean isHidden(Path name) {
    return name.toString().startsWith(".") || name.toString().startsWith("~");
  }

  /** The ending of a file, in lower case and without its dot. */
  public static String extension(Path file) {
    return MoreFiles.getFileExtension(file).toLowerCase(Locale.ROOT);
  }
}
