package io.flowstamp.internal.input;

import com.google.common.collect.Iterables;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Lists the files of a folder. */
public final class Listing {
  private Listing() {}

  /**
   * The files at any depth, in the order of their names.
   *
   * @throws FlowstampException if the folder cannot be listed
   */
  public static List<Path> files(Path folder) {
    try (Stream<Path> all = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      return all.filter(file -> !Iterables.any(folder.relativize(file), Listing::isHidden))
          .filter(file -> !Files.isDirectory(file))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new FlowstampException(Kind.UNREADABLE_INPUT, folder.toString(), e);
    } catch (UncheckedIOException e) {
      throw new FlowstampException(
          Kind.UNREADABLE_INPUT, folder.toString(), Objects.requireNonNull(e.getCause()));
    }
  }

  // Editors, spreadsheets, archivers and Kubernetes leave hidden copies beside the real files.
  private static boolean isHidden(Path name) {
    return name.toString().startsWith(".") || name.toString().startsWith("~");
  }
}
