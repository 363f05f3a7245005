package io.flowstamp.project;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.flowstamp.config.Config;
import io.flowstamp.feeds.FeedList;
import io.flowstamp.feeds.internal.files.PartFiles;
import io.flowstamp.feeds.internal.kylo.SharedLink;
import io.flowstamp.internal.input.Durations;
import io.flowstamp.internal.input.Limits;
import io.flowstamp.internal.names.Nearest;
import io.flowstamp.internal.tree.Tree;
import io.flowstamp.internal.tree.Tree.Shape;
import io.flowstamp.internal.tree.Yaml;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import io.flowstamp.problem.Problem;
import io.flowstamp.project.ProjectFile.Connection;
import io.flowstamp.project.ProjectFile.Target;
import io.flowstamp.project.Rollout.Wave;
import java.io.ByteArrayInputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a {@code flowstamp.yaml}, and goes on after a mistake so that all are told at once. */
final class ProjectReader {
  static final List<String> KEYS =
      List.of(
          "name",
          "config",
          "flows",
          "feeds",
          "services",
          "connect",
          "environments",
          "rollout",
          "formerly");
  static final List<String> ENVIRONMENT_KEYS =
      List.of("url", "parent", "profiles", "descriptors", "ca", "rollout", "sandbox", "formerly");
  static final List<String> ROLLOUT_KEYS = List.of("waves", "watch");

  private static final Pattern WAVE = Pattern.compile("([1-9]\\d{0,8})\\h*(%?)");

  // As in Spring Boot, .properties wins.
  private static final List<String> CONFIGURATIONS =
      Config.ENDINGS.stream().map(ending -> "application" + ending).toList();

  private final Path file;
  private final Consumer<Path> fetch;
  private final List<Problem> problems = new ArrayList<>();

  private ProjectReader(Path file, Consumer<Path> fetch) {
    this.fetch = fetch;
    this.file = file;
  }

  static ProjectFile read(Path file, Consumer<Path> fetch) {
    return read(file, Limits.read(file), fetch);
  }

  static ProjectFile read(Path file, byte[] content, Consumer<Path> fetch) {
    ProjectReader reader = new ProjectReader(file, fetch);
    ProjectFile project = reader.project(reader.document(content));
    reader.problems.addAll(EnvironmentFiles.stray(project));
    if (!reader.problems.isEmpty()) {
      reader.problems.sort(Comparator.comparing(p -> Objects.requireNonNull(p.origin()).line()));
      throw new FlowstampException(reader.problems);
    }
    return project;
  }

  private Tree document(byte[] content) {
    Iterator<Tree> documents =
        Yaml.documents(
            file.toString(),
            new ByteArrayInputStream(content),
            (key, where) ->
                problems.add(
                    Problem.of(Kind.MALFORMED_INPUT, where, key + " is given twice; keep one")));
    Tree root = documents.hasNext() ? documents.next() : Tree.ABSENT;
    if (documents.hasNext()) {
      refuse(documents.next(), "a second YAML document starts here; remove the --- above it");
    }
    return root;
  }

  private ProjectFile project(Tree root) {
    onlyKeys(root, KEYS, "the project");
    if (root.get("name").isNothing()) {
      refuse(root, "the project needs a name, such as name: acme");
    }
    String name = text("name", root.get("name")).orElse("");
    return new ProjectFile(
        file,
        name,
        formerly(root.get("formerly"), name),
        paths("config", root.get("config")).orElseGet(this::defaultConfig),
        paths("flows", root.get("flows"))
            .orElseGet(() -> List.of(fetched(file.resolveSibling(PartFiles.FLOWS)))),
        paths("feeds", root.get("feeds")).orElseGet(this::defaultFeeds),
        existingPath("services", root.get("services")),
        connections(root.get("connect")),
        environments(root.get("environments"), rollout(root.get("rollout"), Optional.empty())),
        fetch);
  }

  // Even a file that is absent tells where those of the profiles and categories lie.
  private List<Path> defaultConfig() {
    List<Path> files = existing(CONFIGURATIONS.stream());
    return files.isEmpty() ? List.of(file.resolveSibling("application.properties")) : files;
  }

  // A workbook is named too, so that it is refused and not taken for no feeds at all.
  private List<Path> defaultFeeds() {
    List<Path> lists = existing(Stream.concat(Stream.of("feeds"), feedFiles(FeedList.ENDINGS)));
    return lists.isEmpty() ? existing(feedFiles(FeedList.WORKBOOKS)) : lists;
  }

  private static Stream<String> feedFiles(List<String> endings) {
    return endings.stream().map(ending -> "feeds." + ending);
  }

  private List<Path> existing(Stream<String> names) {
    return names.map(file::resolveSibling).map(this::fetched).filter(Files::exists).toList();
  }

  private Path fetched(Path path) {
    fetch.accept(path);
    return path;
  }

  private List<Connection> connections(Tree connect) {
    List<Connection> connections = new ArrayList<>();
    fields(connect, "connect takes lines such as load/failed: errors/in")
        .forEach(
            (from, to) -> {
              List<String> output = ends(from);
              List<String> input = ends(to.text());
              if (output.size() < 2 || input.size() < 2) {
                refuse(to, "expected template/output port: shared flow/input port");
              } else {
                SharedLink link = new SharedLink(output.get(1), input.get(0), input.get(1));
                connections.add(new Connection(output.get(0), link, at(to)));
              }
            });
    return List.copyOf(connections);
  }

  // A file's name holds no slash, but a port's may.
  private static List<String> ends(String text) {
    return Splitter.on('/').trimResults().omitEmptyStrings().limit(2).splitToList(text);
  }

  private List<Target> environments(Tree listed, Optional<Rollout> rollout) {
    List<Target> targets = new ArrayList<>();
    fields(listed, "environments takes lines such as dev: {url: \"http://127.0.0.1:8080\"}")
        .forEach((name, entry) -> targets.add(environment(name, entry, rollout)));
    Map<String, String> owners = new HashMap<>();
    targets.forEach(target -> owners.put(target.name(), target.name()));
    for (Target target : targets) {
      for (String past : target.formerly()) {
        String owner = owners.computeIfAbsent(past, free -> target.name());
        if (!owner.equals(target.name())) {
          refuse(
              listed.get(target.name()).get("formerly"),
              "formerly names " + past + ", which belongs to the environment " + owner);
        }
      }
    }
    return targets.isEmpty()
        ? List.of(environment("default", Tree.ABSENT, rollout))
        : List.copyOf(targets);
  }

  private Target environment(String name, Tree entry, Optional<Rollout> rollout) {
    if (ENVIRONMENT_KEYS.contains(name) && !entry.text().isEmpty()) {
      refuse(entry, name + " is a key of an environment; indent it below the environment's name");
    } else {
      onlyKeys(entry, ENVIRONMENT_KEYS, "the environment " + name);
    }
    if (name.isBlank() || name.contains("/") || name.contains("\\") || name.contains("\0")) {
      refuse(entry, "an environment needs a name that could be part of a file's, such as prod");
    }
    Tree profiles = entry.get("profiles");
    return new Target(
        name,
        formerly(entry.get("formerly"), name),
        url(entry.get("url")),
        text("parent", entry.get("parent")),
        profiles(profiles),
        profiles.isNothing() && entry.shape() != Shape.ABSENT,
        path("descriptors", entry.get("descriptors")),
        path("ca", entry.get("ca")),
        rollout(entry.get("rollout"), rollout),
        flag("sandbox", entry.get("sandbox")),
        at(entry));
  }

  private List<String> formerly(Tree value, String present) {
    List<String> names = oneOrMany(value).flatMap(it -> text("formerly", it).stream()).toList();
    if (names.contains(present)) {
      refuse(value, "formerly takes the name that " + present + " had before");
    }
    return names;
  }

  private boolean flag(String key, Tree value) {
    if (!value.isNothing() && !value.is(true) && !value.is(false)) {
      refuse(value, key + " is true or false");
    }
    return value.is(true);
  }

  private Optional<Rollout> rollout(Tree entry, Optional<Rollout> above) {
    if (entry.isNothing() || entry.is(false)) {
      return entry.isNothing() ? above : Optional.empty();
    }
    onlyKeys(entry, ROLLOUT_KEYS, "rollout");
    Rollout base = above.orElse(Rollout.DEFAULT);
    Tree waves = entry.get("waves");
    Tree watch = entry.get("watch");
    Optional<Duration> time = Durations.parse(watch.text());
    if (time.isEmpty() && !watch.isNothing()) {
      refuse(watch, "watch takes " + Durations.EXPECTED);
    }
    return Optional.of(
        new Rollout(waves.isNothing() ? base.waves() : waves(waves), time.orElse(base.watch())));
  }

  private List<Wave> waves(Tree listed) {
    List<Wave> waves = new ArrayList<>();
    for (Tree item : oneOrMany(listed).toList()) {
      Matcher wave = WAVE.matcher(item.text().strip());
      int reach = wave.matches() ? Integer.parseInt(wave.group(1)) : 0;
      boolean percent = item.text().contains("%");
      if (reach == 0 || (percent && reach > 100)) {
        refuse(item, "a wave is a number of feeds or a percentage, as in [1, 10%, 100%]");
      } else if (waves.stream()
          .anyMatch(
              it ->
                  it.percent() == percent ? it.reach() >= reach : it.equals(new Wave(100, true)))) {
        refuse(item, "a wave counts those before it too, so each must reach further than the last");
      } else {
        waves.add(new Wave(reach, percent));
      }
    }
    if (listed.shape() == Shape.LIST && listed.items().isEmpty()) {
      refuse(listed, "waves is empty; leave it out");
    }
    return waves;
  }

  private List<String> profiles(Tree value) {
    return oneOrMany(value)
        .flatMap(item -> text("profiles", item).stream())
        .flatMap(Splitter.on(',').trimResults().omitEmptyStrings()::splitToStream)
        .toList();
  }

  private Optional<String> url(Tree value) {
    Optional<String> url = text("url", value);
    if (url.isPresent() && !isAddress(url.get())) {
      // The text is not shown, as it may hold a password.
      refuse(value, "url takes an address such as https://nifi.example.com, without a login");
    }
    return url;
  }

  private static boolean isAddress(String text) {
    try {
      URI uri = new URI(text);
      return ("http".equalsIgnoreCase(uri.getScheme()) || "https".equalsIgnoreCase(uri.getScheme()))
          && uri.getRawAuthority() != null
          && !uri.getRawAuthority().contains("@");
    } catch (URISyntaxException e) {
      return false;
    }
  }

  private Optional<List<Path>> paths(String key, Tree value) {
    return value.isNothing()
        ? Optional.empty()
        : Optional.of(oneOrMany(value).flatMap(item -> existingPath(key, item).stream()).toList());
  }

  private Optional<Path> existingPath(String key, Tree value) {
    Optional<Path> path = path(key, value).map(this::fetched);
    if (path.isPresent() && !Files.exists(path.get())) {
      problems.add(
          Problem.of(Kind.UNREADABLE_INPUT, at(value), "there is no file or folder " + path.get()));
    }
    return path;
  }

  private Optional<Path> path(String key, Tree value) {
    try {
      // One file serves Windows and Unix.
      return text(key, value).map(name -> file.resolveSibling(name.replace('\\', '/')).normalize());
    } catch (InvalidPathException e) {
      refuse(value, key + " is no path: " + e.getReason());
      return Optional.empty();
    }
  }

  private static Stream<Tree> oneOrMany(Tree value) {
    return value.shape() == Shape.LIST ? value.items().stream() : Stream.of(value);
  }

  private Optional<String> text(String key, Tree value) {
    String text = value.text().strip();
    if (value.isNothing()) {
      return Optional.empty();
    } else if (text.isEmpty()) {
      refuse(value, key + (value.isContainer() ? " takes one value" : " is empty; leave it out"));
    } else if (CharMatcher.javaIsoControl().matchesAnyOf(text)) {
      refuse(value, key + " holds a tab, line end or the like; in double quotes, write / for \\");
    } else if (text.contains("${")) {
      refuse(value, "placeholders are not resolved in this file; write out the " + key);
    } else {
      return Optional.of(text);
    }
    return Optional.empty();
  }

  private void onlyKeys(Tree mapping, List<String> known, String what) {
    String keys = String.join(", ", known);
    fields(mapping, what + " takes lines of the form key: value, with the keys " + keys)
        .forEach(
            (key, value) -> {
              if (!known.contains(key)) {
                refuse(value, what + " has no key " + key + advice(key, known));
              }
            });
  }

  private static String advice(String key, List<String> known) {
    if (key.contains(":")) {
      return "; put a space after the colon";
    }
    String offer = Nearest.offer(key, known);
    return offer.isEmpty() ? "; its keys are " + String.join(", ", known) : offer;
  }

  private Map<String, Tree> fields(Tree mapping, String expected) {
    if (!mapping.isNothing() && mapping.shape() != Shape.OBJECT) {
      refuse(mapping, expected);
    }
    return mapping.fields();
  }

  private void refuse(Tree value, String message) {
    problems.add(Problem.of(Kind.MALFORMED_INPUT, at(value), message));
  }

  private Location at(Tree value) {
    return Location.of(file.toString(), Math.max(1, value.line()));
  }
}
