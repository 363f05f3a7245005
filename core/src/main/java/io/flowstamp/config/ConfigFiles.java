package io.flowstamp.config;

import com.google.common.collect.ImmutableList;
import io.flowstamp.internal.config.Line;
import io.flowstamp.internal.input.Limits;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.internal.tree.Yaml;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import io.flowstamp.problem.Problem;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Finds and reads the files of a configuration, and notes what is wrong in them. */
final class ConfigFiles {
  private static final List<String> EXTENSIONS = List.of(".properties", ".yml", ".yaml");
  private static final String OVERRIDE = ".override";

  /** The file of one category. Its problems fail only the feeds of that category. */
  record Category(List<Line> lines, List<Problem> problems) {}

  final List<Path> read = new ArrayList<>();
  final List<Problem> problems = new ArrayList<>();

  /** The lines of each file and its siblings, lowest layer first. */
  Deque<Line> layers(List<Path> files, List<String> profiles) {
    Deque<Line> lines = new ArrayDeque<>();
    List<Problem> failures = new ArrayList<>();
    Set<String> unseen = new TreeSet<>(profiles);
    for (Path file : files) {
      lines.addAll(read(file, failures, problems));
      for (String profile : profiles) {
        for (Path sibling : siblings(file, profile)) {
          unseen.remove(profile);
          lines.addAll(read(sibling, failures, problems));
        }
      }
      Path override = file.resolveSibling(file.getFileName() + OVERRIDE);
      if (Files.exists(override)) {
        lines.addAll(read(override, failures, problems));
      }
    }
    for (String profile : unseen) {
      String base = files.isEmpty() ? "application" : stem(files.get(0));
      String wanted =
          "expected " + base + "-" + profile + ".properties beside a configuration file";
      failures.add(
          Problem.of(
              Kind.UNREADABLE_INPUT, "profile " + profile, "no file has this profile; " + wanted));
    }
    if (!failures.isEmpty()) {
      throw new FlowstampException(failures);
    }
    return lines;
  }

  /** The files in {@code categories/} beside a file, by name. A feed's text never makes a path. */
  Map<String, Category> categories(Path beside) {
    Path folder = beside.resolveSibling("categories");
    Map<String, Category> categories = new TreeMap<>();
    if (!Files.isDirectory(folder)) {
      return categories;
    }
    try (DirectoryStream<Path> files =
        Files.newDirectoryStream(folder, "*.{properties,yml,yaml}")) {
      for (Path file : files) {
        List<Problem> found = new ArrayList<>();
        if (categories.put(stem(file), new Category(read(file, found, found), found)) != null) {
          String message = "two files configure " + stem(file) + "; keep one";
          throw new FlowstampException(Kind.MALFORMED_INPUT, Location.of("" + folder), message);
        }
      }
    } catch (IOException e) {
      throw new FlowstampException(Kind.UNREADABLE_INPUT, folder.toString(), e);
    }
    return categories;
  }

  private static List<Path> siblings(Path file, String profile) {
    return EXTENSIONS.stream()
        .map(extension -> file.resolveSibling(stem(file) + "-" + profile + extension))
        .filter(Files::exists)
        .toList();
  }

  private static String stem(Path file) {
    return com.google.common.io.Files.getNameWithoutExtension(file.toString());
  }

  private List<Line> read(Path file, List<Problem> failures, List<Problem> findings) {
    read.add(file);
    String name = file.toString();
    String kind = name.toLowerCase(Locale.ROOT).replace(OVERRIDE, "");
    try {
      byte[] bytes = Limits.read(file);
      boolean yaml = kind.endsWith(".yml") || kind.endsWith(".yaml") || kind.endsWith(".json");
      List<Line> lines = yaml ? yaml(name, bytes, findings) : PropertiesFile.read(name, bytes);
      inspect(lines, findings);
      return lines;
    } catch (FlowstampException e) {
      failures.addAll(e.problems());
      return List.of();
    }
  }

  private static List<Line> yaml(String file, byte[] bytes, List<Problem> findings) {
    Iterator<Tree> documents =
        Yaml.documents(
            file,
            new ByteArrayInputStream(bytes),
            (key, where) -> findings.add(repeated(key, where, "further up")));
    Tree root = documents.hasNext() ? documents.next() : Tree.ABSENT;
    if (documents.hasNext()) {
      throw new FlowstampException(
          Kind.MALFORMED_INPUT,
          Location.of(file, documents.next().line()),
          "a second YAML document; put each profile in a file of its own");
    }
    if (!root.isNothing() && root.shape() != Tree.Shape.OBJECT) {
      throw new FlowstampException(
          Kind.MALFORMED_INPUT, Location.of(file), "expected lines of the form key: value");
    }
    return Line.flatten(root, Location.of(file));
  }

  private static void inspect(List<Line> lines, List<Problem> findings) {
    Line earlier = null;
    for (Line line : ImmutableList.sortedCopyOf(Comparator.comparing(Line::key), lines)) {
      if (isCutRule(line.key())) {
        findings.add(cutRule(line));
      } else if (earlier != null && earlier.key().equals(line.key())) {
        findings.add(repeated(line.key(), line.origin(), "on line " + earlier.origin().line()));
      }
      earlier = line;
    }
  }

  private static Problem repeated(String key, Location where, String earlier) {
    return Problem.of(
        Kind.DUPLICATE_KEY, where, key + " is already given " + earlier + "; keep one");
  }

  private static boolean isCutRule(String key) {
    return Config.isRule(key) && key.lastIndexOf('[') > key.lastIndexOf(']');
  }

  private static Problem cutRule(Line line) {
    // Only as far as the bracket and the key after it: the rest of the line is the value.
    String rest =
        line.value().contains("].")
            ? line.value().replaceFirst("(?s)(]\\.[^=:\\s]*).*", "$1")
            : "…]";
    String meant =
        (line.key() + " " + rest).toLowerCase(Locale.ROOT).replaceAll("(?<=\\[) +| +(?=])", "");
    String cause = "a space, colon or equals sign ends the key at " + line.key();
    String mend =
        meant.replaceAll(" +", "_")
            + " (a colon or equals sign in a name needs a backslash before it)";
    return Problem.of(Kind.MISTYPED_LINE, line.origin(), cause + "; write " + mend);
  }
}
