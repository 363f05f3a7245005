package io.flowstamp.history.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.javaparser.JavaParser;
import com.github.javaparser.ParseResult;
import com.github.javaparser.ParserConfiguration;
import com.github.javaparser.ParserConfiguration.LanguageLevel;
import com.github.javaparser.ast.CompilationUnit;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.module.ModuleDescriptor.Version;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.diff.DiffEntry;
import org.eclipse.jgit.diff.RenameDetector;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.eclipse.jgit.treewalk.filter.PathFilterGroup;

/** A git repository of NiFi's source, with or without a work tree. */
public final class Checkout implements AutoCloseable {
  private static final String TAG = "refs/tags/rel/nifi-";
  private static final Pattern FINAL_RELEASE = Pattern.compile("\\d+\\.\\d+\\.\\d+");

  private final Repository git;
  private final JavaParser parser = parser();
  private final Map<ObjectId, CompilationUnit> parsed = new HashMap<>();

  private Checkout(Repository git) {
    this.git = git;
  }

  private static JavaParser parser() {
    ParserConfiguration configuration =
        new ParserConfiguration()
            .setLanguageLevel(LanguageLevel.BLEEDING_EDGE)
            .setStoreTokens(false);
    // They validate the code and attach its comments, which is slow and tells nothing here.
    configuration.getProcessors().clear();
    return new JavaParser(configuration);
  }

  /** Opens the repository in this folder, for reading only. */
  public static Checkout open(Path folder) throws IOException {
    return new Checkout(Git.open(folder.toFile()).getRepository());
  }

  /** NiFi 1's last release and each later one, oldest first, without milestones. */
  public List<String> versions() throws IOException {
    List<String> all =
        git.getRefDatabase().getRefsByPrefix(TAG).stream()
            .map(tag -> tag.getName().substring(TAG.length()))
            .filter(FINAL_RELEASE.asMatchPredicate())
            .map(Version::parse)
            .sorted()
            .map(Version::toString)
            .toList();
    int early = (int) all.stream().filter(version -> version.matches("[01]\\..*")).count();
    if (early == 0) {
      throw new IOException(
          git.getDirectory() + " has no tag rel/nifi-1.x.y: run git fetch --tags in it");
    }
    return all.subList(early - 1, all.size());
  }

  /** The files of a release. Those that it shares with the one read before are not parsed again. */
  public Release release(String version) throws IOException {
    SortedMap<String, ObjectId> files = new TreeMap<>();
    try (TreeWalk walk = walk(version)) {
      while (walk.next()) {
        files.put(walk.getPathString(), walk.getObjectId(0));
      }
    }
    parsed.keySet().retainAll(new HashSet<>(files.values()));
    return Release.of(this, files);
  }

  /** Which of these files git takes for renamed between two releases: old path to new. */
  public Map<String, String> renames(String from, String to, Set<String> paths) throws IOException {
    Map<String, String> renames = new HashMap<>();
    try (TreeWalk walk = walk(from, to)) {
      walk.setFilter(PathFilterGroup.createFromStrings(paths));
      RenameDetector detector = new RenameDetector(git);
      detector.setRenameLimit(0);
      detector.addAll(DiffEntry.scan(walk));
      for (DiffEntry entry : detector.compute()) {
        if (entry.getChangeType() == DiffEntry.ChangeType.RENAME) {
          renames.put(entry.getOldPath(), entry.getNewPath());
        }
      }
    }
    return renames;
  }

  private TreeWalk walk(String... versions) throws IOException {
    TreeWalk walk = new TreeWalk(git);
    walk.setRecursive(true);
    for (String version : versions) {
      walk.addTree(git.resolve(TAG + version + "^{tree}"));
    }
    return walk;
  }

  String text(ObjectId blob) {
    try {
      return new String(git.open(blob).getBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  CompilationUnit parse(String path, ObjectId blob) {
    return parsed.computeIfAbsent(
        blob,
        unused -> {
          ParseResult<CompilationUnit> result = parser.parse(text(blob));
          if (!result.isSuccessful()) {
            throw new IllegalStateException(
                "JavaParser cannot read %s; a newer version may: %s"
                    .formatted(path, result.getProblem(0).getMessage()));
          }
          return result.getResult().orElseThrow();
        });
  }

  @Override
  public void close() {
    git.close();
  }
}
