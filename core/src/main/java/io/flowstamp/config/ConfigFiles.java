package io.flowstamp.config;

import com.google.common.collect.Sets;
import com.google.common.io.MoreFiles;
import io.flowstamp.internal.config.Line;
import io.flowstamp.internal.input.Listing;
import io.flowstamp.internal.kylo.SystemName;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import io.flowstamp.problem.Problem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.commons.text.lookup.StringLookup;

/** Finds the files of a configuration, and puts the documents that apply in order. Used once. */
final class ConfigFiles {
  /** The file of one category. Its problems fail only the feeds of that category. */
  record Category(List<List<Line>> documents, List<Problem> problems) {}

  final Set<Path> read = new LinkedHashSet<>();
  final Set<Problem> problems = new LinkedHashSet<>();
  final Map<String, Category> categories = new TreeMap<>();

  boolean lacksSecretFolder;

  private final StringLookup environment;
  private final Set<Path> optional;
  private final Consumer<Path> fetch;
  private final Map<Path, List<Section>> documents = new HashMap<>();
  private final Set<Problem> failures = new LinkedHashSet<>();
  private final Set<String> profilesSeen = new HashSet<>();

  /** An optional file may be absent; its siblings are read all the same. */
  ConfigFiles(StringLookup environment, Set<Path> optional, Consumer<Path> fetch) {
    this.fetch = fetch;
    this.optional = optional;
    this.environment = environment;
  }

  /**
   * The documents of each file and its siblings, lowest layer first.
   *
   * @param given the caller's profiles, each with whether a file must have it
   * @param above the caller's own lines, which may choose profiles too
   */
  List<List<Line>> load(List<Path> files, Map<String, Boolean> given, List<Line> above) {
    files.forEach(fetch);
    List<Section> forAll = new Walk(Profiles.UNDECIDED).over(files);
    forAll.add(Profiles.ofVariables(environment));
    forAll.add(Section.of(above));
    if (above.stream().anyMatch(line -> line.key().equals(Section.IMPORT))) {
      throw new FlowstampException(
          Kind.MALFORMED_INPUT, "", Section.IMPORT + " works only in a file");
    }
    Profiles profiles = Profiles.choose(given, forAll, environment);
    List<List<Line>> lines = linesOf(new Walk(profiles).over(files));
    Optional<Path> first = files.stream().filter(file -> !Files.isDirectory(file)).findFirst();
    first.ifPresent(file -> readCategories(file.resolveSibling("categories"), profiles));
    documents.clear();
    profiles.required().forEach((name, asked) -> require(name, asked, first));
    if (!failures.isEmpty()) {
      throw new FlowstampException(List.copyOf(failures));
    }
    return lines;
  }

  private void require(String profile, Location asked, Optional<Path> first) {
    if (!profilesSeen.contains(profile)) {
      String file =
          first.map(MoreFiles::getNameWithoutExtension).orElse("application")
              + "-"
              + profile
              + ".properties";
      String message =
          "no file or document has this profile; expected "
              + file
              + " beside a configuration file"
              + Nearest.offer(profile, profilesSeen);
      failures.add(Problem.of(Kind.UNREADABLE_INPUT, asked, message));
    }
  }

  // All are read now, so that a feed's text never makes a path.
  private void readCategories(Path folder, Profiles profiles) {
    fetch.accept(folder);
    Map<String, Path> files = new TreeMap<>();
    for (Path file : Files.isDirectory(folder) ? Listing.files(folder) : List.<Path>of()) {
      String name = MoreFiles.getNameWithoutExtension(file);
      boolean own =
          folder.equals(file.getParent())
              && Config.ENDINGS.stream().anyMatch(file.toString()::endsWith);
      if (own && files.put(name, file) != null) {
        String message = "two files configure " + name + "; keep one";
        failures.add(Problem.of(Kind.MALFORMED_INPUT, Location.of(folder.toString()), message));
      }
    }
    // A category may have only the file of a profile.
    for (String name : List.copyOf(files.keySet())) {
      profiles.active().stream()
          .filter(profile -> name.endsWith("-" + profile))
          .map(profile -> name.substring(0, name.length() - profile.length() - 1))
          .forEach(base -> files.putIfAbsent(base, folder.resolve(base + ".properties")));
    }
    files.forEach((name, file) -> categories.put(name, readCategory(file, profiles)));
    // Web Site.properties is meant for the category web_site.
    new TreeMap<>(categories)
        .forEach((name, it) -> categories.putIfAbsent(SystemName.of(name), it));
    categories.remove("");
  }

  private Category readCategory(Path file, Profiles profiles) {
    ConfigFiles own = new ConfigFiles(environment, Set.of(file), fetch);
    Walk walk = own.new Walk(profiles);
    walk.addWithProfiles(file, file.toString(), true);
    read.addAll(own.read);
    profilesSeen.addAll(own.profilesSeen);
    return new Category(
        linesOf(walk.sections), List.copyOf(Sets.union(own.failures, own.problems)));
  }

  // Copies, since a file may be named twice.
  private static List<List<Line>> linesOf(List<Section> sections) {
    return sections.stream().<List<Line>>map(it -> new ArrayList<>(it.lines())).toList();
  }

  private List<Section> documentsOf(Path file, String ending) {
    if (optional.contains(file) && !Files.exists(file)) {
      return List.of();
    } else if (!Files.isDirectory(file)) {
      read.add(file);
      return ConfigFile.read(file, ending, problems);
    }
    List<Line> keys = SecretFiles.keysIn(file);
    keys.forEach(key -> read.add(Path.of(key.origin().file())));
    return List.of(new Section(keys, Map.of()));
  }

  /** One pass over the files, under some profiles. */
  private final class Walk {
    private final Profiles profiles;
    private final List<Section> sections = new ArrayList<>();
    private final Set<Path> imported = new HashSet<>();

    Walk(Profiles profiles) {
      this.profiles = profiles;
    }

    List<Section> over(List<Path> files) {
      for (Path file : files) {
        imported.add(file.toAbsolutePath().normalize());
        addWithProfiles(file, file.toString(), false);
        Path override = file.resolveSibling(file.getFileName() + ".override");
        if (Files.exists(override)) {
          add(override, override.toString(), false);
        }
      }
      return sections;
    }

    void addWithProfiles(Path file, String ending, boolean conditional) {
      add(file, ending, conditional);
      for (String profile : profiles.active()) {
        for (String format : Config.ENDINGS) {
          Path sibling =
              file.resolveSibling(MoreFiles.getNameWithoutExtension(file) + "-" + profile + format);
          if (Files.exists(sibling)) {
            profilesSeen.add(profile);
            add(sibling, format, true);
          }
        }
      }
    }

    /** Adds a file; a conditional one is read only after the profiles are chosen. */
    private void add(Path file, String ending, boolean conditional) {
      try {
        // A pipe can be read only once, whether or not that goes well.
        if (documents.putIfAbsent(file, List.of()) == null) {
          documents.put(file, documentsOf(file, ending));
        }
        for (Section section : documents.getOrDefault(file, List.of())) {
          section.condition().map(Profiles::namedIn).ifPresent(profilesSeen::addAll);
          if (section.condition().map(profiles::meet).orElse(true)) {
            add(section, file, conditional || section.condition().isPresent());
          }
        }
      } catch (FlowstampException e) {
        failures.addAll(e.problems());
      }
    }

    private void add(Section section, Path file, boolean conditional) {
      sections.add(section);
      for (Line line : section.spring().values()) {
        if (conditional && line.key().startsWith(Section.PROFILES)) {
          throw Section.refusal(
              line, line.key() + " comes too late here; move it to a document for all profiles");
        } else if (line.key().equals(Section.IMPORT)) {
          Section.items(line, environment)
              .forEach(it -> add(Import.of(it, file, line, fetch), conditional));
        }
      }
    }

    private void add(Import found, boolean conditional) {
      if (!Files.exists(found.path())) {
        lacksSecretFolder |= found.folder();
      } else if (imported.add(found.path().toAbsolutePath().normalize())) {
        addWithProfiles(found.path(), found.ending(), conditional);
      }
    }
  }
}
