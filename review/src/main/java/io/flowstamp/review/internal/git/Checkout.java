package io.flowstamp.review.internal.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.flowstamp.problem.FlowstampException;
import io.flowstamp.problem.Kind;
import io.flowstamp.problem.Location;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The files of a revision in a temporary folder, as git would check them out. The working tree and
 * the index are not touched.
 */
public final class Checkout implements AutoCloseable {
  private static final Pattern SUBMODULE = Pattern.compile("160000 (\\w+) 0\t(.*)", Pattern.DOTALL);
  private static final Splitter ENTRIES = Splitter.on('\0').omitEmptyStrings();

  private final Path scratch;

  private Checkout(Path scratch) {
    this.scratch = scratch;
  }

  /**
   * Makes an empty one, which only its owner can read.
   *
   * @throws FlowstampException if there is no room for it
   */
  public static Checkout create() {
    try {
      return new Checkout(Files.createTempDirectory("flowstamp").toRealPath());
    } catch (IOException e) {
      throw new FlowstampException(Kind.UNWRITABLE_OUTPUT, "the folder for temporary files", e);
    }
  }

  /**
   * Checks out the whole repository around a folder, since a project may read files beside it.
   *
   * @return where that folder is in the revision; it may not exist
   * @throws FlowstampException if there is no git, no repository or no such revision
   */
  public Path fill(Path folder, String revision) {
    try {
      Path here = folder.toAbsolutePath().toRealPath();
      Path top = Path.of(ask(here, revision, "rev-parse", "--show-toplevel")).toRealPath();
      Path copy = scratch.resolve("files");
      export(top, revision, copy);
      linkIgnored(top, copy);
      return copy.resolve(top.relativize(here));
    } catch (IOException e) {
      throw new FlowstampException(Kind.UNREADABLE_INPUT, "git", e);
    }
  }

  // Unlike git archive, an index of its own knows nothing of export-ignore and export-subst.
  private void export(Path top, String revision, Path copy) throws IOException {
    String tree =
        ask(top, revision, "rev-parse", "--verify", "--end-of-options", revision + "^{tree}");
    Path index = Files.createTempDirectory(scratch, "index").resolve("index");
    git(top, index, "-c", "core.splitIndex=false", "read-tree", tree);
    git(top, index, "checkout-index", "--all", "--prefix=" + copy + "/");
    for (String entry : ENTRIES.split(git(top, index, "ls-files", "--stage", "-z"))) {
      Matcher submodule = SUBMODULE.matcher(entry);
      if (submodule.matches() && Files.exists(top.resolve(submodule.group(2)).resolve(".git"))) {
        String path = submodule.group(2);
        export(top.resolve(path), submodule.group(1), copy.resolve(path));
      }
    }
  }

  /**
   * What git ignores, such as a file of secrets, is no part of a change and stands on both sides.
   */
  private void linkIgnored(Path top, Path copy) throws IOException {
    String ignored =
        git(
            top,
            null,
            "ls-files",
            "--others",
            "--ignored",
            "--exclude-standard",
            "--directory",
            "-z");
    for (String path : ENTRIES.split(ignored)) {
      Path link = copy.resolve(path);
      // A link in the revision may lead out of the copy, where nothing is to be written.
      Path parent = Objects.requireNonNull(link.getParent());
      if (Files.isDirectory(parent)
          && parent.toRealPath().startsWith(copy)
          && Files.notExists(link, LinkOption.NOFOLLOW_LINKS)) {
        link(link, top.resolve(path));
      }
    }
  }

  private static void link(Path link, Path target) throws IOException {
    try {
      Files.createSymbolicLink(link, target);
    } catch (FileSystemException windowsAllowsNoLinks) {
      if (Files.isRegularFile(target)) {
        Files.copy(target, link);
      }
    }
  }

  private String ask(Path folder, String revision, String... arguments) throws IOException {
    try {
      return git(folder, null, arguments).strip();
    } catch (FlowstampException e) {
      throw new FlowstampException(
          Kind.UNREADABLE_INPUT,
          Location.of(revision),
          "this is neither a folder with a project nor a revision of the git repository at "
              + folder
              + "; if the clone is shallow, fetch the revision first. "
              + e.problems().get(0).message());
    }
  }

  private String git(Path folder, @Nullable Path index, String... arguments) throws IOException {
    Path errors = scratch.resolve("errors");
    ProcessBuilder command =
        new ProcessBuilder(Lists.asList("git", arguments))
            .directory(folder.toFile())
            .redirectError(errors.toFile());
    // A hook gets these for the folder that it runs in, which need not be this one.
    command.environment().keySet().removeAll(Set.of("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"));
    if (index != null) {
      command.environment().put("GIT_INDEX_FILE", index.toString());
    }
    Process git = command.start();
    git.getOutputStream().close();
    String printed = new String(git.getInputStream().readAllBytes(), UTF_8);
    if (git.onExit().join().exitValue() != 0) {
      String said = new String(Files.readAllBytes(errors), UTF_8).strip();
      throw new FlowstampException(
          Kind.UNREADABLE_INPUT, Location.of(folder.toString()), "git says: " + said);
    }
    return printed;
  }

  /** Removes the files. */
  @Override
  public void close() {
    try {
      MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException e) {
      throw new FlowstampException(Kind.UNWRITABLE_OUTPUT, scratch.toString(), e);
    }
  }
}
