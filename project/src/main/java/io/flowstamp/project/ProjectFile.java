package io.flowstamp.project;

import io.flowstamp.feeds.internal.files.PartFiles;
import io.flowstamp.feeds.internal.kylo.SharedLink;
import io.flowstamp.problem.Location;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * What a {@code flowstamp.yaml} says, with the defaults filled in.
 *
 * @param formerly the names that the project had before
 * @param config the files of the configuration, lowest layer first
 * @param flows the files and folders of templates
 * @param feeds the files and folders of feeds; none if each template stands for itself
 * @param environments at least one
 * @param fetch hears of each file or folder before that, or one named after it, is looked for
 */
record ProjectFile(
    Path path,
    String name,
    List<String> formerly,
    List<Path> config,
    List<Path> flows,
    List<Path> feeds,
    Optional<Path> services,
    List<Connection> connections,
    List<Target> environments,
    Consumer<Path> fetch) {

  /** The folders of parts: in or beside each of its flows, and that of "flows" for those below. */
  List<Path> parts() {
    Path usual = path.resolveSibling(PartFiles.FLOWS);
    Map<Path, Path> folders = new LinkedHashMap<>();
    for (Path root : flows) {
      Path own =
          Files.isDirectory(root)
              ? root.resolve(PartFiles.FOLDER)
              : root.resolveSibling(PartFiles.FOLDER);
      for (Path folder :
          PartFiles.isIn(usual, root)
              ? List.of(own, usual.resolve(PartFiles.FOLDER))
              : List.of(own)) {
        folders.putIfAbsent(folder.toAbsolutePath().normalize(), folder);
      }
    }
    folders.values().forEach(fetch);
    return List.copyOf(folders.values());
  }

  /** One line of {@code connect}. */
  record Connection(String template, SharedLink link, Location origin) {}

  /**
   * One entry of {@code environments}.
   *
   * @param formerly the names that it had before
   * @param profiles those that it lists
   * @param hasOwnProfile whether it lists none, and so takes that of its name if there is one
   * @param rollout its own, over that of the project
   */
  record Target(
      String name,
      List<String> formerly,
      Optional<String> url,
      Optional<String> parent,
      List<String> profiles,
      boolean hasOwnProfile,
      Optional<Path> descriptors,
      Optional<Path> ca,
      Optional<Rollout> rollout,
      boolean sandbox,
      Location origin) {}
}
