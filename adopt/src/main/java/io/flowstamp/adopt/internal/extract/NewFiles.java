package io.flowstamp.adopt.internal.extract;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;

import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import io.flowstamp.problem.Problem;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a project into a folder: all of it or nothing, and never over a file. */
final class NewFiles {
  /** What a project reads without being told. One that is there would become part of it. */
  private static final Pattern READ_BY_DEFAULT =
      Pattern.compile(
          "(?i)flowstamp\\.ya?ml|flows|categories|feeds(\\.\\w+)?|application(-.*)?\\.(properties|ya?ml|json)(\\.override)?");

  private NewFiles() {}

  /** Refuses a folder that holds one of these files, or any other part of a project. */
  static void requireRoom(Path folder, Set<String> paths) {
    if (!Files.exists(folder)) {
      return;
    }
    try (Stream<Path> present = Files.list(folder)) {
      List<Problem> inTheWay =
          present
              .filter(
                  it -> {
                    String name = String.valueOf(it.getFileName());
                    return (paths.contains(name) || READ_BY_DEFAULT.matcher(name).matches())
                        && !isEmptyFolder(it);
                  })
              .sorted()
              .map(
                  it ->
                      Problem.of(
                          Kind.UNWRITABLE_OUTPUT,
                          Location.of(it.toString()),
                          "this is there already, and nothing is overwritten; move it away, or choose a new folder"))
              .toList();
      if (!inTheWay.isEmpty()) {
        throw new FlowstampException(inTheWay);
      }
    } catch (NotDirectoryException e) {
      throw new FlowstampException(
          Kind.UNWRITABLE_OUTPUT,
          Location.of(folder.toString()),
          "this is a file; a project needs a folder");
    } catch (IOException e) {
      throw new FlowstampException(Kind.UNWRITABLE_OUTPUT, folder.toString(), e);
    }
  }

  private static boolean isEmptyFolder(Path path) {
    String[] names = path.toFile().list();
    return names != null && names.length == 0;
  }

  static void write(Path folder, Map<String, byte[]> files) {
    Deque<Path> made = new ArrayDeque<>();
    Path file = folder;
    try {
      for (var entry : files.entrySet()) {
        file = folder.resolve(entry.getKey());
        makeFolder(file.getParent(), made);
        try (OutputStream out = Files.newOutputStream(file, CREATE_NEW)) {
          made.push(file);
          out.write(entry.getValue());
        }
      }
    } catch (IOException e) {
      made.forEach(it -> it.toFile().delete());
      throw new FlowstampException(Kind.UNWRITABLE_OUTPUT, file.toString(), e);
    }
  }

  private static void makeFolder(@Nullable Path folder, Deque<Path> made) throws IOException {
    if (folder != null && !Files.exists(folder, NOFOLLOW_LINKS)) {
      makeFolder(folder.getParent(), made);
      made.push(Files.createDirectory(folder));
    }
  }
}
